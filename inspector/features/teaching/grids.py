"""The first step of teaching: placing a picture's grids, with their rows and columns."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen, QTransform
from PySide6.QtWidgets import QComboBox, QLabel, QListWidget, QSpinBox, QWidget

from inspector.ui.desk import Desk
from inspector.ui.drawing import path_of
from inspector.ui.scene import Overlay, stroke
from inspector.ui.theme import SELECTION
from inspector.ui.widgets import Caption, button, configured, hbox, holding, plain_label, vbox
from pipeline.core.arrays import Points, Rgb
from pipeline.core.geometry import UNIT_SQUARE, board_frame, clockwise, contains
from pipeline.core.parameters import is_usable_quad
from pipeline.core.views import Shape
from pipeline.files.examples import MOST_BLOCKS, MOST_LINES
from pipeline.grid.mesh import Grid, even_mesh
from pipeline.render.sheets import TONE_COLOURS
from pipeline.teaching.sorting import count_cells, propose_grid

KINDS = {"Boxes to mark": "boxes", "Pieces, letters or colours": "cells", "Stones on crossings": "crossings"}
_WAYS = {"Questions run as they seem to": "", "Each row is a question": "across", "Each column is a question": "down"}
_USUAL_SHAPE = 5, 4
_SIDE_WIDTH = 230  # pixels
_DOT_SIZE = 16
_CHECK = "Each cell must hold one box or piece. If not, drag the dots, or set the rows and columns. The wheel zooms."
_CLICK = "Click the {} of the grid: {} to go. The wheel zooms, and a drag pans."
_TARGETS = {
    "crossings": "four outermost crossings",
    "boxes": "middles of the four corner boxes",
    "cells": "four corners",
}


@dataclass(frozen=True, eq=False)
class Draft:
    """A grid as a person has placed it."""

    dots: Points  # from its top left, clockwise
    rows: int
    columns: int
    in_middles: bool = False  # The dots are in the middles of the corner cells, and not at their outer corners.
    questions: str = ""  # which way they run, if the person has said

    @classmethod
    def of(cls, grid: Grid, in_middles: bool) -> "Draft":
        draft = cls(grid.corners, *grid.shape, in_middles)
        return replace(draft, dots=board_frame(grid.corners).to_source(draft._dots_in_square))

    @property
    def _dots_in_square(self) -> Points:
        counts = np.array([self.columns, self.rows])
        inset = np.where(self.in_middles & (counts > 1), 0.5 / counts, 0)  # One row has no middles to span it.
        inside: Points = inset + UNIT_SQUARE * (1 - 2 * inset)
        return inside

    @property
    def grid(self) -> Grid:
        corners = board_frame(self.dots).to_source(board_frame(self._dots_in_square).from_source(UNIT_SQUARE))
        return Grid(even_mesh(corners, self.rows, self.columns), by_hand=True)

    @property
    def is_usable(self) -> bool:
        return is_usable_quad(self.dots) and is_usable_quad(self.grid.corners)


class GridsPage(QWidget):
    """The picture with its grids, beside their list and the selected one's rows and columns."""

    changed = Signal()

    def __init__(self, desk: Desk, image: Rgb) -> None:
        super().__init__()
        self.drafts: list[Draft] = []
        self.clicks: list[tuple[float, float]] | None = None  # of the grid that is being added
        self._image = image
        self._is_touched = False  # What the finder proposes never replaces a person's work.
        self.lane = desk.jobs.lane()

        self.canvas = pg.GraphicsLayoutWidget()
        self.canvas.setAccessibleName("The picture and its grids")
        self.canvas.setBackground(None)
        self.canvas.box = box = self.canvas.addViewBox(lockAspect=True, invertY=True, enableMenu=False)
        picture = pg.ImageItem(image, axisOrder="row-major", levels=(0, 255), autoDownsample=True)
        picture.setPos(-0.5, -0.5)
        box.addItem(picture)
        self._lines = _Lines(box, self)
        self.dots = [self._add_dot() for _ in range(4)]

        self.kinds = configured(QComboBox(), accessibleName="What the grids hold")
        self.kinds.addItems(list(KINDS))
        self.list = configured(QListWidget(), accessibleName="Grids")
        self.rows = configured(QSpinBox(minimum=1, maximum=MOST_LINES), accessibleName="Rows")
        self.columns = configured(QSpinBox(minimum=1, maximum=MOST_LINES), accessibleName="Columns")
        self.ways = configured(QComboBox(), accessibleName="Which way the questions run")
        self.ways.addItems(list(_WAYS))
        self.add = button("Add Grid", self.begin_adding)
        self.remove = button("Remove", self._remove)
        self.turn = button("Turn", self._turn)
        self.turn.setToolTip("Make the next side the top, which is drawn heavier")
        self.earlier = button("Move Up", self._move_up)
        self.instruction = Caption()
        sizes = hbox(QLabel("Rows"), (self.rows, 1), QLabel("Columns"), (self.columns, 1))
        order = plain_label("The table takes the grids in this order.", small=True)
        buttons = hbox(self.add, self.remove), hbox(self.earlier, self.turn)
        side = vbox(QLabel("The grids hold"), self.kinds, (self.list, 1), order, sizes, self.ways, *buttons, spacing=6)
        self.setLayout(vbox(self.instruction, (hbox((self.canvas, 1), holding(side, maximumWidth=_SIDE_WIDTH)), 1)))

        self.canvas.scene().sigMouseClicked.connect(self._click)
        self.kinds.activated.connect(self._follow_kind)
        self.list.currentRowChanged.connect(self._show)
        self.ways.textActivated.connect(lambda text: self._edit(questions=_WAYS[text]))
        self.rows.valueChanged.connect(lambda rows: self._edit(rows=rows))
        self.columns.valueChanged.connect(lambda columns: self._edit(columns=columns))

    @property
    def kind(self) -> str:
        return KINDS[self.kinds.currentText()]

    @property
    def selected(self) -> Draft | None:
        return self.drafts[self.list.currentRow()] if self.drafts and self.clicks is None else None

    @property
    def is_complete(self) -> bool:
        return self.selected is not None and all(draft.is_usable for draft in self.drafts)

    def begin(self, grids: list[Grid], kind: str) -> None:
        """With the grids that were read, or else with those that can be found."""
        self.kinds.setCurrentIndex(list(KINDS.values()).index(kind))
        self._take(grids)
        self._is_touched = bool(grids)
        self._follow_kind()

    def begin_adding(self) -> None:
        """A second click on the button calls it off."""
        self.clicks = [] if self.clicks is None else None
        self._show()

    def _follow_kind(self) -> None:
        """On a form, the finder can't tell the boxes from the numbers and the questions beside them."""
        self.lane.cancel()
        if self._is_touched:
            self._show()
            return
        self._take([])
        if self.kind != "boxes":
            self.lane.start(partial(_proposed, self._image, self.kind == "crossings"), self._take_proposed)

    def _take_proposed(self, grid: Grid | None) -> None:
        if grid and not self._is_touched:
            self._take([grid])

    def _take(self, grids: list[Grid]) -> None:
        self.drafts = [Draft.of(grid, self.kind != "cells") for grid in grids]
        self.clicks = None if grids else []
        self._list(0)

    def _add_dot(self) -> pg.TargetItem:
        dot = pg.TargetItem(size=_DOT_SIZE, symbol="o", pen=pg.mkPen("w", width=2), brush=pg.mkBrush(SELECTION))
        dot.setHoverBrush(pg.mkBrush(None))
        dot.setCursor(Qt.CursorShape.CrossCursor)
        dot.sigPositionChanged.connect(self._drag)
        self.canvas.box.addItem(dot, ignoreBounds=True)
        return dot

    def _drag(self) -> None:
        self._edit(dots=np.array([(dot.pos().x(), dot.pos().y()) for dot in self.dots]))

    def _click(self, event: Any) -> None:
        place = self.canvas.box.mapSceneToView(event.scenePos())
        point = place.x(), place.y()
        if self.clicks is None:
            under = [index for index, draft in enumerate(self.drafts) if contains(draft.grid.corners, point)]
            self.list.setCurrentRow(under[0] if under else self.list.currentRow())
            return
        self._is_touched = True
        self.clicks.append(point)
        if len(self.clicks) < len(self.dots):
            self._show()
            return
        rows, columns = (self.drafts[-1].rows, self.drafts[-1].columns) if self.drafts else _USUAL_SHAPE
        draft = Draft(clockwise(np.array(self.clicks)), rows, columns, self.kind != "cells")
        self.drafts.append(draft)
        self.clicks = None
        self._list(len(self.drafts) - 1)
        if draft.is_usable:
            self.lane.start(partial(_counted, self._image, draft), partial(self._take_counted, draft))

    def _take_counted(self, draft: Draft, shape: tuple[int, int] | None) -> None:
        if shape and self.selected is draft:
            self._edit(rows=shape[0], columns=shape[1])

    def _edit(self, **changes: Any) -> None:
        if draft := self.selected:
            self._is_touched = True
            self.drafts[self.list.currentRow()] = replace(draft, **changes)
            self._list(self.list.currentRow())

    def _turn(self) -> None:
        if draft := self.selected:
            self._edit(dots=np.roll(draft.dots, -1, axis=0), rows=draft.columns, columns=draft.rows)

    def _remove(self) -> None:
        self._is_touched = True
        row = self.list.currentRow()
        del self.drafts[row]
        self.clicks = None if self.drafts else []
        self._list(max(row - 1, 0))

    def _move_up(self) -> None:
        self._is_touched = True
        row = self.list.currentRow()
        self.drafts.insert(row - 1, self.drafts.pop(row))
        self._list(row - 1)

    def _list(self, row: int) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([f"Grid {n}: {one.rows} x {one.columns}" for n, one in enumerate(self.drafts, start=1)])
            self.list.setCurrentRow(row)
        self._show()

    def _show(self) -> None:
        draft = self.selected
        for widget in (self.rows, self.columns, self.remove, self.turn):
            widget.setEnabled(draft is not None)
        self.ways.setEnabled(draft is not None and self.kind == "boxes")
        self.earlier.setEnabled(draft is not None and self.list.currentRow() > 0)
        self.add.setText("Add Grid" if self.clicks is None or not self.drafts else "Do Not Add")
        self.add.setEnabled(0 < len(self.drafts) < MOST_BLOCKS)
        for index, dot in enumerate(self.dots):
            dot.setVisible(draft is not None)
            if draft and not dot.moving:
                with QSignalBlocker(dot):
                    dot.setPos(*draft.dots[index].tolist())
        if draft:
            self.ways.setCurrentIndex(list(_WAYS.values()).index(draft.questions))
            with QSignalBlocker(self.rows), QSignalBlocker(self.columns):
                self.rows.setValue(draft.rows)
                self.columns.setValue(draft.columns)
        to_go = len(self.dots) - len(self.clicks or ())
        self.instruction.say(_CHECK if self.clicks is None else _CLICK.format(_TARGETS[self.kind], to_go))
        self.canvas.viewport().setCursor(Qt.CursorShape.ArrowCursor if draft else Qt.CursorShape.CrossCursor)
        self._lines.update()
        self.changed.emit()


