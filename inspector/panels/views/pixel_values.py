"""Numbers written into the pixels, once those are large enough."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from inspector.panels.views.drawing_item import DrawingItem
from inspector.panels.views.overlay import Overlay
from pipeline.core.arrays import Points
from pipeline.core.geometry import mesh_from_lines
from pipeline.render.contrast import stretched
from pipeline.render.measuring import values_at

_FONT_SIZE = 11  # pixels
_LEAST_SIDE = 32  # of a pixel on screen, for a line such as "0.83"
_LINE_HEIGHT = 14
_MID_GREY = 128


class PixelValues(Overlay):
    """Each pixel's quantities, one on a line, in black or white as suits the pixel."""

    def __init__(self, box: pg.ViewBox, picture: DrawingItem) -> None:
        super().__init__(box)
        self._picture = picture

    def texts(self, zoom: float) -> dict[tuple[int, int], str]:
        """By x and y, for the pixels in view. None if they are too small."""
        drawing = self._picture.drawing
        if drawing is None or zoom < _LEAST_SIDE:
            return {}
        sheet = drawing.sheet
        quantities = [quantity for quantity in sheet.quantities if sheet.varies_by_pixel(quantity)]
        if not quantities or zoom < _LINE_HEIGHT * len(quantities):
            return {}
        pixels = _pixels_in(self.boundingRect().intersected(drawing.bounds))
        by_pixel = np.column_stack([values_at(sheet, quantity, pixels) for quantity in quantities])
        return {
            (int(x), int(y)): "\n".join(each.write(value) for each, value in zip(quantities, values, strict=True))
            for (x, y), values in zip(pixels, by_pixel, strict=True)
            if not np.isnan(values).any()
        }

    def paint_over(self, painter: QPainter, to_screen: QTransform) -> None:
        zoom = abs(to_screen.m11())
        drawing = self._picture.drawing
        texts = self.texts(zoom)
        if drawing is None or not texts:
            return
        font = painter.font()
        font.setPixelSize(_FONT_SIZE)
        painter.setFont(font)
        xs, ys = np.array(list(texts)).T
        drawn = stretched(drawing.sheet.image[ys, xs], self._picture.limits)
        is_light = drawn.reshape(len(texts), -1).mean(axis=1) > _MID_GREY
        for ((x, y), text), light in zip(texts.items(), is_light, strict=True):
            square = QRectF(0, 0, zoom, zoom)
            square.moveCenter(to_screen.map(QPointF(x, y)))
            painter.setPen(QColor("black" if light else "white"))
            painter.drawText(square, Qt.AlignmentFlag.AlignCenter, text)


def _pixels_in(area: QRectF) -> Points:
    """Those that show, if only in part."""
    xs = np.arange(math.floor(area.left() + 0.5), math.ceil(area.right() + 0.5))
    ys = np.arange(math.floor(area.top() + 0.5), math.ceil(area.bottom() + 0.5))
    return mesh_from_lines(xs, ys).reshape(-1, 2)
