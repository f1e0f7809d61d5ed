"""A clean drawing of a board, in black on white."""

from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Gray, Ints, Points
from pipeline.core.board import Rows
from pipeline.core.geometry import mesh_from_lines
from pipeline.games.sudoku.rules.alphabets import BLANK
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.text.tokens import widest_token


class _Pen(NamedTuple):
    """How a symbol is written."""

    gray: int
    weight: int  # of the font


_GIVEN = _Pen(gray=0, weight=600)
_SOLVED = _Pen(gray=80, weight=400)
_BOARD_SHARE = 0.94  # of the drawing's side; the rest is margin
# A line reaches the side divided by this to either hand. Printed, that makes it 1.2 mm or 0.2 mm thick.
_BOX_LINE_DIVISOR = 300
_CELL_LINE_DIVISOR = 1400
_FONT_SIZE = 0.66  # as a share of a cell
_TWO_DIGIT_FONT_SIZE = 0.54
_BASELINE = 0.37  # A digit's foot lies this share of the font's size below its middle.


def draw_board(rows: Rows, givens: Rows, rules: Rules, side: int) -> tuple[Gray, Points]:
    """The drawing, with the givens in bold, and its mesh."""
    size = len(rows)
    pitch = round(_BOARD_SHARE * side / size)
    margin = (side - pitch * size) // 2
    lines = margin + pitch * np.arange(size + 1)

    page = np.full((side, side), 255, np.uint8)
    box_height, box_width = rules.box or (size, size)
    _draw_lines_across(page, lines, box_height)
    _draw_lines_across(page.T, lines, box_width)
    _write_symbols(page, rows, givens, lines)
    return page, mesh_from_lines(lines, lines) - 0.5  # Each line is centred between two pixels.


def _draw_lines_across(page: Gray, lines: Ints, cells_per_box: int) -> None:
    for index, y in enumerate(lines):
        divisor = _BOX_LINE_DIVISOR if index % cells_per_box == 0 else _CELL_LINE_DIVISOR
        reach = max(len(page) // divisor, 1)
        page[y - reach : y + reach, lines[0] - reach : lines[-1] + reach] = 0


def _write_symbols(page: Gray, rows: Rows, givens: Rows, lines: Ints) -> None:
    pitch = int(lines[1] - lines[0])
    face = cv2.FontFace("sans")
    font_size = round(pitch * (_FONT_SIZE if widest_token(rows) == 1 else _TWO_DIGIT_FONT_SIZE))
    for row, column in np.ndindex(len(rows), len(rows)):
        token = rows[row][column]
        if token == BLANK:
            continue
        pen = _SOLVED if givens[row][column] == BLANK else _GIVEN
        _, _, width, _ = cv2.getTextSize((0, 0), token, (0, 0), face, font_size, pen.weight)
        x = int(lines[column] + (pitch - width) / 2)
        y = int(lines[row] + pitch / 2 + _BASELINE * font_size)
        cv2.putText(page, token, (x, y), pen.gray, face, font_size, pen.weight)
