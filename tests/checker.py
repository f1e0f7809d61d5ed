"""A checker of solutions, and a reader of the puzzle lists, that share no code with Gridlens."""

import math
import string
from typing import NamedTuple

_SUMS = string.digits + string.ascii_uppercase + string.ascii_lowercase
_ARROWS = {"<": -1, ">": 1, "^": -9, "v": 9}


class Described(NamedTuple):
    """A puzzle as plain data. Cells are counted row by row."""

    givens: tuple  # with 0 for a blank
    regions: tuple  # a name for each cell's box or region
    diagonals: bool = False
    windows: bool = False
    cages: tuple = ()  # each a sum and its cells

    @property
    def size(self):
        return math.isqrt(len(self.givens))

    def units(self):
        size = self.size
        units = {}
        for cell, region in enumerate(self.regions):
            row, column = divmod(cell, size)
            names = [("row", row), ("column", column), ("region", region)]
            if self.diagonals and row == column:
                names.append("falling")
            if self.diagonals and row + column == size - 1:
                names.append("rising")
            period = math.isqrt(size) + 1
            if self.windows and row % period and column % period:
                names.append(("window", row // period, column // period))
            for name in names:
                units.setdefault(name, []).append(cell)
        return list(units.values())

    def is_solved_by(self, solution):
        if any(given not in (0, value) for given, value in zip(self.givens, solution, strict=True)):
            return False
        if any(sorted(solution[cell] for cell in unit) != list(range(1, self.size + 1)) for unit in self.units()):
            return False
        held = [(total, [solution[cell] for cell in cells]) for total, cells in self.cages]
        return all(sum(values) == total and len(set(values)) == len(values) for total, values in held)


def boxes(height, width):
    size = height * width
    return tuple((row // height, column // width) for row in range(size) for column in range(size))


def describe(line):
    """A line of one of the standard lists."""
    if ":k:" in line:
        numbers = [int(number) for number in line.split(":")[3:84]]
        return _killer(numbers, lambda number: number // 256)
    if "^" in line:
        return _killer([_head(line, cell) for cell in range(81)], lambda head: _SUMS.index(line[head]))
    givens, regions, rule = [*line.split("|"), "", ""][:3]
    values = tuple(int(token) for token in (givens.split() if " " in givens else givens.replace(".", "0")))
    side = math.isqrt(math.isqrt(len(values)))
    return Described(values, tuple(regions) or boxes(side, side), rule == "X", rule == "H")


def _head(line, cell):
    return _head(line, cell + _ARROWS[line[cell]]) if line[cell] in _ARROWS else cell


def _killer(names, sum_of):
    cages = [(sum_of(name), [cell for cell in range(81) if names[cell] == name]) for name in sorted(set(names))]
    return Described((0,) * 81, boxes(3, 3), cages=tuple(cage for cage in cages if cage[0]))
