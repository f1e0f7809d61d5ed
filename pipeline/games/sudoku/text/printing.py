"""A clean drawing of a board, and the files that it can be saved as: a page to print, a picture, or text."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from pipeline.core.arrays import Gray, Ints, Points
from pipeline.core.board import Rows
from pipeline.core.geometry import mesh_from_lines
from pipeline.core.style import LABEL_HEIGHT, LABEL_MARGIN, Ruling, Segment
from pipeline.files.atomic import write_atomically
from pipeline.files.errors import InputError
from pipeline.files.pictures import save_picture
from pipeline.games.sudoku.rules.fields import ruling_of
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import BLANK
from pipeline.games.sudoku.text.blocks import widest_token
from pipeline.games.sudoku.text.writers import writers_for

_BOARD_SHARE = 0.94  # of the drawing's side; the rest is margin
# A line reaches the side divided by this to either hand. Printed, that makes it 1.2 mm or 0.2 mm thick.
_BOX_LINE_DIVISOR = 300
_CELL_LINE_DIVISOR = 1400
_STROKE_DIVISOR = 400  # for its whole width
_TINT = 222  # Grays run from 0, black, to 255.
_STROKE_GRAY = 185
_DASH_GRAY = 90
_FONT_SIZE = 0.66  # as a share of a cell
_TWO_DIGIT_FONT_SIZE = 0.54
_SHRINK_IN_CAGES = 0.78  # Symbols keep clear of the sums.
_BASELINE = 0.37  # A digit's foot lies this share of the font's size below its middle.

_DPI = 300
_A4_WIDTH = 2480  # pixels
_A4_HEIGHT = 3508
_BOARD_SIDE = 2100  # It also fits US Letter.
_TOP_MARGIN = 420
_JPEG_QUALITY = 95  # Pillow stores a grey page as a JPEG, and less would fringe the lines.


class _Pen(NamedTuple):
    """How a symbol is written."""

    gray: int
    weight: int  # of the font


_GIVEN = _Pen(gray=0, weight=600)
_SOLVED = _Pen(gray=80, weight=400)


def draw_board(rows: Rows, givens: Rows, rules: Rules, side: int) -> tuple[Gray, Points]:
    """The drawing, with the givens in bold, and its mesh."""
    size = len(rows)
    pitch = round(_BOARD_SHARE * side / size)
    margin = (side - pitch * size) // 2
    lines = margin + pitch * np.arange(size + 1)
    ruling = ruling_of(rules)

    page = np.full((side, side), 255, np.uint8)
    for row, column in ruling.tinted:
        page[lines[row] : lines[row + 1], lines[column] : lines[column + 1]] = _TINT
    for start, end in _in_pixels(ruling.strokes, lines):
        cv2.line(page, start, end, _STROKE_GRAY, max(side // _STROKE_DIVISOR, 1), cv2.LINE_AA)
    _draw_upright(page, _in_pixels(ruling.dashes, lines), _CELL_LINE_DIVISOR, _DASH_GRAY)
    for index in range(size + 1):
        across_and_down = [((0, index), (size, index)), ((index, 0), (index, size))]
        _draw_upright(page, _in_pixels(across_and_down, lines), _CELL_LINE_DIVISOR, gray=0)
    _draw_upright(page, _in_pixels(ruling.borders, lines), _BOX_LINE_DIVISOR, gray=0)
    _write_labels(page, ruling, lines)
    _write_symbols(page, rows, givens, lines, _SHRINK_IN_CAGES if rules.cages else 1)
    return page, mesh_from_lines(lines, lines) - 0.5  # Each line is centred between two pixels.


def _in_pixels(segments: Sequence[Segment], lines: Ints) -> list[list[list[int]]]:
    pixels: list[list[list[int]]] = (lines[0] + (lines[1] - lines[0]) * np.array(segments)).round().astype(int).tolist()
    return pixels


def _draw_upright(page: Gray, segments: Sequence[Sequence[Sequence[int]]], divisor: int, gray: int) -> None:
    """Segments that run to the right or down, with square ends."""
    reach = max(len(page) // divisor, 1)
    for (left, top), (right, bottom) in segments:
        page[top - reach : bottom + reach, left - reach : right + reach] = gray


def _write_labels(page: Gray, ruling: Ruling, lines: Ints) -> None:
    pitch = int(lines[1] - lines[0])
    font_size = round(LABEL_HEIGHT * pitch)
    for label, ((row, column), *_) in ruling.enclosures:
        x = int(lines[column] + LABEL_MARGIN * pitch)
        y = int(lines[row] + (LABEL_MARGIN + LABEL_HEIGHT / 2) * pitch + _BASELINE * font_size)
        cv2.putText(page, label, (x, y), 0, cv2.FontFace("sans"), font_size, _SOLVED.weight)


def _write_symbols(page: Gray, rows: Rows, givens: Rows, lines: Ints, scale: float) -> None:
    pitch = int(lines[1] - lines[0])
    face = cv2.FontFace("sans")
    font_size = round(scale * pitch * (_FONT_SIZE if widest_token(rows) == 1 else _TWO_DIGIT_FONT_SIZE))
    for row, column in np.ndindex(len(rows), len(rows)):
        token = rows[row][column]
        if token == BLANK:
            continue
        pen = _SOLVED if givens[row][column] == BLANK else _GIVEN
        _, _, width, _ = cv2.getTextSize((0, 0), token, (0, 0), face, font_size, pen.weight)
        x = int(lines[column] + (pitch - width) / 2)
        y = int(lines[row] + pitch / 2 + _BASELINE * font_size)
        cv2.putText(page, token, (x, y), pen.gray, face, font_size, pen.weight)


def suffixes_for(rules: Rules) -> tuple[str, ...]:
    return ".pdf", ".png", *(f".{form}" for form in writers_for(rules))


def draw_for_paper(rows: Rows, givens: Rows, rules: Rules) -> Gray:
    drawing, _ = draw_board(rows, givens, rules, _BOARD_SIDE)
    return drawing


def save_board(rows: Rows, givens: Rows, rules: Rules, path: Path) -> None:
    """Write a board in the form that the name's suffix asks for."""
    suffix = path.suffix.lower()
    if suffix not in suffixes_for(rules):
        raise InputError(f"Its name must end in one of {', '.join(suffixes_for(rules))}.")
    as_text = writers_for(rules).get(suffix.removeprefix("."))
    if as_text:
        write_atomically(path, as_text(rows, rules) + "\n")
        return
    drawing = draw_for_paper(rows, givens, rules)
    if suffix == ".png":
        save_picture(path, drawing)
    else:
        write_atomically(path, _as_pdf(drawing))


def _as_pdf(drawing: Gray) -> bytes:
    page = Image.new("L", (_A4_WIDTH, _A4_HEIGHT), "white")
    left_margin = (_A4_WIDTH - _BOARD_SIDE) // 2
    page.paste(Image.fromarray(drawing), (left_margin, _TOP_MARGIN))
    buffer = io.BytesIO()
    page.save(buffer, "PDF", resolution=_DPI, quality=_JPEG_QUALITY, title="Sudoku")
    return buffer.getvalue()
