"""Saving a trace in the form that the file's suffix names."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from kviz.output import StrPath, as_path, check_output, whole_file

if TYPE_CHECKING:
    from kviz.kmeans.trace import Trace

TRACE_SUFFIXES = (".npz", ".json", ".csv")


def save(trace: Trace, path: StrPath, force: bool = False) -> Path:
    from kviz.kmeans import export, npz

    writers = {".npz": npz.write, ".json": export.write_json, ".csv": export.write_csv}
    target = check_output(path, TRACE_SUFFIXES, source=trace.path)
    with whole_file(target) as draft:
        writers[target.suffix.lower()](trace, draft)
    return target


def load(path: StrPath) -> Trace:
    """Read a trace that was saved as .npz."""
    from kviz.kmeans import npz

    return npz.read(as_path(path))
