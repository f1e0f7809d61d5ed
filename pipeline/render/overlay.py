"""Drawing a reading's answers onto the picture, each in the perspective of its own cell."""

from collections.abc import Sequence

import cv2
import numpy as np

from pipeline.core.arrays import Colour, Points, Rgb
from pipeline.core.reading import BoardStyle, Cell, Reading
from pipeline.core.runner import Trace
from pipeline.core.views import ImageView
from pipeline.render.painting import (
    Slot,
    border_stencil,
    hatching_stencil,
    paint,
    paint_badge,
    paint_segments,
    text_stencil,
    tint_stencil,
)
from pipeline.vision.source import Source

_ANSWER_COLOUR = (0, 122, 61)  # green
_ANSWER_COLOUR_ON_DARK = (110, 235, 150)
_PROBLEM_COLOUR = (220, 30, 30)  # red
_DOUBT_COLOUR = (235, 150, 0)  # amber
_CORRECTION_COLOUR = (150, 50, 200)  # purple
_RULING_COLOUR = (90, 160, 240)  # blue
_DARK_PAPER = 70  # a mean level, under which the darker green is lost
_SAMPLING_STEP = 8  # pixels; enough to judge the paper by

# In a cell that holds something, text goes in a corner, so that what is there stays legible.
_MIDDLE = Slot(x=0.5, y=0.5, height=0.55)
_UNDER_LABELS = Slot(x=0.53, y=0.59, height=0.45)
_DOUBT_CORNER = Slot(x=0.15, y=0.2, height=0.3)
_CORRECTION_CORNER = Slot(x=0.22, y=0.26, height=0.33)
_ANSWER_CORNER = Slot(x=0.77, y=0.74, height=0.33)

ON_THE_PICTURE = "On the picture"  # the view's title
_LONGEST_VIEW = 1900  # More pixels than this would only slow the window.


def draw_overlay(image: Rgb, reading: Reading, outlines: Points | None = None) -> Rgb:
    """A copy of the picture with the answers, and marks on what breaks a rule, is doubtful or is unseen.

    `outlines` says where the cells lie in `image`, if that is not the reading's own source.
    """
    if outlines is None:
        outlines = reading.outlines
    canvas = image.copy()
    answer_colour = _answer_colour(image, outlines)
    doubtful = set(reading.board.in_doubt)
    blank = reading.tokens[0]
    middle = _UNDER_LABELS if reading.style.ruling.enclosures else _MIDDLE
    _paint_ruling(canvas, reading.style, outlines)
    for position in reading.board.unseen:
        paint(canvas, hatching_stencil(), outlines[position], _DOUBT_COLOUR)
    for position, cell in reading.cells.items():
        if cell.problem:
            paint(canvas, border_stencil(), outlines[position], _PROBLEM_COLOUR)
        has_label = position in reading.style.ruling.labelled
        if position in doubtful:
            paint(
                canvas, text_stencil("?", _clear_of_label(_DOUBT_CORNER, has_label)), outlines[position], _DOUBT_COLOUR
            )
        if cell.origin == "corrected":
            _paint_correction(canvas, cell, blank, outlines[position], has_label)
        if badge := reading.style.badges.get(cell.answer):
            paint_badge(canvas, cell.answer, badge, outlines[position], in_corner=cell.token != blank)
        elif cell.answer:
            slot = middle if cell.token == blank else _ANSWER_CORNER
            paint(canvas, text_stencil(cell.answer, slot), outlines[position], answer_colour)
    return canvas


def _paint_ruling(canvas: Rgb, style: BoardStyle, outlines: Points) -> None:
    """The rules that the answers follow, lightly, to compare with the print. Plain boxes go without saying."""
    ruling = style.ruling
    for position in ruling.tinted:
        paint(canvas, tint_stencil(), outlines[position], _RULING_COLOUR)
    borders = [] if style.box else ruling.borders
    segments = [*borders, *ruling.strokes, *ruling.dashes]
    if segments:
        paint_segments(canvas, segments, outlines, _RULING_COLOUR)


def _clear_of_label(corner: Slot, has_label: bool) -> Slot:
    """A top left corner, or else the one on the right."""
    return corner._replace(x=1 - corner.x) if has_label else corner


def _answer_colour(image: Rgb, outlines: Points) -> Colour:
    x, y, width, height = cv2.boundingRect(outlines.reshape(-1, 2).astype(np.float32))
    rows = slice(max(y, 0), max(y + height, 0), _SAMPLING_STEP)
    columns = slice(max(x, 0), max(x + width, 0), _SAMPLING_STEP)
    samples = image[rows, columns]
    is_dark = samples.size > 0 and samples.mean() < _DARK_PAPER
    return _ANSWER_COLOUR_ON_DARK if is_dark else _ANSWER_COLOUR


def _paint_correction(canvas: Rgb, cell: Cell, blank: str, outline: Points, has_label: bool) -> None:
    """The symbol that a person typed, unless the picture shows it already."""
    read_as, _score = cell.scores[0]
    if cell.token in (read_as, blank):
        return
    slot = _MIDDLE if read_as == blank else _clear_of_label(_CORRECTION_CORNER, has_label)
    paint(canvas, text_stencil(cell.token, slot), outline, _CORRECTION_COLOUR)


def solved_picture(traces: Sequence[Trace]) -> Rgb:
    """The picture at full size, with the answers of all its boards."""
    picture = traces[0].image
    for trace in traces:
        if trace.reading:
            picture = draw_overlay(picture, trace.reading)
    return picture


def overlay_view(reading: Reading, source: Source) -> ImageView:
    """The overlay on the largest of the source's levels that is small enough for the window."""
    small_enough = [level for level in source.levels if max(level.shape) <= _LONGEST_VIEW]
    level = small_enough[0] if small_enough else source.levels[-1]
    frame = source.frame_of(level)
    overlaid = draw_overlay(level, reading, frame.from_source(reading.outlines))
    return ImageView(ON_THE_PICTURE, overlaid, frame)
