"""Every colour that a theme's frames can hold, and what blending any two of them gives."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kviz.render.marks import SOLID
from kviz.story.theme import INK, MUTED, PAPER, RGB, Theme, mix

CLEAR = 255  # the index that no colour has; GIF frames use it for pixels that stay
LEVELS = SOLID + 1


class Palette:
    """Its first entries are the theme's roles; the rest are steps between them, for soft edges."""

    def __init__(self, theme: Theme) -> None:
        colours = [*theme.colours]
        colours += [c for c in dict.fromkeys(_between(theme)) if c not in theme.colours]
        self.size = min(len(colours), CLEAR)
        self.rgb = np.zeros((256, 3), np.uint8)
        self.rgb[: self.size] = colours[:CLEAR]
        # [role, level, index below] -> index. Blends are worked out when a role first needs them.
        self._blends = np.empty((256, LEVELS, 256), np.uint8)
        self._blends[:, 0] = np.arange(256)
        self._blends[:, SOLID] = np.arange(256)[:, None]
        self._ready = np.zeros(256, bool)
        self.table = self._blends.ravel()

    def codes(
        self, roles: NDArray[np.integer] | int, levels: NDArray[np.integer]
    ) -> NDArray[np.intp]:
        """For `table[code + index]`: the index that results from covering `index` by `roles`."""
        return (levels + np.multiply(roles, LEVELS, dtype=np.intp)) << 8

    def prepare(self, roles: NDArray[np.integer] | int) -> None:
        """Work out the blends of `roles`, which partial levels of coverage need."""
        if self._ready.take(roles).all():
            return
        rgb = self.rgb[: self.size].astype(np.float32)
        amounts = np.arange(1, SOLID, dtype=np.float32)[:, None, None] / SOLID
        # Whole numbers below 2²⁴ are exact in float32, so every machine picks the same index.
        nearest = np.vstack([-2 * rgb.T, (rgb * rgb).sum(axis=1)])
        wanted = np.ones((SOLID - 1, self.size, 4), np.float32)
        for role in np.flatnonzero(np.bincount(np.ravel(roles))):
            if not self._ready[role]:
                wanted[..., :3] = np.rint(rgb + (rgb[role] - rgb) * amounts)
                self._blends[role, 1:SOLID, : self.size] = (wanted @ nearest).argmin(axis=2)
                self._ready[role] = True


@lru_cache(4)
def palette_of(theme: Theme) -> Palette:
    return Palette(theme)


def _between(theme: Theme) -> list[RGB]:
    """In order of need, since a theme with many hues has room for only the first."""
    paper, ink, tint = theme.colours[PAPER], theme.colours[INK], theme.tint_strength
    greys = [mix(paper, ink, step / SOLID) for step in range(1, SOLID)]
    greys += [mix(paper, theme.colours[MUTED], step / 5) for step in range(1, 5)]
    amounts = [0.55, 0.3, 0.78, tint / 2, 0.2, 0.42, 0.66, 0.89]
    paler = [mix(paper, hue, amount) for amount in amounts for hue in theme.hues]
    shaded = [mix(mix(paper, h, tint), ink, a) for a in (0.1, 0.22, 0.36) for h in theme.hues]
    darker = [mix(hue, ink, amount) for amount in (0.45, 0.2) for hue in theme.hues]
    return greys + paler + shaded + darker
