"""Proper puzzles of any box shape."""

from dataclasses import dataclass

import numpy as np

from models.training.generator.sheet import Sheet
from pipeline.core.board import Rows
from pipeline.games.sudoku.rules.alphabets import spell, usual_alphabets
from pipeline.games.sudoku.rules.units import Box
from pipeline.games.sudoku.solving.solver import solve_grid


@dataclass(frozen=True)
class Made:
    box: Box
    givens: Rows
    solution: Rows

    def sheet(self, entries: dict[tuple[int, int], str] | None = None) -> Sheet:
        written = entries or {}
        cells = tuple(tuple(written.get((r, c), t) for c, t in enumerate(row)) for r, row in enumerate(self.givens))
        return Sheet(cells, self.box, frozenset(written))

    @property
    def blanks(self) -> list[tuple[int, int]]:
        return [(r, c) for r, row in enumerate(self.givens) for c, token in enumerate(row) if token == "."]


def make_puzzle(seed: int, box: Box = (3, 3), alphabet: str = "numbers", given: float = 0.4) -> Made:
    """A shuffled pattern, from which cells are taken while one solution remains, down to the share `given`."""
    rng, (high, wide), size = np.random.default_rng(seed), box, box[0] * box[1]
    rows = np.concatenate([band * high + rng.permutation(high) for band in rng.permutation(wide)])[:, None]
    columns = np.concatenate([stack * wide + rng.permutation(wide) for stack in rng.permutation(high)])
    solution = (rng.permutation(size) + 1)[(wide * (rows % high) + rows // high + columns) % size].ravel().tolist()
    grid = solution.copy()
    for cell in rng.permutation(size * size).tolist():
        if np.count_nonzero(grid) <= given * len(grid):
            break
        grid[cell] = 0
        if solve_grid(grid, box, budget=200).verdict != "unique":
            grid[cell] = solution[cell]
    symbols = usual_alphabets(size)[alphabet]
    return Made(box, spell(grid, symbols), spell(solution, symbols))
