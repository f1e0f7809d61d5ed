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

Box = tuple[int, int]  # A plain tuple, since its repr goes into the names of saved games.
Grid = tuple[int, ...]
Unit = tuple[int, ...]  # its cells

SMALLEST = 4
LARGEST = 25
_UNIT_KINDS = ("row", "column", "box")  # in the order of `units`


def size_of(box: Box) -> int:
    height, width = box
    return height * width


def boxes_of(size: int) -> list[Box]:
    """The box shapes of a size, the usual one first: as square as can be, and wider than high."""
    heights = [height for height in range(2, size // 2 + 1) if size % height == 0]
    heights.sort(key=lambda height: abs(height - size // height))
    return [(height, size // height) for height in heights]


def box_name(box: Box) -> str:
    height, width = box
    return f"{height}x{width}"


SIZES = tuple(size for size in range(SMALLEST, LARGEST + 1) if boxes_of(size))
BOXES = {box_name(box): box for size in SIZES for box in boxes_of(size)}
JIGSAW_SIZES = tuple(range(SMALLEST, 13))  # Regions need no factors, so 5, 7 and 11 are among them.


@cache
def units(box: Box) -> tuple[Unit, ...]:
    """The rows, then the columns, then the boxes, which are counted across and then down."""
    table: list[list[int]] = [[] for _ in range(len(_UNIT_KINDS) * size_of(box))]
    for cell, own_units in enumerate(units_of(box)):
        for unit in own_units:
            table[unit].append(cell)
    return tuple(tuple(cells) for cells in table)


@cache
def units_of(box: Box) -> tuple[tuple[int, int, int], ...]:
    """For each cell, the indexes into `units` of its row, its column and its box."""
    height, width = box
    size = size_of(box)
    boxes_across = size // width
    table = []
    for cell in range(size * size):
        row, column = divmod(cell, size)
        box_number = (row // height) * boxes_across + column // width
        table.append((row, size + column, 2 * size + box_number))
    return tuple(table)


def kind_of_unit(index: int, size: int) -> str:
    """Whether this one of `units` is a "row", a "column" or a "box"."""
    return _UNIT_KINDS[index // size]


def name_unit(index: int, size: int) -> str:
    """A unit's name for people, as in "column 3"."""
    return f"{kind_of_unit(index, size)} {index % size + 1}"


@cache
def peers(box: Box) -> tuple[tuple[int, ...], ...]:
    table = []
    for cell, own_units in enumerate(units_of(box)):
        together: set[int] = set()
        for unit in own_units:
            together.update(units(box)[unit])
        table.append(tuple(sorted(together - {cell})))
    return tuple(table)


def clashes(grid: Sequence[int], box: Box) -> tuple[int, ...]:
    """The cells that share their value with a peer."""
    found: set[int] = set()
    for unit in units(box):
        values = [grid[cell] for cell in unit if grid[cell]]
        if len(set(values)) < len(values):
            found.update(cell for cell in unit if values.count(grid[cell]) > 1)
    return tuple(sorted(found))


def filled_cells(grid: Sequence[int]) -> list[int]:
    return [cell for cell, value in enumerate(grid) if value]


def blank_cells(grid: Sequence[int]) -> list[int]:
    return [cell for cell, value in enumerate(grid) if not value]


def wrong_cells(grid: Sequence[int], solution: Sequence[int]) -> list[int]:
    """The cells that are filled, but not as in the solution."""
    return [cell for cell in filled_cells(grid) if grid[cell] != solution[cell]]


def with_value(grid: Grid, cell: int, value: int) -> Grid:
    """A copy with one cell changed."""
    return (*grid[:cell], value, *grid[cell + 1 :])
