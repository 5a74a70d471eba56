import errno
import os

import pytest

import kviz
from kviz.output import whole_file
from kviz.render import raster

SUFFIXES = [".gif", ".mp4", ".webp"]


def fail_at_frame(monkeypatch, error, frame=3):
    paint, calls = raster.Painter.paint, iter(range(frame, -1, -1))

    def failing(*arguments):
        if not next(calls):
            raise error
        return paint(*arguments)

    monkeypatch.setattr(raster.Painter, "paint", failing)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    ("error", "raised"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (OSError(errno.ENOSPC, "No space left"), kviz.KvizError),
    ],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(
    blobs, tmp_path, monkeypatch, suffix, error, raised
):
    path = tmp_path / f"run{suffix}"
    path.write_bytes(b"old")
    fail_at_frame(monkeypatch, error)
    with pytest.raises(raised):
        kviz.animate(blobs, path)
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("script", ["echo broken >&2; exit 1", "cat >/dev/null"])
def test_an_encoder_that_fails_or_writes_nothing_is_an_error(blobs, tmp_path, monkeypatch, script):
    encoder = tmp_path / "ffmpeg"
    encoder.write_text(f"#!/bin/sh\n{script}\n")
    encoder.chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(encoder))
    with pytest.raises(kviz.KvizError, match="ffmpeg failed"):
        kviz.animate(blobs, tmp_path / "run.mp4", duration=2)
    assert list(tmp_path.iterdir()) == [encoder]


def test_interrupted_frames_leave_no_folder(blobs, tmp_path, monkeypatch):
    fail_at_frame(monkeypatch, KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        kviz.save_frames(blobs, tmp_path / "new" / "frames", per="step")
    assert not list(tmp_path.iterdir())


def test_the_input_is_never_replaced_even_through_a_link(tmp_path):
    source = tmp_path / "data.csv"
    source.write_text("a,b\n1,2\n5,3\n2,9\n")
    os.symlink(source, tmp_path / "link.gif")
    trace = kviz.record(source, 2)
    for write in (lambda: trace.save(source), lambda: kviz.animate(trace, tmp_path / "link.gif")):
        with pytest.raises(kviz.KvizError, match="is the input"):
            write()
    assert source.read_text() == "a,b\n1,2\n5,3\n2,9\n"


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "private.csv"
    path.touch(0o600)
    with whole_file(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_name_that_only_begins_with_a_tilde_is_an_ordinary_file(command, tmp_path):
    assert command("plot blobs -o ~draft.png")[0] == 0
    assert (tmp_path / "~draft.png").exists()
