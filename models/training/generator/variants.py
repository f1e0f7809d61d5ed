"""The extra rules that a variant prints on its board: jigsaw regions, cages, diagonals and windows."""

import string
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Bools, Ints, Position, positions_where
from pipeline.games.sudoku.rules.units import Box

# The shares of random boards that have each rule. They are drawn apart, so some boards combine them.
_JIGSAW_SHARE = 0.06
_KILLER_SHARE = 0.14
_DIAGONAL_SHARE = 0.11
_WINDOKU_SHARE = 0.06

_CELLS_PER_CAGE = 2.7  # on average
_LARGEST_SUM = 45


class Cage(NamedTuple):
    """Cells whose symbols add up to a sum, which is printed in the first of them."""

    sum: int
    cells: tuple[Position, ...]


@dataclass(frozen=True)
class Variant:
    """What a board prints besides its symbols. The default is a classic."""

    regions: tuple[str, ...] | None = None  # a row of letters for each row of cells; they take the boxes' place
    cages: tuple[Cage, ...] = ()
    diagonals: bool = False
    windows: bool = False


CLASSIC = Variant()


def random_variant(size: int, rng: np.random.Generator) -> Variant:
    """Mostly a classic. The regions and sums only look right: they have no solution."""
    is_jigsaw = rng.random() < _JIGSAW_SHARE
    is_killer = rng.random() < _KILLER_SHARE
    return Variant(
        regions=_random_regions(size, rng) if is_jigsaw else None,
        cages=_random_cages(size, rng) if is_killer else (),
        diagonals=rng.random() < _DIAGONAL_SHARE,
        windows=rng.random() < _WINDOKU_SHARE,
    )


def region_numbers(regions: tuple[str, ...]) -> Ints:
    """For each cell, a number that it shares with the rest of its region."""
    letters = np.array([list(row.replace(" ", "")) for row in regions])
    return np.searchsorted(np.unique(letters), letters)


def cage_numbers(cages: tuple[Cage, ...], size: int) -> Ints:
    """For each cell, the index of its cage, or -1."""
    numbers = np.full((size, size), -1)
    for index, cage in enumerate(cages):
        for cell in cage.cells:
            numbers[cell] = index
    return numbers


def diagonal_cells(size: int) -> Bools:
    falling = np.eye(size, dtype=bool)
    return falling | np.fliplr(falling)


def window_cells(size: int, box: Box) -> Bools:
    """Windows have the shape of a box, and stand one cell from the border and from each other."""
    box_rows, box_columns = box
    is_window_row = np.arange(size) % (box_rows + 1) != 0
    is_window_column = np.arange(size) % (box_columns + 1) != 0
    return np.outer(is_window_row, is_window_column)


def _random_regions(size: int, rng: np.random.Generator) -> tuple[str, ...]:
    numbers = random_patches(size, count=size, rng=rng)
    return tuple("".join(string.ascii_uppercase[number] for number in row) for row in numbers.tolist())


def _random_cages(size: int, rng: np.random.Generator) -> tuple[Cage, ...]:
    count = round(size * size / _CELLS_PER_CAGE)
    numbers = random_patches(size, count, rng)
    sums = rng.triangular(1, 10, _LARGEST_SUM + 1, count).astype(int).tolist()
    return tuple(Cage(total, positions_where(numbers == index)) for index, total in enumerate(sums))


def random_patches(size: int, count: int, rng: np.random.Generator) -> Ints:
    """Number the cells by connected patches, which grow from random seeds until the board is full."""
    numbers = np.full((size, size), -1)
    numbers.flat[rng.choice(size * size, count, replace=False)] = np.arange(count)
    while (numbers < 0).any():
        padded = np.pad(numbers, 1, constant_values=-1)
        neighbours = [padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]]
        one_neighbour = np.choose(rng.integers(len(neighbours), size=numbers.shape), neighbours)
        numbers = np.where(numbers < 0, one_neighbour, numbers)
    return numbers
