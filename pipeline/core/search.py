"""The one place where guesses are tried: a small best-first search above the runner."""

import heapq
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.core.arrays import Point, Rgb
from pipeline.core.corrections import Correction
from pipeline.core.game import Game
from pipeline.core.geometry import centre, contains
from pipeline.core.parameters import Settings
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace, run

MOST_RUNS = 16  # A count and not a time, so that a slow machine gives the same result.
RUNS_PER_SETTLED_BOARD = 4  # A page of many puzzles earns the runs that it needs.


@dataclass(frozen=True, order=True)
class _Attempt:
    """A run that is waiting. The cheapest goes first, and of equals the one that was offered first."""

    cost: float
    order: int
    guessed: Settings = field(compare=False)
    at: Point | None = field(compare=False)  # the place in the source that it concerns
    parent: Trace | None = field(compare=False)  # the run that offered it, whose leading stages it reuses


class _Found(NamedTuple):
    """The best reading so far of one board."""

    reading: Reading
    trace: Trace


def search(
    game: Game,
    image: Rgb,
    settings: Settings | None = None,
    previous: Trace | None = None,
    corrections: Sequence[Correction] = (),
    most_runs: int = MOST_RUNS,
) -> tuple[Trace, ...]:
    """The best trace for each board, the main one first; with no board, the one that came furthest."""
    pinned = dict(settings or {})
    order = itertools.count()
    waiting = [_Attempt(0, next(order), {}, None, previous)]
    tried: list[Settings] = []
    found: list[_Found] = []
    furthest: Trace | None = None
    while waiting and len(tried) < most_runs + _earned_runs(found):
        attempt = heapq.heappop(waiting)
        if attempt.guessed in tried or _is_needless(attempt, found):
            continue
        tried.append(attempt.guessed)
        trace = run(game, image, {**attempt.guessed, **pinned}, attempt.parent, corrections)
        if trace.reading:
            if not game.several and trace.reading.settled:
                return (trace,)
            found = _keep_best(found, _Found(trace.reading, trace))
        if furthest is None or len(trace.steps) > len(furthest.steps):
            furthest = trace
        already_set = pinned.keys() | attempt.guessed.keys()
        for step in trace.steps:
            for guess in step.outcome.guesses:
                if already_set.isdisjoint(guess.settings):
                    guessed = _merge(game, attempt.guessed, guess.settings)
                    heapq.heappush(waiting, _Attempt(attempt.cost + guess.cost, next(order), guessed, guess.at, trace))
    assert furthest is not None
    return _reported(found) or (furthest,)


def _earned_runs(found: Sequence[_Found]) -> int:
    return RUNS_PER_SETTLED_BOARD * sum(board.reading.settled for board in found)


def _is_needless(attempt: _Attempt, found: Sequence[_Found]) -> bool:
    """Whether a board at the attempt's place is already read too well to be worth its cost."""
    if attempt.at is None:
        return False
    there = [board.reading for board in found if contains(board.reading.board.corners, attempt.at)]
    return any(attempt.cost > reading.ranking.patience for reading in there)


def _merge(game: Game, guessed: Settings, new: Settings) -> Settings:
    """Add a guess, dropping those made for later stages, whose grounds it changes."""
    stage_of = {key: index for index, stage in enumerate(game.stages) for key in stage.parameters}
    first_changed = min(stage_of[key] for key in new)
    kept = {key: value for key, value in guessed.items() if stage_of[key] <= first_changed}
    return {**kept, **new}


def _keep_best(found: list[_Found], new: _Found) -> list[_Found]:
    """A new reading takes the place of all that it overlaps, if it is better than each."""
    overlapped = [old for old in found if _overlap(old.reading, new.reading)]
    if any(old.reading.ranking.merit >= new.reading.ranking.merit for old in overlapped):
        return found
    return [*(old for old in found if old not in overlapped), new]


def _overlap(one: Reading, other: Reading) -> bool:
    return _holds_centre(one, other) or _holds_centre(other, one)


def _holds_centre(outer: Reading, inner: Reading) -> bool:
    return contains(outer.board.corners, centre(inner.board.corners))


def _reported(found: Sequence[_Found]) -> tuple[Trace, ...]:
    """The main board, and the others that have any prominence."""
    ranked = sorted(found, key=lambda board: -board.reading.ranking.prominence)
    others = [board for board in ranked[1:] if board.reading.ranking.prominence]
    return tuple(board.trace for board in (*ranked[:1], *others))
