"""How long work reports its progress. Silent unless an interface is watching."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Watcher = Callable[[str, int, int | None], None]  # task, items done, total if known

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def track(items: Iterable[T], task: str, total: int | None = None) -> Iterator[T]:
    watcher = _watcher.get()
    for done, item in enumerate(items):
        if watcher:
            watcher(task, done, total)
        yield item
