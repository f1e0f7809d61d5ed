"""Passing things between threads, where only the newest matters."""

import threading
from typing import Generic, TypeVar

T = TypeVar("T")
POLL_SECONDS = 0.03  # How long a thread waits at a slot before it looks whether it should stop: about one frame.


class Slot(Generic[T]):
    """Holds one item. A new one replaces it."""

    def __init__(self) -> None:
        self._filled = threading.Condition()
        self._item: T | None = None

    def put(self, item: T) -> bool:
        """Put an item in. Returns whether the slot was empty."""
        with self._filled:
            was_empty = self._item is None
            self._item = item
            self._filled.notify()
        return was_empty

    def take(self, timeout: float = 0) -> T | None:
        with self._filled:
            self._filled.wait_for(lambda: self._item is not None, timeout)
            item = self._item
            self._item = None
        return item
