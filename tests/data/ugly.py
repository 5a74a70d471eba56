"""Seeded tables with many kinds of column, and with the faults that real files have."""

import random
from dataclasses import dataclass

from kviz.errors import KvizError

GAPS = ["", "", "NA", "n/a", "NaN", "?", "Null", "nA", "-", "#N/A", "unknown"]
# Each draws a cell from a generator and the row's index. "~" stands for the decimal mark.
NUMBERS = {
    "float": lambda r, i: repr(r.gauss(0, 100)).replace(".", "~"),
    "short": lambda r, i: f"{r.randint(1, 99)}~{r.randint(0, 9)}",
    "three places": lambda r, i: f"{r.randint(1, 999)}~{r.randint(0, 999):03}",
    "whole": lambda r, i: str(r.randint(-50, 5000)),
    "exponent": lambda r, i: f"{r.gauss(0, 1e9):.4e}".replace(".", "~"),
    "whole at first": lambda r, i: str(r.randint(1, 99)) + "~25" * (i > 450),
    "late start": lambda r, i: f"{r.randint(1, 99)}~5" if i >= 500 else "",
    "money": lambda r, i: f"${r.randint(1, 999)}~{r.randint(10, 99)}",
    "percent": lambda r, i: f"{r.randint(1, 99)}%",
    "unit": lambda r, i: f"{r.randint(1, 99)}kg",
    "huge": lambda r, i: str(r.randint(10**18, 10**20)),
}
OTHERS = {
    "counter": lambda r, i: str(i + 1),
    "flag": lambda r, i: r.choice(["True", "False"]),
    "yes or no": lambda r, i: r.choice(["yes", "no", "TRUE"]),
    "month": lambda r, i: f"{r.randint(1, 12):02}",
    "code": lambda r, i: f"{r.randint(1, 20000):05}",
    "falling code": lambda r, i: f"{max(99000 - 200 * i, 501):05}",
    "class": lambda r, i: r.choice(["cat", "dog", "unknown", "None", "Zoë"]),
    "word, then number": lambda r, i: "low" if i < 450 else r.choice(["01", "2"]),
    "number, then word": lambda r, i: "7" if i < 450 else r.choice(["low", "high", "mid"]),
    "name": lambda r, i: f"p{r.randrange(10**6)}x",
    "prose": lambda r, i: r.choice(["a b", "a, b", 'a "b"', "a;b", "two\nlines", " padded "]),
    "date": lambda r, i: f"2024-{r.randint(1, 12):02}-{r.randint(1, 28):02}",
    "empty": lambda r, i: "",
}
ODD_CELLS = [
    *("−1~5", "4..5", "inf", "1,234", "1.234", "12.500", "1,234.5", "2,5", "2.5", "$5", "5 kg"),
    *("True", "007", "1e400", " 7 ", "tbd", "-999", "(3)", "1_0", "0x1F", "+4", "7\x01", "a\0b"),
    *("1\x002", "１２", "#5", "Total", "1 000", "5\n", "-0"),
]


@dataclass
class Ugly:
    text: str
    delimiter: str
    has_header: bool
    names: list[str]


def ugly_table(seed, rows=(3, 30, 150, 700, 1300), faults=True):
    """With `faults`, also odd cells and rows, for which the right reading may be an error."""
    r = random.Random(seed)
    delimiter = r.choice(",,,;;\t| " if faults else ",,;\t")
    mark = r.choice(".,") if delimiter in ";\t" and faults else "."
    numbers = list(NUMBERS.values()) if faults else [NUMBERS[k] for k in ("short", "whole")]
    others = list(OTHERS.values()) if faults else [OTHERS[k] for k in ("class", "name", "prose")]
    kinds = r.choices(numbers, k=r.randint(2 - faults, 3)) + r.choices(others, k=r.randint(0, 3))
    r.shuffle(kinds)
    names = [f"v{letter}" for letter in "abcdef"[: len(kinds)]]
    quotes_all = r.random() < 0.1

    def line(cells):
        return delimiter.join(_written(c.replace("~", mark), delimiter, quotes_all) for c in cells)

    def labelled(label):
        """In the first column, as people type it."""
        return line([label] + ["12345~5" if kind in numbers else "" for kind in kinds[1:]])

    grid = [[kind(r, i) for kind in kinds] for i in range(r.choice(rows))]
    for _ in range(r.choice([0, 0, 1, len(grid) // 10])):
        r.choice(grid[2:])[r.randrange(len(kinds))] = r.choice(GAPS)
    for _ in range(r.choice([0, 0, 1, 2]) * faults):
        r.choice(grid[-len(grid) // 3 :])[r.randrange(len(kinds))] = r.choice(ODD_CELLS)
    lines = [line(cells) for cells in grid]

    has_header = r.random() < 0.85
    empty = delimiter * (len(kinds) - 1)
    asides = ["", "  ", empty, empty, "# a comment", line(["---"] * len(kinds))]
    asides += [labelled("Subtotal"), *[line(names)] * has_header]
    if faults:
        asides += ["\t", '""', line(["NA"] * len(kinds)), "# a, b; c\td, e, f, g, h", "// note"]
        asides += [lines[0] + delimiter, lines[0] + delimiter + "9", line(grid[0][:-1])]
    for _ in range(r.choice([0, 1, 1, 4]) if len(grid) > 10 else 0):
        lines.insert(r.randint(1, len(lines)), r.choice(asides))
    if has_header:
        units = line(["(cm)" if kind in numbers else "" for kind in kinds])
        below = r.choice([[], [], [], [units], [empty], [""], ["# made up"], [units, empty]])
        lines[:0] = [line(names), *below]
    lines += r.choice([[], [], [""], [empty] * 3, [labelled("Total")], ["", "Source: a survey"]])
    if faults and r.random() < 0.15:
        lines[:0] = r.choice([["A title", ""], [""], ["# about", "# the data"]])
    if faults and r.random() < 0.05:
        lines = [each + delimiter for each in lines]
    end = r.choice(["\n", "\n", "\r\n", "\r", "\r\r\n"] if faults else ["\n", "\r\n"])
    text = end.join(lines) + r.choice([end, end, "", end + "\x1a", end + "\0" * 9])
    return Ugly(text, delimiter, has_header, names)


def _written(cell, delimiter, quotes_all):
    if delimiter == " " and not cell:
        return "NA"
    needs_quotes = quotes_all or any(mark in cell for mark in (delimiter, '"', "\n"))
    return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell


def outcome(read, *source, **options):
    """All that a caller can see of a reading, or its error."""
    try:
        data = read(*source, **options)
    except KvizError as error:
        return str(error)
    return {
        "columns": data.columns,
        "account": data.account,
        "rows": data.rows.tolist(),
        "points": data.points.tolist(),
        "truth": data.truth and (data.truth.classes, data.truth.codes.tolist()),
        "source": data.source and (data.source.header, list(data.source.rows())),
    }
