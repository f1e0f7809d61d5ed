"""The confirmed boards of the folder that the open picture is in."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from pipeline.core.board import Board
from pipeline.files.errors import InputError
from pipeline.files.labels import TRUTH, Case, confirm, read_cases


class _Loaded(NamedTuple):
    """A file of labels as it was last read."""

    folder: Path
    changed_at: int
    cases: dict[str, Case]


class Labels(QObject):
    """Reads a folder's labels, again whenever their file has changed, and adds to them."""

    changed = Signal()  # by `confirm`
    noticed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._loaded: _Loaded | None = None  # Background tasks ask too, so it is only ever replaced whole.

    def cases_in(self, folder: Path) -> dict[str, Case]:
        """A folder's labels, by file name."""
        file = folder / TRUTH
        if not file.is_file():
            return {}
        changed_at = file.stat().st_mtime_ns
        loaded = self._loaded
        if loaded is None or loaded.folder != folder or loaded.changed_at != changed_at:
            loaded = _Loaded(folder, changed_at, self._read(folder))
            self._loaded = loaded
        return loaded.cases

    def case_of(self, picture: Path | None) -> Case | None:
        return self.cases_in(picture.parent).get(picture.name) if picture else None

    def confirm(self, picture: Path, board: Board | None, index: int) -> None:
        confirm(picture, board, index)
        self._loaded = None
        self.changed.emit()

    def _read(self, folder: Path) -> dict[str, Case]:
        try:
            return {case["file"]: case for case in read_cases(folder)}
        except InputError as error:
            self.noticed.emit(str(error))
            return {}
