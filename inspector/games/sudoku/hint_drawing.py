"""The lines of a hint: from a single's blockers, and along the links of a chain."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise, product

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPen, QPolygonF

from inspector.ui.theme import colour
from pipeline.games.sudoku.play.hints import Entry, Link

# In sides of a pencil mark.
_LINK_WIDTH = 0.08
_CURRENT_LINK_WIDTH = 0.14
_GROUP_WIDTH = 0.3
_HEAD = 0.42
_GAP = 0.55  # between a mark's middle and an arrow's end
_MOST_BOW = 1.1

_BOW = 0.18  # of an arrow's length. Straight arrows along one row would hide each other, and the marks between.
_HEAD_ANGLE = 24  # degrees
_LEAST_WIDTH = 1.3  # pixels
_EARLIER_ALPHA = 110
_GROUP_ALPHA = 100
_RAY_ALPHA = 70
_RAY_WIDTH = 0.12  # of a cell's side
_RING_INSET = 0.1


def paint_blocker(painter: QPainter, cell: QRectF, blocked: Sequence[QRectF]) -> None:
    """A ring round a symbol, and a ray to each of the cells that it blocks."""
    inset = _RING_INSET * cell.width()
    ring = cell.adjusted(inset, inset, -inset, -inset)
    rays = QPainterPath()
    for other in blocked:
        ray = QLineF(cell.center(), other.center())
        rays.moveTo(ray.pointAt(ring.width() / 2 / ray.length()))
        rays.lineTo(ray.p2())
    stroker = QPainterPathStroker()
    stroker.setWidth(_RAY_WIDTH * cell.width())
    painter.fillPath(
        stroker.createStroke(rays).simplified(), colour("corrected", _RAY_ALPHA)
    )  # Overlaps are no darker.
    painter.setPen(QPen(colour("corrected"), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(ring)


def paint_chain(painter: QPainter, links: Sequence[Link], current: int, places: Mapping[Entry, QRectF]) -> None:
    """All the links, or those up to the `current` one, which counts from 1 and stands out. `places` has every mark."""
    marks = [place.center() for place in places.values()]
    for number, link in enumerate(links[: current or None], start=1):
        starts, ends = ([places[entry].center() for entry in node] for node in (link.start, link.end))
        if not starts or not ends:  # the contradiction of a forcing chain
            continue
        side = places[link.start[0]].width()
        ink = colour("corrected", _EARLIER_ALPHA if number < current else 255)
        width = max(side * (_CURRENT_LINK_WIDTH if number == current else _LINK_WIDTH), _LEAST_WIDTH)
        pen = QPen(ink, width, Qt.PenStyle.SolidLine if link.strong else Qt.PenStyle.DashLine, Qt.PenCapStyle.FlatCap)
        if link.strong:
            _paint_group(painter, ends, side)
        for arrow in _arrows(starts, ends, link.strong):
            _paint_arrow(painter, arrow, _apex(arrow, side, marks), pen, side)


def _arrows(starts: Sequence[QPointF], ends: Sequence[QPointF], strong: bool) -> list[QLineF]:
    """One for each candidate that is wrong, to or from the nearest of those of which one is right."""
    pairs = [product([start], ends) for start in starts] if strong else [product(starts, [end]) for end in ends]
    return [min((QLineF(*pair) for pair in choices), key=QLineF.length) for choices in pairs]


def _paint_group(painter: QPainter, members: Sequence[QPointF], side: float) -> None:
    """A band joins candidates of which one is right."""
    band = QPainterPath()
    for one, other in pairwise(members):
        band.moveTo(one)
        band.lineTo(other)
    painter.strokePath(band, QPen(colour("entry", _GROUP_ALPHA), _GROUP_WIDTH * side, c=Qt.PenCapStyle.RoundCap))


def _apex(line: QLineF, side: float, marks: Sequence[QPointF]) -> QPointF:
    """Where an arrow bows to. One between neighbouring marks would be hidden, so it goes round by the freer side."""
    if line.length() > 2 * side:
        return _along(line.center(), line.angle() + 90, min(_BOW * line.length(), _MOST_BOW * side))
    either = [_along(line.center(), line.angle() + turn, _MOST_BOW * side) for turn in (90, -90)]
    return max(either, key=lambda apex: min(QLineF(apex, mark).length() for mark in marks))


def _paint_arrow(painter: QPainter, line: QLineF, apex: QPointF, pen: QPen, side: float) -> None:
    start = _along(line.p1(), QLineF(line.p1(), apex).angle(), _GAP * side)
    backwards = QLineF(line.p2(), apex).angle()
    tip = _along(line.p2(), backwards, _GAP * side)
    path = QPainterPath(start)
    path.quadTo(apex, _along(tip, backwards, _HEAD * side * math.cos(math.radians(_HEAD_ANGLE))))
    painter.strokePath(path, pen)
    barbs = [_along(tip, backwards + turn, _HEAD * side) for turn in (-_HEAD_ANGLE, _HEAD_ANGLE)]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(pen.color()))
    painter.drawPolygon(QPolygonF([tip, *barbs]))


def _along(start: QPointF, degrees: float, length: float) -> QPointF:
    return start + QLineF.fromPolar(length, degrees).p2()
