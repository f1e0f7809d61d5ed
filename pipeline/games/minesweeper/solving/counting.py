"""Counting the ways in which mines can lie in a cluster, without listing them.

A sweep decides the cells one by one: mine or no mine. All that matters for the cells to come is how many mines each
half-finished clue still lacks. That is the sweep's state, and arrangements that reach the same state are counted
together. A second sweep, backwards, counts the ways to finish from each state. The arrangements with a mine in some
cell are then the ways to come up to that cell, times the ways to finish after putting one there.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from pipeline.core.arrays import Position
from pipeline.games.minesweeper.solving.clues import Cluster

Tally = dict[int, int]  # for each count of mines, the number of arrangements that have so many
_State = tuple[tuple[int, int], ...]  # the half-finished clues that lack mines, each as its index and how many

_NOTHING_LACKING: _State = ()  # before the first cell, and after the last

# Work is counted in entries of a tally that are carried forward.
_WORK_PER_STATE = 4
_PRODUCTS_PER_WORK = 4


class OutOfBudgetError(Exception):
    """The count would take more work than is left."""


@dataclass
class Budget:
    """The work that is left."""

    left: int

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfBudgetError


class Arrangements(NamedTuple):
    """The ways in which mines can lie in one cluster."""

    tally: Tally  # empty if its clues can't all hold
    with_mine_in: dict[Position, Tally]


class _Move(NamedTuple):
    """One way to decide a cell."""

    before: _State
    mines: int  # 0 or 1
    after: _State


class _Step(NamedTuple):
    """The forward sweep at one cell."""

    cell: Position
    ways_to: dict[_State, Tally]  # the states before it
    moves: list[_Move]


def one_way(mines: int = 0) -> Tally:
    """The tally of a single arrangement."""
    return {mines: 1}


def add_combinations(total: Tally, one: Tally, other: Tally) -> None:
    """Add to `total` the ways of combining two independent parts."""
    for mines, ways in one.items():
        for other_mines, other_ways in other.items():
            both = mines + other_mines
            total[both] = total.get(both, 0) + ways * other_ways


def count_arrangements(cluster: Cluster, budget: Budget) -> Arrangements:
    """Raises OutOfBudgetError if that is too much work."""
    return _sweep_backward(_sweep_forward(cluster, budget), budget)


def _sweep_forward(cluster: Cluster, budget: Budget) -> list[_Step]:
    undecided = [len(clue.cells) for clue in cluster.clues]
    ways_to = {_NOTHING_LACKING: one_way()}
    steps = []
    for cell in cluster.cells:
        starting = {}  # the mines of each clue whose first cell this is
        room = {}  # for each clue of this cell, how many of its cells come later
        for index, clue in enumerate(cluster.clues):
            if cell not in clue.cells:
                continue
            if undecided[index] == len(clue.cells):
                starting[index] = clue.mines
            undecided[index] -= 1
            room[index] = undecided[index]

        moves = []
        ways_to_next: dict[_State, Tally] = defaultdict(dict)
        for state, tally in ways_to.items():
            budget.spend(_WORK_PER_STATE + len(tally))
            for mines in (0, 1):
                after = _state_after(dict(state) | starting, mines, room)
                if after is not None:
                    add_combinations(ways_to_next[after], tally, one_way(mines))
                    moves.append(_Move(state, mines, after))
        steps.append(_Step(cell, ways_to, moves))
        ways_to = ways_to_next
    return steps


def _state_after(lacking: dict[int, int], mines: int, room: dict[int, int]) -> _State | None:
    """The state once a cell has this many mines; None if one of its clues could then not be met."""
    for index, later_cells in room.items():
        lacking[index] = lacking.get(index, 0) - mines
        if not 0 <= lacking[index] <= later_cells:
            return None
    return tuple(sorted((index, count) for index, count in lacking.items() if count))


def _sweep_backward(steps: list[_Step], budget: Budget) -> Arrangements:
    with_mine_in: dict[Position, Tally] = {}
    ways_from = {_NOTHING_LACKING: one_way()}
    for step in reversed(steps):
        with_mine_in[step.cell] = {}
        ways_from_earlier: dict[_State, Tally] = defaultdict(dict)
        for move in step.moves:
            if move.after not in ways_from:
                continue  # a dead end
            beginnings = step.ways_to[move.before]
            endings = {mines + move.mines: ways for mines, ways in ways_from[move.after].items()}
            budget.spend(len(beginnings) * len(endings) // _PRODUCTS_PER_WORK)
            add_combinations(ways_from_earlier[move.before], endings, one_way())
            if move.mines:
                add_combinations(with_mine_in[step.cell], beginnings, endings)
        ways_from = ways_from_earlier
    return Arrangements(ways_from.get(_NOTHING_LACKING, {}), with_mine_in)
