"""The borders between a board's cells, and the groups of cells that they enclose."""

from functools import cache

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Ints, Points, Position
from pipeline.games.sudoku.rules.rules import Rules

SURE = 2.2  # Odds beyond this either way leave little doubt: 9 to 1.
CERTAIN = 6.0  # No evidence in a picture counts for more,
BY_HAND = 1000.0  # and a person's word outweighs all of it together.


@cache
def cells_of_borders(size: int) -> Ints:
    """The two cells of each border, as (borders, 2): first those one above the other, then those side by side."""
    cells = np.arange(size * size).reshape(size, size)
    first = np.concatenate([cells[:-1].ravel(), cells[:, :-1].ravel()])
    return np.column_stack([first, in_border_order(cells, cells)])


def in_border_order(above: Floats, left: Floats) -> Floats:
    """From two arrays of the board's shape, which speak of the border above each cell and of that to its left."""
    return np.concatenate([above[1:].ravel(), left[:, 1:].ravel()])


def on_both_sides(grid: Floats) -> tuple[Floats, Floats]:
    """From an array with rows and columns as its first axes: the values of each border's first cell, and its second."""
    per_cell = grid.reshape(-1, *grid.shape[2:])
    first, second = cells_of_borders(len(grid)).T
    return per_cell[first], per_cell[second]


def between(groups: Ints) -> Bools:
    """Which borders part two groups. `groups` has a number for each cell, in the board's shape."""
    first, second = on_both_sides(groups)
    parting: Bools = first != second
    return parting


def region_numbers(rules: Rules) -> Ints:
    """The number of each cell's box or region, in the board's shape."""
    return np.reshape(rules.region_of, (rules.size, rules.size))


def touching(cells: Bools) -> Bools:
    """Which borders have one of these cells on either side."""
    one, other = on_both_sides(cells)
    return one | other


def joined_by(is_open: Bools, size: int) -> Ints:
    """Number the groups of cells that open borders connect."""
    # Cells and borders become the pixels of a small maze.
    maze = np.zeros((2 * size - 1, 2 * size - 1), np.uint8)
    horizontal, vertical = np.split(is_open, 2)
    maze[::2, ::2] = 1
    maze[1::2, ::2] = horizontal.reshape(size - 1, size)
    maze[::2, 1::2] = vertical.reshape(size, size - 1)
    _, numbers = cv2.connectedComponents(maze, connectivity=4)
    groups: Ints = numbers[::2, ::2] - 1
    return groups


def group_sizes(groups: Ints) -> Ints:
    """For each cell, how many cells its group has."""
    sizes: Ints = np.bincount(groups.ravel())[groups]
    return sizes


def segments(mesh: Points) -> Points:
    """Each border's two ends, as (borders, 2, 2)."""
    horizontal = np.stack([mesh[1:-1, :-1], mesh[1:-1, 1:]], axis=2)
    vertical = np.stack([mesh[:-1, 1:-1], mesh[1:, 1:-1]], axis=2)
    return np.concatenate([horizontal.reshape(-1, 2, 2), vertical.reshape(-1, 2, 2)])


def cells_beside(borders: Bools, size: int) -> tuple[Position, ...]:
    cells = np.unique(cells_of_borders(size)[borders])
    return tuple(divmod(cell, size) for cell in cells.tolist())


def as_odds(chances: Floats, limit: float = CERTAIN) -> Floats:
    least = 1 / (1 + np.exp(limit))
    chances = np.clip(chances, least, 1 - least)
    odds: Floats = np.log(chances / (1 - chances))
    return odds
