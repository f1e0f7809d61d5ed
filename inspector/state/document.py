"""Undo and redo, for any state that is never changed in place."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

State = TypeVar("State")


class Document(Generic[State]):
    """A state with its history. Edit, undo and redo all end in `changed`, so none can skip the rerun or the save."""

    def __init__(self, state: State, changed: Callable[[], None]) -> None:
        self._history = [state]
        self._index = 0
        self._gesture: Hashable = None  # of the edit that made the present state
        self._changed = changed

    @property
    def now(self) -> State:
        return self._history[self._index]

    @property
    def can_undo(self) -> bool:
        return self._index > 0

    @property
    def can_redo(self) -> bool:
        return self._index < len(self._history) - 1

    def edit(self, state: State, gesture: Hashable = None) -> None:
        """Edits that follow each other with the same `gesture`, such as one drag, are one step."""
        if state == self.now:
            return
        same_step = gesture is not None and gesture == self._gesture
        index = self._index if same_step else self._index + 1
        self._history[index:] = [state]
        self._move_to(index, gesture)

    def undo(self) -> None:
        if self.can_undo:
            self._move_to(self._index - 1)

    def redo(self) -> None:
        if self.can_redo:
            self._move_to(self._index + 1)

    def _move_to(self, index: int, gesture: Hashable = None) -> None:
        self._index = index
        self._gesture = gesture
        self._changed()
