"""A history that a program saved as an array, not a table: .npy, .npz or nested lists in .json."""

from __future__ import annotations

import io
import json
from contextlib import suppress
from pathlib import PurePath
from typing import Any

import numpy as np

from kviz.data.limits import check_size
from kviz.errors import KvizError
from kviz.words import listing

_NAMES = ("history", "centroids", "centers", "centres")


def stored_array(content: bytes, name: str) -> Any:
    """The (m, k, d) centroids, or None if the file is a table or a trace."""
    suffix = PurePath(name).suffix.lower()
    if suffix == ".json":
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            found = json.loads(content)
            if isinstance(found, dict):
                found = next(filter(None, map(found.get, _NAMES)), None)
            return found if isinstance(found[0][0], list) else None
    if suffix not in (".npy", ".npz"):
        return None
    try:
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return loaded if loaded.ndim == 3 else None
        return _among(loaded, name)
    except KvizError:
        raise
    except Exception as error:  # NumPy, zipfile and zlib each have their own for damaged bytes
        raise KvizError(
            f"The history '{name}' is damaged, or holds Python objects. "
            "Save an (m, k, d) array of numbers."
        ) from error


def _among(archive: Any, name: str) -> Any:
    names = archive.files
    if "header" in names:
        return None
    check_size(sum(member.file_size for member in archive.zip.infolist()), name)
    if chosen := names if len(names) == 1 else [each for each in _NAMES if each in names]:
        return archive[chosen[0]]
    if names == [f"arr_{i}" for i in range(len(names))]:  # np.savez(path, *history)
        arrays = [archive[each] for each in names]
        if len({array.shape for array in arrays}) == 1:
            return arrays
    raise KvizError(
        f"'{name}' holds the arrays {listing(names[:8])}. Name the (m, k, d) centroids 'history'."
    )
