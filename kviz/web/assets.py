"""The scripts and style sheets, joined so that a page can hold them.

Only indentation and comments that fill their lines are left out. Nothing within a line is touched,
so a string is safe as long as it stays on one line, which ESLint enforces.
"""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

STATIC = Path(__file__).with_name("static")

_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";$', re.MULTILINE)
_COMMENT_LINES = re.compile(r"^ *(//.*|/\*((?!\*/)[\s\S])*\*/)$", re.MULTILINE)


@cache
def script(entry: Path) -> str:
    """A module and all that it imports, in one scope: no two may declare the same name."""
    sources = (_IMPORT.sub("", _lean(path)) for path in modules(entry))
    body = re.sub(r"^export |^\n", "", "\n".join(sources), flags=re.MULTILINE)
    return f'(() => {{\n"use strict";\n{body}\n}})();'


@cache
def stylesheet(*paths: Path) -> str:
    return "\n".join(map(_lean, paths))


def modules(entry: Path) -> list[Path]:
    """`entry`, after everything that it needs."""
    needs = (entry.parent / name for name in _IMPORT.findall(entry.read_text("utf-8")))
    return list(dict.fromkeys([*(m for need in needs for m in modules(need.resolve())), entry]))


def _lean(path: Path) -> str:
    lines = _COMMENT_LINES.sub("", path.read_text("utf-8")).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))
