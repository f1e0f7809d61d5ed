"""The exact chance of a mine in every unopened cell.

A clue is a number: a set of unopened cells and how many mines they hold. Cells that clues tie together
are counted by a sweep that remembers only what each half-finished clue still lacks.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pipeline.core.arrays import Position

Clue = tuple[frozenset[Position], int]
Tally = dict[int, int]  # for each count of mines, the number of ways
State = tuple[tuple[int, int], ...]  # the clues that still lack mines, and how many
BUDGET = 250_000


@dataclass(frozen=True)
class Odds:
    verdict: Literal["exact", "gave_up", "impossible", "wrong_count"]
    chances: dict[Position, float] = field(default_factory=dict)  # with "gave_up", only those that were worked out
    culprits: frozenset[Position] = frozenset()  # with "impossible", the cells about which the clues disagree


@dataclass
class _Budget:
    left: int

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise TimeoutError


def mine_odds(clues: Sequence[Clue], unopened: Iterable[Position], mines: int | None, budget: int = BUDGET) -> Odds:
    """Without a count of mines, every arrangement that fits the clues is taken to be as likely as any other."""
    known, open_clues, broken = _settle_plain_clues(clues)
    if broken is not None:
        return Odds("impossible", culprits=broken)
    chances: dict[Position, float] = dict(known)
    counted, complete, allowance = [], True, _Budget(budget)
    for cells, own in sorted(_tied_together(open_clues), key=lambda group: len(group[0])):
        try:
            counted.append(_count(cells, own, allowance))
        except TimeoutError:
            complete = False
            break
        if not counted[-1][0]:
            return Odds("impossible", culprits=frozenset(cells))
    if mines is None or not complete:
        for ways, mined in counted:
            chances |= {cell: _share(sum(tally.values()), sum(ways.values())) for cell, tally in mined.items()}
        return Odds("exact" if complete else "gave_up", chances)
    others = set(unopened) - known.keys() - {cell for _, mined in counted for cell in mined}
    weighed = _given_the_count(counted, others, mines - sum(known.values()))
    return Odds("wrong_count", chances) if weighed is None else Odds("exact", chances | weighed)


def _share(part: int, whole: int) -> float:
    """Exactly 0 or 1 only if it is certain."""
    return part / whole if part in (0, whole) else min(max(part / whole, 1e-12), 1 - 1e-12)


def _settle_plain_clues(clues: Sequence[Clue]) -> tuple[dict[Position, int], list[Clue], frozenset[Position] | None]:
    """Apply every clue whose cells are all safe or all mines. Also returns the rest, and any that can't hold."""
    known: dict[Position, int] = {}
    waiting = list(clues)
    while True:
        before, remaining = len(known), []
        for cells, count in waiting:
            left = frozenset(cell for cell in cells if cell not in known)
            lacking = count - sum(known.get(cell, 0) for cell in cells)
            if not 0 <= lacking <= len(left):
                return known, [], cells
            if lacking in (0, len(left)):
                known.update(dict.fromkeys(left, int(lacking > 0)))
            else:
                remaining.append((cells, count))
        waiting = remaining
        if len(known) == before:
            reduced = {
                (cells.difference(known), count - sum(known.get(c, 0) for c in cells)) for cells, count in waiting
            }
            return known, list(reduced), None


def _tied_together(clues: list[Clue]) -> list[tuple[list[Position], list[Clue]]]:
    """Connected groups, with their cells in the order of a walk along them."""
    touching: defaultdict[Position, list[Clue]] = defaultdict(list)
    for clue in clues:
        for cell in clue[0]:
            touching[cell].append(clue)
    groups, seen = [], set()
    for start in sorted(touching):
        if start not in seen:
            cells = [start]
            seen.add(start)
            for cell in cells:
                fresh = sorted({other for clue in touching[cell] for other in clue[0]} - seen)
                seen.update(fresh)
                cells += fresh
            groups.append((cells, list({clue for cell in cells for clue in touching[cell]})))
    return groups


def _count(cells: list[Position], clues: list[Clue], budget: _Budget) -> tuple[Tally, dict[Position, Tally]]:
    """The arrangements of a group, and for each cell those that have a mine there."""
    start: State = ()
    layers: list[dict[State, Tally]] = [{start: {0: 1}}]
    moves: list[list[tuple[State, int, State]]] = []
    room = [len(members) for members, _ in clues]
    for cell in cells:
        own = [index for index, (members, _) in enumerate(clues) if cell in members]
        begun = {index: clues[index][1] for index in own if room[index] == len(clues[index][0])}
        for index in own:
            room[index] -= 1
        layers.append(defaultdict(Counter))
        moves.append([])
        for state, tally in layers[-2].items():
            budget.spend(4 + len(tally))
            for mine in (0, 1):
                lacking = dict(state) | begun
                lacking |= {index: lacking.get(index, 0) - mine for index in own}
                if all(0 <= lacking[index] <= room[index] for index in own):
                    after = tuple(sorted(pair for pair in lacking.items() if pair[1]))
                    _add(layers[-1][after], tally, {mine: 1})
                    moves[-1].append((state, mine, after))
    mined: dict[Position, Tally] = {}
    onward: dict[State, Tally] = {start: {0: 1}}
    for cell, layer, steps in zip(cells[::-1], layers[-2::-1], moves[::-1], strict=True):
        earlier: dict[State, Tally] = defaultdict(Counter)
        mined[cell] = Counter()
        for state, mine, after in steps:
            if rest := {count + mine: ways for count, ways in onward.get(after, {}).items()}:
                budget.spend(len(rest) * len(layer[state]) // 4)
                _add(earlier[state], rest, {0: 1})
                _add(mined[cell], layer[state] if mine else {}, rest)
        onward = earlier
    return onward.get(start, {}), mined


def _add(total: Tally, one: Tally, other: Tally) -> Tally:
    """Add to `total` the ways of combining two independent parts."""
    for count, ways in one.items():
        for more, others in other.items():
            total[count + more] = total.get(count + more, 0) + ways * others
    return total


def _given_the_count(
    counted: list[tuple[Tally, dict[Position, Tally]]], others: set[Position], mines: int
) -> dict[Position, float] | None:
    """Weigh each arrangement by the ways of putting the remaining mines in the cells that no clue touches."""
    before: list[Tally] = [{0: 1}]
    for ways, _ in counted:
        before.append(_add({}, before[-1], ways))
    # For each count of mines used so far, the ways of placing all that come after.
    finish = {used: math.comb(len(others), mines - used) if used <= mines else 0 for used in before[-1]}
    total = sum(ways * finish[used] for used, ways in before[-1].items())
    if not total:
        return None
    spare = sum(ways * finish[used] * (mines - used) for used, ways in before[-1].items())
    chances = dict.fromkeys(others, _share(spare, total * len(others))) if others else {}
    for (ways, mined), earlier in zip(counted[::-1], before[-2::-1], strict=True):
        weight = {count: sum(w * finish[used + count] for used, w in earlier.items()) for count in ways}
        chances |= {c: _share(sum(w * weight[count] for count, w in t.items()), total) for c, t in mined.items()}
        finish = {used: sum(w * finish[used + count] for count, w in ways.items()) for used in earlier}
    return chances
