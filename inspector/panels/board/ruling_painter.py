"""Painting a board's ruling in a grid widget. `first` is the rectangle of its top left cell."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from pipeline.core.arrays import Point
from pipeline.core.ruling import LABEL_HEIGHT, LABEL_MARGIN, Ruling, Segment

_TINT_ALPHA = 30
_STROKE_ALPHA = 70
_DASH_ALPHA = 150
_STROKE_WIDTH = 1.5  # pixels
_DASH_WIDTH = 1
_BORDER_WIDTH = 2
_LEAST_LABEL_PIXELS = 7
_UNDER_ENCLOSURES = (0.2, 0.3, 0.2, 0.1)  # the shares of a cell that outlines and labels take, from its left on


def paint_under_cells(painter: QPainter, ruling: Ruling, first: QRectF, ink: QColor) -> None:
    side = first.width()
    for row, column in ruling.tinted:
        painter.fillRect(first.translated(column * side, row * side), _thinned(ink, _TINT_ALPHA))
    _paint_segments(painter, ruling.strokes, first, QPen(_thinned(ink, _STROKE_ALPHA), _STROKE_WIDTH))


def paint_over_cells(painter: QPainter, ruling: Ruling, first: QRectF, ink: QColor, text_ink: QColor) -> None:
    _paint_segments(painter, ruling.borders, first, QPen(ink, _BORDER_WIDTH))
    dash_pen = QPen(_thinned(ink, _DASH_ALPHA), _DASH_WIDTH, c=Qt.PenCapStyle.FlatCap)
    _paint_segments(painter, ruling.dashes, first, dash_pen)

    font = painter.font()
    font.setPixelSize(max(round(LABEL_HEIGHT * first.height()), _LEAST_LABEL_PIXELS))
    font.setBold(False)
    font.setItalic(False)
    painter.setFont(font)
    painter.setPen(text_ink)
    for enclosure in ruling.enclosures:
        row, column = enclosure.cells[0]
        room = QRectF(_place((column + LABEL_MARGIN, row + LABEL_MARGIN), first), _place(enclosure.label_end, first))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, enclosure.label)


def clear_of_enclosures(ruling: Ruling, cell: QRectF) -> QRectF:
    """The part of a cell in which small marks stay legible."""
    if not ruling.enclosures:
        return cell
    left, top, right, bottom = (share * cell.width() for share in _UNDER_ENCLOSURES)
    return cell.adjusted(left, top, -right, -bottom)


def _paint_segments(painter: QPainter, segments: Sequence[Segment], first: QRectF, pen: QPen) -> None:
    if segments:
        painter.setPen(pen)
        painter.drawLines([QLineF(_place(start, first), _place(end, first)) for start, end in segments])


def _place(point: Point, first: QRectF) -> QPointF:
    x, y = point
    return QPointF(first.x() + x * first.width(), first.y() + y * first.height())


def _thinned(ink: QColor, alpha: int) -> QColor:
    thinned = QColor(ink)
    thinned.setAlpha(alpha)
    return thinned
