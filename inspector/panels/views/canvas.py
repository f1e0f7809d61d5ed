"""One image, large, to zoom into, point at and click on."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent

from inspector.panels.painting.cache import DrawingCache
from inspector.panels.views.corner_handles import CornerHandles
from inspector.panels.views.drawing_item import DrawingItem
from inspector.panels.views.wipe import Wipe
from inspector.panels.views.zoom import Zoom
from inspector.session.session import Session
from pipeline.core.arrays import Image, Point
from pipeline.core.geometry import Frame
from pipeline.core.sentences import name_position
from pipeline.core.views import ColourPick, ImageView, View

# What a key does, in widths of what is in view.
_PAN = 0.1
_PANS = {
    Qt.Key.Key_Left: (-_PAN, 0),
    Qt.Key.Key_Right: (_PAN, 0),
    Qt.Key.Key_Up: (0, -_PAN),
    Qt.Key.Key_Down: (0, _PAN),
}
_WIPES = {"[": -0.05, "]": 0.05}


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """Shows an image or a gallery, with the selected cell and the view's handles."""

    pointed = Signal(str)  # what is under the pointer, in words

    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__()
        self.setBackground(None)
        self.setAccessibleName("Stage picture")
        self.ci.setContentsMargins(0, 0, 0, 0)
        self._session = session
        self._drawings = drawings
        self._picking = False
        self._eyedropper: ColourPick | None = None
        self.box = self.addViewBox(row=0, col=0, lockAspect=True, invertY=True, enableMenu=False)
        self.box.disableAutoRange()
        self.item = DrawingItem()
        self.box.addItem(self.item)
        self.wipe = Wipe(self.box)
        self.corners = CornerHandles(self.box, self.item, session)
        self.zoom = Zoom(self.box)
        self.scene().sigMouseMoved.connect(self._point)
        self.scene().sigMouseClicked.connect(self._click)
        session.opened.connect(self.zoom.forget)

    def display(self, view: View) -> None:
        drawing = self._drawings.of(view)
        self.item.display(drawing, self._drawings.selection_in(drawing))
        if isinstance(view, ImageView):
            self._eyedropper = view.pick
            self.corners.display(view.handle, view.frame)
        else:
            self._eyedropper = None
            self.corners.display(None, Frame())
        self.zoom.show(drawing.bounds)

    def compare_with(self, view: View | None) -> None:
        """Show another run's view to the left of a wipe."""
        if view:
            self.wipe.cover(self.item.boundingRect(), self._drawings.of(view))
        else:
            self.wipe.uncover()

    def set_picking(self, picking: bool) -> None:
        """Whether a click takes a colour, and selects no cell."""
        self._picking = picking
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if picking else Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _PANS:
            self.zoom.pan(*_PANS[key])
        elif event.text() in _WIPES:
            self.wipe.setValue(self.wipe.value() + _WIPES[event.text()] * self.box.viewRect().width())
        else:
            event.ignore()

    def _in_sheet(self, scene_position: QPointF) -> Point | None:
        """A position in the sheet's pixels; None beside the sheet, or beside the part of it that is in view."""
        point = self.box.mapSceneToView(scene_position)
        if self.box.sceneBoundingRect().contains(scene_position) and self.item.boundingRect().contains(point):
            return point.x(), point.y()
        return None

    def _point(self, scene_position: QPointF) -> None:
        point = self._in_sheet(scene_position)
        self.pointed.emit(self._describe(point) if point else "")

    def _describe(self, point: Point) -> str:
        shown = self._session.shown
        if shown is None or self.item.drawing is None:
            return ""
        sheet = self.item.drawing.sheet
        pixel = _describe_pixel(sheet.image, point)
        cell = sheet.cell_at(point, shown.outlines)
        return pixel if cell is None else f"{pixel}    {name_position(cell)}"

    def _click(self, event: Any) -> None:
        point = self._in_sheet(event.scenePos())
        if event.double():
            self.zoom.fit()
        elif point and self._picking and self._eyedropper:
            editor = self._session.editor
            editor.edit(editor.now.with_settings(self._eyedropper.settings_at(point)))
        elif point:
            self._select_at(point)

    def _select_at(self, point: Point) -> None:
        """Switch to another board, if one lies at this point, and otherwise select a cell of this one."""
        shown = self._session.shown
        if shown is None or self.item.drawing is None:
            return
        sheet = self.item.drawing.sheet
        place = sheet.to_source(point)
        if place and self._session.focus_board(place):
            return
        self._session.selection.select(sheet.cell_at(point, shown.outlines))


def _describe_pixel(image: Image, point: Point) -> str:
    height, width = image.shape[:2]
    x = min(int(point[0] + 0.5), width - 1)
    y = min(int(point[1] + 0.5), height - 1)
    kind = "RGB" if image.ndim == 3 else "value"
    values = ", ".join(str(value) for value in np.atleast_1d(image[y, x]))
    return f"x {x}, y {y}    {kind} {values}"
