"""The rules of Sudoku, as tables computed once for each box shape.

size    the number of rows, of columns and of symbols
box     a box's rows and columns; their product is the size
cell    an index, row by row
value   a symbol's number, from 1; 0 is a blank
grid    a value for each cell
unit    a row, a column or a box: it holds each value once
peers   the other cells of a cell's three units
"""

from collections.abc import Sequence
from functools import cache

Box = tuple[int, int]
Grid = tuple[int, ...]
LARGEST = 25


def boxes_of(size: int) -> list[Box]:
    """The box shapes of a size, the usual one first: as square as can be, and wider than high."""
    shapes = [(high, size // high) for high in range(2, size // 2 + 1) if size % high == 0]
    return sorted(shapes, key=lambda box: (abs(box[0] - box[1]), box[0]))


SIZES = tuple(size for size in range(4, LARGEST + 1) if boxes_of(size))


def box_name(box: Box) -> str:
    return f"{box[0]}x{box[1]}"


BOXES = {box_name(box): box for size in SIZES for box in boxes_of(size)}


@cache
def units(box: Box) -> tuple[tuple[int, ...], ...]:
    """The rows, then the columns, then the boxes."""
    (high, wide), size = box, box[0] * box[1]
    rows = [tuple(range(row * size, (row + 1) * size)) for row in range(size)]
    boxes = [
        tuple((top + row) * size + left + column for row in range(high) for column in range(wide))
        for top in range(0, size, high)
        for left in range(0, size, wide)
    ]
    return (*rows, *zip(*rows, strict=True), *boxes)


def name_unit(index: int, size: int) -> str:
    """Boxes are counted across, and then down."""
    return f"{('row', 'column', 'box')[index // size]} {index % size + 1}"


@cache
def units_of(box: Box) -> tuple[tuple[int, int, int], ...]:
    """For each cell, the indexes into `units` of its row, column and box."""
    (high, wide), size = box, box[0] * box[1]
    return tuple((r, size + c, 2 * size + r // high * high + c // wide) for r in range(size) for c in range(size))


@cache
def peers(box: Box) -> tuple[tuple[int, ...], ...]:
    table = units(box)
    return tuple(
        tuple(sorted({peer for unit in own for peer in table[unit]} - {cell})) for cell, own in enumerate(units_of(box))
    )


def clashes(grid: Sequence[int], box: Box) -> tuple[int, ...]:
    """The cells that share their value with a peer."""
    found: set[int] = set()
    for unit in units(box):
        values = [grid[cell] for cell in unit if grid[cell]]
        if len(set(values)) < len(values):
            found.update(cell for cell in unit if values.count(grid[cell]) > 1)
    return tuple(sorted(found))
