"""Saving work, and holding on to it while it can't be saved."""

from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from inspector.state.store import Saved

T = TypeVar("T")


class _Unsaved(NamedTuple):
    """Work whose last save failed."""

    saved: Saved[Any]
    content: Any
    name: str  # for the user
    reason: str


class Saver(QObject):
    """All of the user's work goes through here. What could not be written stays in hand until it can be."""

    tried = Signal()  # `failure` may have changed.
    kept_aside = Signal(str, object)  # a notice, and the file that holds what a save would have replaced

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._unsaved: dict[Path, _Unsaved] = {}

    @property
    def failure(self) -> str:
        """Why some work is not saved; empty if all of it is."""
        return " ".join(dict.fromkeys(unsaved.reason for unsaved in self._unsaved.values()))

    @property
    def unsaved_names(self) -> list[str]:
        return [unsaved.name for unsaved in self._unsaved.values()]

    def load(self, saved: Saved[T]) -> tuple[Saved[T], T | None, str]:
        """What to save with from now on, what was saved, and a notice. Work that is in hand is newer than its file."""
        if unsaved := self._unsaved.get(saved.path):
            return unsaved.saved, unsaved.content, ""
        return saved, *saved.load()

    def save(self, saved: Saved[T], content: T, name: str) -> None:
        """A save that works is a sign that others may now work too."""
        if self._write(saved, content, name):
            self.retry()
        else:
            self.tried.emit()

    def retry(self) -> None:
        for unsaved in list(self._unsaved.values()):
            self._write(unsaved.saved, unsaved.content, unsaved.name)
        self.tried.emit()

    def _write(self, saved: Saved[T], content: T, name: str) -> bool:
        notice = saved.save(content)
        if saved.failed:
            self._unsaved[saved.path] = _Unsaved(saved, content, name, notice)
            return False
        self._unsaved.pop(saved.path, None)
        if notice:
            self.kept_aside.emit(notice, saved.last_kept)
        return True
