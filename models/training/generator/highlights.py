"""What apps draw round their symbols: tiles for cells, plates behind the givens, and a selection's rings and units."""

import cv2
import numpy as np

from models.training.generator.paint import Colour, ink_in, mix
from models.training.generator.sheet import EMPTY, Sheet
from models.training.generator.style import Plates, Style
from pipeline.core.arrays import Bools, Floats, Gray, Position, Rgb, positions_where

_SOFT_PLATE = 0.14  # how far a plate's colour goes from the paper's towards the ink's


def draw_app_marks(board: Rgb, sheet: Sheet, style: Style, rng: np.random.Generator) -> None:
    """Draw on `board`, which is the part of a page within the board's border."""
    if style.tiles:
        _draw_tiles(board, sheet.size, style, rng)
    if style.selection:
        _draw_selection(board, sheet, style, rng)


def draw_plates(board: Rgb, sheet: Sheet, plates: Plates, style: Style) -> set[Position]:
    """Put a plate behind each given. Returns the cells whose symbol must take the paper's colour."""
    symbols = np.array(sheet.cells)
    is_given = symbols != EMPTY
    for cell in sheet.entries:
        is_given[cell] = False
    is_reversed = is_given & np.isin(symbols, plates.reversed_symbols)

    plate = _filled(_distance_from_shape(style.cell, plates.side, plates.roundness))
    _ink_cells(board, is_given, plate, mix(style.paper, style.ink, _SOFT_PLATE))
    _ink_cells(board, is_reversed, plate, plates.strong)
    return set(positions_where(is_reversed))


def _draw_tiles(board: Rgb, size: int, style: Style, rng: np.random.Generator) -> None:
    """Every cell is a rounded button with a rim, lit from above."""
    side = rng.uniform(0.68, 0.95)
    distance = _distance_from_shape(style.cell, side, roundness=rng.uniform(0.05, 0.5))
    gloss = np.linspace(rng.random(), rng.random(), style.cell)[:, None]
    every_cell = np.ones((size, size), bool)
    hue = rng.uniform(40, 255, 3)
    face = (_filled(distance) * gloss).astype(np.uint8)
    _ink_cells(board, every_cell, face, mix(style.paper, hue, rng.uniform(0.2, 0.8)))
    rim = _outlined(distance, rng.uniform(0.02, 0.07) * style.cell)
    _ink_cells(board, every_cell, rim, mix(style.paper, style.ink, rng.uniform(0.1, 0.7)))


def _draw_selection(board: Rgb, sheet: Sheet, style: Style, rng: np.random.Generator) -> None:
    """A cell's row, column and box are tinted or framed, and the cells with its symbol are ringed."""
    row, column = rng.integers(sheet.size, size=2)
    rows, columns = np.indices((sheet.size, sheet.size))
    box_rows, box_columns = sheet.box
    in_box = (rows // box_rows == row // box_rows) & (columns // box_columns == column // box_columns)
    in_units = (rows == row) | (columns == column) | in_box
    hue = rng.uniform(40, 255, 3)
    line_width = rng.uniform(0.03, 0.08) * style.cell

    is_framed = rng.random() < 0.3
    if is_framed:
        frame = _outlined(_distance_from_shape(style.cell, rng.uniform(0.82, 0.98), roundness=0.1), line_width)
        _ink_cells(board, in_units, frame, mix(style.ink, hue, rng.random()))
    else:
        whole = np.full((style.cell, style.cell), 255, np.uint8)
        _ink_cells(board, in_units, whole, mix(style.paper, hue, rng.uniform(0.1, 0.45)))

    symbols = np.array(sheet.cells)
    is_ringed = (symbols == symbols[row, column]) & (symbols != EMPTY)
    is_ringed[row, column] = True
    ring = _outlined(_distance_from_shape(style.cell, rng.uniform(0.8, 0.96), roundness=1), line_width)
    _ink_cells(board, is_ringed, ring, mix(style.ink, hue, rng.random()))


def _distance_from_shape(cell: int, side: float, roundness: float) -> Floats:
    """Each pixel's distance from the edge of a rounded square in the middle of a cell; negative within it."""
    half_side = side * cell / 2
    radius = roundness * half_side
    from_middle = np.abs(np.arange(cell) + 0.5 - cell / 2)
    beyond_straight = np.maximum(from_middle - (half_side - radius), 0)
    distance: Floats = np.hypot(beyond_straight, beyond_straight[:, None]) - radius
    is_in_core = (beyond_straight == 0) & (beyond_straight[:, None] == 0)
    return np.where(is_in_core, np.maximum(from_middle, from_middle[:, None]) - half_side, distance)


def _filled(distance: Floats) -> Gray:
    return cv2.convertScaleAbs(np.clip(0.5 - distance, 0, 1), alpha=255)


def _outlined(distance: Floats, width: float) -> Gray:
    return _filled(np.abs(distance) - width / 2)


def _ink_cells(board: Rgb, cells: Bools, shape: Gray, colour: Colour) -> None:
    """Paint the same shape, of a cell's size, in each of some cells."""
    ink_in(board, np.kron(cells.astype(np.uint8), shape), colour)
