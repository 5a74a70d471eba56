"""Files, frames, arrays and built-in data sets, read into a Dataset."""

from kviz.data.cells import is_number
from kviz.data.columns.lookup import find_columns
from kviz.data.dataset import Dataset, Points, ReadReport, SourceTable, Truth
from kviz.data.options import ReadOptions
from kviz.data.reading import numeric_columns, read, read_built_in, read_bytes
from kviz.data.report import describe, scale_note, surprises
from kviz.data.sources.built_ins import BUILT_INS, BuiltIn

__all__ = [
    "BUILT_INS",
    "BuiltIn",
    "Dataset",
    "Points",
    "ReadOptions",
    "ReadReport",
    "SourceTable",
    "Truth",
    "describe",
    "find_columns",
    "is_number",
    "numeric_columns",
    "read",
    "read_built_in",
    "read_bytes",
    "scale_note",
    "surprises",
]
