"""The rules of one Sudoku as data, with tables that are computed once.

Boxes, a jigsaw's regions, diagonals and windoku's windows are all units, so what takes `Rules` needs no variant's name.
The words are explained in `units`.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product
from typing import Literal, NamedTuple

from pipeline.core.sentences import count_of, name_position
from pipeline.games.sudoku.rules.units import BOXES, JIGSAW_SIZES, LARGEST_WITH_CAGES, Box, box_name, boxes_of, size_of

UnitKind = Literal["row", "column", "box", "region", "diagonal", "window"]
Variant = Literal["diagonal", "jigsaw", "killer", "windoku"]

_ORDER_OF_KINDS: tuple[UnitKind, ...] = ("row", "column", "box", "region", "diagonal", "window")
_VARIANT_OF_KIND: dict[UnitKind, Variant] = {"diagonal": "diagonal", "window": "windoku"}


class RulesError(ValueError):
    """These regions, windows or cages make no Sudoku. The message says why."""


class Unit(NamedTuple):
    """Cells that hold each value once."""

    kind: UnitKind
    name: str  # for people, as in "column 3"
    cells: tuple[int, ...]


class Cage(NamedTuple):
    """Cells whose values differ and add up to a sum."""

    sum: int
    cells: tuple[int, ...]


@dataclass(frozen=True)
class Rules:
    """Begin with `of_box` or `of_regions`. The same rules are equal, however they were put together."""

    size: int
    units: tuple[Unit, ...]  # the rows, the columns, the boxes or regions, and then any others
    cages: tuple[Cage, ...] = ()  # by their first cells. They need not cover the board.

    @staticmethod
    @cache
    def of_box(box: Box) -> "Rules":
        """A classic Sudoku."""
        size = size_of(box)
        if box not in BOXES.values():
            raise RulesError(f"No Sudoku has boxes of {box_name(box)}.")
        boxes = [
            Unit("box", f"box {number}", cells) for number, cells in enumerate(groups_by_name(_box_numbers(box)), 1)
        ]
        return Rules(size, (*_lines(size), *boxes))

    @staticmethod
    def of_regions(region_of: Sequence[Hashable]) -> "Rules":
        """From any name for each cell's region. It is a jigsaw, unless the regions are boxes."""
        size = math.isqrt(len(region_of))
        regions = groups_by_name(region_of)
        for box in boxes_of(size):
            if regions == groups_by_name(_box_numbers(box)):
                return Rules.of_box(box)
        if size * size != len(region_of) or size not in JIGSAW_SIZES:
            raise RulesError(f"A jigsaw is a square of {JIGSAW_SIZES[0]} to {JIGSAW_SIZES[-1]} cells a side.")
        units = [Unit("region", f"the region at {_name_cell(cells[0], size)}", cells) for cells in regions]
        for unit in units:
            if len(unit.cells) != size:
                raise RulesError(f"{unit.name.capitalize()} has {count_of(len(unit.cells), 'cell')}, and not {size}.")
        return Rules(size, (*_lines(size), *units))

    @staticmethod
    def of_unknown_regions(size: int) -> "Rules":
        """What still holds of a jigsaw whose regions could not be read: its rows and columns."""
        return Rules(size, _lines(size))

    def with_diagonals(self) -> "Rules":
        size = self.size
        falling = tuple(row * size + row for row in range(size))
        rising = tuple(row * size + size - 1 - row for row in range(size))
        return self._with_units(
            Unit("diagonal", "the diagonal from the top left", falling),
            Unit("diagonal", "the diagonal from the top right", rising),
        )

    def with_windows(self) -> "Rules":
        """Windoku's windows are squares that lie one cell apart, and one cell from the edge."""
        side = math.isqrt(self.size)
        if side * side != self.size:
            raise RulesError(f"A {self.size}x{self.size} has no windows, since a window is a square.")
        starts = range(1, self.size, side + 1)
        windows = []
        for number, (top, left) in enumerate(product(starts, starts), start=1):
            positions = product(range(top, top + side), range(left, left + side))
            cells = tuple(row * self.size + column for row, column in positions)
            windows.append(Unit("window", f"window {number}", cells))
        return self._with_units(*windows)

    def with_cages(self, cages: Iterable[Cage]) -> "Rules":
        """These in place of any that it has. A sum that can't be reached is no error, but leaves no solution."""
        ordered = [Cage(int(total), tuple(sorted(int(cell) for cell in cells))) for total, cells in cages]
        ordered.sort(key=lambda cage: cage.cells)
        _check_cages(ordered, self.size)
        return replace(self, cages=tuple(ordered))

    def _with_units(self, *added: Unit) -> "Rules":
        units = dict.fromkeys((*self.units, *added))  # each once, in order
        return replace(self, units=tuple(sorted(units, key=lambda unit: _ORDER_OF_KINDS.index(unit.kind))))

    def name_group(self, group: int) -> str:
        """One of `groups` for people, as in "column 3"."""
        if group < len(self.units):
            return self.units[group].name
        return self.name_cage(self.cages[group - len(self.units)])

    def name_cage(self, cage: Cage) -> str:
        return f"the cage of {cage.sum} at {_name_cell(cage.cells[0], self.size)}"

    def units_of_kind(self, *kinds: UnitKind) -> list[Unit]:
        return [unit for unit in self.units if unit.kind in kinds]

    @cached_property
    def variants(self) -> tuple[Variant, ...]:
        """Its names for people and for files, sorted; none for a classic."""
        names = {_VARIANT_OF_KIND[unit.kind] for unit in self.units if unit.kind in _VARIANT_OF_KIND}
        if self.cages:
            names.add("killer")
        if self.box is None:
            names.add("jigsaw")
        return tuple(sorted(names))

    @cached_property
    def region_of(self) -> tuple[int, ...]:
        """The number of each cell's box or region, from 0, in the order in which they begin; 0 if it is unknown."""
        regions = self.units_of_kind("box", "region")
        number_of = {cell: number for number, region in enumerate(regions) for cell in region.cells}
        return tuple(number_of.get(cell, 0) for cell in range(self.size * self.size))

    @cached_property
    def box(self) -> Box | None:
        """None for a jigsaw."""
        return next((box for box in boxes_of(self.size) if _box_numbers(box) == self.region_of), None)

    @cached_property
    def unit_cells(self) -> tuple[tuple[int, ...], ...]:
        return tuple(unit.cells for unit in self.units)

    @cached_property
    def groups(self) -> tuple[tuple[int, ...], ...]:
        """The cells of each unit and of each cage: those whose values differ."""
        return (*self.unit_cells, *(cage.cells for cage in self.cages))

    @cached_property
    def groups_of(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the indexes of its groups. A unit has the same index there as in `units`."""
        table: list[list[int]] = [[] for _ in range(self.size * self.size)]
        for index, cells in enumerate(self.groups):
            for cell in cells:
                table[cell].append(index)
        return tuple(tuple(indexes) for indexes in table)

    @cached_property
    def peers(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the others of its groups."""
        together: list[set[int]] = [set() for _ in range(self.size * self.size)]
        for group in self.groups:
            for cell in group:
                together[cell].update(group)
        return tuple(tuple(sorted(cells - {cell})) for cell, cells in enumerate(together))


@cache
def _lines(size: int) -> tuple[Unit, ...]:
    cells = tuple(range(size * size))
    rows = [Unit("row", f"row {row + 1}", cells[row * size : (row + 1) * size]) for row in range(size)]
    columns = [Unit("column", f"column {column + 1}", cells[column::size]) for column in range(size)]
    return (*rows, *columns)


@cache
def _box_numbers(box: Box) -> tuple[int, ...]:
    """Each cell's box. Boxes are counted across and then down."""
    height, width = box
    size = size_of(box)
    boxes_across = size // width
    return tuple((row // height) * boxes_across + column // width for row in range(size) for column in range(size))


def groups_by_name(names: Sequence[Hashable]) -> list[tuple[int, ...]]:
    """The cells that have each name, in the order in which the names first occur."""
    cells_named: dict[Hashable, list[int]] = {}
    for cell, name in enumerate(names):
        cells_named.setdefault(name, []).append(cell)
    return [tuple(cells) for cells in cells_named.values()]


def _check_cages(cages: Sequence[Cage], size: int) -> None:
    if cages and size > LARGEST_WITH_CAGES:
        raise RulesError(f"A board with cages has at most {LARGEST_WITH_CAGES} cells a side.")
    caged: set[int] = set()
    for cage in cages:
        if not cage.cells or cage.cells[0] < 0 or cage.cells[-1] >= size * size:
            raise RulesError(f"The cage of {cage.sum} does not lie on the board.")
        if len(cage.cells) > size:
            place = _name_cell(cage.cells[0], size)
            raise RulesError(f"The cage at {place} has {len(cage.cells)} cells, but there are only {size} symbols.")
        for cell in cage.cells:
            if cell in caged:
                raise RulesError(f"{_name_cell(cell, size).capitalize()} is in two cages.")
            caged.add(cell)


def _name_cell(cell: int, size: int) -> str:
    return name_position(divmod(cell, size))
