"""The line along which a profile is taken."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from inspector.panels.views.overlay import Overlay, stroke
from pipeline.core.arrays import Point, Points
from pipeline.render.sheets import TONE_COLOURS

# In pixels on screen.
_WIDTH = 2
_END_RADIUS = 4
_REACH = 12  # A drag that begins this near an end moves that end.


class ProfileLine(Overlay):
    """While it is shown, a drag on the picture draws it anew, or moves one of its ends. Its start is filled."""

    drawn = Signal(object)  # its ends, in the picture's pixels

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box)
        self.ends: Points = np.zeros((2, 2))
        self.marked: Point | None = None  # the place that is pointed at in the plot
        self._held = 1  # the end that is being dragged
        self.hide()

    def display(self, ends: Points) -> None:
        self.ends = ends
        self.show()
        self.update()

    def mark(self, point: Point | None) -> None:
        self.marked = point
        self.update()

    def mouseDragEvent(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton:  # The middle button still pans.
            return
        event.accept()
        ends = self.ends.copy()
        if event.isStart():
            pressed = np.array([event.buttonDownPos().x(), event.buttonDownPos().y()])
            distances = np.linalg.norm(ends - pressed, axis=1) / self.pixelWidth()
            if distances.min() < _REACH:
                self._held = int(distances.argmin())
            else:
                ends[0] = pressed
                self._held = 1
        ends[self._held] = event.pos().x(), event.pos().y()
        self.drawn.emit(ends)

    def paint_over(self, painter: QPainter, to_screen: QTransform) -> None:
        colour = QColor(*TONE_COLOURS["added"])
        start, end = (to_screen.map(QPointF(x, y)) for x, y in self.ends.tolist())
        line = QPainterPath(start)
        line.lineTo(end)
        stroke(painter, line, colour, _WIDTH)
        dots = [(start, colour), (end, QColor("black"))]
        if self.marked:
            dots.append((to_screen.map(QPointF(*self.marked)), QColor("white")))
        for middle, fill in dots:
            dot = QPainterPath()
            dot.addEllipse(middle, _END_RADIUS, _END_RADIUS)
            stroke(painter, dot, colour, _WIDTH)
            painter.fillPath(dot, fill)
