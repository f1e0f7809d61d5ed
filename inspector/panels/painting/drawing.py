"""Painting a sheet, the same way in a thumbnail, in the overview and on the canvas."""

import math

import cv2
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from inspector.window.theme import SELECTION
from pipeline.core.arrays import Image, Points
from pipeline.core.views import Shape, Tone
from pipeline.render.sheets import TONE_COLOURS, Sheet

_DASHES: dict[Tone, Qt.PenStyle] = {"rejected": Qt.PenStyle.DashLine, "added": Qt.PenStyle.DotLine}
_SHARP_PIXELS = 3  # From this zoom on, pixels show as squares.
_SMALLEST_TEXT = 7


def to_qimage(image: Image) -> QImage:
    """It shares the array's memory, and holds on to it."""
    image = np.ascontiguousarray(image)
    form = QImage.Format.Format_RGB888 if image.ndim == 3 else QImage.Format.Format_Grayscale8
    return QImage(image.data, image.shape[1], image.shape[0], image.strides[0], form)


class Mipmap:
    """An image and its halvings, made when needed. Averaging keeps the thin lines that skipping would lose."""

    def __init__(self, image: Image) -> None:
        self.image = image
        self._levels = [image]

    def at(self, scale: float) -> QImage:
        index = max(int(-math.log2(max(scale, 1e-6))), 0)
        while len(self._levels) <= index and min(self._levels[-1].shape[:2]) > 1:
            self._levels.append(cv2.resize(self._levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return to_qimage(self._levels[min(index, len(self._levels) - 1)])


class Drawing:
    def __init__(self, sheet: Sheet, mipmap: Mipmap) -> None:
        self.sheet, self.mipmap = sheet, mipmap
        self.bounds = QRectF(-0.5, -0.5, sheet.image.shape[1], sheet.image.shape[0])
        self._paths = [(shape, _path(shape)) for shape in sheet.shapes if len(shape.paths)]

    def fitted(self, area: QRectF) -> QTransform:
        """The transform that centres the whole sheet in an area."""
        scale = min(area.width() / self.bounds.width(), area.height() / self.bounds.height())
        shift = area.center() - self.bounds.center() * scale
        return QTransform(scale, 0, 0, scale, shift.x(), shift.y())

    def paint(self, painter: QPainter, highlight: Points | None = None, detail: float = 1) -> None:
        """Paint in the sheet's own pixels. Less `detail` thins the lines and drops the labels."""
        transform = painter.worldTransform()
        scale = abs(transform.m11()) * painter.device().devicePixelRatioF()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale < _SHARP_PIXELS)
        painter.drawImage(self.bounds, self.mipmap.at(scale))
        painter.setClipRect(self.bounds, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setWorldTransform(QTransform())
        for shape, path in self._paths:
            style = _DASHES.get(shape.tone, Qt.PenStyle.SolidLine)
            painter.strokePath(transform.map(path), QPen(QColor(*TONE_COLOURS[shape.tone]), 2 * detail, style))
        if highlight is not None:
            for colour, width in ((QColor("white"), 4), (SELECTION, 2)):
                painter.setPen(QPen(colour, width))
                painter.drawPolygon(transform.map(QPolygonF([QPointF(x, y) for x, y in highlight.tolist()])))
        if detail >= 1:
            self._paint_labels(painter, transform)
        self._paint_captions(painter, transform)
        painter.restore()

    def _paint_labels(self, painter: QPainter, transform: QTransform) -> None:
        page = transform.mapRect(self.bounds)
        for shape, _ in reversed(self._paths):
            if shape.label:
                box = QRectF(painter.fontMetrics().boundingRect(shape.label)).adjusted(-4, -1, 4, 1)
                box.moveBottomLeft(transform.map(QPointF(*shape.paths[0, 0])))
                box.moveTo(max(min(box.x(), page.right() - box.width()), page.x()), max(box.y(), page.y()))
                painter.fillRect(box, QColor(*TONE_COLOURS[shape.tone]).darker(170))
                painter.setPen(QColor("white"))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, shape.label)

    def _paint_captions(self, painter: QPainter, transform: QTransform) -> None:
        height = self.sheet.caption_height * abs(transform.m11())
        if height * painter.device().devicePixelRatioF() >= _SMALLEST_TEXT:
            font = painter.font()
            font.setPixelSize(round(height))
            painter.setFont(font)
            painter.setPen(QColor(235, 235, 235))
            for middle, text in self.sheet.captions:
                box = QRectF(0, 0, 12 * height, 2 * height)
                box.moveCenter(transform.map(QPointF(*middle)))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _path(shape: Shape) -> QPainterPath:
    paths = np.concatenate([shape.paths, shape.paths[:, :1]], axis=1) if shape.closed else shape.paths
    joined = np.ones(paths.shape[:2], np.int32)
    joined[:, -1] = 0
    xs, ys = np.clip(paths.reshape(-1, 2), -1e5, 1e5).T
    path: QPainterPath = pg.arrayToQPath(xs, ys, connect=joined.ravel())
    return path
