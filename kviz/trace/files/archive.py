"""Named arrays in a zip file, as NumPy reads them: the same bytes each time, and no surprises."""

from __future__ import annotations

import math
import zlib
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
from numpy.lib import format as npy

from kviz.trace.arrays import blocks
from kviz.trace.files.header import require

_PIECE = 1 << 20


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, array in arrays.items():
            array = np.ascontiguousarray(array)
            raw = array.reshape(-1).view(np.uint8)
            # Measurements at full precision shrink by a twentieth, which is not worth the wait.
            sample = raw[len(raw) // 2 :][: 1 << 16].tobytes()
            dense = len(raw) > _PIECE and len(zlib.compress(sample, 1)) > 0.9 * len(sample)
            archive.compresslevel = 0 if dense else 1 if len(raw) > _PIECE else 6
            # A member that is opened by name is dated 1980, whatever the time is.
            with archive.open(f"{name}.npy", "w") as member:
                npy.write_array_header_1_0(member, npy.header_data_from_array_1_0(array))
                for piece in blocks(len(raw), 1, _PIECE):
                    member.write(raw[piece].data)


def read_array(
    archive: ZipFile, name: str, dtype: str, shape: tuple[int, ...] | None = None, most: int = 0
) -> np.ndarray:
    """An array of this `shape`, or a flat one of at `most` values, checked before unpacking."""
    require(f"{name}.npy" in archive.namelist(), f"it has no array '{name}'")
    info = archive.getinfo(f"{name}.npy")
    require(info.compress_type in (ZIP_STORED, ZIP_DEFLATED), "it is not compressed with deflate")
    with archive.open(info) as member:
        require(npy.read_magic(member) == (1, 0), f"'{name}' is not in NPY format 1.0")
        found, by_column, kind = npy.read_array_header_1_0(member)
        require(kind == np.dtype(dtype), f"'{name}' holds {kind}, not {np.dtype(dtype)}")
        if shape is None:
            require(len(found) == 1 and found[0] <= most, f"'{name}' is past the limit on its size")
        else:
            require(found == shape, f"'{name}' has shape {found}, not {shape}")
        size = math.prod(found) * kind.itemsize
        require(info.file_size == member.tell() + size, f"'{name}' has the wrong length")
        raw = np.empty(size, dtype=np.uint8)
        for piece in blocks(size, 1, _PIECE):
            raw[piece] = np.frombuffer(member.read(piece.stop - piece.start), dtype=np.uint8)
    return np.ascontiguousarray(raw.view(kind).reshape(found, order="F" if by_column else "C"))
