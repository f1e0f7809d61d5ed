"""The one place where guesses are tried: a small best-first search above the runner."""

import heapq
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Point, Quad, Rgb
from pipeline.core.attempts import Log
from pipeline.core.corrections import Correction
from pipeline.core.findings import Findings
from pipeline.core.game import Game
from pipeline.core.geometry import area, centre, contains
from pipeline.core.parameters import Settings
from pipeline.core.runner import Step, Trace, run
from pipeline.core.stage import Guess
from pipeline.core.trust import Trust, assess, why_behind

MOST_RUNS = 16  # A count and not a time, so that a slow machine gives the same result.
RUNS_PER_SETTLED_BOARD = 4  # A page of many puzzles earns the runs that it needs.
_SAME_CORNER = 0.03  # of a board's side: less than a row of the largest Sudoku
_SMALLEST_UNREAD = 0.1  # of the main board's area. A smaller grid is yesterday's solution.

_NOTHING_LEFT = "No guess was left that could do better."
_OUT_OF_RUNS = "The search had used up its runs, with guesses still untried."
_REPEAT = "Stopped after the {stage} stage, which found a board that was already read without concerns."


@dataclass(frozen=True, order=True)
class _Waiting:
    """A run that is yet to be made. The cheapest goes first, and of equals the one that was offered first."""

    cost: float
    order: int
    guessed: Settings = field(compare=False)
    at: Point | None = field(compare=False)  # the place in the source that it concerns
    parent: Trace | None = field(compare=False)  # the run that offered it, whose leading stages it reuses
    origin: str = field(compare=False)


class _Found(NamedTuple):
    """The best reading so far of one board."""

    number: int  # of its attempt
    trace: Trace
    corners: Quad
    trust: Trust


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
    waiting = [_Waiting(0, next(order), {}, None, previous, "")]
    log = Log()
    found: list[_Found] = []
    sightings: list[Quad] = []
    furthest: tuple[int, Trace] | None = None  # with its attempt's number
    ending = _NOTHING_LEFT
    while waiting:
        turn = heapq.heappop(waiting)
        if log.has(turn.guessed) or _is_needless(turn, found):
            continue
        if len(log.attempts) >= most_runs + _earned_runs(found):
            ending = _OUT_OF_RUNS
            break
        is_repeat = partial(_finds_a_settled_board, found)
        trace = run(game, image, {**turn.guessed, **pinned}, turn.parent, corrections, ends_with=is_repeat)
        number = log.add(trace, turn.guessed, turn.origin, turn.parent)
        if is_repeat(trace.steps[-1]):
            log.settle(number, _REPEAT.format(stage=trace.steps[-1].stage.name))
        if trace.status == "error" and not found:
            log.settle(number, "Its error is reported, so that no later attempt hides it.", trace_index=0)
            return Findings((trace,), attempts=tuple(log.attempts))
        if trace.reading:
            new = _Found(number, trace, trace.reading.board.corners, assess(trace.reading))
            if new.trust.settled and not game.several:
                return _with_only(new, found, log)
            found = _keep_best(found, new, log)
        if furthest is None or len(trace.steps) > len(furthest[1].steps):
            furthest = number, trace
        sightings += [corners for step in trace.steps for corners in step.outcome.sightings]
        for stage, guess in _open_guesses(trace):
            if _is_refused_beside_a_board(trace, found) and _is_about(guess, trace):
                continue
            guessed = _merge(game, turn.guessed, guess.settings)
            origin = f"Offered by the {stage} stage of attempt {number}. {guess.reason}".strip()
            heapq.heappush(waiting, _Waiting(turn.cost + guess.cost, next(order), guessed, guess.at, trace, origin))
    if found:
        return _with_boards(found, sightings, log, ending)
    assert furthest is not None
    return _with_no_board(*furthest, log, ending)


def _earned_runs(found: Sequence[_Found]) -> int:
    return RUNS_PER_SETTLED_BOARD * sum(board.trust.settled for board in found)


def _is_needless(turn: _Waiting, found: Sequence[_Found]) -> bool:
    """Whether a board at the run's place is already read too well to be worth its cost."""
    if turn.at is None:
        return False
    there = [board.trust for board in found if contains(board.corners, turn.at)]
    return any(turn.cost > trust.worth_trying for trust in there)


def _finds_a_settled_board(found: Sequence[_Found], step: Step) -> bool:
    """A look for a second board mostly finds the first one again, which need not be read twice."""
    place = step.outcome.place
    return place is not None and any(board.trust.settled and _is_same_place(board.corners, place) for board in found)


