"""Columns and sheets, found by name or position as people type them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from kviz.data.options import Key, Keys
from kviz.errors import KvizError
from kviz.words import listing, some


def find(key: Key, names: Sequence[str], noun: str = "column") -> int:
    """The index of the one name that `key` means. A name wins over a position."""
    text = str(key).strip()
    matches = _matches(text, names)
    if len(matches) > 1:
        meant = listing((f"'{names[index]}'" for index in matches), "or")
        raise KvizError(f"'{text}' may mean {meant}.", "Give the exact name, or the position.")
    if matches:
        return matches[0]
    if re.fullmatch(r"\d{1,9}", text) and 1 <= int(text) <= len(names):
        return int(text) - 1
    by_lower = {name.casefold(): name for name in names}
    near = get_close_matches(text.casefold(), by_lower, n=1)
    hint = f" Did you mean '{by_lower[near[0]]}'?" if near else ""
    raise KvizError(
        f"There is no {noun} '{text}'.{hint}\n",
        f"Give a position from 1 to {len(names)}, or one of {some(names, 40)}.",
    )


def find_columns(keys: Keys, names: Sequence[str]) -> list[int]:
    """Indices for a list of keys, or for one string of keys and ranges with commas between."""
    if isinstance(keys, str):
        keys = _split(keys, names)
    elif not isinstance(keys, Iterable):
        keys = [keys]
    return [index for key in keys for index in _span(key, names)]


def _span(key: Key, names: Sequence[str]) -> range:
    ends = re.fullmatch(r"\s*(\d+)\s*-\s*(\d+)\s*", str(key))
    if ends and not _matches(str(key).strip(), names):
        first, last = find(ends[1], names), find(ends[2], names)
    else:
        first = last = find(key, names)
    step = 1 if first <= last else -1
    return range(first, last + step, step)


def _split(text: str, names: Sequence[str]) -> list[str]:
    """Split at commas, except those inside a column's name."""
    parts, keys = text.split(","), []
    with_commas = [name for name in names if "," in name]
    longest = 1 + max((name.count(",") for name in with_commas), default=0)
    while parts:
        lengths = range(min(longest, len(parts)), 1, -1)
        length = next((n for n in lengths if _is_among(",".join(parts[:n]), with_commas)), 1)
        keys.append(",".join(parts[:length]))
        del parts[:length]
    return [key for key in keys if key.strip()]


def _is_among(text: str, names: Sequence[str]) -> bool:
    return any(_loose(text) == _loose(name) for name in names)


def _matches(text: str, names: Sequence[str]) -> list[int]:
    if text in names:
        return [names.index(text)]
    # The unit may be left off, but a wrong unit finds nothing.
    for typed, form in ((_loose, _loose), (_letters, _letters), (_letters, _without_unit)):
        found = [index for index, name in enumerate(names) if form(name) == typed(text) != ""]
        if found:
            return found
        if not re.search(r"[^\W\d]", text):  # "2" is a position, and no short form of "% 2"
            break
    return []


def _loose(name: str) -> str:
    """Without case, spaces or underscores."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold())


def _letters(name: str) -> str:
    """Without accents or punctuation either."""
    return re.sub(r"\W", "", unicodedata.normalize("NFKD", _loose(name)))


def _without_unit(name: str) -> str:
    return _letters(re.sub(r"[(\[].*[)\]]$|(?<=\w\w)_[a-z]{1,3}$", "", name))
