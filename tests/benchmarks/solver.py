"""Our solver beside others, by CPU time. Each is given the puzzle, builds its problem, and looks for two solutions."""

import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, islice
from pathlib import Path

import dlx
import exact_cover
import numpy as np
from pysat.solvers import Cadical195

from pipeline.games.sudoku.rules.candidates import candidates, values_in
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.solving.solver import solve_grid
from pipeline.games.sudoku.text.parse import Puzzle, parse
from tests.benchmarks import sgt
from tests.benchmarks.common import present
from tests.checker import Described, boxes, describe

Rival = Callable[[Described], int]  # returns how many solutions it found
_CONSTRAINTS_PER_CELL = 4  # one for the cell, and one each for a value in a row, a column and a box


def _options(puzzle: Described) -> list[list[int]]:
    """For each value that a cell of a classic may have, the constraints that it meets.

    The rivals are given only the options that the givens leave open, as ours is.
    """
    side = round(puzzle.size**0.5)
    rules = Rules.of_box((side, side))
    open_values = candidates(puzzle.givens, rules)
    options = []
    for cell, given in enumerate(puzzle.givens):
        for value in [given] if given else values_in(open_values[cell]):
            unit_constraints = [len(puzzle.givens) + unit * rules.size + value - 1 for unit in rules.groups_of[cell]]
            options.append([cell, *unit_constraints])
    return options


def with_dlx(puzzle: Described) -> int:
    constraints = range(_CONSTRAINTS_PER_CELL * len(puzzle.givens))
    links = dlx.DLX([(constraint, dlx.DLX.PRIMARY) for constraint in constraints])
    links.appendRows(_options(puzzle))
    return len(list(islice(links.solve(), 2)))


def with_exact_cover(puzzle: Described) -> int:
    options = np.array(_options(puzzle))
    matrix = np.zeros((len(options), _CONSTRAINTS_PER_CELL * len(puzzle.givens)), bool)
    np.put_along_axis(matrix, options, True, axis=1)
    return exact_cover.get_solution_count(matrix)


def with_python_sat(puzzle: Described) -> int:
    """CaDiCaL on a plain encoding. It shares no code with Gridlens, so it is also a proof of one solution."""
    values = range(1, puzzle.size + 1)
    units = puzzle.units()
    taken = [set() for _ in puzzle.givens]
    for unit in units:
        present = {puzzle.givens[cell] for cell in unit}
        for cell in unit:
            taken[cell] |= present
    variable = {}
    for cell, given in enumerate(puzzle.givens):
        for value in [given] if given else set(values) - taken[cell]:
            variable[cell, value] = len(variable) + 1

    def among(cells: Iterable[int], these: Iterable[int]) -> list[int]:
        return [variable[cell, value] for cell in cells for value in these if (cell, value) in variable]

    one_of = [among([cell], values) for cell in range(len(puzzle.givens))]
    one_of += [among(unit, [value]) for unit in units for value in values]
    last_variable = len(variable)
    for total, cells in puzzle.cages:
        sets = [chosen for chosen in combinations(values, len(cells)) if sum(chosen) == total]
        chosen_if = dict(enumerate(sets, start=last_variable + 1))
        last_variable += len(sets)
        one_of.append(list(chosen_if))
        for value in values:  # It is in one of the cells, or else a set without it is chosen.
            one_of.append(among(cells, [value]) + [one for one, chosen in chosen_if.items() if value not in chosen])

    with Cadical195() as solver:
        for variables in one_of:
            solver.add_clause(variables)
            solver.append_formula(combinations([-one for one in variables], 2))
        solutions = 0
        while solutions < 2 and solver.solve():
            solutions += 1
            solver.add_clause([-literal for literal in solver.get_model()[: len(variable)] if literal > 0])
    return solutions


_COVERS = {"dlx": with_dlx, "exact-cover": with_exact_cover}
_SAT = {"python-sat": with_python_sat}
# The rivals have no budget, so each gets only the lists that it finishes soon.
_LISTS: dict[str, dict[str, Rival]] = {
    "seventeen-clue-1000": _COVERS,
    "top95": _COVERS,
    "hardest-100": _COVERS | _SAT,
    "16x16": _COVERS,
    "16x16-hard-top44": _SAT,
    "variants-hard": _SAT,
    "killer-hard": _SAT,
    "killer-extreme": {},
    "25x25": {},
}


def _cpu_ms(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return result, 1000 * (time.process_time() - start)


def report(name: str, puzzles: Sequence[tuple[Puzzle, Described]], rivals: dict[str, Rival]) -> None:
    """Each of our solutions is checked against the rules and the givens, and each verdict against the rivals."""
    verdicts: Counter[str] = Counter()
    times: dict[str, list[float]] = {solver: [] for solver in ("ours", *rivals)}
    for puzzle, described in puzzles:  # The solvers take turns, so that a busy moment slows them alike.
        solved, ms = _cpu_ms(solve_grid, puzzle.grid, puzzle.rules)
        verdicts[solved.verdict] += 1
        times["ours"].append(ms)
        assert all(described.is_solved_by(solution) for solution in solved.solutions)
        for solver, rival in rivals.items():
            solutions, ms = _cpu_ms(rival, described)
            times[solver].append(ms)
            assert solutions == len(solved.solutions)
    figures = [f"{solver} {statistics.mean(ms):.2f} (worst {max(ms):.1f})" for solver, ms in times.items()]
    print(f"{name}, ms: {'; '.join(figures)}; {dict(verdicts)}", flush=True)


def _load(path: Path) -> list[tuple[Puzzle, Described]]:
    """Each puzzle as Gridlens reads it, and as the checker does."""
    return [(parse(line)[0], describe(line)) for line in path.read_text().splitlines()]


def _from_solo() -> None:
    puzzles = [parse(game_id)[0] for game_id in sgt.game_ids("5x5", count=3)]
    report("25x25 from sgt-solo", [(puzzle, Described(puzzle.grid, boxes(5, 5))) for puzzle in puzzles], _COVERS)
    variants = [parse(game_id)[0] for kind in sgt.VARIANTS for game_id in sgt.game_ids(kind, count=2)]
    print("Variants from sgt-solo:", dict(Counter(solve_grid(one.grid, one.rules).verdict for one in variants)))


def main(folder: Path) -> None:
    if sgt.SOLO:
        _from_solo()
    if present(folder):
        for name, rivals in _LISTS.items():
            report(name, _load(folder / f"{name}.txt"), rivals)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
