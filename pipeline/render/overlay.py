"""Drawing a reading's answers onto the picture, each in the perspective of its own cell."""

from collections.abc import Sequence
from functools import cache, lru_cache

import cv2
import numpy as np

from pipeline.core.arrays import Gray, Points, Rgb
from pipeline.core.geometry import UNIT_SQUARE, homography, transform
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace
from pipeline.core.views import ImageView
from pipeline.vision.source import Source

_TILE = 64  # A cell's drawing is made at this size, and then warped.
_TILE_QUAD = UNIT_SQUARE * _TILE - 0.5
_VIEW_SIZE = 1900  # More pixels than this would only slow the window.
_GREEN, _LIGHT_GREEN, _RED, _AMBER = (0, 122, 61), (110, 235, 150), (220, 30, 30), (235, 150, 0)
_PURPLE = 150, 50, 200
# Signs that OpenCV's font lacks.
_STROKES = {"✓": [[(25, 105), (55, 135), (110, 65)]], "✗": [[(30, 65), (100, 135)], [(100, 65), (30, 135)]]}
_DARK_PAPER = 70


def draw_overlay(image: Rgb, reading: Reading, outlines: Points | None = None) -> Rgb:
    """A copy of the picture with the answers, a frame on each broken rule and a mark on each doubt.

    `outlines` says where the cells lie in `image`, if that is not the reading's own source.
    """
    outlines = reading.outlines if outlines is None else outlines
    canvas = image.copy()
    x, y, width, height = cv2.boundingRect(outlines.reshape(-1, 2).astype(np.float32))
    board = image[max(y, 0) : max(y + height, 0) : 8, max(x, 0) : max(x + width, 0) : 8]
    ink = _LIGHT_GREEN if board.size and board.mean() < _DARK_PAPER else _GREEN
    doubtful = set(reading.board.doubtful)
    for position, cell in reading.cells.items():
        if cell.problem:
            _paint(canvas, _frame(), outlines[position], _RED)
        if position in doubtful:
            _paint(canvas, _lettering("?", 0.3, 0.15, 0.2), outlines[position], _AMBER)
        if cell.origin == "corrected" and cell.token not in (cell.scores[0][0], reading.tokens[0]):
            size = (0.55, 0.5, 0.5) if cell.scores[0][0] == reading.tokens[0] else (0.33, 0.22, 0.26)
            _paint(canvas, _lettering(cell.token, *size), outlines[position], _PURPLE)
        if cell.answer and cell.token != reading.tokens[0]:  # in a corner, so that what the player wrote stays legible
            _paint(canvas, _lettering(cell.answer, 0.33, 0.77, 0.74), outlines[position], ink)
        elif cell.answer:
            _paint(canvas, _lettering(cell.answer, 0.55, 0.5, 0.5), outlines[position], ink)
    return canvas


def solved_picture(traces: Sequence[Trace]) -> Rgb:
    """The picture at full size, with the answers of all its boards."""
    picture = traces[0].image
    for reading in (trace.reading for trace in traces if trace.reading):
        picture = draw_overlay(picture, reading)
    return picture


def overlay_view(reading: Reading, source: Source) -> ImageView:
    level = next((level for level in source.levels if max(level.shape) <= _VIEW_SIZE), source.levels[-1])
    frame = source.frame_of(level)
    return ImageView("On the picture", draw_overlay(level, reading, frame.from_source(reading.outlines)), frame)


@lru_cache(maxsize=512)
def _lettering(text: str, height: float, x: float, y: float) -> Gray:
    """A tile with text centred at (x, y). All are shares of the tile."""
    large = np.zeros((200, 100 * len(text) + 40), np.uint8)
    if text in _STROKES:
        cv2.polylines(large, [np.array(stroke) for stroke in _STROKES[text]], False, 255, 16)
    else:
        cv2.putText(large, text, (20, 140), 255, cv2.FontFace("sans"), 110, 500)
    left, top, width, tall = cv2.boundingRect(large)
    scale = _TILE * min(height / 82, 1.5 * height / max(width, 1))  # A digit is drawn 82 px high.
    shift = np.array([x, y]) * _TILE - scale * np.array([left + width / 2, top + tall / 2])
    matrix = np.array([[scale, 0, shift[0]], [0, scale, shift[1]]])
    return cv2.warpAffine(cv2.blur(large, (3, 3)), matrix, (_TILE, _TILE))


@cache
def _frame() -> Gray:
    return cv2.rectangle(np.zeros((_TILE, _TILE), np.uint8), (4, 4), (_TILE - 5, _TILE - 5), 255, 4)


def _paint(canvas: Rgb, tile: Gray, quad: Points, colour: tuple[int, int, int]) -> None:
    x, y, width, height = cv2.boundingRect(tile)
    matrix = homography(_TILE_QUAD, quad)
    inked = transform(matrix, UNIT_SQUARE * (width + 1, height + 1) + (x - 1, y - 1))
    left, top, width, height = cv2.boundingRect(np.clip(inked, 0, canvas.shape[1::-1]).astype(np.float32))
    region = canvas[top : top + height, left : left + width]
    if region.size:
        shift = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]])
        cover = cv2.warpPerspective(tile, shift @ matrix, region.shape[1::-1])
        paper = cv2.multiply(region, cv2.merge([255 - cover] * 3), scale=1 / 255)
        region[:] = cv2.add(paper, cv2.merge([cv2.convertScaleAbs(cover, alpha=level / 255) for level in colour]))
