"""The lines of a board: thin between cells and heavy round boxes; ruled, dashed or drawn by hand."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from models.training.generator.paint import Colour, fill
from models.training.generator.style import Style
from pipeline.core.arrays import Ints, Rgb
from pipeline.games.sudoku.rules.units import Box

# Where a dash starts and ends along the side of its cell.
_DASH_START = 0.18
_DASH_END = 0.82
_SHAKY_KNOTS_PER_CELL = 3
_SHAKY_STEP = 0.016  # how far a hand wanders from one piece of a line to the next, as a share of a cell


class _Direction(NamedTuple):
    """The lines that run one way, on a view of the page in which they are horizontal."""

    canvas: Rgb
    places: Ints  # of these lines
    crossings: Ints  # of the lines that run the other way
    cells_per_box: int


class _Piece(NamedTuple):
    """A straight part of a line, in pixels."""

    start: float
    end: float
    drift: float = 0  # sideways from where the line should be


def draw_lines(page: Rgb, xs: Ints, ys: Ints, box: Box, style: Style, rng: np.random.Generator) -> None:
    """Draw the vertical lines at `xs` and the horizontal ones at `ys`."""
    is_dashed = style.screen and rng.random() < 0.1  # Some apps draw a dash beside each cell.
    directions = (
        _Direction(page, places=ys, crossings=xs, cells_per_box=box[0]),
        _Direction(page.swapaxes(0, 1), places=xs, crossings=ys, cells_per_box=box[1]),
    )
    for direction in directions:
        _draw_cell_lines(direction, is_dashed, style, rng)
    for direction in directions:  # These come last, to lie on top.
        _draw_box_lines(direction, style, rng)


def _draw_cell_lines(direction: _Direction, is_dashed: bool, style: Style, rng: np.random.Generator) -> None:
    crossings = direction.crossings
    pieces = [_Piece(crossings[0], crossings[-1])]
    if is_dashed:
        pieces = [_Piece(edge + _DASH_START * style.cell, edge + _DASH_END * style.cell) for edge in crossings[:-1]]
    for index in range(len(direction.places)):
        if index % direction.cells_per_box != 0:
            width = _width_in_pixels(direction, index, style.line_width, style)
            _draw_line(direction, index, pieces, width, style.line_ink, style, rng)


def _draw_box_lines(direction: _Direction, style: Style, rng: np.random.Generator) -> None:
    for index in range(0, len(direction.places), direction.cells_per_box):
        width = _width_in_pixels(direction, index, style.box_width, style)
        overhang = width / 2  # It fills the corners.
        whole = _Piece(direction.crossings[0] - overhang, direction.crossings[-1] + overhang)
        _draw_line(direction, index, [whole], width, style.box_ink, style, rng)


def _width_in_pixels(direction: _Direction, index: int, inner_width: float, style: Style) -> int:
    """A line that the style has at all is at least a pixel wide."""
    is_border = index in (0, len(direction.places) - 1)
    share = style.border_width if is_border else inner_width
    return max(round(share * style.cell), 1) if share > 0 else 0


def _draw_line(
    direction: _Direction,
    index: int,
    pieces: list[_Piece],
    width: int,
    ink: Colour,
    style: Style,
    rng: np.random.Generator,
) -> None:
    if style.shaky_lines:
        cells = len(direction.crossings) - 1
        pieces = _drawn_by_hand(pieces[0], cells, style, rng)
    for piece in pieces:
        top = round(direction.places[index] + piece.drift - width / 2)
        fill(direction.canvas, piece.start, top, piece.end, top + width, ink)


def _drawn_by_hand(line: _Piece, cells: int, style: Style, rng: np.random.Generator) -> list[_Piece]:
    """Break a line into short pieces that make a random walk about its true place."""
    knots = np.linspace(line.start, line.end, _SHAKY_KNOTS_PER_CELL * cells)
    drifts = np.cumsum(rng.normal(0, _SHAKY_STEP * style.cell, len(knots) - 1))
    drifts -= drifts.mean()
    return [_Piece(start, end, drift) for (start, end), drift in zip(pairwise(knots), drifts, strict=True)]
