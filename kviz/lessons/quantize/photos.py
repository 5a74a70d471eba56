"""Pictures as people have them, read into 8-bit colour and alpha."""

from __future__ import annotations

import io
import os
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from kviz.errors import KvizError, warn
from kviz.output import as_path

MAX_PIXELS = 80_000_000

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "PPM")


@dataclass(frozen=True, eq=False)
class Photograph:
    rgb: NDArray[np.uint8]  # (height, width, 3) in sRGB, the right way up
    alpha: NDArray[np.uint8] | None  # (height, width); None if every pixel is opaque
    path: str | None = None

    def visible(self) -> NDArray[np.uint8]:
        """(n, 3) the pixels that can be seen. What lies under transparency is arbitrary."""
        return self.rgb.reshape(-1, 3) if self.alpha is None else self.rgb[self.alpha > 0]


def read_photo(source: Any) -> Photograph:
    """A path, an open file, a Pillow image, or a (height, width[, 3 or 4]) array."""
    if isinstance(source, Image.Image):
        return _decoded(source)
    file, path = source, None
    if isinstance(source, str | os.PathLike):
        file = as_path(source)
        if not file.is_file():
            raise KvizError(f"There is no file '{source}'.", "Check the picture's name and folder.")
        path = str(file.resolve())
    elif not hasattr(source, "read"):
        return _decoded(_from_array(np.asarray(source)))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            known = Image.registered_extensions().values()  # AVIF came with Pillow 11.3
            with Image.open(file, formats=[name for name in _FORMATS if name in known]) as image:
                return _decoded(image, path)
    except KvizError:
        raise
    except Image.DecompressionBombError as error:
        raise _too_large() from error
    except (OSError, ValueError, SyntaxError) as error:
        raise KvizError(
            f"'{source}' is damaged, or is not a picture that kviz reads.",
            "Save it again as JPEG or PNG.",
        ) from error


def _decoded(image: Image.Image, path: str | None = None) -> Photograph:
    if image.width * image.height > MAX_PIXELS:
        raise _too_large()
    profile = image.info.get("icc_profile")
    image = ImageOps.exif_transpose(image)
    if image.mode[0] in "IF":  # Pillow's own conversion would clip these at 255
        image = _from_array(np.asarray(image))
    alpha = None
    if image.has_transparency_data:
        alpha = np.asarray(image.convert("RGBA").getchannel("A"))
        if not alpha.any():
            raise KvizError(
                "The picture is wholly transparent.", "Choose one that shows something."
            )
    opaque = alpha is None or alpha.min() == 255
    return Photograph(np.asarray(_in_srgb(image, profile)), None if opaque else alpha, path)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """The colours that a screen shows for `image`, whose numbers are meant in `profile`."""
    if image.mode == "P":  # by way of RGBA, since its entries may have an alpha each
        image = image.convert("RGBA")
    if profile:
        from PIL import ImageCms

        mode = image.mode if image.mode in ("CMYK", "LAB") else Image.getmodebase(image.mode)
        try:
            srgb = ImageCms.createProfile("sRGB")
            source = io.BytesIO(profile)
            shown = ImageCms.profileToProfile(image.convert(mode), source, srgb, outputMode="RGB")
            assert shown is not None
            return shown
        except ImageCms.PyCMSError:
            warn("The picture's colour profile is damaged or does not fit it, and was ignored.")
    return image.convert("RGB")


def _from_array(values: np.ndarray) -> Image.Image:
    """Whole numbers are 8-bit, or 16-bit by their type or size; fractions run from 0 to 1."""
    if not values.size or values.shape[2:] not in ((), (3,), (4,)) or values.ndim < 2:
        raise KvizError(
            f"An array of shape {values.shape} is not a picture.", "Give (height, width, 3)."
        )
    if values.dtype.kind not in "buif" or not 0 <= values.min() <= values.max() <= 65535:
        raise KvizError(
            "The picture's values are out of range.", "Give 0 to 1, 0 to 255 or 0 to 65535."
        )
    if values.dtype != np.uint8:
        deep = values.dtype.str[1:] == "u2" or values.max() > 255
        top = 65535 if deep else 1 if values.dtype.kind in "bf" and values.max() <= 1 else 255
        values = np.rint(values * np.float32(255 / top)).astype(np.uint8)
    return Image.fromarray(values)


def _too_large() -> KvizError:
    return KvizError(
        f"The picture has over {MAX_PIXELS // 10**6} megapixels.", "Scale it down first."
    )
