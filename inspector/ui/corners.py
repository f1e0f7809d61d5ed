"""Placing a board by hand: handles on its corners and its bend, the grid between them, and a magnifier."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QObject, QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform

from inspector.session.session import Session
from inspector.ui.drawing import path_of
from inspector.ui.scene import DrawingItem, Overlay, stroke
from inspector.ui.theme import SELECTION
from pipeline.core.arrays import Points, Position
from pipeline.core.geometry import (
    BEND_NODES,
    FURTHEST_BEND,
    UNIT_SQUARE,
    ImageFrame,
    area,
    as_quad,
    bend_through,
    board_frame,
    clockwise,
    clockwise_nodes,
    mesh_corners,
    mesh_from_lines,
)
from pipeline.core.parameters import Settings, is_usable_quad
from pipeline.core.views import QuadHandle, Shape
from pipeline.render.sheets import BACKDROP, TONE_COLOURS

_CORNER_SIZE = 18  # pixels
_NODE_SIZE = 10
_CORNER_ALPHA = 120  # The picture and its labels show through.
_USUAL_SHAPE = 9, 9  # of the grid that is drawn until a board has been read

_CORNER_NODES = (0, 0), (0, 3), (3, 3), (3, 0)
_FLAT = np.zeros_like(BEND_NODES)
_FOLLOWING = (
    np.array([[3, 2, 1, 0], [0, 3, 0, 0], [0, 0, 3, 0], [0, 1, 2, 3]]) / 3
)  # by the index of the node that moves
_SAME_BOARD = 0.25  # of its side. A corner that is dragged further leaves the shape whose bend it was.

_POINTS_OF_A_LINE = 13
_OUTLINE_WIDTH = 2  # pixels
_LINE_WIDTH = 1.2

POWER = 4
# In pixels.
_RADIUS = 64
_FROM_THE_CORNER = 72  # across and down, to the lens's middle
_RING_WIDTH = 2
_CROSS = 4, 18  # Its arms leave the very corner free, and run between these distances from it.


class CornerHandles(QObject):
    """Four corners on a canvas, and smaller handles between them if the game's boards can bend.

    Dragging one changes the setting that the view's `QuadHandle` names, and that stage's bend. In a drag they are
    joined by a grid, which follows the pointer without waiting for a run. Corners that are dropped in a shape that no
    board has stay there, since it may be on the way to one, but change no setting yet.
    """

    dropped = Signal()

    def __init__(self, box: pg.ViewBox, picture: DrawingItem, session: Session) -> None:
        super().__init__()
        self._session = session
        self._editor = session.editor
        self._handle: QuadHandle | None = None
        self._frame = ImageFrame()  # of the view that they lie on
        self._shape = _USUAL_SHAPE  # of the last board that was read
        self._placed = Placement(UNIT_SQUARE)
        self._picked_up: Placement | None = None  # as it was when the drag in progress began
        self.is_unfinished = False
        self.always_joined = False  # for a picture that has no outline of its own
        self.grid = PlacedGrid(box)
        self._nodes = {(row, column): self._add_node(box, (row, column)) for row, column in np.ndindex(4, 4)}
        self.magnifier = Magnifier(box, picture)
        session.opened.connect(self._forget_shape)
        session.edited.connect(self.forget_unfinished)

    @property
    def places(self) -> Points:
        """Of the corners, in the view."""
        return self._frame.from_source(self._placed.corners)

    def place_of(self, node: Position) -> Points:
        return self._frame.from_source(self._placed.nodes[node])

    def forget_unfinished(self) -> None:
        self.is_unfinished = False

    def display(self, handle: QuadHandle | None, frame: ImageFrame) -> None:
        """Show a view's corners, or with None hide them. `frame` maps that view's pixels to the source picture."""
        self._handle = handle
        self._frame = frame
        if self._session.reading:
            self._shape = self._session.reading.shape
        # In a drag the pipeline's result lags behind the pointer, and would pull the corner back.
        if handle and self._picked_up is None and not self.is_unfinished:
            self._placed = self._as_set(handle)
        self._show()

    @property
    def _bend_setting(self) -> str:
        shown = self._session.shown
        return shown.trace.game.bend_of(self._handle.setting) if shown and self._handle else ""

    def _as_set(self, handle: QuadHandle) -> "Placement":
        """Corners that were set stay there, also if no board can be read within them."""
        settings = self._editor.now.settings
        shown = self._session.shown
        corners = np.array(settings.get(handle.setting, handle.corners))
        if shown is None or not (key := self._bend_setting):
            return Placement(corners)
        is_as_read = np.array_equal(shown.trace.value(handle.setting) or (), as_quad(clockwise(corners)))
        bend = settings.get(key, shown.trace.value(key) if is_as_read else None)
        return Placement(clockwise(corners), np.reshape(bend, _FLAT.shape)) if bend else Placement(corners)

    def _forget_shape(self) -> None:
        self._shape = _USUAL_SHAPE

    def _add_node(self, box: pg.ViewBox, node: Position) -> pg.TargetItem:
        size, rim = (_CORNER_SIZE, 2) if node in _CORNER_NODES else (_NODE_SIZE, 1)
        item = pg.TargetItem(size=size, symbol="o", pen=pg.mkPen("w", width=rim))
        item.setBrush(pg.mkBrush(*TONE_COLOURS["other"], _CORNER_ALPHA if node in _CORNER_NODES else 255))
        item.setHoverPen(pg.mkPen("w", width=2))
        item.setHoverBrush(pg.mkBrush(None))
        item.setCursor(Qt.CursorShape.CrossCursor)
        item.setZValue(node in _CORNER_NODES)
        item.sigPositionChanged.connect(partial(self._drag, node))
        item.sigPositionChangeFinished.connect(self._drop)
        box.addItem(item, ignoreBounds=True)
        return item

    def _show(self) -> None:
        if self._handle is None:
            for item in (*self._nodes.values(), self.grid):
                item.hide()
            return
        can_bend = bool(self._bend_setting) and is_usable_quad(self._placed.corners)
        nodes = self._frame.from_source(self._placed.nodes)
        for node, item in self._nodes.items():
            item.setVisible(can_bend or node in _CORNER_NODES)
            if item.isVisible():
                with QSignalBlocker(item):
                    item.setPos(*nodes[node].tolist())
        self.grid.setVisible(self._picked_up is not None or self.always_joined or self.is_unfinished)
        if self.grid.isVisible():
            self.grid.display(self._placed, self._frame, self._shape)

    def _drag(self, node: Position, item: pg.TargetItem) -> None:
        if self._handle is None or self._session.current is None:
            self._show()
            return
        self._picked_up = self._picked_up or self._placed
        pointer = QPointF(item.pos())
        self._placed = self._picked_up.moved(node, self._frame.to_source(np.array([pointer.x(), pointer.y()])))
        self._show()
        self.magnifier.look_at(pointer, away_from=QPointF(*self.places.mean(axis=0)))
        if is_usable_quad(self._placed.corners):  # While the corners cross, the last usable quad stands.
            if not self._editor.dragging:
                self._editor.begin_drag()
            settings = self._placed.as_settings(self._handle.setting, self._bend_setting)
            self._editor.edit(self._editor.now.with_settings(settings))

    def _drop(self, *_: Any) -> None:
        self.magnifier.hide()
        self._picked_up = None
        self._editor.end_drag()
        self.is_unfinished = not is_usable_quad(self._placed.corners)
        self._show()
        self.dropped.emit()


class Placement(NamedTuple):
    """A board's corners in the source, and how far each of its 4 by 4 nodes lies from its place on a flat one."""

    corners: Points
    bend: Points = _FLAT

    @property
    def nodes(self) -> Points:
        nodes = board_frame(self.corners, self.bend).to_source(BEND_NODES)
        nodes[tuple(zip(*_CORNER_NODES, strict=True))] = self.corners  # also if they cross
        return nodes

    def moved(self, node: Position, place: Points) -> "Placement":
        if node in _CORNER_NODES:
            corners = self.corners.copy()
            corners[_CORNER_NODES.index(node)] = place
            is_same_board = np.linalg.norm(corners - self.corners) < _SAME_BOARD * area(self.corners) ** 0.5
            return Placement(corners, self.bend if is_same_board else _FLAT)
        move = board_frame(self.corners).from_source(place) - BEND_NODES[node] - self.bend[node]
        # An edge takes the nodes behind it along, as a page does.
        down, across = (_FOLLOWING[index] for index in node)
        bend = self.bend + np.outer(down, across)[..., None] * move
        return Placement(self.corners, bend.clip(-FURTHEST_BEND, FURTHEST_BEND))

    def as_settings(self, corners_key: str, bend_key: str) -> Settings:
        if not bend_key:
            return {corners_key: as_quad(self.corners)}
        nodes = clockwise_nodes(self.nodes)  # The stages put the corners in that order.
        return {corners_key: as_quad(mesh_corners(nodes)), bend_key: bend_through(nodes)}


