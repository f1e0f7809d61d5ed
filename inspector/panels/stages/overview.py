"""Every stage at once."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inspector.panels.painting.cache import DrawingCache
from inspector.session.session import Session
from inspector.window.theme import colour
from pipeline.core.runner import Trace

_GAP = 5


def stage_state(trace: Trace, name: str) -> str:
    step = trace.step(name)
    return "not reached" if step is None else "! failed" if step.outcome.failure else f"{step.ms:.1f} ms"


class Overview(QWidget):
    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__(accessibleName="Overview of every stage", toolTip="Click a stage to see it large.")
        self._session, self._drawings = session, drawings
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def tiles(self) -> dict[str, QRectF]:
        """Each stage's place, in the number of columns that makes the tiles largest."""
        stages = self._session.shown.trace.game.stages if self._session.shown else ()
        caption = self.fontMetrics().height()

        def side(columns: int) -> float:
            return min(self.width() / columns, self.height() / math.ceil(len(stages) / columns) - caption)

        columns = max(range(1, len(stages) + 1), key=side, default=1)
        width, height = self.width() / columns, self.height() / max(math.ceil(len(stages) / columns), 1)
        places = (QRectF(i % columns * width, i // columns * height, width, height) for i in range(len(stages)))
        return {
            stage.name: place.adjusted(_GAP, _GAP, -_GAP, -_GAP) for stage, place in zip(stages, places, strict=True)
        }

    def paintEvent(self, _event: QPaintEvent) -> None:
        if (shown := self._session.shown) is None:
            return
        with QPainter(self) as painter:
            for number, (name, tile) in enumerate(self.tiles().items(), start=1):
                state = stage_state(shown.trace, name)
                painter.fillRect(tile, self.palette().base())
                heading = tile.adjusted(6, 3, -6, 0)
                painter.setPen(self.palette().text().color())
                painter.drawText(heading, Qt.AlignmentFlag.AlignLeft, f"{number}  {name.capitalize()}")
                painter.setPen(colour("bad" if state.startswith("!") else "muted"))
                painter.drawText(heading, Qt.AlignmentFlag.AlignRight, state)
                if drawing := self._drawings.of_stage(name):
                    painter.setWorldTransform(drawing.fitted(tile.adjusted(3, self.fontMetrics().height() + 6, -3, -3)))
                    drawing.paint(painter, self._drawings.selection_in(drawing), detail=0.5)
                    painter.resetTransform()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for name, tile in self.tiles().items():
            if tile.contains(event.position()):
                self._session.selection.show_stage(name)
