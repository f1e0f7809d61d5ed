"""Exact covers by a SAT solver. It learns from each dead end, and so finishes searches that dancing links can't.

Each option is a variable. A constraint says that one of its options is true, and that no two are.

The solver is Glucose because python-sat lets other threads run while that one works, and not while CaDiCaL does.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from pipeline.core.long_search import may_go_on
from pipeline.games.sudoku.solving.dancing_links import Option, OutOfBudgetError

_CONFLICTS_PER_TURN = 500  # Between turns Python runs again, and can see Ctrl+C.
_LONG_SEARCH = 3000  # conflicts; about a tenth of a second


class SatSearch:
    """An exact cover problem, and its search."""

    def __init__(self, constraints: int, options: Sequence[Option]) -> None:
        self.conflicts = 0
        self._constraints = constraints
        self._options = options

    def covers(self, budget: int) -> Iterator[list[int]]:
        """Every exact cover, as indexes of options. The budget counts conflicts, which are the solver's dead ends."""
        from pysat.solvers import Glucose4  # noqa: PLC0415 (Few puzzles need it, so the others do not wait for it.)

        with Glucose4() as solver:
            self._add_clauses(solver)
            while self._is_satisfiable(solver, budget):
                chosen = [literal for literal in solver.get_model() if literal > 0]
                yield [variable - 1 for variable in chosen]
                solver.add_clause([-variable for variable in chosen])  # The next must differ.

    def _add_clauses(self, solver: Any) -> None:
        variables_of: list[list[int]] = [[] for _ in range(self._constraints)]
        for variable, option in enumerate(self._options, start=1):
            for constraint in option:
                variables_of[constraint].append(variable)
        for variables in variables_of:
            solver.add_clause(variables)
            for not_both in combinations([-variable for variable in variables], 2):
                solver.add_clause(not_both)

    def _is_satisfiable(self, solver: Any, budget: int) -> bool:
        while self.conflicts < budget and (self.conflicts < _LONG_SEARCH or may_go_on()):
            solver.conf_budget(_CONFLICTS_PER_TURN)
            # Told to expect an interrupt, python-sat releases the GIL, and leaves Ctrl+C to Python.
            satisfiable: bool | None = solver.solve_limited(expect_interrupt=True)
            self.conflicts = solver.accum_stats()["conflicts"]
            if satisfiable is not None:
                return satisfiable
        raise OutOfBudgetError
