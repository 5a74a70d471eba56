"""The command that checks somebody's run, or a folder of them."""

from __future__ import annotations

from typing import Any

import click

from kviz.cli.options import READ, RUN, Options, option, outputs
from kviz.cli.source import account, prepare
from kviz.cli.terminal import say, show, wrote
from kviz.errors import KvizError
from kviz.words import count, some

_JUDGE = Options(
    option("-k --k", int, "The number of clusters, if HISTORY has no iteration column.", "K"),
    option("--init", str, 'The centroids that HISTORY must start from: "0,0;5,5;9,1".', "START"),
    option("--decimals", int, "The decimals that HISTORY is rounded to (default: inferred).", "N"),
    option("--partial", bool, "Accept a history that stops before it converges."),
) + RUN.only("metric", "standardize")

_DEPARTS, _NO_VERDICT = 3, 4  # exit statuses
_MOST_LISTED = 5


@(_JUDGE + READ)
@click.command()
@click.argument("source")
@click.argument("history")
@outputs("A .npz trace of the history; or for a folder, its verdicts as .csv.", required=False)
def check(source: str, history: str, outputs: tuple[str, ...], **values: Any) -> int:
    """Check that somebody's centroids follow Lloyd's algorithm.

    HISTORY is a table with the columns iteration, cluster and one for each coordinate; iteration 0
    is the start. It may also be a folder of such files.

    The exit status is 0 if all follow, 3 if one departs, and otherwise 4: one is undecided, or is
    an unreadable file in the folder.
    """
    from kviz import kmeans
    from kviz.lessons.check import check, is_folder

    if source == history == "-":
        raise KvizError("SOURCE and HISTORY cannot both be standard input. Name a file for one.")
    many = is_folder(history)
    prepare(outputs, (".csv",) if many else kmeans.TRACE_SUFFIXES, [source, history], values)
    found = check(source, history, **(_JUDGE + READ).given(values))
    # Advice on scaling is not for another's run.
    account(found.data if many else found.trace, standardized=True)
    if many:
        show(found.table)
        _say_skipped(found.skipped)
    else:
        say("", *str(found).splitlines())
    for output in outputs:
        wrote((found if many else found.trace).save(output, force=values["force"]))
    statuses = {verdict.status for verdict in (found.values() if many else [found])}
    return 0 if found else _DEPARTS if "departs" in statuses else _NO_VERDICT


def _say_skipped(names: tuple[str, ...]) -> None:
    if names:
        say("", f"Skipped {count(len(names), 'other file')}: {some(names, _MOST_LISTED)}.")
