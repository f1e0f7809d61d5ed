"""The parts of a pyqtgraph scene that the canvas and the plots share."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QHideEvent, QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QApplication

from inspector.ui.drawing import Drawing
from inspector.ui.theme import colour
from pipeline.core.arrays import Points
from pipeline.core.parameters import Span
from pipeline.core.views import FULL_RANGE

_RIM_COLOUR = QColor(0, 0, 0, 150)
_RIM = 2  # pixels by which a line's dark rim is wider

_SMALL_PRINT = 0.82  # of the usual font's size
# In pixels.
_TICK_LENGTH = 3
_AXIS_WIDTH = 34  # of an upright one: four digits


class PointedView(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """A scene that says what is under the pointer, and takes it back when that is no longer so."""

    pointed = Signal(str)  # in words

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setBackground(None)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # A cached background would outlive a change of theme.
        self.setAccessibleName(name)
        self.ci.setContentsMargins(0, 0, 0, 0)
        self.ci.setSpacing(0)
        self._pointer: QPointF | None = None  # in the scene
        self.scene().sigMouseMoved.connect(self._point)

    def describe(self, scene_position: QPointF) -> str:
        raise NotImplementedError

    def describe_again(self) -> None:
        """Call this when what is shown has changed under the pointer."""
        if self._pointer is not None:
            self.pointed.emit(self.describe(self._pointer))

    def forget_pointer(self) -> None:
        if self._pointer is not None:
            self._pointer = None
            self.pointed.emit("")

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.forget_pointer()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.forget_pointer()

    def _point(self, scene_position: QPointF) -> None:
        self._pointer = scene_position
        self.describe_again()


def place_in(box: pg.ViewBox, scene_position: QPointF) -> QPointF | None:
    """A position in a box's own coordinates; None beside it."""
    return box.mapSceneToView(scene_position) if box.sceneBoundingRect().contains(scene_position) else None


class DrawingItem(pg.GraphicsObject):  # type: ignore[misc]
    """A drawing as an item in a pyqtgraph scene. Its coordinates are the sheet's pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.drawing: Drawing | None = None
        self.highlight: Points | None = None
        self.limits: Span = FULL_RANGE  # the levels that are drawn black and white
        self._cut_at: float | None = None

    def display(self, drawing: Drawing | None, highlight: Points | None = None) -> None:
        if drawing is self.drawing and np.array_equal(highlight, self.highlight):  # type: ignore[arg-type]
            return  # In a drag, a stage comes once ahead of its run and once with it.
        self.prepareGeometryChange()
        self.drawing = drawing
        self.highlight = highlight
        self.update()

    def set_limits(self, limits: Span) -> None:
        if limits != self.limits:
            self.limits = limits
            self.update()

    def cut_at(self, x: float) -> None:
        """Paint only what lies to the left of this."""
        self._cut_at = x
        self.update()

    def boundingRect(self) -> QRectF:
        return self.drawing.bounds if self.drawing else QRectF()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.drawing is None:
            return
        if self._cut_at is not None:
            left_part = QRectF(self.drawing.bounds)
            left_part.setRight(self._cut_at)
            painter.setClipRect(left_part, Qt.ClipOperation.IntersectClip)
        self.drawing.paint(painter, self.highlight, limits=self.limits)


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


class Axis(pg.AxisItem):  # type: ignore[misc]
    """Quiet and of a fixed size, in a colour that follows the theme. It shows the range of `box`."""

    def __init__(self, side: str, box: pg.ViewBox) -> None:
        super().__init__(side, linkView=box, maxTickLength=_TICK_LENGTH)
        self._ticked: Span = -math.inf, math.inf
        font = QFont(QApplication.font())
        font.setPointSizeF(font.pointSizeF() * _SMALL_PRINT)
        self.setStyle(tickFont=font, maxTickLevel=1)
        if side in ("left", "right"):
            self.setWidth(_AXIS_WIDTH)
            self.setStyle(hideOverlappingLabels=True)  # Those at its ends would be cut in half.
        else:
            self.setHeight(font.pointSize() * 2 + 2 * _TICK_LENGTH)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        first, last = self._ticked
        levels = super().tickValues(low, high, size)
        return [(spacing, [tick for tick in ticks if first <= tick <= last]) for spacing, ticks in levels]

    def tick_only(self, span: Span) -> None:
        """Leave out the ticks beyond this, such as those beside a picture."""
        self._ticked = span

    def paint(self, *arguments: Any) -> None:
        muted = colour("muted")
        if self.textPen().color() != muted:
            self.setPen(muted)
            self.setTextPen(muted)
        super().paint(*arguments)
