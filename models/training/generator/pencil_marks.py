"""Pencil marks: the small candidates that a player notes in a cell, which must not be read as entries.

They stand in a small grid, along an edge or across the middle. Lengths here are shares of a cell.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from models.training.generator.fonts import glyph
from models.training.generator.handwriting import Hands, handwritten
from models.training.generator.paint import Colour, mix, stamp
from models.training.generator.style import Style
from pipeline.core.arrays import Ints, Points, Rgb
from pipeline.games.sudoku.rules.units import Box

_GRID_WIDTH = 0.88
_ROW_PITCH = 0.72  # from one mark in a row to the next, as a share of their height
_ROW_REACH = 0.32  # from the cell's middle to that of a mark in a corner
_EDGE_REACH = 0.42  # from the cell's middle to the outer side of a row along an edge
_LEAST_HEIGHT = 0.16
_SMALL_HEIGHT = 0.24  # the most, where room is short
_LARGE_HEIGHT = 0.36  # the most for one or two that are written by hand in an empty cell


@dataclass(frozen=True, eq=False)
class _Marks:
    """The marks of one cell."""

    candidates: Ints  # counted from 0
    places: list[Points]  # from the cell's middle
    height: float


def add_marks_to_empty_cell(
    page: Rgb, middle: Points, box: Box, style: Style, hands: Hands, rng: np.random.Generator
) -> None:
    layout_roll = rng.random()
    candidates = _random_candidates(box, style, rng, most=6)
    colour = _typed_colour(layout_roll, style, rng)
    is_in_grid = layout_roll < (0.85 if style.screen else 0.3)
    if is_in_grid:
        marks = _in_grid(candidates, _grid_side(box), rng)
    else:
        few = _first_few(candidates, rng)
        is_centred = len(few) > 1 and rng.random() < 0.2
        if is_centred:
            marks = _across_the_middle(few, rng)
        else:
            has_room = len(few) <= 2 and not style.screen
            marks = _along_an_edge(few, _LARGE_HEIGHT if has_room else _SMALL_HEIGHT, rng)
    _draw(page, middle, marks, colour, style, hands, rng)


def add_marks_beside_entry(
    page: Rgb, middle: Points, box: Box, style: Style, hands: Hands, rng: np.random.Generator
) -> None:
    """One or two small marks that were left when the cell was filled in."""
    layout_roll = rng.random()
    candidates = _random_candidates(box, style, rng, most=2)
    colour = _typed_colour(layout_roll, style, rng)
    marks = _along_an_edge(_first_few(candidates, rng), _SMALL_HEIGHT, rng)
    _draw(page, middle, marks, colour, style, hands, rng)


def _grid_side(box: Box) -> int:
    """How many marks fit side by side in a cell."""
    symbols = box[0] * box[1]
    return 3 if symbols <= 12 else 4


def _random_candidates(box: Box, style: Style, rng: np.random.Generator, most: int) -> Ints:
    count = int(rng.integers(1, most + 1))
    is_filled_by_app = style.screen and rng.random() < 0.2
    if is_filled_by_app:
        count += 3
    return np.sort(rng.choice(_grid_side(box) ** 2, count, replace=False))


def _first_few(candidates: Ints, rng: np.random.Generator) -> Ints:
    """As many as fit in a row."""
    return candidates[: rng.integers(2, 5)]


def _typed_colour(layout_roll: float, style: Style, rng: np.random.Generator) -> Colour:
    """The colour that marks have on a screen."""
    is_like_entries = layout_roll % 0.1 < 0.05  # The roll's second decimal is as good as a toss of a coin.
    ink = style.entry_ink if is_like_entries else style.ink
    return mix(style.paper, ink, rng.uniform(0.55, 1))


def _in_grid(candidates: Ints, side: int, rng: np.random.Generator) -> _Marks:
    """Each candidate has a place of its own, as on a keypad."""
    height = rng.uniform(0.45, 0.78) / side
    places = []
    for candidate in candidates:
        row, column = divmod(candidate, side)
        steps_from_middle = np.array([column, row]) - (side - 1) / 2
        places.append(steps_from_middle * _GRID_WIDTH / side)
    return _Marks(candidates, places, height)


def _across_the_middle(candidates: Ints, rng: np.random.Generator) -> _Marks:
    height = rng.uniform(_LEAST_HEIGHT, _SMALL_HEIGHT)
    return _in_row(candidates, height, first_x=-_row_length(candidates, height) / 2, y=0)


def _along_an_edge(candidates: Ints, most_height: float, rng: np.random.Generator) -> _Marks:
    height = rng.uniform(_LEAST_HEIGHT, most_height)
    from_middle = _EDGE_REACH - height / 2
    is_at_top = rng.random() < 0.8
    length = _row_length(candidates, height)
    flush_left = -_ROW_REACH
    flush_right = _ROW_REACH - length
    centred = -length / 2
    first_x = rng.choice([flush_left, flush_left, flush_right, centred])
    return _in_row(candidates, height, first_x, y=-from_middle if is_at_top else from_middle)


def _row_length(candidates: Ints, height: float) -> float:
    """From the middle of the first mark to that of the last."""
    return _ROW_PITCH * height * (len(candidates) - 1)


def _in_row(candidates: Ints, height: float, first_x: float, y: float) -> _Marks:
    places = [np.array([first_x + _ROW_PITCH * height * index, y]) for index in range(len(candidates))]
    return _Marks(candidates, places, height)


def _draw(
    page: Rgb, middle: Points, marks: _Marks, typed_colour: Colour, style: Style, hands: Hands, rng: np.random.Generator
) -> None:
    height = marks.height * style.cell
    for candidate, place in zip(marks.candidates, marks.places, strict=True):
        if style.screen:
            stamp(page, glyph(style.font, str(candidate + 1)), middle + place * style.cell, height, typed_colour)
        else:
            digit = handwritten(str(candidate % 9 + 1), hands, rng)
            thickened = cv2.dilate(digit, np.ones((3, 3), np.uint8))  # The pen is no finer for writing small.
            unsteady_place = place + rng.normal(0, 0.02, 2)
            stamp(page, thickened, middle + unsteady_place * style.cell, height, style.entry_ink)
