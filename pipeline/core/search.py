"""The one place where guesses are tried: a small best-first search above the runner."""

import heapq
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.core.arrays import Point, Quad, Rgb
from pipeline.core.corrections import Correction
from pipeline.core.findings import Findings
from pipeline.core.game import Game
from pipeline.core.geometry import area, centre, contains
from pipeline.core.parameters import Settings
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace, run
from pipeline.core.trust import Trust, assess

MOST_RUNS = 16  # A count and not a time, so that a slow machine gives the same result.
RUNS_PER_SETTLED_BOARD = 4  # A page of many puzzles earns the runs that it needs.
_SMALLEST_UNREAD = 0.1  # of the main board's area. A smaller grid is yesterday's solution.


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
    trust: Trust
    trace: Trace


def search(
    game: Game,
    image: Rgb,
    settings: Settings | None = None,
    previous: Trace | None = None,
    corrections: Sequence[Correction] = (),
    most_runs: int = MOST_RUNS,
) -> Findings:
    """Run a game's stages, and then again with the guesses that they offer, while a board could be read better."""
    pinned = dict(settings or {})
    order = itertools.count()
    waiting = [_Attempt(0, next(order), {}, None, previous)]
    tried: list[Settings] = []
    found: list[_Found] = []
    sightings: list[Quad] = []
    furthest: Trace | None = None
    while waiting and len(tried) < most_runs + _earned_runs(found):
        attempt = heapq.heappop(waiting)
        if attempt.guessed in tried or _is_needless(attempt, found):
            continue
        tried.append(attempt.guessed)
        trace = run(game, image, {**attempt.guessed, **pinned}, attempt.parent, corrections)
        if trace.reading:
            trust = assess(trace.reading)
            if trust.settled and not game.several:
                return Findings((trace,))
            found = _keep_best(found, _Found(trace.reading, trust, trace))
        if furthest is None or len(trace.steps) > len(furthest.steps):
            furthest = trace
        already_set = pinned.keys() | attempt.guessed.keys()
        for step in trace.steps:
            sightings += step.outcome.sightings
            for guess in step.outcome.guesses:
                if already_set.isdisjoint(guess.settings):
                    guessed = _merge(game, attempt.guessed, guess.settings)
                    heapq.heappush(waiting, _Attempt(attempt.cost + guess.cost, next(order), guessed, guess.at, trace))
    assert furthest is not None
    return _findings(found, sightings) if found else Findings((furthest,))


def _earned_runs(found: Sequence[_Found]) -> int:
    return RUNS_PER_SETTLED_BOARD * sum(board.trust.settled for board in found)


def _is_needless(attempt: _Attempt, found: Sequence[_Found]) -> bool:
    """Whether a board at the attempt's place is already read too well to be worth its cost."""
    if attempt.at is None:
        return False
    there = [board.trust for board in found if contains(board.reading.board.corners, attempt.at)]
    return any(attempt.cost > trust.worth_trying for trust in there)


def _merge(game: Game, guessed: Settings, new: Settings) -> Settings:
    """Add a guess, dropping those made for later stages, whose grounds it changes."""
    stage_of = {key: index for index, stage in enumerate(game.stages) for key in stage.parameters}
    first_changed = min(stage_of[key] for key in new)
    kept = {key: value for key, value in guessed.items() if stage_of[key] <= first_changed}
    return {**kept, **new}


def _keep_best(found: list[_Found], new: _Found) -> list[_Found]:
    """A new reading takes the place of all that it overlaps, if it is better than each."""
    overlapped = [old for old in found if _overlap(old.reading.board.corners, new.reading.board.corners)]
    if any(old.trust.quality >= new.trust.quality for old in overlapped):
        return found
    return [*(old for old in found if old not in overlapped), new]


def _overlap(one: Quad, other: Quad) -> bool:
    return contains(one, centre(other)) or contains(other, centre(one))


def _findings(found: Sequence[_Found], sightings: Sequence[Quad]) -> Findings:
    main, *others = sorted(found, key=lambda board: board.trust.standing, reverse=True)
    reported = [main, *(board for board in others if board.trust.stands_alone)]
    accounted_for = [board.reading.board.corners for board in reported]
    least_area = _SMALLEST_UNREAD * area(main.reading.board.corners)
    unread: list[Quad] = []
    for corners in sightings:
        if area(corners) >= least_area and not any(_overlap(corners, other) for other in (*accounted_for, *unread)):
            unread.append(corners)
    return Findings(tuple(board.trace for board in reported), tuple(unread))
