import csv
import io
from pathlib import Path

import pandas as pd
import pytest

import kviz

DATA = "name,x,y\nA,1,1\nB,2,1\n,,\nC,8,9\nD,9,9\nE,1,2\n"
START = "--init 1,1;9,9"


def written(command, text, *options):
    Path("d.csv").write_text(text, "utf-8")
    status, _, errors = command(f"record d.csv {START} -o out.csv", *options)
    assert status == 0, errors
    return Path("out.csv").read_bytes().decode()


@pytest.mark.parametrize("text", [DATA, DATA.replace(",,\n", "").replace("y\n", "y\n,cm,cm\n")])
def test_the_manuals_join_gives_every_row_its_own_cluster(command, text):
    written(command, text)
    table = pd.read_csv("d.csv").join(pd.read_csv("out.csv", index_col="row")).dropna()
    assert dict(zip(table.name, table.cluster)) == {"A": 0, "B": 0, "C": 1, "D": 1, "E": 0}


def test_a_clusters_name_in_the_file_is_the_one_that_is_printed(command):
    printed = command("record iris -o l.csv")[1].split("Share of ε\n")[1].splitlines()[:3]
    sizes = {int(line.split()[0]): int(line.split()[-2]) for line in printed}
    assert pd.read_csv("l.csv").cluster_name.value_counts().to_dict() == sizes


def test_with_data_keeps_every_cell_as_written_and_rows_that_were_dropped(command):
    text = 'zip,x,y,note\n007,1.50,1,"a, b"\n010,NA,1,\n020,2,1e0,"say ""hi"""\n030,9,-9.0,c\n'
    assert written(command, text + "040,9,9,d\n", "--with-data").splitlines() == [
        "zip,x,y,note,cluster,cluster_name",
        '007,1.50,1,"a, b",0,1',
        "010,NA,1,,,",
        '020,2,1e0,"say ""hi""",0,1',
        "030,9,-9.0,c,0,1",
        "040,9,9,d,1,2",
    ]


def test_with_data_writes_no_formula_and_leaves_numbers_alone(command):
    cells = ["=1+1", "+A1", "-2+3", "@SUM(1)", "=HYPERLINK(A1)", "-", "-5", "a=b"]
    rows = "".join(f"{cell},{i},{-i}\n" for i, cell in enumerate(cells))
    header, *table = csv.reader(io.StringIO(written(command, f"=n,x,y\n{rows}", "--with-data")))
    assert header[0] == "'=n"
    assert [row[0] for row in table] == [*(f"'{cell}" for cell in cells[:5]), *cells[5:]]
    assert table[1][2] == "-1"


def test_with_data_suits_the_spreadsheet_that_wrote_the_input(command):
    text = "Größe;y;cluster\n1,5;1;a\n9,5;9;b\n"
    assert written(command, text, "--with-data").splitlines() == [
        "\ufeffGröße;y;cluster;cluster_2;cluster_name_2",
        "1,5;1;a;0;1",
        "9,5;9;b;1;2",
    ]


def test_rows_with_clusters_are_replaced_only_while_the_input_still_holds_them(command):
    first = written(command, DATA, "--with-data")
    assert command("record d.csv -k 3 --with-data -o out.csv")[0] == 0
    assert command("record d.csv -k 3 -o out.csv")[0] == 1
    for edited in (first.replace("A,", "Ann,"), first.replace(",0,1", ",0,small"), first + "F\n"):
        Path("out.csv").write_bytes(edited.encode())
        assert command("record d.csv -k 3 --with-data -o out.csv")[0] == 1
        assert Path("out.csv").read_bytes() == edited.encode()


def test_python_keeps_a_frames_rows_as_they_were_when_it_was_clustered(tmp_path):
    frame = pd.DataFrame({"name": ["A", "B", "C"], "x": [1.5, 9.5, 2.5]})
    trace = kviz.record(frame, init=[1, 9], with_data=True)
    frame.loc[:, "name"] = ["C", "A", "B"]
    table = pd.read_csv(trace.save(tmp_path / "out.csv"))
    assert dict(zip(table.name, table.cluster)) == {"A": 0, "B": 1, "C": 0}


def test_a_saved_run_has_no_rows_to_write(command):
    command("record iris -o run.npz")
    assert "start from the data" in command("record run.npz --with-data -o out.csv")[2]


@pytest.mark.parametrize(
    ("above", "header", "advice", "reading"),
    [
        (",,\n", "name,x,y\n", "skiprows=1", {"skiprows": 1}),
        ("My survey\n\n", "name,x,y\n", "skiprows=2", {"skiprows": 2}),
        ("", "", "header=None", {"header": None}),
    ],
)
def test_where_a_plain_read_would_shift_the_rows_the_labels_say_how_to_read(
    command, above, header, advice, reading
):
    Path("d.csv").write_text(f"{above}{header}A,1.5,1\nB,2,1\nC,8,9\nD,9,9\nE,1,2\n")
    assert advice in command(f"record d.csv {START} -o l.csv")[2]
    table = pd.read_csv("d.csv", **reading).join(pd.read_csv("l.csv", index_col="row"))
    assert table.cluster.tolist() == [0, 0, 1, 1, 0]
    assert command(f"record d.csv {START} --with-data -o all.csv")[2] == ""


def test_labels_of_a_sorted_frame_are_said_to_go_by_position(tmp_path):
    frame = pd.DataFrame({"x": [1, 8.5, 2, 9], "kind": list("LHLH")})
    ordered = frame.sort_values("x")
    ordered.to_parquet(tmp_path / "d.parquet")
    for source in (ordered, tmp_path / "d.parquet"):
        with pytest.warns(kviz.KvizWarning, match="not its pandas index"):
            kviz.record(source, 2).save(tmp_path / "l.csv")
    with pytest.raises(kviz.KvizError, match="in another order"):
        kviz.record(ordered, 2, truth=frame.kind)
    assert kviz.record(ordered, 2, truth=ordered.kind).truth.codes.tolist() == [1, 1, 0, 0]
