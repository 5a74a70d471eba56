"""The trace file. docs/trace-format.md describes it."""

from __future__ import annotations

import json
import zlib
from io import BytesIO
from pathlib import Path
from tokenize import TokenError
from zipfile import BadZipFile, ZipFile

import numpy as np

from kviz.data.dataset import Truth
from kviz.errors import KvizError
from kviz.trace.files.archive import read_array, write_arrays
from kviz.trace.files.consistency import check_trace
from kviz.trace.files.header import (
    FORMAT,
    PLAIN,
    VERSION,
    Header,
    Inconsistent,
    account_of,
    check_header,
    header_of,
    require,
)
from kviz.trace.labels import LabelHistory
from kviz.trace.limits import MAX_SWITCHES
from kviz.trace.trace import EmptyCluster, Trace

_MAX_HEADER = 1 << 26
_REMEDY = "Save it again with: kviz record DATA -k 3 -o run.npz"
# What zipfile, zlib, NumPy and json raise on bytes that are not what they should be.
_UNREADABLE = (
    *(BadZipFile, zlib.error, EOFError, RuntimeError, TokenError, SyntaxError),
    *(ValueError, TypeError, OverflowError),
)


def _layout(n: int, d: int, k: int, n_iter: int) -> dict[str, tuple[str, tuple[int, ...]]]:
    """The arrays that are stored just as the trace holds them."""
    return {
        "points": ("<f8", (n, d)),
        "offset": ("<f8", (d,)),
        "scale": ("<f8", (d,)),
        "centroids": ("<f8", (n_iter + 1, k, d)),
        "assign_epsilon": ("<f8", (n_iter,)),
        "epsilon": ("<f8", (n_iter,)),
        "picks": ("<i8", (k,)),
        "start_labels": ("u1", (n,)),
        "weights": ("<f8", (n,)),
    }


_OPTIONAL = ("picks", "start_labels", "weights")


def write(trace: Trace, path: Path) -> None:
    n, d = trace.points.shape
    arrays = {"header": np.frombuffer(json.dumps(header_of(trace)).encode(), dtype="u1")}
    for name, (dtype, _) in _layout(n, d, trace.k, trace.n_iter).items():
        if (array := getattr(trace, name)) is not None:
            arrays[name] = np.asarray(array, dtype=dtype)
    labels = trace.labels
    arrays["row_gaps"] = np.diff(trace.rows, prepend=0).astype("<i8", copy=False)
    arrays["first_labels"] = labels.first
    arrays["switched"] = labels.switched.astype("<i8")
    arrays["switch_gaps"] = np.diff(labels.points, prepend=np.uint32(0)).astype("<u4", copy=False)
    arrays["switch_labels"] = labels.clusters
    if trace.truth:
        arrays["truth_codes"] = trace.truth.codes.astype("<i4", copy=False)
    write_arrays(path, arrays)


def read(path: Path, content: bytes | None = None) -> Trace:
    """Read the file at `path`; or its `content`, and then `path` only names it in errors."""
    on_disk = content is None
    if on_disk and path.exists() and not path.is_file():
        raise KvizError(f"'{path}' is not a file. Name a trace that was saved as .npz.")
    try:
        with ZipFile(path if content is None else BytesIO(content)) as archive:
            trace = _trace(archive, _header(archive, path), path if on_disk else None)
        check_trace(trace)
    except KvizError:
        raise
    except FileNotFoundError:
        raise KvizError(f"There is no file '{path}'. Check its name and its folder.") from None
    except OSError as error:
        raise KvizError(f"Cannot read '{path}': {error.strerror or error}. {_REMEDY}") from error
    except (Inconsistent, KeyError) as error:
        why = f"its header lacks {error}" if isinstance(error, KeyError) else error
        raise KvizError(f"'{path}' is not a valid trace: {why}.\n{_REMEDY}") from error
    except _UNREADABLE as error:
        what = "is truncated or damaged" if path.suffix.lower() == ".npz" else "is not a .npz trace"
        raise KvizError(f"'{path}' {what}. {_REMEDY}") from error
    return trace


def _header(archive: ZipFile, path: Path) -> Header:
    header = None
    if "header.npy" in archive.namelist():
        header = json.loads(read_array(archive, "header", "u1", most=_MAX_HEADER).tobytes())
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise KvizError(
            f"'{path}' is not a kviz trace. To cluster an array in it, save that array as a table."
        )
    version = header["version"]
    require(type(version) is int and version >= 1, "its version is not a whole number from 1")
    if version > VERSION:
        raise KvizError(
            f"'{path}' is a trace of version {version}, newer than this kviz reads "
            f"(version {VERSION}). Upgrade kviz."
        )
    check_header(header)
    return header


def _trace(archive: ZipFile, header: Header, path: Path | None) -> Trace:
    n, n_iter, truth = header["n"], header["n_iter"], header["truth"]
    labels = _labels(archive, n, n_iter)
    arrays = {
        name: read_array(archive, name, *form)
        for name, form in _layout(n, len(header["columns"]), header["k"], n_iter).items()
        if name not in _OPTIONAL or f"{name}.npy" in archive.namelist()
    }
    if truth is not None:
        codes = read_array(archive, "truth_codes", "<i4", (n,))
        truth = Truth(truth["column"], tuple(truth["classes"]), codes)
    details: Header = {key: header[key] for key in PLAIN} | arrays
    return Trace(
        **details,
        columns=tuple(header["columns"]),
        rows=read_array(archive, "row_gaps", "<i8", (n,)).cumsum(),
        account=account_of(header),
        truth=truth,
        path=str(path.resolve()) if path else None,
        labels=labels,
        empty_clusters=tuple(EmptyCluster(**event) for event in header["empty_clusters"]),
    )


def _labels(archive: ZipFile, n: int, n_iter: int) -> LabelHistory:
    switched = read_array(archive, "switched", "<i8", (n_iter,))
    require(
        switched[0] == n and switched.min() >= 0 and switched.max() <= n,
        "its counts of switches do not fit its points",
    )
    total = int(switched[1:].sum())
    require(total <= MAX_SWITCHES, f"it has {total:,} switches, past the limit of {MAX_SWITCHES:,}")
    return LabelHistory(
        read_array(archive, "first_labels", "u1", (n,)),
        switched[1:],
        read_array(archive, "switch_gaps", "<u4", (total,)).cumsum(dtype=np.uint32),
        read_array(archive, "switch_labels", "u1", (total,)),
    )
