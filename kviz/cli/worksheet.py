"""The command that sets an exercise."""

from __future__ import annotations

from typing import Any

import click

from kviz.cli.options import LOOK, READ, RUN, Options, option
from kviz.cli.source import account, prepare
from kviz.cli.terminal import say, wrote
from kviz.words import count

_HANDOUT = (
    Options(
        option("--key", str, "The answer key (default: -key after the exercise's name).", "FILE"),
        option("--variants", int, "Make this many different problems, without ties.", "N"),
        option("--separate", bool, "Give each variant a file of its own."),
        option("--paper", str, "a4 (default) or letter.", "NAME"),
    )
    + RUN.only("k", "init", "seed", "metric", "standardize", "iterations")
    + READ
    + LOOK.only("theme", "colors", "title", "xlabel", "ylabel", "axes")
)


@_HANDOUT
@click.command()
@click.argument("source", required=False)
@click.option(
    "-o", "--output", required=True, metavar="FILE", help="The exercise to write: .pdf or .md."
)
def worksheet(source: str | None, output: str, **values: Any) -> None:
    """Write an exercise to work by hand, and its answer key.

    Without SOURCE, kviz makes up whole-number points; --n sets how many.
    """
    from kviz.lessons.worksheet import SUFFIXES, worksheet

    prepare(list(filter(None, [output, values["key"]])), SUFFIXES, [source] if source else [], {})
    made = worksheet(source, path=output, **_HANDOUT.given(values))
    if made.data is not None:
        account(made.data, bool(values["standardize"]))
    for path in (*made.exercises, made.key):
        wrote(path)
    if made.pictures:
        say(f"Wrote {count(len(made.pictures), 'plot')} beside them.")
    say(*made.notes)
