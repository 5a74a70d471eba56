"""The commands for a class: setting an exercise, and checking somebody's run."""

from __future__ import annotations

from typing import Any

import click

from kviz.cli.options import LOOK, READ, RUN, Options, option, outputs
from kviz.cli.source import account, prepare
from kviz.cli.terminal import say, wrote
from kviz.errors import KvizError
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

_JUDGE = Options(
    option("-k --k", int, "The number of clusters, if HISTORY has no iteration column.", "K"),
    option("--decimals", int, "The decimals that HISTORY is rounded to (default: inferred).", "N"),
    option("--partial", bool, "Accept a history that stops before it converges."),
) + RUN.only("metric", "standardize")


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


@(_JUDGE + READ)
@click.command()
@click.argument("source")
@click.argument("history")
@outputs("A .npz trace of the history, which every command can draw.", required=False)
def check(source: str, history: str, outputs: tuple[str, ...], **values: Any) -> int:
    """Check that somebody's centroids follow Lloyd's algorithm.

    HISTORY is a table with the columns iteration, cluster and one for each coordinate; iteration 0
    is the start. The exit status is 0 if it follows, and 3 if it departs.
    """
    from kviz import kmeans
    from kviz.lessons.check import check

    if source == history == "-":
        raise KvizError("SOURCE and HISTORY cannot both be standard input. Name a file for one.")
    prepare(outputs, kmeans.TRACE_SUFFIXES, [source, history], {})
    verdict = check(source, history, **(_JUDGE + READ).given(values))
    account(verdict.trace, standardized=True)  # advice on scaling is not for another's run
    say("", *str(verdict).splitlines())
    for output in outputs:
        wrote(verdict.trace.save(output))
    return 0 if verdict else 3


COMMANDS = [worksheet, check]
