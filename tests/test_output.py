import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
import pytest

import kviz
from kviz.output import whole_file
from kviz.render.encode import mp4
from kviz.render.raster import painter

SUFFIXES = [".gif", ".mp4", ".webp"]


def fail_at_frame(monkeypatch, error, frame=3):
    paint, calls = painter.Painter.paint, iter(range(frame, -1, -1))

    def failing(*arguments):
        if not next(calls):
            raise error
        return paint(*arguments)

    monkeypatch.setattr(painter.Painter, "paint", failing)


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
        kviz.animate(blobs, path, force=True)
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.posix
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


@pytest.mark.posix
def test_the_input_is_never_replaced_even_through_a_link(tmp_path):
    source = tmp_path / "data.csv"
    source.write_text("a,b\n1,2\n5,3\n2,9\n")
    os.symlink(source, tmp_path / "link.gif")
    trace = kviz.record(source, 2)
    for write in (lambda: trace.save(source), lambda: kviz.animate(trace, tmp_path / "link.gif")):
        with pytest.raises(kviz.KvizError, match="is the input"):
            write()
    assert source.read_text() == "a,b\n1,2\n5,3\n2,9\n"


@pytest.mark.posix
def test_a_replaced_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "private.csv"
    path.touch(0o600)
    with whole_file(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_name_that_only_begins_with_a_tilde_is_an_ordinary_file(command, tmp_path):
    assert command("plot blobs -o ~draft.png")[0] == 0
    assert (tmp_path / "~draft.png").exists()


def test_a_full_disk_during_slides_is_a_clear_error(tmp_path):
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "kviz", "sheet", "blobs", "--only=1", "--slides", "-oa.pdf"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)),
    )
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert done.stderr.endswith("'a.pdf': File too large. Free some space, or write elsewhere.\n")


def test_a_pdf_that_is_interrupted_mid_page_stops_for_that_reason(blobs, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("matplotlib.text.Text.draw", interrupt)
    with pytest.raises(KeyboardInterrupt):
        kviz.save_sheet(blobs, tmp_path / "a.pdf", slides=True)
    assert not list(tmp_path.iterdir())


def test_a_file_that_another_program_holds_open_is_not_blamed_on_space(
    blobs, tmp_path, monkeypatch
):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    path = blobs.save(tmp_path / "run.npz")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(
        kviz.KvizError, match=r"Access is denied\. If it is open in another program"
    ):
        blobs.save(path)
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_that_denies_writing_is_refused_at_the_first_try(blobs, tmp_path, monkeypatch):
    tries = []

    def refuse(path, *_, **__):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(os, "open", refuse)
    with pytest.raises(kviz.KvizError, match=r"Permission denied\. Choose another name or folder"):
        kviz.save_frames(blobs, tmp_path / "frames")
    assert len(tries) == 1


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL], ids=["POSIX", "Windows"])
def test_ffmpegs_own_reason_outlasts_the_broken_pipe(blobs, tmp_path, monkeypatch, code):
    def pictures(*_):
        raise OSError(code, os.strerror(code))

    complaint = "import sys; sys.exit('[mp4 @ 0x5a] No space left on device\\nConversion failed!')"
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    encoder = subprocess.Popen([sys.executable, "-c", complaint], **pipes)
    monkeypatch.setattr(mp4, "_start", lambda *_: encoder)
    monkeypatch.setattr(mp4, "_pictures", pictures)
    with pytest.raises(kviz.KvizError, match=r"ffmpeg failed: No space left on device\."):
        kviz.animate(blobs, tmp_path / "run.mp4")


def test_threads_write_the_same_svg_and_leave_matplotlibs_settings_alone(blobs, tmp_path):
    def write(name):
        return kviz.save_plot(blobs, tmp_path / f"{name}.svg", size="480x270").read_bytes()

    with matplotlib.rc_context({"font.size": 31, "svg.fonttype": "none"}):
        before = dict(matplotlib.rcParams.copy())
        with ThreadPoolExecutor(3) as pool:
            files = set(pool.map(write, range(6)))
        assert dict(matplotlib.rcParams.copy()) == before
    assert files == {write("alone")}
