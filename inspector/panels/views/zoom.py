"""Which part of a canvas's picture is in view."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF

_FIT_PADDING = 0.015  # of the picture's size, so that a handle on its edge can be taken hold of


class Zoom:
    """Remembers where the user has zoomed to, for each size of picture.

    Pictures of one size show the same place at the same pixel, so a zoom carries over from stage to stage.
    """

    def __init__(self, box: pg.ViewBox) -> None:
        self._box = box
        self._whole: QRectF | None = None  # the picture in view
        self._size: tuple[float, float] | None = None
        self._regions: dict[tuple[float, float] | None, QRectF] = {}  # by size
        box.sigRangeChangedManually.connect(self._remember)
        box.sigResized.connect(self._restore)

    def show(self, bounds: QRectF) -> None:
        """Take note that another picture has come into the box, and zoom for it."""
        self._whole = bounds
        size = bounds.width(), bounds.height()
        if size != self._size:
            self._size = size
            self._restore()

    def magnify(self, factor: float) -> None:
        self._box.scaleBy((1 / factor, 1 / factor))
        self._remember()

    def pan(self, across: float, down: float) -> None:
        """Move the view by these shares of its width."""
        width = self._box.viewRect().width()
        self._box.translateBy((across * width, down * width))
        self._remember()

    def fit(self) -> None:
        self._regions.pop(self._size, None)
        self._restore()

    def forget(self) -> None:
        self._regions = {}
        self._size = None

    def _remember(self, *_: Any) -> None:
        self._regions[self._size] = self._box.viewRect()

    def _restore(self, *_: Any) -> None:
        if region := self._regions.get(self._size):
            self._box.setRange(region, padding=0)
        elif self._whole:
            self._box.setRange(self._whole, padding=_FIT_PADDING)
