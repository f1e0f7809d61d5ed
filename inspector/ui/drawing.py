"""Painting views with Qt, the same way in a thumbnail, in the overview and on the canvas."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from PySide6.QtCore import QByteArray, QDataStream, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QIcon,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
)

from inspector.session.session import Session
from inspector.ui.theme import SELECTION
from pipeline.core.arrays import Image, Points, Rgb
from pipeline.core.parameters import Span
from pipeline.core.views import FULL_RANGE, GalleryView, Shape, Tone, View
from pipeline.files.pictures import as_rgb
from pipeline.render.raster import Box, LabelPlacer, boxes_along
from pipeline.render.sheets import TONE_COLOURS, Sheet, flatten, flatten_small, stretched

_HALVE_EARLY = 0.25  # of a halving. Qt all but skips a line of a level that it draws at nearly half its size.
_LEAST_SCALE = 1e-6  # A widget that has no size yet paints at a scale of 0, which has no logarithm.

_DASHES: dict[Tone, Qt.PenStyle] = {"rejected": Qt.PenStyle.DashLine, "added": Qt.PenStyle.DotLine}
_SHARP_PIXELS = 3  # From this zoom on, pixels show as squares.
_SMALLEST_CAPTION = 7  # pixels on screen; smaller ones can't be read
_CAPTION_COLOUR = QColor(235, 235, 235)
_CAPTION_ROOM = 12, 2  # across and down, in heights of the text
_LABEL_PADDING = 8  # pixels, left and right together
_LABEL_DARKENING = 170  # percent, so that white text shows on any tone
_HIGHLIGHT_PENS = QPen(QColor("white"), 4), QPen(SELECTION, 2)  # The white rim shows on a picture of any colour.
_FURTHEST = 1e5  # pixels; a wild outline that reaches further would take Qt very long to dash


def to_qimage(image: Image) -> QImage:
    """A QImage that shares the array's memory, and holds on to it."""
    image = np.ascontiguousarray(image)
    height, width = image.shape[:2]
    form = QImage.Format.Format_RGB888 if image.ndim == 3 else QImage.Format.Format_Grayscale8
    return QImage(image.data, width, height, image.strides[0], form)


def from_qimage(image: QImage) -> Rgb:
    rgba = image.convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.array(rgba.constBits(), np.uint8)
    return as_rgb(pixels.reshape(rgba.height(), rgba.width(), 4))


def to_icon(image: Image) -> QIcon:
    return untinted(QPixmap.fromImage(to_qimage(image)))


def untinted(picture: QPixmap) -> QIcon:
    """An icon that keeps its colours when its row is selected."""
    made = QIcon(picture)
    made.addPixmap(picture, QIcon.Mode.Selected)
    return made


