"""The error and the warnings that kviz raises for things a user can mend."""

import sys
import warnings


class KvizError(ValueError):
    """A mistake in the input or the options. The message names the cause and the remedy."""


class KvizWarning(UserWarning):
    """Something that the caller should know, such as a font that is missing."""


class DataWarning(KvizWarning):
    """What reading dropped, left out or doubts. Commands print it in their account of the data."""


def warn(message: str, category: type[KvizWarning] = KvizWarning) -> None:
    """Warn at the line that called kviz, however deep the call has gone."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "kviz":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
