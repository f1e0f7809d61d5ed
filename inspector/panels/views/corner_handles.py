"""Placing a board by hand."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker

from inspector.session.editor import Editor
from pipeline.core.geometry import Frame, as_quad
from pipeline.core.parameters import is_usable_quad
from pipeline.core.views import QuadHandle
from pipeline.render.sheets import TONE_COLOURS

_CORNER_SIZE = 16  # pixels
_CORNER_ALPHA = 200  # The picture shows through a little.


class CornerHandles:
    """Four corners on a canvas. Dragging one changes the setting that the view's `QuadHandle` names."""

    def __init__(self, box: pg.ViewBox, editor: Editor) -> None:
        self._editor = editor
        self._handle: QuadHandle | None = None
        self._frame = Frame()  # of the view that they lie on
        self._corners = [self._add_corner(box) for _ in range(4)]

    def display(self, handle: QuadHandle | None, frame: Frame) -> None:
        """Show a view's corners, or with None hide them. `frame` maps that view's pixels to the source picture."""
        self._handle = handle
        self._frame = frame
        self._place()

    def _add_corner(self, box: pg.ViewBox) -> pg.TargetItem:
        corner = pg.TargetItem(size=_CORNER_SIZE, symbol="o", pen=pg.mkPen("w", width=2))
        corner.setBrush(pg.mkBrush(*TONE_COLOURS["other"], _CORNER_ALPHA))
        corner.sigPositionChanged.connect(self._drag)
        corner.sigPositionChangeFinished.connect(self._drop)
        box.addItem(corner, ignoreBounds=True)
        return corner

    def _place(self) -> None:
        for corner in self._corners:
            corner.setVisible(self._handle is not None)
        # In a drag the pipeline's result lags behind the pointer, and would pull the corner back.
        if self._handle is None or any(corner.moving for corner in self._corners):
            return
        places = self._frame.from_source(self._handle.corners)
        for corner, (x, y) in zip(self._corners, places.tolist(), strict=True):
            with QSignalBlocker(corner):
                corner.setPos(x, y)

    def _drag(self, *_: Any) -> None:
        if self._handle is None:
            return
        places = np.array([(corner.pos().x(), corner.pos().y()) for corner in self._corners])
        quad = as_quad(self._frame.to_source(places))
        if is_usable_quad(quad):  # While the corners cross, the last usable quad stands.
            self._editor.drag_to(self._handle.setting, quad)

    def _drop(self, *_: Any) -> None:
        self._editor.end_drag()
        self._place()
