"""GIF, MP4 and frames beside the matplotlib baselines, for the same run, size and frame count."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import imageio_ffmpeg
import numpy as np
from PIL import Image

import kviz
from bench import baselines
from bench.inputs import blobs
from bench.measure import Result, best_time
from kviz.render.compose.composer import Composer
from kviz.render.mpl.vector import figure_of
from kviz.story.narrate.stills import stills
from kviz.story.narrate.storyboard import narrator_of
from kviz.story.style import Style

GIF_TARGETS = {300: 3, 5_000: 3, 100_000: 8, 1_000_000: 15}

# Not the inputs that the targets name: points, k, and options of the run and of the look.
OTHERS = [
    (60, 2, {}, {"preset": "phone"}),
    (1_000, 5, {"metric": "manhattan"}, {"theme": "print"}),
    (2_000, 4, {"metric": "cosine"}, {"size": (640, 360)}),
    (3_000, 50, {"init": "k-means++"}, {"theme": "dark"}),
    (20_000, 15, {}, {"preset": "slides"}),
]


def run() -> Iterator[Result]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for n, target in GIF_TARGETS.items():
            trace = kviz.record(blobs(n, 8), k=8)
            yield from _gif(trace, folder, f"{n:,} points", target, tutorial=n <= 5_000)
            if n <= 100_000:
                yield _mp4(trace, folder, f"{n:,} points")
            if n <= 5_000:
                yield _frames(trace, folder)
        for n, k, options, style in OTHERS:
            trace = kviz.record(blobs(n, k, seed=n), k=k, **options)
            about = ", ".join([f"{n:,} points, k={k}", *map(str, (options | style).values())])
            yield from _gif(trace, folder, about, 2, tutorial=False, **style)


def _job(trace: kviz.Trace, gif: Path, frames: int | None = None) -> baselines.Job:
    with Image.open(gif) as image:
        stored, size = image.n_frames, image.size
    run = trace.points, trace.centroids, np.asarray(trace.labels), trace.epsilon
    return baselines.Job(*run, frames or stored, size, stored if frames else None)


def _gif(
    trace: kviz.Trace, folder: Path, about: str, target: float, tutorial: bool, **style: object
) -> Iterator[Result]:
    ours, theirs = folder / "ours.gif", folder / "theirs.gif"
    seconds = best_time(lambda: kviz.animate(trace, ours, **style))
    job = _job(trace, ours)
    peers = [(baselines.tuned, target, 1 if len(trace.points) > 10_000 else 3)]
    peers += [(baselines.tutorial, 20, 1)] * tutorial
    for peer, wanted, repeats in peers:
        peer_seconds = best_time(partial(peer, job, theirs), repeats)
        note = f"{job.frames} frames, {_bytes(ours, theirs)}"
        if peer is baselines.tuned and shutil.which("gifsicle"):
            packed = subprocess.check_output(["gifsicle", "-O3", ours])
            note += f", {ours.stat().st_size / len(packed) - 1:+.1%} on gifsicle -O3"
        yield Result(f"GIF, {about}", seconds, peer.__name__, peer_seconds, wanted, note)


def _mp4(trace: kviz.Trace, folder: Path, about: str) -> Result:
    ours, theirs = folder / "ours.mp4", folder / "theirs.mp4"
    seconds = best_time(lambda: kviz.animate(trace, ours), 2)
    frames, _ = imageio_ffmpeg.count_frames_and_secs(ours)
    job = _job(trace, folder / "ours.gif", frames)
    peer_seconds = best_time(lambda: baselines.tuned(job, theirs), 2)
    note = f"{frames} frames, {_bytes(ours, theirs)}"
    return Result(f"MP4, {about}", seconds, "tuned", peer_seconds, 2, note)


def _frames(trace: kviz.Trace, folder: Path) -> Result:
    """The peer's figures are built beforehand, so that only `savefig` counts against it."""
    seconds = best_time(lambda: kviz.save_frames(trace, folder / "frames"))
    scenes = stills(narrator_of(trace, Style()), "iteration", None)
    figures = [figure_of(Composer(Style()).page(scene)) for scene in scenes]
    peer_seconds = best_time(lambda: [figure.savefig(folder / "peer.png") for figure in figures])
    work = f"PNG frames, {len(trace.points):,} points"
    return Result(work, seconds, "savefig loop", peer_seconds, 2, f"{len(scenes)} pictures")


def _bytes(ours: Path, theirs: Path) -> str:
    return f"{ours.stat().st_size / 1e3:,.0f} KB against {theirs.stat().st_size / 1e3:,.0f} KB"
