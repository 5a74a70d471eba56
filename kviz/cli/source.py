"""From a command's arguments to a trace, with everything checked that can be before long work."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from kviz.cli.options import READ, RUN, STYLE
from kviz.cli.terminal import say
from kviz.errors import KvizError
from kviz.output import as_path, check_output

if TYPE_CHECKING:
    from kviz.data import Dataset
    from kviz.kmeans import Trace


def prepare(
    outputs: Sequence[str], suffixes: Collection[str], inputs: Sequence[str], values: dict[str, Any]
) -> dict[str, Any]:
    """Check the outputs and the style, and return the style's keywords."""
    from kviz.render.movie import parse_budget
    from kviz.story.style import Style

    for output in outputs:
        check_output(output, suffixes, *(0 if i == "-" else as_path(i) for i in inputs))
    style = STYLE.given(values)
    Style.of(**style)
    parse_budget(values.get("max_size"))
    return style


def trace_of(source: str, values: dict[str, Any], aside: bool = False) -> Trace:
    from kviz import api

    options = (READ + RUN).given(values)
    trace = saved(source, options) if api.is_trace(source) else api.record(source, **options)
    account(trace, trace.standardized, aside)
    return trace


def data_of(source: str, values: dict[str, Any]) -> tuple[Dataset, dict[str, Any]]:
    """The data for new runs, and their options. A saved run gives its points and its measure."""
    from kviz import api

    data, options = api.read_apart(source, (READ + RUN).given(values))
    account(data, options.get("standardize", False))
    return data, options


def saved(source: str, options: dict[str, Any]) -> Trace:
    """A saved run, provided that the options ask for nothing else."""
    from kviz import api

    trace = api.as_trace(source)
    for name, value in options.items():
        own = getattr(trace, "standardized" if name == "standardize" else name, None)
        if value != own:
            flag = "-k" if name == "k" else "--" + name.replace("_", "-")
            raise KvizError(
                f"'{source}' is a finished run, which {flag} cannot change. "
                "Leave it out, or start from the data."
            )
    return trace


def account(data: Dataset | Trace, standardized: bool, aside: bool = False) -> None:
    from kviz.data import describe, scale_note

    advice = None if standardized else scale_note(data.points, data.columns)
    say(*describe(data), *filter(None, [advice]), aside=aside)
