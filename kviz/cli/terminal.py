"""What commands print: lines, tables, notes and the progress bar. Users' text is never markup."""

from __future__ import annotations

import io
import os
import re
import shutil
import sys
import time
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from kviz.errors import DataWarning, KvizError, KvizWarning, as_flag, worded
from kviz.output import is_broken_pipe
from kviz.progress import watching
from kviz.words import file_size

if TYPE_CHECKING:
    from rich.progress import Progress

    from kviz.story.narrate.summary import TextTable

_BAR_DELAY = 0.5  # seconds of work before a bar appears
_FILE_WIDTH = 120  # characters, for a table that does not go to a terminal
_IN_ASCII = str.maketrans({"−": "-", "×": "x", "…": "...", "’": "'", "·": "-"})


class _ProgressBar:
    """A `Watcher` that appears only once the work has taken a while."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._began = time.monotonic()

    def __call__(self, task: str, done: int, total: int | None) -> None:
        if self._progress is None:
            if time.monotonic() - self._began < _BAR_DELAY:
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


_bar = _ProgressBar()


@contextmanager
def reporting() -> Iterator[None]:
    """Show progress on a terminal, and each of kviz's warnings once, as a note."""
    said: set[str] = set()

    def note(message: Warning | str, category: type[Warning], *details: Any, **more: Any) -> None:
        if not issubclass(category, KvizWarning):
            usual(message, category, *details, **more)
        elif str(message) not in said:
            said.add(str(message))
            text = message.args[0] if isinstance(message, Warning) else message
            say(f"Note: {worded(text, as_flag)}", stderr=True)

    with warnings.catch_warnings(), watching(_bar if sys.stderr.isatty() else None):
        usual, warnings.showwarning = warnings.showwarning, note
        warnings.simplefilter("always", KvizWarning)
        warnings.simplefilter("ignore", DataWarning)  # the report of the data says so
        try:
            yield
        finally:
            _bar.clear()


def say(*lines: str, stderr: bool = False) -> None:
    """Print to standard output, or with `stderr` to standard error."""
    _bar.clear()
    stream = sys.stderr if stderr else sys.stdout
    if stream is not None:
        _write("".join(f"{_plain(worded(line, as_flag), stream)}\n" for line in lines), stream)


def say_html(html: str) -> None:
    if not _takes_unicode(sys.stdout):
        html = html.encode("ascii", "xmlcharrefreplace").decode()
    say(*html.splitlines())


def say_error(message: str, status: int) -> int:
    """Print an error, and hand back the exit `status`."""
    say(*f"Error: {worded(message, as_flag)}".splitlines(), stderr=True)
    return status


def wrote(*paths: Path, stderr: bool = False) -> None:
    """Name each file that was written, and its size."""
    say(*(f"Wrote {path} ({file_size(path.stat().st_size)})." for path in paths), stderr=stderr)


def say_table(table: TextTable) -> None:
    from kviz.cli.tables import laid_out

    rows = [
        [_plain(worded(cell, as_flag), sys.stdout) for cell in row]
        for row in (table.header, *table.rows)
    ]
    width = shutil.get_terminal_size((0, 0)).columns
    say("", table.title, *laid_out(rows, width or _FILE_WIDTH, wrap=width > 0))


def _write(text: str, stream: TextIO) -> None:
    """A reader that has left, as `head` does, must not stop the files from being written."""
    try:
        if _takes_unicode(stream) or stream.isatty() or not isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding or "utf-8"
            stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        else:  # Windows gives files and pipes a code page, which cannot hold every user's words
            stream.buffer.write(text.replace("\n", os.linesep).encode(errors="backslashreplace"))
        stream.flush()
    except OSError as error:
        with open(os.devnull, "wb") as nowhere:  # or Python would fail on it again at exit
            os.dup2(nowhere.fileno(), stream.fileno())
        if stream is sys.stdout and not is_broken_pipe(error):
            raise KvizError(
                f"Cannot print: {error.strerror}.", "Send the text elsewhere."
            ) from error


def _takes_unicode(stream: TextIO | None) -> bool:
    return (getattr(stream, "encoding", None) or "utf").lower().startswith("utf")


def _plain(text: str, stream: TextIO | None) -> str:
    """A control character in a column's name must not steer the terminal.

    Where the reader's encoding is in doubt, kviz's own symbols are spelled in ASCII.
    """
    text = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
    if _takes_unicode(stream):
        return text
    text = re.sub(
        "×10([⁻⁰¹²³⁴-⁹]+)", lambda power: "e" + unicodedata.normalize("NFKC", power[1]), text
    )
    return re.sub(r"\bε\b", "epsilon", text).translate(_IN_ASCII)
