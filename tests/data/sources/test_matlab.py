import io
import struct

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from kviz.data import limits, read_bytes
from kviz.errors import KvizError

X = np.array([[1, 1.5], [1.5, 1], [8, 8.5], [8.5, 9]])
CLASSES = np.array([[2], [1], [2], [1]])
OCTAVE = b"""# Created by Octave 10.3.0
# name: X
# type: matrix
# rows: 3
# columns: 2
 1 1.5
 NA 1
 8 8.5


# name: counts
# type: int32 matrix
# ndims: 2
 2 2
 1
 3
 2
 4


# name: y
# type: matrix
# rows: 1
# columns: 3
 7 7 9
"""


def mat(version="5", compressed=False, **variables):
    stream = io.BytesIO()
    savemat(stream, variables, format=version, do_compression=compressed)
    return stream.getvalue()


def read_mat(content, **options):
    return read_bytes(content, "upload", **options)


@pytest.mark.parametrize(
    "content",
    [
        mat(X=X),
        mat(X=X, compressed=True),
        mat(X=X, version="4"),
        mat(X=X.astype(np.float32), k=3, title="toy"),
        mat(X=sparse.csc_matrix(X)),
        mat(X=sparse.csc_matrix(X), version="4"),
        mat(data={"inner": {"X": X}, "about": "toy"}),
        mat(x=X[:, 0], y=X[:, 1], label=CLASSES),
    ],
    ids=["v6", "v7", "v4", "beside scalars", "sparse", "sparse v4", "struct", "row vectors"],
)
def test_every_form_gives_the_same_points(content):
    assert read_mat(content).points.tolist() == X.tolist()


def test_x_is_read_before_a_larger_matrix_and_the_report_says_so():
    content = mat(Xval=np.vstack([X, X]), X=X)
    data = read_mat(content)
    assert data.columns == ("X1", "X2")
    assert data.account.notes == ("Read 'X', of Xval (8×2) and X (4×2). sheet= picks another.",)
    assert len(read_mat(content, sheet="xval").points) == 8
    with pytest.raises(KvizError, match="no variable 'Y'"):
        read_mat(content, sheet="Y")


def test_otherwise_the_largest_matrix_is_read():
    assert read_mat(mat(start=X[:2], fea=X, t=np.arange(99))).columns == ("fea1", "fea2")


@pytest.mark.parametrize(
    "y",
    [CLASSES, CLASSES.T, np.array(["b", "a", "b", "a"], object), np.array(["bb", "a", "bb", "a"])],
    ids=["column", "row", "cell array", "characters"],
)
def test_a_vector_of_the_same_length_is_left_out_and_serves_as_classes(y):
    assert read_mat(mat(X=X, y=y)).account.left_out == (("y", "another variable"),)
    assert read_mat(mat(X=X, y=y), truth="y").truth.codes.tolist() == [1, 0, 1, 0]


def test_a_matrix_of_whole_numbers_keeps_its_first_column():
    assert read_mat(mat(X=[[1, 5], [2, 3], [3, 9], [4, 1]], y=CLASSES)).columns == ("X1", "X2")


def test_classes_in_the_last_column_are_left_out():
    data = read_mat(mat(D=np.c_[X, [1, 1, 2, 2]]))
    assert data.account.left_out == (("D3", "known classes"),)


def test_a_flat_and_wide_matrix_has_its_points_in_columns():
    points = np.random.default_rng(0).normal(size=(30, 2))
    data = read_mat(mat(X=points.T))
    assert data.points.tolist() == points.tolist()
    assert "each of its columns is a point" in data.account.notes[0]
    assert "save its transpose" in read_mat(mat(X=X.T)).account.notes[0]


def test_an_image_gives_its_pixels_row_by_row():
    image = np.random.default_rng(0).integers(256, size=(4, 5, 3), dtype=np.uint8)
    data = read_mat(mat(A=image))
    assert data.columns == ("red", "green", "blue")
    assert data.points.tolist() == image.reshape(-1, 3).tolist()


def test_a_matlab_table_does_not_hide_the_matrix_beside_it():
    def element(kind, content):
        return struct.pack("<2I", kind, len(content)) + content + bytes(-len(content) % 8)

    opaque = element(6, struct.pack("<2I", 17, 0))
    opaque += b"".join(element(1, text) for text in (b"T", b"MCOS", b"table"))
    table = element(14, opaque + mat(m=np.uint32([[1]]))[128:])
    assert read_mat(mat() + table + mat(X=X)[128:]).points.tolist() == X.tolist()
    with pytest.raises(KvizError, match="writetable"):
        read_mat(mat() + table)


@pytest.mark.parametrize("content", [OCTAVE, OCTAVE.replace(b"\n", b"\r\n")], ids=["LF", "CRLF"])
def test_the_variables_of_octave_s_text_are_kept_apart(content):
    data = read_mat(content, truth="y")
    assert (data.points.tolist(), data.truth.classes) == ([[1, 1.5], [8, 8.5]], ("7", "9"))
    assert read_mat(content, sheet="counts").points.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400), "7.3 file.*save -v7"),
        (b"\x89HDF\r\n\x1a\n" + bytes(99), "HDF5.*save -v7"),
        (b"Octave-1-L" + bytes(99), "binary format.*save -v7"),
        (mat(k=3, about="toy"), r"no matrix of numbers.*k \(1×1\) and about \(text\)"),
        (mat(Z=X * 1j), "complex numbers"),
        (mat(V=np.zeros((2, 3, 4))), "2×3×4.*Reshape"),
        (mat(X=X)[:-9], "cut short"),
        (mat(X=X)[:60], "cut short"),
        (mat(X=X, compressed=True)[:-9], "cut short"),
        (mat(X=X, version="4")[:-9], "cut short"),
        (OCTAVE[:90], "cut short"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_names_the_cause(content, message):
    with pytest.raises(KvizError, match=message):
        read_mat(content)


@pytest.mark.parametrize("unknown", [0, 14, 200])
def test_a_damaged_type_is_refused_before_scipy_can_crash_on_it(unknown):
    content = mat(X=X).replace(struct.pack("<2I", 9, 64), struct.pack("<2I", unknown, 64))
    with pytest.raises(KvizError, match="damaged"):
        read_mat(content)


def test_the_limits_hold_before_anything_is_unpacked(monkeypatch):
    with pytest.raises(KvizError, match="4,000,000,000 values"):
        read_mat(mat(X=sparse.csc_matrix((1_000_000, 4000))))
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(KvizError, match="holds more than"):
        read_mat(mat(data={"X": np.zeros((1000, 2))}, compressed=True))


def test_an_option_for_text_is_refused():
    with pytest.raises(KvizError, match="skip= has no meaning"):
        read_mat(mat(X=X), skip=1)
