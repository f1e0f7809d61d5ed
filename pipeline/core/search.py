"""The one place where guesses are tried: a small best-first search above the runner."""

import heapq
import itertools
from collections.abc import Sequence

from pipeline.core.arrays import Point, Rgb
from pipeline.core.corrections import Correction
from pipeline.core.game import Game
from pipeline.core.geometry import centre, contains
from pipeline.core.parameters import Settings
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace, run

MOST_RUNS = 16  # A count and not a time, so that a slow machine gives the same result.
RUNS_PER_SETTLED_BOARD = 4  # A page of many puzzles earns the runs that it needs.

Found = list[tuple[Reading, Trace]]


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
    queue: list[tuple[float, int, Settings, Point | None, Trace | None]] = [(0, next(order), {}, None, previous)]
    tried: list[Settings] = []
    found: Found = []
    furthest: Trace | None = None
    while queue and len(tried) < most_runs + RUNS_PER_SETTLED_BOARD * sum(r.settled for r, _ in found):
        cost, _, guessed, at, parent = heapq.heappop(queue)
        if guessed in tried or (
            at and any(cost > r.ranking.patience and contains(r.board.corners, at) for r, _ in found)
        ):
            continue
        tried.append(guessed)
        trace = run(game, image, {**guessed, **pinned}, parent, corrections)
        if trace.reading:
            found = _keep_best(found, trace.reading, trace)
            if not game.several and trace.reading.settled:
                return (trace,)
        if furthest is None or len(trace.steps) > len(furthest.steps):
            furthest = trace
        for guess in (guess for step in trace.steps for guess in step.outcome.guesses):
            if not guess.settings.keys() & (pinned.keys() | guessed.keys()):
                merged = _merge(game, guessed, guess.settings)
                heapq.heappush(queue, (cost + guess.cost, next(order), merged, guess.at, trace))
    assert furthest is not None
    found.sort(key=lambda pair: -pair[0].ranking.prominence)
    return tuple(trace for index, (reading, trace) in enumerate(found) if reading.ranking.prominence or not index) or (
        furthest,
    )


def _merge(game: Game, guessed: Settings, new: Settings) -> Settings:
    """Add a guess, dropping those made for later stages, whose grounds it changes."""
    rank = {key: index for index, stage in enumerate(game.stages) for key in stage.parameters}
    first = min(rank[key] for key in new)
    return {**{key: value for key, value in guessed.items() if rank[key] <= first}, **new}


def _keep_best(found: Found, reading: Reading, trace: Trace) -> Found:
    rivals = [other for other, _ in found if _overlap(other, reading)]
    if any(rival.ranking.merit >= reading.ranking.merit for rival in rivals):
        return found
    return [*(pair for pair in found if pair[0] not in rivals), (reading, trace)]


def _overlap(one: Reading, other: Reading) -> bool:
    a, b = one.board.corners, other.board.corners
    return contains(a, centre(b)) or contains(b, centre(a))
