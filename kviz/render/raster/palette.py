"""Every colour that a theme's frames can hold, and what blending any two of them gives."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kviz.story.marks import SOLID
from kviz.story.theme import FIRST_HUE, INK, MUTED, PAPER, PLAIN, RGB, Theme, mix

CLEAR = 255  # the index that no colour has; GIF frames use it for pixels that stay
LEVELS = SOLID + 1
_MOST_BLENDED = 64  # hues; more leave no room for steps between them, so their edges are hard

# Lightness, and two differences of hue that count for more: a tinged grey shows as a stain.
_PERCEPTUAL = np.array([[1, 3, 0], [1, -3, -3], [1, 0, 3]], np.float32)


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
        if len(theme.hues) > _MOST_BLENDED:
            hues = slice(FIRST_HUE, None)
            self._blends[hues, : LEVELS // 2] = self._blends[hues, :1]
            self._blends[hues, LEVELS // 2 :] = self._blends[hues, -1:]
            self._ready[hues] = True
        self.table = self._blends.ravel()

    def codes(
        self, roles: NDArray[np.integer] | int, levels: NDArray[np.integer]
    ) -> NDArray[np.intp]:
        """For `table[code + index]`: the index that results from covering `index` by `roles`."""
        return np.add(levels, np.multiply(roles, LEVELS, dtype=np.intp), dtype=np.intp) << 8

    def prepare(self, roles: NDArray[np.integer] | int) -> None:
        """Work out the blends of `roles`, which partial levels of coverage need."""
        if self._ready.take(roles).all():
            return
        rgb = self.rgb[: self.size].astype(np.float32)
        amounts = np.arange(1, SOLID, dtype=np.float32)[:, None, None] / SOLID
        # Whole numbers below 2²⁴ are exact in float32, so every machine picks the same index.
        seen = rgb @ _PERCEPTUAL
        # (r, g, b, 1) @ nearest is the squared distance to each colour, less a constant.
        nearest = np.vstack([-2 * _PERCEPTUAL @ seen.T, (seen * seen).sum(axis=1)])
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
    # The levels of coverage that soft edges and density maps use, the most needed first.
    edges = [level / SOLID for level in (9, 3, 6, 12)]
    densities = [level / SOLID for level in (4, 7, 10, 13, 5, 8, 11, 14)]
    tints = [mix(paper, hue, tint) for hue in theme.hues]

    def steps(starts: Sequence[RGB], ends: Sequence[RGB], amounts: Sequence[float]) -> list[RGB]:
        return [mix(a, b, amount) for amount in amounts for a, b in zip(starts, ends)]

    return [
        *steps([paper, paper], [ink, theme.colours[MUTED]], edges),
        *steps([paper, *tints], [theme.colours[PLAIN], *theme.hues], edges + densities),
        *steps(tints, [paper] * len(tints), [0.5]),  # a region's border
        *steps(tints, [ink] * len(tints), edges[:3]),  # ink's edge on a region
        *steps(tints, theme.hues, [0.1]),
        *steps(theme.hues, [ink] * len(tints), [0.4, 0.2]),  # ink's edge on a hue
        *steps([paper], [ink], densities),
    ]
