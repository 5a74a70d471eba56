"""Output files that appear whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from kviz.errors import KvizError
from kviz.words import listing

CREATOR = "kviz-kmeans"  # in the metadata of every still

StrPath = str | os.PathLike[str]
Input = StrPath | int | None  # a path, or the descriptor of an open file


def as_path(path: StrPath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise KvizError(f"A {type(path).__name__} is not a path. Give a file's name, or a Path.")
    # Path.expanduser would raise for a name such as "~draft.gif".
    return Path(os.path.expanduser(path))


def check_output(
    path: StrPath, suffixes: Collection[str], source: Input = None, *more_sources: Input
) -> Path:
    """Refuse an output that cannot be written, or would replace a source, before any long work."""
    target = as_path(path)
    if target.suffix.lower() not in suffixes:
        raise KvizError(
            f"Cannot tell what to write as '{target}'. End its name in {listing(suffixes, 'or')}."
        )
    try:
        _check_writable(target, (source, *more_sources))
    except OSError as error:
        raise cannot_write(target, error) from error
    return target


def _check_writable(target: Path, sources: tuple[Input, ...]) -> None:
    if target.is_dir():
        raise KvizError(f"'{target}' is a folder. Name a file to write.")
    if not target.parent.is_dir():
        raise KvizError(f"There is no folder '{target.parent}'. Create it, or write elsewhere.")
    if target.exists():
        found = (source for source in sources if source is not None and os.path.exists(source))
        if any(os.path.samestat(target.stat(), os.stat(source)) for source in found):
            raise KvizError(f"'{target}' is the input. Choose another name for the output.")
        if not target.is_file() or not os.access(target, os.W_OK):
            raise KvizError(f"'{target}' is not a writable file. Choose another name.")
    # Only a real attempt tells: permissions say nothing of read-only or virtual file systems.
    _new_draft(target.resolve()).unlink()


@contextmanager
def whole_file(path: StrPath) -> Iterator[Path]:
    """Yield a draft with the same suffix, which replaces `path` only if the block succeeds."""
    target = as_path(path).resolve()
    draft = None
    try:
        draft = _new_draft(target)
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise cannot_write(Path(path), error) from error
    finally:
        if draft is not None:
            draft.unlink(missing_ok=True)


def write_text(path: StrPath, text: str) -> None:
    with whole_file(path) as draft:
        draft.write_bytes(text.encode())


def _new_draft(target: Path) -> Path:
    draft = target.with_name(f".kviz-{os.urandom(6).hex()}{target.suffix}")
    draft.touch(exist_ok=False)
    return draft


def cannot_write(target: Path, error: OSError) -> KvizError:
    reason = error.strerror or error
    return KvizError(f"Cannot write '{target}': {reason}. Free some space, or write elsewhere.")
