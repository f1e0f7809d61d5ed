"""The stages down the left, each with its thumbnail and time."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from inspector.panels.painting.cache import DrawingCache
from inspector.panels.painting.drawing import Drawing
from inspector.panels.stages.overview import stage_state
from inspector.session.session import Session

_THUMBNAIL = 48


def thumbnail(drawing: Drawing | None, side: int, ratio: float) -> QIcon:
    pixmap = QPixmap(round(side * ratio), round(side * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    if drawing:
        with QPainter(pixmap) as painter:
            painter.setWorldTransform(drawing.fitted(QRectF(0, 0, side, side)))
            drawing.paint(painter, detail=0.3)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # Otherwise Qt tints it.
    return icon


class StageList(QListWidget):
    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__()
        self.setAccessibleName("Stages")
        self.setIconSize(QSize(_THUMBNAIL, _THUMBNAIL))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(_THUMBNAIL + self.fontMetrics().horizontalAdvance("Projections") + 36)
        self._session, self._drawings = session, drawings
        self._names: list[str] = []
        self._drawn: dict[str, Drawing | None] = {}
        self.currentRowChanged.connect(self._choose)
        session.ran.connect(self._refresh)
        session.selection.stage_changed.connect(self._refresh)

    def step(self, rows: int) -> None:
        if self._names:
            self.setCurrentRow((self.currentRow() + rows) % len(self._names))

    def _refresh(self) -> None:
        shown = self._session.shown
        stages = shown.trace.game.stages if shown else ()
        if (names := self._session.pages) != self._names:
            self._names, self._drawn = [], {}
            self.clear()
            for row, name in enumerate(names):
                height = _THUMBNAIL + 4 if row >= len(names) - len(stages) else 30
                QListWidgetItem(name.capitalize(), self).setSizeHint(QSize(0, height))
            self._names = names
        for stage in stages:
            assert shown
            item, drawing = self.item(names.index(stage.name)), self._drawings.of_stage(stage.name)
            item.setText(f"{stage.name.capitalize()}\n{stage_state(shown.trace, stage.name)}")
            item.setToolTip(stage.help)
            if stage.name not in self._drawn or drawing is not self._drawn[stage.name]:
                item.setIcon(thumbnail(drawing, _THUMBNAIL, self.devicePixelRatioF()))
                self._drawn[stage.name] = drawing
        if self._session.selection.stage in names:
            self.setCurrentRow(names.index(self._session.selection.stage))

    def _choose(self, row: int) -> None:
        if 0 <= row < len(self._names) and self._names[row] != self._session.selection.stage:
            self._session.selection.show_stage(self._names[row])