def _is_about(guess: Guess, trace: Trace) -> bool:
    """Whether a guess concerns the place that a run read."""
    places = [step.outcome.place for step in trace.steps if step.outcome.place]
    return guess.at is not None and any(contains(place, guess.at) for place in places)


def _is_refused_beside_a_board(trace: Trace, found: Sequence[_Found]) -> bool:
    """Whether a run cut up a grid and refused it, though another is read. That is mostly a crossword or a table."""
    is_refused = bool(trace.failure) and len(trace.steps) == len(trace.game.stages)
    return is_refused and any(board.trust.settled and board.trust.standing.unfinished for board in found)


def _is_same_place(one: Quad, other: Quad) -> bool:
    """Whether they have nearly the same corners, in any order."""
    distances = np.linalg.norm(np.array(one)[:, None] - np.array(other), axis=-1)
    return bool(distances.min(axis=1).max() < _SAME_CORNER * area(one) ** 0.5)


def _open_guesses(trace: Trace) -> Iterator[tuple[str, Guess]]:
    """The guesses that change only what is still automatic, each with the name of the stage that offers it."""
    still_automatic = trace.game.parameters.keys() - trace.settings.keys()
    for step in trace.steps:
        for guess in step.outcome.guesses:
            if still_automatic.issuperset(guess.settings):
                yield step.stage.name, guess


def _merge(game: Game, guessed: Settings, new: Settings) -> Settings:
    """Add a guess, dropping those made for later stages, whose grounds it changes."""
    stage_of = {key: index for index, stage in enumerate(game.stages) for key in stage.parameters}
    first_changed = min(stage_of[key] for key in new)
    kept = {key: value for key, value in guessed.items() if stage_of[key] <= first_changed}
    return {**kept, **new}


def _keep_best(found: list[_Found], new: _Found, log: Log) -> list[_Found]:
    """A new reading takes the place of all that it overlaps, if it is better than each."""
    overlapped = [old for old in found if _overlap(old.corners, new.corners)]
    for old in overlapped:
        if reason := why_behind(new.trust.quality, old.trust.quality):
            log.lose(new.number, old.number, reason)
            return found
    for old in overlapped:
        log.lose(old.number, new.number, why_behind(old.trust.quality, new.trust.quality))
    return [*(old for old in found if old not in overlapped), new]


def _overlap(one: Quad, other: Quad) -> bool:
    return contains(one, centre(other)) or contains(other, centre(one))


def _with_only(settled: _Found, earlier: Sequence[_Found], log: Log) -> Findings:
    """In a game that has one board to a picture, the first settled reading ends the search."""
    for old in earlier:
        reason = why_behind(old.trust.quality, settled.trust.quality) or "it has concerns that a guess could mend"
        log.lose(old.number, settled.number, reason)
    log.settle(settled.number, "Kept: no guess could do better.", trace_index=0)
    return Findings((settled.trace,), attempts=tuple(log.attempts), ending=_NOTHING_LEFT)


def _with_no_board(number: int, furthest: Trace, log: Log, ending: str) -> Findings:
    log.settle(number, f"{log.attempts[number - 1].fate} No attempt came further.", trace_index=0)
    return Findings((furthest,), attempts=tuple(log.attempts), ending=ending)


def _with_boards(found: Sequence[_Found], sightings: Sequence[Quad], log: Log, ending: str) -> Findings:
    main, *others = sorted(found, key=lambda board: board.trust.standing, reverse=True)
    log.settle(main.number, "Kept as the main board." if others else "Kept as the best reading.", trace_index=0)
    reported = [main]
    for board in others:
        not_main = f"It is not the main board: {why_behind(board.trust.standing, main.trust.standing)}."
        if board.trust.stands_alone:
            log.settle(board.number, f"Kept as board {len(reported) + 1}. {not_main}", trace_index=len(reported))
            reported.append(board)
        else:
            log.settle(board.number, f"Left out, since it is cut off or its layout is in doubt. {not_main}")
    traces = tuple(board.trace for board in reported)
    return Findings(traces, _unread(sightings, reported), tuple(log.attempts), ending)


def _unread(sightings: Sequence[Quad], reported: Sequence[_Found]) -> tuple[Quad, ...]:
    """The boards that were seen, and are none of those reported. The first of these is the main one."""
    accounted_for = [board.corners for board in reported]
    least_area = _SMALLEST_UNREAD * area(reported[0].corners)
    unread: list[Quad] = []
    for corners in sightings:
        if area(corners) >= least_area and not any(_overlap(corners, other) for other in (*accounted_for, *unread)):
            unread.append(corners)
    return tuple(unread)
