"""The playground's page: its form here, and the player from kviz.web."""

from __future__ import annotations

from html import escape
from pathlib import Path
from string import Template

from kviz.data import BUILT_INS
from kviz.methods import STARTS
from kviz.playground.actions import BLANK, BY_HAND
from kviz.story.style import Style
from kviz.trace import MAX_K, METRICS
from kviz.web import assets
from kviz.web.colours import theme_css
from kviz.web.page import document

STATIC = Path(__file__).with_name("static")
MOST_UPLOAD = 50_000_000  # bytes

_STARTS = {"random": "Random points", "farthest": "Farthest first", "partition": "Random partition"}


def playground_page(style: Style) -> str:
    data = {name: built_in.title for name, built_in in BUILT_INS.items()} | {BLANK: "Blank sheet"}
    starts = {name: _STARTS.get(name, name) for name in STARTS} | {BY_HAND: "Placed by hand"}
    body = Template((STATIC / "form.html").read_text("utf-8")).substitute(
        data=_options(data),
        starts=_options(starts),
        metrics=_options({name: name.title() for name in METRICS}),
        most_k=MAX_K,
        most_upload=MOST_UPLOAD,
    )
    sheets = assets.STATIC / "controls.css", assets.STATIC / "player.css", STATIC / "playground.css"
    css = theme_css(style) + assets.stylesheet(*sheets)
    return document(
        "kviz playground", css, f"{body}<script>{assets.script(STATIC / 'main.js')}</script>"
    )


def _options(labels: dict[str, str]) -> str:
    return "".join(
        f'<option value="{escape(v)}">{escape(text)}</option>' for v, text in labels.items()
    )
