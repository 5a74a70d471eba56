"""The command line: arguments, progress and exit codes."""

from __future__ import annotations

import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from kviz.cli import check, drawing, lessons, runs, worksheet
from kviz.cli.terminal import complain, listening
from kviz.errors import KvizError

_COMMANDS = [
    drawing.animate,
    drawing.frames,
    drawing.plot,
    drawing.epsilon,
    drawing.sheet,
    runs.record,
    runs.play,
    runs.datasets,
    *lessons.COMMANDS,
    worksheet.worksheet,
    check.check,
]


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "kviz",
    cls=_InOrder,
    commands=_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="kviz-kmeans")
def cli() -> None:
    """Show k-means step by step.

    \b
      kviz animate blobs -o blobs.gif
      kviz animate my.csv -k 3 -o run.gif -o run.html

    SOURCE is a data file, - for standard input, a built-in data set, or a saved .npz trace.
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Being told to stop must clear away half-written files, as Ctrl-C does.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with listening():
            status = cli.main(arguments or ["--help"], "kviz", standalone_mode=False) or 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "kviz"
        status = complain(f"{error.format_message()} See '{command} --help'.", 2)
    except KvizError as error:
        status = complain(str(error), 1)
    except MemoryError:
        status = complain("There is not enough memory for this. Try fewer rows or columns.", 1)
    except (click.Abort, KeyboardInterrupt):
        status = complain("Stopped. No file was left half-written.", 130)
    finally:
        signal.signal(signal.SIGTERM, usual)
    sys.exit(status)
