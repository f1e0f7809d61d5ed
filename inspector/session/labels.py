"""The confirmed boards of the folder that the open picture is in."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from pipeline.core.board import Board
from pipeline.files.errors import InputError
from pipeline.files.labels import TRUTH, Case, confirm, read_cases


class Labels(QObject):
    changed = Signal()
    noticed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._loaded: tuple[tuple[Path, int] | None, dict[str, Case]] = None, {}

    def cases_in(self, folder: Path) -> dict[str, Case]:
        """By file name. They are read again whenever the file has changed."""
        if not (folder / TRUTH).is_file():
            return {}
        stamp, (seen, cases) = (folder, (folder / TRUTH).stat().st_mtime_ns), self._loaded
        if stamp != seen:
            try:
                cases = {case["file"]: case for case in read_cases(folder)}
            except InputError as error:
                cases = {}
                self.noticed.emit(str(error))
            self._loaded = stamp, cases
        return cases

    def case_of(self, picture: Path | None) -> Case | None:
        return self.cases_in(picture.parent).get(picture.name) if picture else None

    def confirm(self, picture: Path, board: Board | None, index: int) -> None:
        confirm(picture, board, index)
        self._loaded = None, {}
        self.changed.emit()
