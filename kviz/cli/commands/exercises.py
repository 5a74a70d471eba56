"""The commands that set an exercise, and that check somebody's run."""

from __future__ import annotations

from typing import Any

import click

from kviz.cli.arguments import prepare, refuse_idle_options, report_data
from kviz.cli.options import LOOK, READ, RUN, OptionGroup, force, option, outputs
from kviz.cli.terminal import say, say_table, wrote
from kviz.errors import KvizError, as_flag, worded
from kviz.output import as_path
from kviz.words import count, some

_WORKSHEET = (
    OptionGroup(
        option("--key", str, "The answer key (default: -key after the exercise's name).", "FILE"),
        option("--variants", int, "Make this many different problems, without ties.", "N"),
        option("--separate", bool, "Give each variant a file of its own."),
        option("--paper", str, "a4 (default) or letter.", "NAME"),
    )
    + RUN.only("k", "init", "seed", "metric", "standardize", "iterations")
    + READ.without("truth")
    + LOOK.only("theme", "colors", "title", "xlabel", "ylabel", "axes")
)


@_WORKSHEET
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
    made = worksheet(source, path=output, force=force, **_WORKSHEET.given(values))
    if made.data is not None:
        report_data(made.data, bool(values["standardize"]))
    wrote(*made.exercises, made.key, *made.pictures)
    say(*made.notes)


_CHECK = OptionGroup(
    option("-k --k", int, "The number of clusters, if HISTORY has no iteration column.", "K"),
    option("--init", str, 'The centroids that HISTORY must start from: "0,0;5,5;9,1".', "START"),
    option("--decimals", int, "The decimals that HISTORY is rounded to (default: inferred).", "N"),
    option("--partial", bool, "Accept a history that stops before it converges."),
) + RUN.only("metric", "standardize")

_DEPARTS, _NO_VERDICT = 3, 4  # exit statuses
_MOST_LISTED = 5


@(_CHECK + READ)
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
    from kviz.lessons.check import check, is_folder
    from kviz.trace import TRACE_SUFFIXES

    if source == history == "-":
        raise KvizError("SOURCE and HISTORY cannot both be standard input.", "Name a file for one.")
    many = is_folder(history)
    prepare(outputs, (".csv",) if many else TRACE_SUFFIXES, [source, history], values)
    found = check(source, history, **(_CHECK + READ).given(values))
    # Advice on scaling is not for another's run.
    report_data(found.data if many else found.trace, standardized=True)
    if many:
        say_table(found.table)
        _say_skipped(found.skipped)
    else:
        say("", *worded(found.report, as_flag).splitlines())
    for output in outputs:
        wrote((found if many else found.trace).save(output, force=values["force"]))
    statuses = {verdict.status for verdict in (found.values() if many else [found])}
    return 0 if found else _DEPARTS if "departs" in statuses else _NO_VERDICT


def _say_skipped(names: tuple[str, ...]) -> None:
    if names:
        say("", f"Skipped {count(len(names), 'other file')}: {some(names, _MOST_LISTED)}.")
