"""Every stage at once."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inspector.panels.painting.cache import DrawingCache
from inspector.panels.painting.drawing import TILE
from inspector.session.session import Session
from inspector.window.theme import colour
from pipeline.core.runner import Step

_GAP = 5  # pixels round each tile
_PADDING = 3  # and within it


def describe_step(step: Step | None) -> str:
    if step is None:
        return "not reached"
    return "! failed" if step.outcome.failure else f"{step.ms:.1f} ms"


class Overview(QWidget):
    """A tile for each stage, with its name, its time and its first view."""

    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__(accessibleName="Overview of every stage", toolTip="Click a stage to see it large.")
        self._session = session
        self._drawings = drawings
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, _event: QPaintEvent) -> None:
        shown = self._session.shown
        if shown is None:
            return
        with QPainter(self) as painter:
            for number, (name, tile) in enumerate(self._tiles().items(), start=1):
                painter.fillRect(tile, self.palette().base())
                self._paint_heading(painter, tile, f"{number}  {name.capitalize()}", shown.trace.step(name))
                self._paint_picture(painter, tile, name)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for name, tile in self._tiles().items():
            if tile.contains(event.position()):
                self._session.selection.show_stage(name)

    def _tiles(self) -> dict[str, QRectF]:
        """Each stage's place."""
        if self._session.shown is None:
            return {}
        stages = self._session.shown.trace.game.stages
        columns = self._best_columns(len(stages))
        width = self.width() / columns
        height = self.height() / math.ceil(len(stages) / columns)
        tiles = {}
        for index, stage in enumerate(stages):
            row, column = divmod(index, columns)
            place = QRectF(column * width, row * height, width, height)
            tiles[stage.name] = place.adjusted(_GAP, _GAP, -_GAP, -_GAP)
        return tiles

    def _best_columns(self, tiles: int) -> int:
        """The number of columns that makes a square picture largest."""

        def picture_side(columns: int) -> float:
            rows = math.ceil(tiles / columns)
            return min(self.width() / columns, self.height() / rows - self.fontMetrics().height())

        return max(range(1, tiles + 1), key=picture_side)

    def _paint_heading(self, painter: QPainter, tile: QRectF, title: str, step: Step | None) -> None:
        heading = tile.adjusted(2 * _PADDING, _PADDING, -2 * _PADDING, 0)
        painter.setPen(self.palette().text().color())
        painter.drawText(heading, Qt.AlignmentFlag.AlignLeft, title)
        painter.setPen(colour("bad" if step and step.outcome.failure else "muted"))
        painter.drawText(heading, Qt.AlignmentFlag.AlignRight, describe_step(step))

    def _paint_picture(self, painter: QPainter, tile: QRectF, stage: str) -> None:
        drawing = self._drawings.of_stage(stage)
        if drawing is None:
            return
        heading_height = self.fontMetrics().height() + 2 * _PADDING
        painter.setWorldTransform(drawing.fitted(tile.adjusted(_PADDING, heading_height, -_PADDING, -_PADDING)))
        drawing.paint(painter, self._drawings.selection_in(drawing), TILE)
        painter.resetTransform()
