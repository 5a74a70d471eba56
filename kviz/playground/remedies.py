"""kviz's messages name command-line options. The page has controls in their place, or none."""

from __future__ import annotations

import re

from kviz.errors import as_flag, worded
from kviz.words import listing

_CONTROLS = {
    r"Try -k \d+\.": "Paint more points, or ask for fewer clusters.",
    r"use --standardize": "switch on Standardize",
    r"Leave them out with --exclude, or pick others with --columns\.": "Pick others under Data.",
    r"--exclude (it|the column)\b": r"switch \1 off",
    r"--exclude leaves (it|them) out": r"You can switch \1 off",
}
_OPTION = re.compile(r"(?<!\S)--[a-z][a-z-]+")


def for_the_page(message: str) -> str:
    message = worded(message, as_flag)
    for remedy, control in _CONTROLS.items():
        message = re.sub(remedy, control, message)
    if options := list(dict.fromkeys(_OPTION.findall(message))):
        message += f" To use {listing(options, 'or')}, give the file to the command kviz play."
    return message
