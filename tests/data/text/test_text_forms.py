"""One small table, saved in the many ways that people and programs save it."""

import re

import pytest

from kviz.data import read_bytes

CLEAN = """\
name,height,income
Ann,1.75,12345.5
Bob,-1.62,2300
Cy,0.8,999.25
Di,1.9,1000000
Ed,2.125,15
"""
POINTS = [[1.75, 12345.5], [-1.62, 2300], [0.8, 999.25], [1.9, 1e6], [2.125, 15]]
HEADER, BODY = CLEAN.split("\n", 1)
BODY_LINES = BODY.splitlines(keepends=True)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SPACED = CLEAN.replace(",", " ")


def among_rows(line):
    return "".join([f"{HEADER}\n", *BODY_LINES[:2], line, *BODY_LINES[2:]])


FORMS = {
    "clean": CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "DOS end mark": CLEAN + "\n" * 30 + "\x1a",
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": SPACED,
    "aligned": "".join("{:<6}{:>8}{:>12}\n".format(*line.split(",")) for line in CLEAN.split()),
    "a tab doubled": CLEAN.replace(",", "\t").replace("Cy\t", "Cy\t\t"),
    "labels with spaces": SPACED.replace("Ann", "Ann Marie Li").replace("Bob", "Bob 2"),
    "space after commas": CLEAN.replace(",", ", "),
    "all quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "quoted line break": CLEAN.replace("Bob", '"Bob,\nthe ""2nd"""'),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing commas below the header only": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "empty first column": re.sub(r"(?m)^(?=.)", ",", CLEAN),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "thousands commas": CLEAN.replace("12345.5", '"12,345.5"').replace("2300", '"2,300"'),
    "Indian groups": CLEAN.replace("1000000", '"10,00,000"'),
    "thousands points": GERMAN.replace("2300", "2.300").replace("1000000", "1.000.000"),
    "no-break spaces": GERMAN.replace("12345", "12\u00a0345").replace("2300", "2\u202f300"),
    "Swiss apostrophes": CLEAN.replace("1000000", "1'000'000"),
    "dollars": re.sub(r",([\d.]+)\n", r",$\1\n", CLEAN),
    "euros": re.sub(r"(\d)\n", r"\1 €\n", GERMAN),
    "percent signs": re.sub(r"(\d)\n", r"\1%\n", CLEAN),
    "a unit in every cell": re.sub(r"(\d),", r"\1 m,", CLEAN),
    "exponents": CLEAN.replace("1000000", "1.0E+06").replace("0.8", "8e-1"),
    "typographic minus": CLEAN.replace("-", "−"),
    "accounting negatives": CLEAN.replace("-1.62", "(1.62)"),
    "trailing minus": CLEAN.replace("-1.62", "1.62-"),
    "full-width digits": CLEAN.replace("1.75", "１．７５"),
    "Excel's sep line": "sep=;\n" + GERMAN,
    "a title": "Survey of 5 people\n\n" + CLEAN,
    "a padded title": "Survey,,\n,,\n" + CLEAN,
    "a title with commas": "Height, income, and names\n\n" + GERMAN,
    "export details": "Exported,2024-01-02\nRows,5\nVersion,2,1\n\n" + CLEAN,
    "prose": "A survey of 5 people\nmade in 2019\n\n" + SPACED,
    "comments above": "# one, two, three\n# 1, 2, 3\n" + CLEAN,
    "a commented header": "# " + SPACED,
    "a comment among the rows": among_rows("# Zed,1.5,3\n"),
    "the header repeated": among_rows(f"{HEADER}\n"),
    "empty rows": among_rows("\n,,\n   \n") + ",,\n\n",
    "a row of units": f"{HEADER}\n,m,USD\n{BODY}",
    "a row with one unit": f"{HEADER}\n,(m),\n{BODY}",
    "a row of types": f"{HEADER}\nstring,float,float\n{BODY}",
    "group names above": ",Measures,\n" + CLEAN,
    "a subtotal": among_rows("Subtotal,0.13,14645.5\n"),
    "a total": CLEAN + "Total,4.955,1015659.75\n",
    "an unlabelled total": CLEAN + ",4.955,1015659.75\n",
    "summary rows": CLEAN + "\nMean,0.99,203131.95\nSD,1.5,445000\nMax,2.125,1000000\n",
    "a source line": CLEAN + "\nSource: survey, 2019\n",
    "a row count": CLEAN + "(5 rows)\n",
    "a Markdown table": re.sub(r"(?m)^.+$", r"| \g<0> |", f"{HEADER}\n---,--:,---\n{BODY}").replace(
        ",", " | "
    ),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "R's write.table": SPACED.removeprefix("name "),
    "R's write.csv": '"",'
    + HEADER
    + "".join(f'\n"{i}",{r}' for i, r in enumerate(BODY.split(), 1)),
    "R's numbered rows": HEADER + "".join(f"\n{i},{r}" for i, r in enumerate(BODY.split(), 1)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_points(form, either_path):
    data = read_bytes(FORMS[form].encode(), "people.csv")
    assert data.points.tolist() == POINTS
    assert data.columns == ("height", "income")
    assert data.account.rows_dropped == 0


@pytest.mark.parametrize("form", ["a title", "a total", "a source line", "the header repeated"])
def test_skipped_lines_are_accounted_for(form):
    (note,) = read_bytes(FORMS[form].encode(), "people.csv").account.notes
    assert note.startswith("Skipped 1 line")
