"""The submissions in a folder, as a course's site hands them over."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path

from kviz.data import Dataset
from kviz.errors import KvizError, first_line
from kviz.lessons.check.verdict import HEADER, Verdict, Verdicts
from kviz.progress import track

_HISTORIES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".out", ".json", ".jsonl", ".npy", ".npz"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".arff", ".mat"),
)
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".7z", ".rar")
_CLUTTER = ("__macosx", "__pycache__", "venv", "thumbs.db", "desktop.ini")
_HISTORY_NAME = re.compile("hist|centroid", re.IGNORECASE)
_HISTORY_HEADER = re.compile(rb"\b(?:iter|iteration|step|round|epoch)\b", re.IGNORECASE)
_OPENING = 64  # bytes, enough for the header of a table of verdicts
_HEADER_BYTES = 256  # of a first line, that are searched for an iteration column
_FORMS = "Hand in a .csv, .xlsx, .json or .npy file."


def check_folder(folder: Path, data: Dataset, judge: Callable[[Path], Verdict]) -> Verdicts:
    """A verdict for each history, and a row for each student who handed in none.

    The file of the `data` is no submission wherever a copy of it lies.
    """
    verdicts, skipped, files = {}, [], []
    students = {}  # the files in each subfolder that may be histories
    for entry in (entries := _entries(folder)):
        inside = list(_files(entry))
        histories = [path for path in inside if _may_be_a_history(path, data.path)]
        skipped += [path for path in inside if path not in histories]
        files += histories or [entry]
        students[entry] = {_name(path, folder): path for path in histories}
    judged = [path for path in files if path not in skipped]
    stems = {path.with_suffix("") for path in judged}
    for path in track(files, "Checking", len(files)):
        name = _name(path, folder)
        if path.is_dir():
            verdicts[name] = _unreadable(f"There is no history in this folder. {_FORMS}")
        elif path not in skipped:
            verdicts[name] = _verdict(path, judge)
        elif path.suffix.lower() not in _HISTORIES and path.with_suffix("") not in stems:
            skipped.remove(path)
            verdicts[name] = _unreadable(f"This is not a table or an array. {_FORMS}")
    for own in students.values():
        read = {path.stem for name, path in own.items() if verdicts[name].status != "unreadable"}
        # A lone folder with several histories holds the whole class, not one student's files.
        if read and (len(entries) > 1 or len(read) == 1):
            for name, path in own.items():
                if verdicts[name].status == "unreadable" and not _is_meant_as_a_history(path):
                    del verdicts[name]
                    skipped.append(path)
    if not verdicts:
        raise KvizError(
            f"There are no submissions in '{folder}'.", "Name the folder that holds them."
        )
    return Verdicts(verdicts, data, tuple(_name(path, folder) for path in skipped), tuple(judged))


def _entries(folder: Path) -> list[Path]:
    """One for each student. Unpacking a download often wraps them in one more folder."""
    entries = _listed(folder)
    wrapped = len(entries) == 1 and entries[0].is_dir() and not entries[0].is_symlink()
    if wrapped and any(path.is_dir() for path in _listed(entries[0])):
        return _entries(entries[0])
    return entries


def _listed(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
    except OSError:
        return []
    # Office keeps a lock file, "~$name", beside an open workbook.
    return [
        p for p in paths if not p.name.startswith((".", "~$")) and p.name.lower() not in _CLUTTER
    ]


def _files(path: Path, depth: int = 0) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif not depth or not path.is_symlink():  # a link may lead in a circle
        for inner in _listed(path):
            yield from _files(inner, depth + 1)


def _may_be_a_history(path: Path, source: str | None) -> bool:
    if path.suffix.lower() not in _HISTORIES + _ARCHIVES:
        return False
    try:
        if not path.is_file() or (source and _is_a_copy(path, source)):
            return not path.exists()
        with path.open("rb") as file:  # an earlier table of verdicts
            return ",".join(HEADER).encode() not in file.read(_OPENING)
    except OSError:
        return True  # reading it will say why


def _is_a_copy(path: Path, source: str) -> bool:
    """Its line ends may differ, after a stay on another system."""
    with path.open("rb") as copy, open(source, "rb") as original:
        lines = zip_longest(copy, original, fillvalue=b"")
        return all(ours.rstrip() == theirs.rstrip() for ours, theirs in lines)


def _is_meant_as_a_history(path: Path) -> bool:
    """By its name or its header. A broken history must not hide behind a sound one."""
    try:
        with path.open("rb") as file:
            header = file.readline(_HEADER_BYTES)
            return bool(_HISTORY_NAME.search(path.name) or _HISTORY_HEADER.search(header))
    except OSError:
        return True


def _verdict(path: Path, judge: Callable[[Path], Verdict]) -> Verdict:
    if path.suffix.lower() in _ARCHIVES:
        return _unreadable("This is an archive. Unpack it here.")
    try:
        return judge(path)
    except KvizError as error:
        return _unreadable(error.message)


def _unreadable(why: str) -> Verdict:
    return Verdict("unreadable", None, why, first_line(why))


def _name(path: Path, folder: Path) -> str:
    """A name in a legacy encoding, as unzip may leave it, must still be printed and saved."""
    return os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace")
