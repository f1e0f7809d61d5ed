"""Letting whoever runs the stages hear of each retry and of a long search for a solution, and end them.

Stages are functions of their inputs alone, so the watcher belongs to the thread and is no argument of theirs.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pipeline.core.runner import Trace

Watcher = Callable[[], bool]  # Returns whether the search may go on. To abandon the whole run, it raises.
Listener = Callable[[Trace], None]  # It is given the best run so far. To abandon the search, it raises.

_WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_LISTENER: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def watched_by(watcher: Watcher, listener: Listener | None = None) -> Iterator[None]:
    watcher_before = _WATCHER.set(watcher)
    listener_before = _LISTENER.set(listener)
    try:
        yield
    finally:
        _WATCHER.reset(watcher_before)
        _LISTENER.reset(listener_before)


def before_a_retry(best: Trace) -> None:
    if listener := _LISTENER.get():
        listener(best)


def may_go_on() -> bool:
    """A search that has become long asks this every so often."""
    watcher = _WATCHER.get()
    return watcher is None or watcher()
