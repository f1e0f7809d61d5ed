"""Making the clues easier to count: settling the plain ones, and splitting the rest into independent clusters."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipeline.core.arrays import Position
from pipeline.games.minesweeper.rules import Clue


class Settled(NamedTuple):
    """What the plain clues give."""

    mines_in: dict[Position, int]  # 0 or 1, for each cell that is certain
    remaining: list[Clue]  # without those cells
    broken: Clue | None = None  # one that can't hold


class Cluster(NamedTuple):
    """Cells that clues tie together, and those clues. What lies in one cluster says nothing about another."""

    cells: list[Position]  # in the order of a walk along them, so that few clues are half finished at any time
    clues: list[Clue]


def settle_plain_clues(clues: Sequence[Clue]) -> Settled:
    """Apply every clue whose cells are all safe or all mines, again and again while that settles more."""
    mines_in: dict[Position, int] = {}
    waiting = list(clues)
    while True:
        settled_before = len(mines_in)
        still_waiting = []
        for clue in waiting:
            rest = _without_settled_cells(clue, mines_in)
            if not 0 <= rest.mines <= len(rest.cells):
                return Settled(mines_in, [], broken=clue)
            if rest.mines == 0:
                mines_in.update(dict.fromkeys(rest.cells, 0))
            elif rest.mines == len(rest.cells):
                mines_in.update(dict.fromkeys(rest.cells, 1))
            else:
                still_waiting.append(clue)
        waiting = still_waiting
        if len(mines_in) == settled_before:
            distinct = {_without_settled_cells(clue, mines_in) for clue in waiting}
            return Settled(mines_in, list(distinct))


def _without_settled_cells(clue: Clue, mines_in: Mapping[Position, int]) -> Clue:
    found = sum(mines_in.get(cell, 0) for cell in clue.cells)
    return Clue(clue.cells.difference(mines_in), clue.mines - found)


def clusters_of(clues: Sequence[Clue]) -> list[Cluster]:
    """The smallest first, so that a budget goes as far as it can."""
    clues_at: defaultdict[Position, list[Clue]] = defaultdict(list)
    for clue in clues:
        for cell in clue.cells:
            clues_at[cell].append(clue)
    clusters = []
    clustered: set[Position] = set()
    for cell in sorted(clues_at):
        if cell not in clustered:
            cluster = _cluster_around(cell, clues_at)
            clustered.update(cluster.cells)
            clusters.append(cluster)
    return sorted(clusters, key=lambda cluster: len(cluster.cells))


def _cluster_around(start: Position, clues_at: Mapping[Position, list[Clue]]) -> Cluster:
    """A breadth-first walk, from each cell to those that share a clue with it."""
    cells = [start]
    reached = {start}
    clues: set[Clue] = set()
    for cell in cells:  # The list is also the queue, and grows on the way.
        sharing: set[Position] = set()
        for clue in clues_at[cell]:
            clues.add(clue)
            sharing |= clue.cells
        cells += sorted(sharing - reached)
        reached |= sharing
    return Cluster(cells, list(clues))
