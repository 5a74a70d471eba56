"""Files, frames, arrays and built-in data sets, read into a Dataset."""

from kviz.data.account import describe, scale_note
from kviz.data.builtin import BUILT_INS, BuiltIn
from kviz.data.dataset import Account, Dataset, SourceTable, Truth
from kviz.data.sources import numeric_columns, read, read_built_in, read_bytes

__all__ = [
    "BUILT_INS",
    "Account",
    "BuiltIn",
    "Dataset",
    "SourceTable",
    "Truth",
    "describe",
    "numeric_columns",
    "read",
    "read_built_in",
    "read_bytes",
    "scale_note",
]
