"""Changing the user's work on the open picture, and saving every change."""

from collections.abc import Hashable

from PySide6.QtCore import QObject, Signal

from inspector.session.loader import Loaded
from inspector.session.saver import Saver
from inspector.state.document import Document
from inspector.state.snapshot import Snapshot
from inspector.state.store import Saved
from inspector.state.work import saved_work
from pipeline.core.parameters import Value


class Editor(QObject):
    """Holds the document. All the edits of one drag are one step, which is saved when the drag ends."""

    changed = Signal()
    noticed = Signal(str)

    def __init__(self, parent: QObject, from_command_line: Snapshot, saver: Saver) -> None:
        super().__init__(parent)
        self.document = Document(from_command_line, self._save_and_announce)
        self.from_command_line = from_command_line
        self._own = Snapshot()  # the subject's work as it was found
        self.opened = from_command_line  # and as it was first shown
        self._saver = saver
        self.saved: Saved[Snapshot] | None = None
        self._name = ""  # of the subject
        self._drag: Hashable = None  # the gesture of the drag in progress

    @property
    def now(self) -> Snapshot:
        return self.document.now

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def open_saved(self, loaded: Loaded) -> str:
        """Take up the work that was saved for a subject. Returns a notice for the user, if there is one."""
        self.end_drag()
        self._name = loaded.subject.name
        work = saved_work(loaded.subject.key, loaded.subject.former_key)
        self.saved, stored, notice = self._saver.load(work)
        self._own = stored or Snapshot()
        snapshot = self._own.overruled_by(self.from_command_line)
        if loaded.adapt:
            snapshot = loaded.adapt(snapshot)
        self.opened = snapshot
        self.document = Document(snapshot, self._save_and_announce)
        return notice

    def open_unsaved(self, work: Snapshot | None = None) -> None:
        """Begin work that is saved nowhere. By default the tuning carries over, but not what mends one picture."""
        self.end_drag()
        self.saved = None
        self.document = Document(work or self.now.carried_to(Snapshot()), self._save_and_announce)

    def edit(self, snapshot: Snapshot, gesture: Hashable = None) -> None:
        self.document.edit(snapshot, self._drag or gesture)

    def set(self, key: str, value: Value | None) -> None:
        """Set a setting, or with None return it to its default."""
        self.edit(self.now.with_setting(key, value))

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