def _proposed(image: Rgb, crossings: bool, _job: object) -> Grid | None:
    return propose_grid(image, crossings)


def _counted(image: Rgb, draft: Draft, _job: object) -> tuple[int, int] | None:
    return count_cells(image, draft.dots, draft.in_middles)


class _Lines(Overlay):
    """Every grid with its number, and the corners that have been clicked so far."""

    def __init__(self, box: pg.ViewBox, page: GridsPage) -> None:
        super().__init__(box)
        self._page = page

    def paint_over(self, painter: QPainter, to_screen: QTransform) -> None:
        for number, draft in enumerate(self._page.drafts, start=1):
            if not draft.is_usable:
                outline = path_of(Shape(draft.dots[None], closed=True))
                stroke(painter, to_screen.map(outline), QColor(*TONE_COLOURS["rejected"]), 2)
                continue
            mesh = draft.grid.mesh
            colour = SELECTION if draft is self._page.selected else QColor(*TONE_COLOURS["other"])
            for lines in (mesh, mesh.swapaxes(0, 1)):
                painter.strokePath(to_screen.map(path_of(Shape(lines))), QPen(colour, 1.2))
            stroke(painter, to_screen.map(path_of(Shape(mesh[:1]))), colour, 3)
            painter.setPen(colour)
            painter.drawText(to_screen.map(QPointF(*mesh[0, 0])) - QPointF(0, _DOT_SIZE / 2), f"Grid {number}")
        painter.setBrush(SELECTION)
        for point in self._page.clicks or ():
            painter.drawEllipse(to_screen.map(QPointF(*point)), _DOT_SIZE / 3, _DOT_SIZE / 3)
