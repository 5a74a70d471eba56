"""Saving a trace in the form that the file's suffix names."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from kviz.output import StrPath, as_path, check_output, whole_file

if TYPE_CHECKING:
    from kviz.trace.trace import Trace

TRACE_SUFFIXES = (".npz", ".json", ".csv")


def check_target(trace: Trace, path: StrPath, force: bool = False) -> Path:
    """As `check_output`, which cannot know that a table only repeats this trace's input."""
    from kviz.trace.files.labels_csv import repeats_input

    force = force or repeats_input(as_path(path), trace)
    return check_output(path, TRACE_SUFFIXES, trace.path, force=force)


def save(trace: Trace, path: StrPath, force: bool = False) -> Path:
    from kviz.trace.files import export, labels_csv, npz

    writers = {".npz": npz.write, ".json": export.write_json, ".csv": labels_csv.write}
    target = check_target(trace, path, force)
    with whole_file(target) as draft:
        writers[target.suffix.lower()](trace, draft)
    return target


def load(path: StrPath) -> Trace:
    """Read a trace that was saved as .npz."""
    from kviz.trace.files import npz

    return npz.read(as_path(path))
