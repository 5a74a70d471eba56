"""What commands print: lines, tables, notes and the progress bar. Users' text is never markup."""

from __future__ import annotations

import re
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kviz.errors import KvizWarning
from kviz.progress import watching
from kviz.words import file_size

if TYPE_CHECKING:
    from rich.progress import Progress

    from kviz.kmeans import Table

_PATIENCE = 0.5  # seconds of work before a bar appears


class _Bar:
    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._began = time.monotonic()

    def __call__(self, task: str, done: int, total: int | None) -> None:
        if self._progress is None:
            if time.monotonic() - self._began < _PATIENCE:
                return
            from rich.console import Console
            from rich.progress import Progress

            self._progress = Progress(console=Console(stderr=True), transient=True)
            self._progress.add_task(task, total=total)
            self._progress.start()
        shown = self._progress.tasks[0]
        if (shown.description, shown.total) != (task, total):
            self._progress.remove_task(shown.id)
            self._progress.add_task(task, total=total)
        self._progress.update(self._progress.task_ids[0], completed=done)

    def clear(self) -> None:
        if self._progress:
            self._progress.stop()
        self._progress = None


_bar = _Bar()


@contextmanager
def listening() -> Iterator[None]:
    """Show progress on a terminal, and each of kviz's warnings once, as a note."""
    said: set[str] = set()

    def note(message: Warning | str, category: type[Warning], *details: Any, **more: Any) -> None:
        if not issubclass(category, KvizWarning):
            usual(message, category, *details, **more)
        elif str(message) not in said:
            said.add(str(message))
            say(f"Note: {message}", aside=True)

    with warnings.catch_warnings(), watching(_bar if sys.stderr.isatty() else None):
        usual, warnings.showwarning = warnings.showwarning, note
        warnings.simplefilter("always", KvizWarning)
        warnings.filterwarnings("ignore", "Dropped ", KvizWarning)  # the account says so
        try:
            yield
        finally:
            _bar.clear()


def say(*lines: str, aside: bool = False) -> None:
    _bar.clear()
    encoding = (sys.stderr if aside else sys.stdout).encoding or "utf-8"
    for line in lines:
        click.echo(_plain(line).encode(encoding, "replace").decode(encoding), err=aside)


def complain(message: str, status: int) -> int:
    say(*f"Error: {message}".splitlines(), aside=True)
    return status


def wrote(path: Path, aside: bool = False) -> None:
    say(f"Wrote {path} ({file_size(path.stat().st_size)}).", aside=aside)


def show(table: Table) -> None:
    """Columns of numbers are set flush right, and those of words flush left."""
    from rich.cells import cell_len

    columns = []
    for cells in zip(*([_plain(cell) for cell in row] for row in (table.header, *table.rows))):
        width = max(map(cell_len, cells))
        words = sum(cell[:1].isalpha() for cell in cells[1:]) > len(table.rows) / 2
        gaps = [" " * (width - cell_len(cell)) for cell in cells]
        columns.append([cell + gap if words else gap + cell for cell, gap in zip(cells, gaps)])
    say("", table.title, *(("  " + "  ".join(row)).rstrip() for row in zip(*columns)))


def _plain(text: str) -> str:
    """A control character in a column's name must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
