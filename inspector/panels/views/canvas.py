"""One image, large: zoom, pan, the pixel under the pointer, and corners to drag."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from inspector.panels.painting.cache import DrawingCache
from inspector.panels.painting.drawing import Drawing
from inspector.session.session import Session
from pipeline.core.arrays import Point, Points
from pipeline.core.geometry import as_quad
from pipeline.core.parameters import Corners
from pipeline.core.sentences import name_position
from pipeline.core.views import ColourPick, ImageView, QuadHandle, View
from pipeline.render.sheets import TONE_COLOURS


class DrawingItem(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.drawing: Drawing | None = None
        self.highlight: Points | None = None
        self.until: float | None = None  # It is painted only to the left of this.

    def display(self, drawing: Drawing | None, highlight: Points | None = None) -> None:
        self.prepareGeometryChange()
        self.drawing, self.highlight = drawing, highlight
        self.update()

    def boundingRect(self) -> QRectF:
        return self.drawing.bounds if self.drawing else QRectF()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.drawing and self.until is not None:
            bounds = self.drawing.bounds
            painter.setClipRect(
                QRectF(bounds.topLeft(), QPointF(self.until, bounds.bottom())), Qt.ClipOperation.IntersectClip
            )
        if self.drawing:
            self.drawing.paint(painter, self.highlight)


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    pointed = Signal(str)

    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__()
        self.setBackground(None)
        self.setAccessibleName("Stage picture")
        self.ci.setContentsMargins(0, 0, 0, 0)
        self._session, self._drawings = session, drawings
        self.box = self.addViewBox(0, 0, lockAspect=True, invertY=True, enableMenu=False)
        self.box.disableAutoRange()
        self.item = DrawingItem()
        self.pinned = DrawingItem()
        self.wipe = pg.InfiniteLine(movable=True, pen=pg.mkPen(TONE_COLOURS["added"], width=4))
        self.wipe.sigPositionChanged.connect(self._wiped)
        self.wipe.hide()
        for item in (self.item, self.pinned, self.wipe):
            self.box.addItem(item)
        self.picking = False  # A click takes a colour, and selects no cell.
        self._pick: ColourPick | None = None
        self._handle: QuadHandle | None = None
        self._regions: dict[Any, QRectF] = {}  # where the user has zoomed to, for each space
        self._space: Any = None
        self._dragging = False
        self.corners = [pg.TargetItem(size=16, symbol="o", pen=pg.mkPen("w", width=2)) for _ in range(4)]
        for corner in self.corners:
            corner.setBrush(pg.mkBrush(*TONE_COLOURS["other"], 200))
            corner.sigPositionChanged.connect(self._corner_moved)
            corner.sigPositionChangeFinished.connect(self._end_drag)
            self.box.addItem(corner, ignoreBounds=True)
        self.box.sigRangeChangedManually.connect(self._remember_region)
        self.box.sigResized.connect(self._restore_region)
        self.scene().sigMouseMoved.connect(self._point)
        self.scene().sigMouseClicked.connect(self._click)
        session.opened.connect(self._forget_regions)

    def display(self, view: View) -> None:
        drawing = self._drawings.of(view)
        self.item.display(drawing, self._drawings.selection_in(drawing))
        self._handle = view.handle if isinstance(view, ImageView) else None
        self._pick = view.pick if isinstance(view, ImageView) else None
        self._place_corners()
        # Images of one size are in one space, so a zoom carries over from stage to stage.
        if (space := drawing.sheet.image.shape[:2]) != self._space:
            self._space = space
            self._restore_region()

    def compare_with(self, view: View | None) -> None:
        """Show another run's view to the left of a wipe, stretched to the same width."""
        drawing = self._drawings.of(view) if view else None
        self.pinned.display(drawing)
        if drawing and self.item.drawing:
            self.pinned.setScale(self.item.drawing.bounds.width() / drawing.bounds.width())
            if not self.wipe.isVisible() or not 0 < self.wipe.value() < self.item.drawing.bounds.width():
                self.wipe.setValue(self.item.drawing.bounds.center().x())
            self._wiped()
        self.wipe.setVisible(drawing is not None)

    def _wiped(self, *_: Any) -> None:
        self.pinned.until = self.wipe.value() / self.pinned.scale()
        self.pinned.update()

    def zoom(self, factor: float) -> None:
        self.box.scaleBy((1 / factor, 1 / factor))
        self._remember_region()

    def fit(self) -> None:
        self._regions.pop(self._space, None)
        self._restore_region()

    def keyPressEvent(self, event: Any) -> None:
        steps = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
        if step := steps.get(event.key()):
            self.box.translateBy(np.multiply(step, self.box.viewRect().width() / 10).tolist())
            self._remember_region()
        elif event.text() in ("[", "]"):
            self.wipe.setValue(self.wipe.value() + self.box.viewRect().width() / (20 if event.text() == "]" else -20))
        else:
            event.ignore()

    def _forget_regions(self) -> None:
        self._regions, self._space = {}, None

    def _remember_region(self, *_: Any) -> None:
        self._regions[self._space] = self.box.viewRect()

    def _restore_region(self, *_: Any) -> None:
        if self.item.drawing:
            region = self._regions.get(self._space)
            self.box.setRange(region or self.item.drawing.bounds, padding=0 if region else 0.015)

    def _place_corners(self) -> None:
        for corner in self.corners:
            corner.setVisible(self._handle is not None)
        if self._handle and self.item.drawing and self.item.drawing.sheet.frame and not self._dragging:
            places = self.item.drawing.sheet.frame.from_source(self._handle.corners)
            for corner, place in zip(self.corners, places.tolist(), strict=True):
                corner.blockSignals(True)
                corner.setPos(*place)
                corner.blockSignals(False)

    def _corner_moved(self, *_: Any) -> None:
        if self._handle and self.item.drawing and self.item.drawing.sheet.frame:
            places = np.array([(corner.pos().x(), corner.pos().y()) for corner in self.corners])
            try:
                quad = Corners("").parse(as_quad(self.item.drawing.sheet.frame.to_source(places)))
            except ValueError:  # The corners cross for the moment. The last sound quad stands.
                return
            self._drag_to(self._handle.setting, quad)

    def _drag_to(self, setting: str, value: Any) -> None:
        if not self._dragging:
            self._dragging = True
            self._session.editor.begin_drag()
        self._session.editor.set(setting, value)

    def _end_drag(self, *_: Any) -> None:
        self._dragging = False
        self._session.editor.end_drag()
        self._place_corners()

    def _in_sheet(self, scene_position: QPointF) -> Point | None:
        point = self.box.mapSceneToView(scene_position)
        inside = self.box.sceneBoundingRect().contains(scene_position) and self.item.boundingRect().contains(point)
        return (point.x(), point.y()) if inside else None

    def _point(self, scene_position: QPointF) -> None:
        point, shown = self._in_sheet(scene_position), self._session.shown
        if point is None or shown is None or self.item.drawing is None:
            self.pointed.emit("")
            return
        sheet = self.item.drawing.sheet
        x, y = (min(int(value + 0.5), side - 1) for value, side in zip(point, sheet.image.shape[1::-1], strict=True))
        value = ("RGB " if sheet.image.ndim == 3 else "value ") + ", ".join(map(str, np.atleast_1d(sheet.image[y, x])))
        cell = sheet.cell_at(point, shown.outlines)
        self.pointed.emit(f"x {x}, y {y}    {value}" + (f"    {name_position(cell)}" if cell else ""))

    def _click(self, event: Any) -> None:
        point, shown = self._in_sheet(event.scenePos()), self._session.shown
        if event.double():
            self.fit()
        elif point and self.picking and self._pick:
            now = self._session.editor.now
            self._session.editor.edit(replace(now, settings={**now.settings, **self._pick.settings_at(point)}))
        elif point and shown and self.item.drawing:
            sheet = self.item.drawing.sheet
            place = sheet.to_source(point)
            if not (place and self._session.focus_board(place)):
                self._session.selection.select(sheet.cell_at(point, shown.outlines))
