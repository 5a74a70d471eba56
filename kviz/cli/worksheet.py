"""The command that sets an exercise."""

from __future__ import annotations

from typing import Any

import click

from kviz.cli.options import LOOK, READ, RUN, Options, force, option
from kviz.cli.source import account, refuse_idle_options
from kviz.cli.terminal import say, wrote
from kviz.output import as_path

_HANDOUT = (
    Options(
        option("--key", str, "The answer key (default: -key after the exercise's name).", "FILE"),
        option("--variants", int, "Make this many different problems, without ties.", "N"),
        option("--separate", bool, "Give each variant a file of its own."),
        option("--paper", str, "a4 (default) or letter.", "NAME"),
    )
    + RUN.only("k", "init", "seed", "metric", "standardize", "iterations")
    + READ.without("truth")
    + LOOK.only("theme", "colors", "title", "xlabel", "ylabel", "axes")
)


@_HANDOUT
@click.command()
@click.argument("source", required=False)
@click.option(
    "-o", "--output", required=True, metavar="FILE", help="The exercise to write: .pdf or .md."
)
@force
def worksheet(source: str | None, output: str, force: bool, **values: Any) -> None:
    """Write an exercise to work by hand, and its answer key.

    Without SOURCE, kviz makes up whole-number points; --n sets how many.
    """
    from kviz.lessons.worksheet import SUFFIXES, worksheet

    if as_path(output).suffix.lower() in SUFFIXES:
        refuse_idle_options([output, values["key"] or output], SUFFIXES, {"paper": [".pdf"]})
    made = worksheet(source, path=output, force=force, **_HANDOUT.given(values))
    if made.data is not None:
        account(made.data, bool(values["standardize"]))
    wrote(*made.exercises, made.key, *made.pictures)
    say(*made.notes)