class PlacedGrid(Overlay):
    """The lines that join the corners, and the cells between them. Corners that cross are joined in red."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box)
        self.lines: Points = np.empty((0, 2, 2))  # the inner ones: between the rows, and then between the columns
        self._outline = QPainterPath()
        self._usable = True

    def display(self, placed: Placement, view: ImageFrame, shape: tuple[int, int]) -> None:
        self._usable = is_usable_quad(placed.corners)
        self._outline = path_of(Shape(view.from_source(placed.corners)[None], closed=True))
        self.lines = np.empty((0, 2, 2))
        if self._usable:
            rows, columns = shape
            along = np.linspace(0, 1, _POINTS_OF_A_LINE)
            level = mesh_from_lines(along, np.linspace(0, 1, rows + 1))
            upright = mesh_from_lines(np.linspace(0, 1, columns + 1), along).swapaxes(0, 1)
            frame = board_frame(placed.corners, placed.bend)
            level, upright = (view.from_source(frame.to_source(lines)) for lines in (level, upright))
            self._outline = path_of(Shape(np.vstack([level[[0, -1]], upright[[0, -1]]])))
            self.lines = np.vstack([level[1:-1], upright[1:-1]])
        self.update()

    def paint_over(self, painter: QPainter, to_screen: QTransform) -> None:
        colour = QColor(*TONE_COLOURS["other" if self._usable else "rejected"])
        if len(self.lines):
            painter.strokePath(to_screen.map(path_of(Shape(self.lines))), QPen(colour, _LINE_WIDTH))
        stroke(painter, to_screen.map(self._outline), colour, _OUTLINE_WIDTH)


class Magnifier(Overlay):
    """A round lens beside a point, with a cross on that point. It keeps within the view."""

    def __init__(self, box: pg.ViewBox, picture: DrawingItem) -> None:
        super().__init__(box)
        self._picture = picture
        self._point = QPointF()
        self._away_from = QPointF()
        self.middle = QPointF()  # of the lens, on screen, as it was last painted
        self.hide()

    def look_at(self, point: QPointF, away_from: QPointF) -> None:
        self._point = QPointF(point)
        self._away_from = away_from
        self.show()
        self.update()

    def paint_over(self, painter: QPainter, to_screen: QTransform) -> None:
        drawing = self._picture.drawing
        if drawing is None:
            return
        target = to_screen.map(self._point)
        outwards = self._point - self._away_from
        view = to_screen.mapRect(self.boundingRect())
        self.middle = QPointF(
            _beside(target.x(), outwards.x(), view.left(), view.right()),
            _beside(target.y(), outwards.y(), view.top(), view.bottom()),
        )
        lens = QPainterPath()
        lens.addEllipse(self.middle, _RADIUS, _RADIUS)
        shift = self.middle - target * POWER

        painter.save()
        painter.setClipPath(lens)
        painter.fillPath(lens, QColor(BACKDROP, BACKDROP, BACKDROP))
        painter.setWorldTransform(to_screen * QTransform(POWER, 0, 0, POWER, shift.x(), shift.y()))
        drawing.paint_image(painter, self._picture.limits)
        painter.restore()

        stroke(painter, lens, QColor("white"), _RING_WIDTH)
        self._paint_cross(painter)

    def _paint_cross(self, painter: QPainter) -> None:
        near, far = _CROSS
        painter.setPen(QPen(SELECTION, _RING_WIDTH))
        for direction in (QPointF(1, 0), QPointF(0, 1), QPointF(-1, 0), QPointF(0, -1)):
            painter.drawLine(QLineF(self.middle + direction * near, self.middle + direction * far))


def _beside(target: float, direction: float, low: float, high: float) -> float:
    """One coordinate of the lens: in this direction from the target, or in the other if there is no room."""
    offset = math.copysign(_FROM_THE_CORNER, direction)
    has_room = low + _RADIUS <= target + offset <= high - _RADIUS
    return target + offset if has_room else target - offset
