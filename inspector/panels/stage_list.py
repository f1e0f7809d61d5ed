"""The stages down the left, each with its thumbnail and time."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from inspector.panels.drawing import Drawing
from inspector.panels.drawings import Drawings
from inspector.panels.overview import stage_state
from inspector.session import OVERVIEW, Session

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
    def __init__(self, session: Session, drawings: Drawings) -> None:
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
        session.staged.connect(self._follow)

    def step(self, rows: int) -> None:
        if self._names:
            self.setCurrentRow((self.currentRow() + rows) % len(self._names))

    def _refresh(self) -> None:
        assert self._session.shown
        trace = self._session.shown.trace
        if (names := [OVERVIEW, *(stage.name for stage in trace.game.stages)]) != self._names:
            self._names, self._drawn = [], {}
            self.clear()
            for name in names:
                QListWidgetItem(name.capitalize(), self).setSizeHint(
                    QSize(0, 34 if name == OVERVIEW else _THUMBNAIL + 4)
                )
            self._names = names
        for row, stage in enumerate(trace.game.stages, start=1):
            item, drawing = self.item(row), self._drawings.of_stage(stage.name)
            item.setText(f"{stage.name.capitalize()}\n{stage_state(trace, stage.name)}")
            item.setToolTip(stage.help)
            if stage.name not in self._drawn or drawing is not self._drawn[stage.name]:
                item.setIcon(thumbnail(drawing, _THUMBNAIL, self.devicePixelRatioF()))
                self._drawn[stage.name] = drawing
        self._follow()

    def _follow(self) -> None:
        if self._session.stage in self._names:
            self.setCurrentRow(self._names.index(self._session.stage))

    def _choose(self, row: int) -> None:
        if 0 <= row < len(self._names) and self._names[row] != self._session.stage:
            self._session.show_stage(self._names[row])
