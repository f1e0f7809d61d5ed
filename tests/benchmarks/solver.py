"""Our solver beside PyPI's dlx and the compiled exact-cover. Each builds its matrix and looks for two solutions."""

import sys
from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path

import dlx
import exact_cover
import numpy as np

from pipeline.games.sudoku.rules.candidates import candidates, values_in
from pipeline.games.sudoku.rules.units import Box, Grid, units, units_of
from pipeline.games.sudoku.solving.solver import solve_grid
from pipeline.games.sudoku.text.parse import parse
from tests.benchmarks import sgt
from tests.benchmarks.common import present, timed


def _options(grid: Grid, box: Box) -> list[list[int]]:
    """The rivals are given only the options that the givens leave open, as ours is."""
    size, open_values = box[0] * box[1], candidates(grid, box)
    return [
        [cell, *(size * size + unit * size + value - 1 for unit in units_of(box)[cell])]
        for cell in range(len(grid))
        for value in ([grid[cell]] if grid[cell] else values_in(open_values[cell]))
    ]


def with_dlx(grid: Grid, box: Box) -> None:
    links = dlx.DLX([(column, dlx.DLX.PRIMARY) for column in range(4 * len(grid))])
    links.appendRows(_options(grid, box))
    assert len(list(islice(links.solve(), 2))) == 1


def with_exact_cover(grid: Grid, box: Box) -> None:
    options = np.array(_options(grid, box))
    matrix = np.zeros((len(options), 4 * len(grid)), bool)
    np.put_along_axis(matrix, options, True, axis=1)
    assert exact_cover.get_solution_count(matrix) == 1


def with_ours(verdicts: Counter[str], grid: Grid, box: Box) -> None:
    solved = solve_grid(grid, box)
    verdicts[solved.verdict] += 1
    for solution in solved.solutions:
        assert all(len({solution[cell] for cell in unit}) == len(unit) for unit in units(box))
        assert all(given in (0, value) for given, value in zip(grid, solution, strict=True))


def report(name: str, puzzles: list[tuple[Grid, Box]], rivals: bool) -> None:
    verdicts: Counter[str] = Counter()
    solvers = {"ours": partial(with_ours, verdicts)} | (
        {"dlx": partial(with_dlx), "exact-cover": partial(with_exact_cover)} if rivals else {}
    )
    times = np.array([[timed(solver, *puzzle) for solver in solvers.values()] for puzzle in puzzles]).T
    figures = "; ".join(
        f"{solver} {ms.mean():.2f} (worst {ms.max():.1f})" for solver, ms in zip(solvers, times, strict=True)
    )
    print(f"{name}, ms: {figures}; {dict(verdicts)}", flush=True)


def main(folder: Path) -> None:
    if sgt.SOLO:
        report("25x25 from sgt-solo", [(grid, (5, 5)) for grid in sgt.generate((5, 5), 3).values()], rivals=True)
    for name in (
        ("top95", "seventeen-clue-1000", "hardest-100", "16x16", "16x16-hard-top44", "25x25") if present(folder) else ()
    ):
        puzzles = [(puzzle.grid, puzzle.box) for puzzle in parse((folder / f"{name}.txt").read_text())]
        report(name, puzzles, rivals=name not in ("16x16-hard-top44", "25x25"))  # They have no budget.


if __name__ == "__main__":
    main(Path(sys.argv[1]))
