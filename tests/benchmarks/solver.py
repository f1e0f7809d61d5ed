"""Our solver beside PyPI's dlx and the compiled exact-cover. Each builds its matrix and looks for two solutions."""

import statistics
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import dlx
import exact_cover
import numpy as np

from pipeline.games.sudoku.rules.candidates import candidates, values_in
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Box, Grid, size_of
from pipeline.games.sudoku.solving.solver import solve_grid
from pipeline.games.sudoku.text.parse import parse
from tests.benchmarks import sgt
from tests.benchmarks.common import present, timed

Solver = Callable[[Grid, Box], None]

_LISTS = ("top95", "seventeen-clue-1000", "hardest-100", "16x16")
_LISTS_FOR_OURS_ALONE = ("16x16-hard-top44", "25x25")  # The rivals have no budget, and might never end.
_CONSTRAINTS_PER_CELL = 4  # one for the cell, and one each for a value in a row, a column and a box


def _options(grid: Grid, box: Box) -> list[list[int]]:
    """For each value that a cell may have, the constraints that it meets.

    The rivals are given only the options that the givens leave open, as ours is.
    """
    size = size_of(box)
    open_values = candidates(grid, Rules.of_box(box))
    options = []
    for cell, given in enumerate(grid):
        values = [given] if given else values_in(open_values[cell])
        for value in values:
            unit_constraints = [len(grid) + unit * size + value - 1 for unit in Rules.of_box(box).groups_of[cell]]
            options.append([cell, *unit_constraints])
    return options


def with_dlx(grid: Grid, box: Box) -> None:
    constraints = range(_CONSTRAINTS_PER_CELL * len(grid))
    links = dlx.DLX([(constraint, dlx.DLX.PRIMARY) for constraint in constraints])
    links.appendRows(_options(grid, box))
    first_two_solutions = list(islice(links.solve(), 2))
    assert len(first_two_solutions) == 1


def with_exact_cover(grid: Grid, box: Box) -> None:
    options = np.array(_options(grid, box))
    matrix = np.zeros((len(options), _CONSTRAINTS_PER_CELL * len(grid)), bool)
    np.put_along_axis(matrix, options, True, axis=1)
    assert exact_cover.get_solution_count(matrix) == 1


def with_ours(grid: Grid, box: Box, verdicts: Counter[str]) -> None:
    """Solve, count the verdict, and check each solution against the rules and the givens."""
    solved = solve_grid(grid, Rules.of_box(box))
    verdicts[solved.verdict] += 1
    for solution in solved.solutions:
        for unit in Rules.of_box(box).unit_cells:
            assert len({solution[cell] for cell in unit}) == len(unit)
        assert all(given in (0, value) for given, value in zip(grid, solution, strict=True))


def report(name: str, puzzles: list[tuple[Grid, Box]], with_rivals: bool) -> None:
    verdicts: Counter[str] = Counter()
    solvers: dict[str, Solver] = {"ours": partial(with_ours, verdicts=verdicts)}
    if with_rivals:
        solvers["dlx"] = with_dlx
        solvers["exact-cover"] = with_exact_cover

    times: dict[str, list[float]] = {solver_name: [] for solver_name in solvers}
    for grid, box in puzzles:  # The solvers take turns, so that a busy moment slows them alike.
        for solver_name, solver in solvers.items():
            times[solver_name].append(timed(solver, grid, box))
    figures = [f"{solver_name} {statistics.mean(ms):.2f} (worst {max(ms):.1f})" for solver_name, ms in times.items()]
    print(f"{name}, ms: {'; '.join(figures)}; {dict(verdicts)}", flush=True)


def _load(path: Path) -> list[tuple[Grid, Box]]:
    return [(puzzle.grid, puzzle.rules.box) for puzzle in parse(path.read_text())]


def main(folder: Path) -> None:
    if sgt.SOLO:
        box = (5, 5)
        grids = sgt.generate(box, count=3).values()
        report("25x25 from sgt-solo", [(grid, box) for grid in grids], with_rivals=True)
    if not present(folder):
        return
    for name in _LISTS:
        report(name, _load(folder / f"{name}.txt"), with_rivals=True)
    for name in _LISTS_FOR_OURS_ALONE:
        report(name, _load(folder / f"{name}.txt"), with_rivals=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
