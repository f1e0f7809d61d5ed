"""Changing the user's work on the open picture, saving every change, and holding on to what can't be saved."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from inspector.state.document import Document
from inspector.state.snapshot import Snapshot
from inspector.state.store import Saved, saved_work
from inspector.state.subject import Subject
from pipeline.core.parameters import Settings, Value

T = TypeVar("T")

Adapt = Callable[[Snapshot], Snapshot]  # alters a subject's saved work as it is opened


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


class Editor(QObject):
    """Holds the document. All the edits of one drag are one step, which is saved when the drag ends."""

    changed = Signal()

    def __init__(
        self, parent: QObject, from_command_line: Snapshot, saver: Saver, pins_for: Callable[[str], Settings]
    ) -> None:
        super().__init__(parent)
        self.document = Document(from_command_line, self._save_and_announce)
        self.from_command_line = from_command_line
        self.opened = from_command_line  # the subject's work as it was first shown
        self.saved: Saved[Snapshot] | None = None
        self._own = Snapshot()  # and as it was found
        self._saver = saver
        self._pins_for = pins_for
        self._histories: dict[str, Document[Snapshot]] = {}  # by a subject's key
        self._name = ""  # of the subject
        self._drag: Hashable = None  # the gesture of the drag in progress

    @property
    def now(self) -> Snapshot:
        return self.document.now

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def open_saved(self, subject: Subject, adapt: Adapt | None) -> str:
        """Take up a subject's saved work, and its history if it was open before. Returns a notice, if there is one."""
        self.end_drag()
        self._name = subject.name
        self.saved, stored, notice = self._saver.load(saved_work(subject.key, subject.former_key))
        self._own = stored or Snapshot()
        work = self._own.overruled_by(self.from_command_line)
        self.opened = work = adapt(work) if adapt else work

        self.document = self._histories.setdefault(subject.key, Document(work, self._save_and_announce))
        left = self.document.now
        # Undo must not take back what changed meanwhile, such as the folder's settings.
        self.document.rebase(lambda step: step.with_changes(left, work))
        return notice

    def work_on(self, subject: Subject) -> Snapshot:
        """The work with which another subject would open. Any thread may ask."""
        _, stored, _ = self._saver.load(saved_work(subject.key, subject.former_key))
        return (stored or Snapshot()).overruled_by(self.from_command_line)

    def open_unsaved(self, work: Snapshot | None = None) -> None:
        """Begin work that is saved nowhere. By default the tuning carries over, but not what mends one picture."""
        self.end_drag()
        self.saved = None
        self.document = Document(work or self.now.carried_to(Snapshot()), self._save_and_announce)

    def edit(self, snapshot: Snapshot, gesture: Hashable = None) -> None:
        self.document.edit(snapshot, self._drag or gesture)

    def change(self, **fields: Any) -> None:
        """Replace some of the snapshot's fields."""
        self.edit(replace(self.now, **fields))

    def set(self, key: str, value: Value | None) -> None:
        """Set a setting, with what it needs to take effect. None returns it to its default."""
        pins = {} if value is None else self._pins_for(key)
        self.edit(self.now.with_settings(pins).with_setting(key, value))

    def begin_drag(self) -> None:
        self._drag = object()  # unlike any gesture before

    def drag_to(self, key: str, value: Value) -> None:
        """Set a setting as part of a drag, which this begins if need be."""
        if not self.dragging:
            self.begin_drag()
        self.set(key, value)

    def end_drag(self) -> None:
        if self.dragging:
            self._drag = None
            self._save_and_announce()

    def _save_and_announce(self) -> None:
        if self.saved and not self.dragging:
            self._saver.save(self.saved, self.now.as_saved(self._own, self.opened), self._name)
        self.changed.emit()
