"""A folder's pictures in a row, with their status."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QListView

from inspector.panels.painting.images import to_qimage
from pipeline.tuning.trials import Tried

THUMBNAIL = 44
_SIGNS = {"ok": "✓", "check": "⚠", "not_found": "∅", "error": "✗"}
_WORDS = {"ok": "ok", "check": "check", "not_found": "no board", "error": "error"}
_ROOT = QModelIndex()


@dataclass
class Entry:
    path: Path
    status: str = ""  # empty until it is read
    right: bool | None = None  # against its confirmed board, if it has one
    icon: QIcon | None = None

    @property
    def needs_a_look(self) -> bool:
        return not self.right if self.right is not None else self.status not in ("", "ok")

    @property
    def state(self) -> str:
        if self.right is not None:
            return "✓ confirmed" if self.right else "✗ misread"
        return f"{_SIGNS[self.status]} {_WORDS[self.status]}" if self.status else "…"


class FolderModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        blank = QPixmap(THUMBNAIL, THUMBNAIL)
        blank.fill(QColor(128, 128, 128, 40))
        self._blank = QIcon(blank)

    def fill(self, paths: list[Path]) -> None:
        self.beginResetModel()
        self.entries = [Entry(path) for path in paths]
        self.endResetModel()

    def record(self, row: int, tried: Tried) -> None:
        entry = self.entries[row]
        entry.status, entry.right = tried.status, tried.right if tried.judgement else None
        if tried.preview is not None:
            entry.icon = QIcon(QPixmap.fromImage(to_qimage(tried.preview)))
        self.dataChanged.emit(self.index(row), self.index(row))

    def rowCount(self, _parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return len(self.entries)

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return f"{entry.path.name}\n{entry.state}"
        if role == Qt.ItemDataRole.DecorationRole:
            return entry.icon or self._blank
        return QSize(176, THUMBNAIL + 6) if role == Qt.ItemDataRole.SizeHintRole else None


class FilmStrip(QListView):
    def __init__(self, model: FolderModel) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        self.setAccessibleName("Pictures in the folder")
        self.setModel(model)
        self.setIconSize(QSize(THUMBNAIL, THUMBNAIL))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(THUMBNAIL + 26)
