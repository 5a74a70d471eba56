"""How much data kviz takes. Each limit is far above classroom use, and is checked early."""

from kviz.errors import KvizError

MAX_POINTS = 20_000_000
MAX_COLUMNS = 4_096
MAX_VALUES = 200_000_000
MAX_BYTES = 2_000_000_000
MAX_CLASSES = 1_000


def check_shape(rows: int, columns: int) -> None:
    for found, limit, what, remedy in (
        (rows, MAX_POINTS, "rows", "Use a sample of the rows."),
        (columns, MAX_COLUMNS, "columns", "Keep fewer, with one point in each row."),
        (rows * columns, MAX_VALUES, "values", "Use fewer rows or columns."),
    ):
        if found > limit:
            raise KvizError(f"The data has {found:,} {what}; kviz takes {limit:,}.", remedy)


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise KvizError(
            f"'{name}' holds more than the {MAX_BYTES / 1e9:g} GB that kviz reads.",
            "Use a sample of its rows.",
        )
