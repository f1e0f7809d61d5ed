"""From the classifier's chances to a board: its symbols, its givens and its solution.

`chances` is (cells, size + 1): each cell's probability of each value, with 0 for a blank. `entry` is each cell's
probability of being a player's. An `entry` of exactly 1 is a person's word, and such a cell is never taken as a given.
An unseen cell is certainly blank here, so it gives the solver nothing.
"""

import math
from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Bools, Floats
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Grid, wrong_cells
from pipeline.games.sudoku.solving.metered import MeteredSolver
from pipeline.games.sudoku.solving.player import LIKELY, Likeness, Seen, choose_values
from pipeline.games.sudoku.solving.repair import Leeway, ProperReading, proper_readings
from pipeline.games.sudoku.solving.solver import FOR_PICTURE, Budget, Solved
from pipeline.games.sudoku.solving.weighing import MISPRINT, weigh

_IS_THERE = 0.15  # With less chance of holding any symbol, a cell is blank, whatever the rules would like.
_CLEARLY_PRINTED = 0.02  # With less chance of being an entry, a wrong symbol is a misprint.
_MOST_MISREAD = 0.33  # cells for each row. With more expected, a repair seldom finds the truth.
_SURE_GIVEN = 0.95


@dataclass(frozen=True, eq=False)
class Decision:
    """What a board is taken to hold, and what the solver says of its givens."""

    values: Grid  # everything written on the board
    confidence: Floats  # each cell's probability of that value
    givens: Grid
    solved: Solved
    solution_chance: float = 1  # that the givens on which the solution rests are read right

    @property
    def solution(self) -> Grid | None:
        return self.solved.solutions[0] if self.solved.verdict == "unique" else None

    @property
    def against_solution(self) -> list[int]:
        """The entries that disagree with it."""
        return wrong_cells(self.values, self.solution) if self.solution else []


def decide(
    chances: Floats,
    entry: Floats,
    rules: Rules,
    plausible: float,
    whole: bool = True,
    budget: Budget = FOR_PICTURE,
    likeness: Likeness | None = None,
) -> Decision:
    """Solve from the printed symbols if they make a puzzle, otherwise from all.

    A cell may take a runner-up that is at least `plausible` times as likely as its best value. Unless the board was
    seen `whole`, several solutions are no sign of a misreading.
    """
    solver = MeteredSolver(rules, budget)
    as_read: Grid = tuple(chances.argmax(axis=1).tolist())
    known_entry = entry == 1
    has_symbol = np.not_equal(as_read, 0)
    is_printed = has_symbol & (entry <= LIKELY)
    expected_misreadings = float((1 - chances.max(axis=1)).sum())
    leeway = Leeway(plausible, as_read, whole, hopeless=expected_misreadings > _MOST_MISREAD * rules.size)
    is_all_by_hand = is_printed.sum() < rules.size - 1 and not rules.cages  # A killer needs no givens.

    decision = None
    if whole or not is_all_by_hand:
        decision = _as_proper_puzzle(Seen(chances, entry, likeness), solver, leeway)
    # What looks like a player's writing may be the puzzle itself, copied out by hand. But a player's entries can't
    # stand in for givens that are out of sight.
    has_presumed_entries = (has_symbol & ~is_printed & ~known_entry).any()
    if decision is None and (has_presumed_entries if whole else is_all_by_hand):
        decision = _as_proper_puzzle(Seen(chances, known_entry.astype(float), likeness), solver, leeway)
    left_out = known_entry if whole or is_all_by_hand else ~is_printed
    return decision or _as_read(chances, left_out, solver)


def _as_proper_puzzle(seen: Seen, solver: MeteredSolver, leeway: Leeway) -> Decision | None:
    """None if no plausible reading of the givens makes a proper puzzle, or a part of one."""
    chances, entry, _ = seen
    readings = proper_readings(_of_the_givens(chances, entry), solver, leeway)
    if not readings:
        return None
    best = readings[0]
    solved = solver.solve(best.givens)
    if best.solution is None:
        values = np.where(best.givens, best.givens, np.where(entry > LIKELY, leeway.as_read, 0))
        return Decision(tuple(values.tolist()), chances[np.arange(len(values)), values], best.givens, solved)
    weighed = weigh(chances, entry, readings, solver, leeway.whole)
    values, confidence = choose_values(seen, weighed, best, solver.rules)
    return Decision(
        tuple(values.tolist()), confidence, best.givens, solved, _solution_chance(best, confidence, chances, solver)
    )


def _of_the_givens(chances: Floats, entry: Floats) -> Floats:
    """Chances for the puzzle alone, in which a player's entry is a blank, and so is a cell with no symbol there."""
    is_there = 1 - chances[:, 0] >= _IS_THERE
    print_chance = np.where(entry < _CLEARLY_PRINTED, 1, 1 - entry)
    printed = chances[:, 1:] * np.where(is_there, print_chance, 0)[:, None]
    blank = np.maximum(1 - printed.sum(axis=1), 0)
    return np.column_stack([blank, printed])


def _solution_chance(reading: ProperReading, confidence: Floats, chances: Floats, solver: MeteredSolver) -> float:
    """Certain if the sure givens alone force the solution. Having one solution is weak evidence for the others."""
    givens = np.array(reading.givens)
    as_classified = chances[np.arange(len(givens)), givens]
    unsure = (givens > 0) & (np.minimum(confidence, as_classified) < _SURE_GIVEN)
    if not unsure.any() or solver.solve(tuple(np.where(unsure, 0, givens).tolist())).verdict == "unique":
        return 1
    repairs_are_right = 1 / (1 + MISPRINT * math.exp(reading.cost))
    return min(float(confidence[unsure].prod()), repairs_are_right)


def _as_read(chances: Floats, left_out: Bools, solver: MeteredSolver) -> Decision:
    """Each cell's best value, with no help from the rules."""
    values = chances.argmax(axis=1)
    givens = tuple(np.where(left_out, 0, values).tolist())
    return Decision(tuple(values.tolist()), chances.max(axis=1), givens, solver.solve(givens))
