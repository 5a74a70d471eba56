"""The command that checks somebody's run."""

from __future__ import annotations

from typing import Any

import click

from kviz.cli.options import READ, RUN, Options, option, outputs
from kviz.cli.source import account, prepare
from kviz.cli.terminal import say, wrote
from kviz.errors import KvizError

_JUDGE = Options(
    option("-k --k", int, "The number of clusters, if HISTORY has no iteration column.", "K"),
    option("--decimals", int, "The decimals that HISTORY is rounded to (default: inferred).", "N"),
    option("--partial", bool, "Accept a history that stops before it converges."),
) + RUN.only("metric", "standardize")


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
    prepare(outputs, kmeans.TRACE_SUFFIXES, [source, history], values)
    verdict = check(source, history, **(_JUDGE + READ).given(values))
    account(verdict.trace, standardized=True)  # advice on scaling is not for another's run
    say("", *str(verdict).splitlines())
    for output in outputs:
        wrote(verdict.trace.save(output, force=values["force"]))
    return 0 if verdict else 3
