"""Letting whoever runs the stages hear of a long search, and end it.

Stages are functions of their inputs alone, so the watcher belongs to the thread and is no argument of theirs.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[], bool]  # Returns whether the search may go on. To abandon the whole run, it raises.

_WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    before = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(before)


def may_go_on() -> bool:
    """A search that has become long asks this every so often."""
    watcher = _WATCHER.get()
    return watcher is None or watcher()
