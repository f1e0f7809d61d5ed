"""What is painted over a canvas's picture."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform

_RIM_COLOUR = QColor(0, 0, 0, 150)
_RIM = 2  # pixels by which a line's dark rim is wider


class Overlay(pg.GraphicsObject):  # type: ignore[misc]
    """Covers all that is in view, and paints in the screen's pixels, so that its marks keep their size."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__()
        self._box = box
        box.addItem(self, ignoreBounds=True)

    def paint_over(self, painter: QPainter, to_screen: QTransform) -> None:
        """`to_screen` leads from the picture's pixels to the painter's."""
        raise NotImplementedError

    def boundingRect(self) -> QRectF:
        return QRectF(self._box.viewRect())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_screen = painter.worldTransform()
        painter.save()
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.paint_over(painter, to_screen)
        painter.restore()


def stroke(painter: QPainter, path: QPainterPath, colour: QColor, width: float) -> None:
    """A line with a dark rim, which shows on a picture of any colour."""
    for pen in (QPen(_RIM_COLOUR, width + _RIM), QPen(colour, width)):
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(path, pen)
