"""The colours behind a board's symbols: shaded boxes, the selected row and column, and highlighted cells."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from models.training.generator.paint import fill, mix
from models.training.generator.style import Style
from pipeline.core.arrays import Floats, Ints, Position, Rgb
from pipeline.games.sudoku.rules.units import Box


class _Edges(NamedTuple):
    """A cell's rectangle, in pixels."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True, eq=False)
class _Palette:
    """The background colours of one board."""

    shade: Floats  # for every other box
    soft: Floats  # a highlight on which the usual ink can be read
    strong: Floats  # a highlight so like the ink that the symbol takes the paper's colour


def shade_cells(page: Rgb, xs: Ints, ys: Ints, box: Box, style: Style, rng: np.random.Generator) -> set[Position]:
    """Colour the cells between the lines `xs` and `ys`. Returns those whose symbol must take the paper's colour."""
    size = len(xs) - 1
    box_rows, box_columns = box
    palette = _random_palette(style, rng)
    selected_row = selected_column = None
    if style.screen and style.highlights:
        selected_row, selected_column = rng.integers(size, size=2)

    inverted_cells = set()
    for row, column in np.ndindex(size, size):
        edges = _Edges(int(xs[column]), int(ys[row]), int(xs[column + 1]), int(ys[row + 1]))
        is_odd_box = (row // box_rows + column // box_columns) % 2 == 1
        if style.shaded_boxes and is_odd_box:
            fill(page, *edges, palette.shade)
        if row == selected_row or column == selected_column:
            fill(page, *edges, mix(style.paper, palette.soft, 0.5))
        if rng.random() >= style.highlights:
            continue
        if style.screen:
            is_inverted = _highlight_on_screen(page, edges, palette, rng)
            if is_inverted:
                inverted_cells.add((row, column))
        else:
            fill(page, *edges, palette.soft)
    return inverted_cells


def _random_palette(style: Style, rng: np.random.Generator) -> _Palette:
    hue = rng.uniform(60, 255, 3)
    return _Palette(
        shade=mix(style.paper, style.ink, rng.uniform(0.06, 0.28)),
        soft=mix(style.paper, hue, rng.uniform(0.15, 0.6)),
        strong=mix(style.ink, hue, rng.uniform(0.1, 0.45)),
    )


def _highlight_on_screen(page: Rgb, edges: _Edges, palette: _Palette, rng: np.random.Generator) -> bool:
    """Mark a cell as apps do. Returns whether its middle now has the strong colour."""
    is_strong = rng.random() < 0.4
    colour = palette.strong if is_strong else palette.soft
    shape_roll = rng.random()
    if shape_roll < 0.15:
        _draw_disc(page, edges, colour)
        return is_strong
    if shape_roll < 0.25:
        _draw_outline(page, edges, palette.strong)
        return False
    fill(page, *edges, colour)
    return is_strong


def _draw_disc(page: Rgb, edges: _Edges, colour: Floats) -> None:
    side = edges.right - edges.left
    middle = (int(edges.left + side / 2), int(edges.top + side / 2))
    radius = int(0.46 * side)
    cv2.circle(page, middle, radius, colour.tolist(), cv2.FILLED, cv2.LINE_AA)


def _draw_outline(page: Rgb, edges: _Edges, colour: Floats) -> None:
    inset = 2  # pixels, to stay clear of the board's lines
    top_left = (edges.left + inset, edges.top + inset)
    bottom_right = (edges.right - 1 - inset, edges.bottom - 1 - inset)
    cv2.rectangle(page, top_left, bottom_right, colour.tolist(), thickness=2)