class Mipmap:
    """An image and its halvings, made when needed. Averaging keeps the thin lines that skipping would lose."""

    def __init__(self, image: Image) -> None:
        self.image = image
        self._levels = [image]
        self._limits = FULL_RANGE  # the last other ones that were asked for
        self._stretched: dict[int, Image] = {}  # between those, by level

    def at(self, scale: float, limits: Span = FULL_RANGE) -> QImage:
        """The smallest level that has about a pixel for each one on screen, with these levels as black and white."""
        index = self._index_for(scale)
        if limits == FULL_RANGE:
            return to_qimage(self._levels[index])
        if limits != self._limits:
            self._limits = limits
            self._stretched = {}
        if index not in self._stretched:
            self._stretched[index] = stretched(self._levels[index], limits)
        return to_qimage(self._stretched[index])

    def _index_for(self, scale: float) -> int:
        halvings = max(int(_HALVE_EARLY - math.log2(max(scale, _LEAST_SCALE))), 0)
        while len(self._levels) <= halvings and min(self._levels[-1].shape[:2]) > 1:
            self._levels.append(cv2.resize(self._levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return min(halvings, len(self._levels) - 1)


@dataclass(frozen=True)
class Detail:
    """How much of a drawing is worth painting at some size."""

    line_width: float
    labels: bool


FULL = Detail(line_width=2, labels=True)


TILE = Detail(line_width=1, labels=False)


THUMBNAIL = Detail(line_width=0.6, labels=False)


class Drawing:
    """A sheet, made ready to be painted again and again at any size."""

    def __init__(self, sheet: Sheet, mipmap: Mipmap | None = None) -> None:
        self.sheet = sheet
        self.mipmap = mipmap or Mipmap(sheet.image)
        height, width = sheet.image.shape[:2]
        self.bounds = QRectF(-0.5, -0.5, width, height)  # Whole numbers are the centres of pixels.
        self._paths = [(shape, path_of(shape)) for shape in sheet.shapes if len(shape.paths)]

    def fitted(self, area: QRectF) -> QTransform:
        """The transform that centres the whole sheet in an area."""
        scale = min(area.width() / self.bounds.width(), area.height() / self.bounds.height())
        shift = area.center() - self.bounds.center() * scale
        return QTransform(scale, 0, 0, scale, shift.x(), shift.y())

    def paint(
        self, painter: QPainter, highlight: Points | None = None, detail: Detail = FULL, limits: Span = FULL_RANGE
    ) -> None:
        """The painter's transform must lead from the sheet's pixels to the screen."""
        to_screen = painter.worldTransform()
        painter.save()
        self.paint_image(painter, limits)
        painter.setClipRect(self.bounds, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setWorldTransform(QTransform())  # Lines and text keep their size at any zoom.
        self._paint_shapes(painter, to_screen, detail.line_width)
        if highlight is not None:
            _paint_highlight(painter, to_screen, highlight)
        if detail.labels:
            self._paint_labels(painter, to_screen)
        self._paint_captions(painter, to_screen)
        painter.restore()

    def paint_image(self, painter: QPainter, limits: Span) -> None:
        """Only the pixels, with nothing over them. `limits` are the levels that are drawn black and white."""
        scale = _zoom_of(painter.worldTransform()) * painter.device().devicePixelRatioF()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale < _SHARP_PIXELS)
        painter.drawImage(self.bounds, self.mipmap.at(scale, limits))

    def _paint_shapes(self, painter: QPainter, to_screen: QTransform, width: float) -> None:
        for shape, path in self._paths:
            style = _DASHES.get(shape.tone, Qt.PenStyle.SolidLine)
            painter.strokePath(to_screen.map(path), QPen(_colour_of(shape), width, style))

    def label_boxes(self, metrics: QFontMetrics, to_screen: QTransform) -> list[tuple[Shape, QRectF]]:
        """Each label's place on screen, on its shape and within the sheet. The first shape has the first choice."""
        page = to_screen.mapRect(self.bounds)
        placer = LabelPlacer(Box(page.left(), page.top(), page.width(), page.height()))
        scale = to_screen.m11(), to_screen.m22()
        shift = to_screen.dx(), to_screen.dy()
        boxes = []
        for shape, _ in self._paths:
            if shape.label:
                size = metrics.horizontalAdvance(shape.label) + _LABEL_PADDING, metrics.height()
                if box := placer.place(boxes_along(shape.paths[0] * scale + shift, size)):
                    boxes.append((shape, QRectF(*box)))
        return boxes

    def _paint_labels(self, painter: QPainter, to_screen: QTransform) -> None:
        painter.setPen(QColor("white"))
        for shape, box in self.label_boxes(painter.fontMetrics(), to_screen):
            painter.fillRect(box, _colour_of(shape).darker(_LABEL_DARKENING))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, shape.label)

    def _paint_captions(self, painter: QPainter, to_screen: QTransform) -> None:
        height = self.sheet.caption_height * _zoom_of(to_screen)
        if height * painter.device().devicePixelRatioF() < _SMALLEST_CAPTION:
            return
        font = painter.font()
        font.setPixelSize(round(height))
        painter.setFont(font)
        painter.setPen(_CAPTION_COLOUR)
        across, down = _CAPTION_ROOM
        for middle, text in self.sheet.captions:
            box = QRectF(0, 0, across * height, down * height)
            box.moveCenter(to_screen.map(QPointF(*middle)))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _paint_highlight(painter: QPainter, to_screen: QTransform, outline: Points) -> None:
    polygon = QPolygonF([QPointF(x, y) for x, y in outline.tolist()])
    for pen in _HIGHLIGHT_PENS:
        painter.setPen(pen)
        painter.drawPolygon(to_screen.map(polygon))


def _zoom_of(transform: QTransform) -> float:
    return abs(transform.m11())


def _colour_of(shape: Shape) -> QColor:
    return QColor(*TONE_COLOURS[shape.tone])


def path_of(shape: Shape) -> QPainterPath:
    """All of a shape's lines as one path. There can be thousands, so it is read from an array in Qt's stream format."""
    paths = np.concatenate([shape.paths, shape.paths[:, :1]], axis=1) if shape.closed else shape.paths
    elements = np.ones(paths.shape[:2], [("draws_a_line", ">i4"), ("point", ">f8", 2)])
    elements["draws_a_line"][:, :1] = 0
    elements["point"] = np.clip(np.nan_to_num(paths), -_FURTHEST, _FURTHEST)
    start_and_fill_rule = bytes(8)
    stream = QByteArray(elements.size.to_bytes(4, "big") + elements.tobytes() + start_and_fill_rule)
    path = QPainterPath()
    QDataStream(stream) >> path
    return path


class _Key(NamedTuple):
    view: View
    small: bool


class DrawingCache:
    """A drawing for each view. One that a whole run goes by without asking for is dropped."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._of_this_run: dict[_Key, Drawing] = {}
        self._of_last_run: dict[_Key, Drawing] = {}
        session.ran.connect(self._begin_run)

    def of(self, view: View) -> Drawing:
        return self._find_or_draw(_Key(view, small=False))

    def of_stage(self, name: str) -> Drawing | None:
        """A stage's thumbnail, if the stage was reached and has any view."""
        shown = self._session.shown
        views = shown.views.get(name) if shown else None
        if not views:
            return None
        view = views[views.thumbnail]
        return self._find_or_draw(_Key(view, small=isinstance(view, GalleryView)))  # Others look the same.

    def selection_in(self, drawing: Drawing) -> Points | None:
        """The outline of the selected cell."""
        cell = self._session.selection.cell
        shown = self._session.shown
        if cell is None or shown is None:
            return None
        return drawing.sheet.outline_of(cell, shown.outlines)

    def _find_or_draw(self, key: _Key) -> Drawing:
        if key not in self._of_this_run:
            self._of_this_run[key] = self._of_last_run.get(key) or self._draw(key)
        return self._of_this_run[key]

    def _draw(self, key: _Key) -> Drawing:
        sheet = flatten_small(key.view) if key.small else flatten(key.view)
        return Drawing(sheet, self._known_mipmap(sheet.image))

    def _known_mipmap(self, image: Image) -> Mipmap | None:
        """Several views lay their shapes over the same photo, which is slow to halve."""
        for drawing in (*self._of_this_run.values(), *self._of_last_run.values()):
            if drawing.mipmap.image is image:
                return drawing.mipmap
        return None

    def _begin_run(self) -> None:
        self._of_last_run = self._of_this_run
        self._of_this_run = {}
