"""The whole of a trace as JSON, for other tools."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TextIO

import numpy as np

from kviz.trace.arrays import blocks
from kviz.trace.files.header import header_of
from kviz.trace.trace import Trace

_dumps = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def write_json(trace: Trace, path: Path) -> None:
    names = (
        *("points", "rows", "weights", "offset", "scale", "picks", "start_labels", "centroids"),
        *("labels", "assign_epsilon", "epsilon", "switched", "sizes"),
    )
    arrays = {name: getattr(trace, name) for name in names}
    arrays["truth_codes"] = trace.truth.codes if trace.truth else None
    with path.open("w", encoding="ascii", newline="") as file:
        file.write(_dumps(header_of(trace)).removesuffix("}"))
        for name, array in arrays.items():
            file.write(f',\n"{name}":')
            if array is None:
                file.write("null")
            else:
                _write_array(file, array)
        file.write("}\n")


def _write_array(file: TextIO, array: np.ndarray) -> None:
    """In pieces, because Python's lists take many times an array's memory."""
    file.write("[")
    for part in blocks(len(array), int(np.prod(array.shape[1:]))):
        file.write("," * bool(part.start) + _dumps(array[part].tolist())[1:-1])
    file.write("]")
