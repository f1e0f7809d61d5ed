"""The one place where retries are made: a small best-first search above the runner."""

import heapq
import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Point, Quad, Rgb
from pipeline.core.corrections import Correction
from pipeline.core.findings import Findings, Log
from pipeline.core.game import Game, Retry
from pipeline.core.geometry import area, centre, contains
from pipeline.core.long_search import before_a_retry
from pipeline.core.parameters import Settings
from pipeline.core.runner import Trace, run
from pipeline.core.stage import Guess, Step
from pipeline.core.trust import Trust, assess, why_behind

MOST_RUNS = 16  # A count and not a time, so that a slow machine gives the same result.
RUNS_PER_SETTLED_BOARD = 4  # A page of many puzzles earns the runs that it needs.
RETRIES_SETTING = "source.retries"  # At "off", only the first run is made.

# The symptoms that the search itself names or looks for. `Retry` says what they mean.
NO_BOARD = "no_board"
REFUSED = "refused"
NEIGHBOUR = "neighbour"
CLEAR_GRID = "clear_grid"
OWN_GRID = "own_grid"  # Its lines look like the game's, so no other game is worth a glance yet.
OWN_BOARD = "own_board"  # It shows what no other game's board does, however badly it is read.

_SAME_SPOT = 0.03  # of the picture's long side
_SAME_CORNER = 0.03  # of a board's side: less than a row of a large one
_SMALLEST_UNREAD = 0.1  # of the main board's area. A smaller grid is yesterday's solution.

_NOTHING_LEFT = "No retry was left that could do better."
_OUT_OF_RUNS = "The search had used up its runs, with retries still untried."
_TURNED_OFF = "Retries are off."
_REPEAT = "Stopped after the {stage} stage, which found a board that was already read without concerns."


@dataclass(frozen=True, order=True)
class _Waiting:
    """A retry that a run has offered. The table's order counts first; then the run that came furthest."""

    priority: tuple[int, ...]
    retry: Retry = field(compare=False)
    guess: Guess = field(compare=False)
    parent: Trace = field(compare=False)  # whose leading stages it reuses
    parent_number: int = field(compare=False)

    @property
    def place(self) -> Point | None:
        """The middle of the board that it is about. A retry of the table's own settings is about the whole picture."""
        return self.guess.at or (_place_of(self.parent) if isinstance(self.retry.settings, str) else None)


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
    """Run a game's stages, and then again with its retries, while a board could be read better.

    Corrections are made afterwards, so that none moves the grid under it.
    """
    return corrected(_Search(game, image, dict(settings or {}), most_runs).findings(previous), corrections)


def corrected(findings: Findings, corrections: Sequence[Correction]) -> Findings:
    """The same boards, with these corrections in place of any that they had."""
    if all(trace.corrections == tuple(corrections) for trace in findings.traces):
        return findings
    traces = (run(trace.game, trace.image, trace.settings, trace, corrections) for trace in findings.traces)
    return replace(findings, traces=tuple(traces))


class _Search:
    """One game's attempts at one picture."""

    def __init__(self, game: Game, image: Rgb, pinned: Settings, most_runs: int) -> None:
        self._game = game
        self._image = image
        self._pinned = pinned
        self._most_runs = most_runs
        self._log = Log()
        self._waiting: list[_Waiting] = []
        self._order = itertools.count()
        self._found: list[_Found] = []
        self._sightings: list[Quad] = []
        self._made: list[_Waiting] = []
        self._rejections: list[Trace] = []  # the runs that cut a grid, and gave no board
        self._refused: list[Quad] = []  # the grids that are surely not the game's
        self._furthest: tuple[int, Trace] | None = None  # with its attempt's number

    def findings(self, previous: Trace | None) -> Findings:
        ending = _TURNED_OFF if self._pinned.get(RETRIES_SETTING) == "off" else _NOTHING_LEFT
        final = self._attempt({}, "", previous)
        while final is None and self._waiting and ending != _TURNED_OFF:
            turn = heapq.heappop(self._waiting)
            guessed = _merge(self._game, self._log.attempts[turn.parent_number - 1].guesses, turn.guess.settings)
            if self._log.has(guessed) or self._is_worn_out(turn) or not self._is_called_for(turn):
                continue
            if turn.retry.unless and any(defect.kind in turn.retry.unless for defect in turn.parent.defects):
                continue
            if len(self._log.attempts) >= self._most_runs + _earned_runs(self._found):
                ending = _OUT_OF_RUNS
                break
            self._made.append(turn)
            origin = f"{turn.retry.title}, after attempt {turn.parent_number}. {turn.guess.reason}".strip()
            before_a_retry(self._found[-1].trace if self._found else turn.parent)
            final = self._attempt(guessed, origin, turn.parent)
        if final:
            return final
        if self._found:
            return _with_boards(self._found, self._sightings, self._log, ending)
        assert self._furthest is not None
        return _with_no_board(*self._furthest, self._log, ending)

    def _attempt(self, guessed: Settings, origin: str, parent: Trace | None) -> Findings | None:
        """Make a run, and take in what it found and offers. It returns the findings if it ends the search."""
        log = self._log
        is_repeat = partial(_finds_a_settled_board, self._found)
        trace = run(self._game, self._image, {**guessed, **self._pinned}, parent, ends_with=is_repeat)
        number = log.add(trace, guessed, origin, parent)
        if is_repeat(trace.steps[-1]):
            log.settle(number, _REPEAT.format(stage=trace.steps[-1].stage.name))
        if trace.status == "error" and not self._found:
            log.settle(number, "Its error is reported, so that no later attempt hides it.", trace_index=0)
            return Findings((trace,), attempts=tuple(log.attempts))
        if trace.reading and (parts := next((step.outcome.parts for step in trace.steps if step.outcome.parts), ())):
            return _with_parts(number, trace, guessed, parts, log)
        if trace.reading:
            new = _Found(number, trace, trace.reading.board.corners, assess(trace.reading))
            if new.trust.settled and not self._game.several:
                return _with_only(new, self._found, log)
            self._found = _keep_best(self._found, new, log)
        else:
            self._note_refusal(trace)
        if self._furthest is None or _progress(trace) > _progress(self._furthest[1]):
            self._furthest = number, trace
        self._sightings += [corners for step in trace.steps for corners in step.outcome.sightings]
        promise = _promise(trace)
        for row, retry in enumerate(self._game.retries):
            for guess in _open_guesses(retry, trace):
                priority = row, -promise, -number, next(self._order)
                heapq.heappush(self._waiting, _Waiting(priority, retry, guess, trace, number))
        return None

    def _note_refusal(self, trace: Trace) -> None:
        """In a good picture, a grid is surely not the game's if it is clear, or if two looks reject it alike."""
        corners = _corners_of(trace)
        is_seconded = any(_end_alike(trace, other) for other in self._rejections)
        if corners and (CLEAR_GRID in trace.signs or is_seconded) and not trace.defects:
            self._refused.append(corners)
        self._rejections.append(trace)

    def _is_worn_out(self, turn: _Waiting) -> bool:
        def is_at_its_place(other: _Waiting) -> bool:
            if turn.place is None or other.place is None or not self._game.several:
                return True
            return bool(math.dist(turn.place, other.place) < _SAME_SPOT * max(self._image.shape))

        tries = sum(other.retry is turn.retry and is_at_its_place(other) for other in self._made)
        return tries >= turn.retry.tries

    def _is_called_for(self, turn: _Waiting) -> bool:
        """Whether its place shows one of its symptoms. Once a board has been read there, it is that board's."""
        when = set(turn.retry.when)
        place = turn.guess.at or _place_of(turn.parent)
        there = [board for board in self._found if place is None or contains(board.corners, place)]
        is_beside_a_puzzle = any(one.trust.settled and one.trust.precedence.unfinished for one in self._found)
        if is_beside_a_puzzle and there and all("outside" in board.trust.troubles for board in there):
            return False  # It is a neighbour that the picture cuts off.
        if not when.isdisjoint(turn.parent.signs):
            return True
        if there:
            return all(_shows(when, board.trust.troubles, board.trace) for board in there)
        if is_beside_a_puzzle:  # There, a grid that is refused is mostly a crossword or a table.
            return NEIGHBOUR in when and not (turn.parent.refused and turn.guess.at is None)
        is_refused = any(place is None or contains(corners, place) for corners in self._refused)
        trouble = REFUSED if is_refused else NO_BOARD
        return trouble in when if turn.guess.at else _shows(when, {trouble}, turn.parent)


def _shows(symptoms: set[str], troubles: Collection[str], trace: Trace) -> bool:
    """The picture is measured only if its defects are asked for."""
    if not troubles or not symptoms.isdisjoint(troubles):
        return bool(troubles)
    return any(defect.kind in symptoms for defect in trace.defects)


def _promise(trace: Trace) -> int:
    """Retries go on first from a run that read a board, and of those from one that surely cut it right."""
    return (trace.reading is not None) + (OWN_BOARD in trace.signs) + (CLEAR_GRID in trace.signs)


def _progress(trace: Trace) -> tuple[bool, int]:
    """Of runs that give no board, the one that says most is reported."""
    return CLEAR_GRID in trace.signs, len(trace.steps)


def _corners_of(trace: Trace) -> Quad | None:
    """Of the board that a run found, if it came that far."""
    if trace.reading:
        return trace.reading.board.corners
    return next((step.outcome.place for step in trace.steps if step.outcome.place), None)


def _place_of(trace: Trace) -> Point | None:
    corners = _corners_of(trace)
    return centre(corners) if corners else None


def _end_alike(one: Trace, other: Trace) -> bool:
    """Whether two runs that gave no board found it at the same place, and read it to the same end."""
    corners, other_corners = _corners_of(one), _corners_of(other)
    if not (corners and other_corners and _is_same_place(corners, other_corners)) or corners == other_corners:
        return False
    return one.refused.shape == other.refused.shape if one.refused and other.refused else one.failure == other.failure


def _earned_runs(found: Sequence[_Found]) -> int:
    return RUNS_PER_SETTLED_BOARD * sum(board.trust.settled for board in found)


def _finds_a_settled_board(found: Sequence[_Found], step: Step) -> bool:
    """A look for a second board mostly finds the first one again, which need not be read twice."""
    place = step.outcome.place
    return place is not None and any(board.trust.settled and _is_same_place(board.corners, place) for board in found)


def _is_same_place(one: Quad, other: Quad) -> bool:
    """Whether they have nearly the same corners, in any order."""
    distances = np.linalg.norm(np.array(one)[:, None] - np.array(other), axis=-1)
    return bool(distances.min(axis=1).max() < _SAME_CORNER * area(one) ** 0.5)


def _open_guesses(retry: Retry, trace: Trace) -> list[Guess]:
    """The ways to make a retry after a run, which change only what is still automatic."""
    if isinstance(retry.settings, str):
        guesses = [guess for step in trace.steps for guess in step.outcome.guesses if guess.kind == retry.settings]
    else:
        guesses = [Guess(retry.title, retry.settings)]
    still_automatic = trace.game.parameters.keys() - trace.settings.keys()
    reached = {key for step in trace.steps for key in step.stage.parameters}  # Any other would end in the same way.
    return [guess for guess in guesses if still_automatic >= guess.settings.keys() and reached & guess.settings.keys()]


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
        reason = why_behind(old.trust.quality, settled.trust.quality) or "it has concerns that a retry could mend"
        log.lose(old.number, settled.number, reason)
    log.settle(settled.number, "Kept: no retry could do better.", trace_index=0)
    return Findings((settled.trace,), attempts=tuple(log.attempts), ending=_NOTHING_LEFT)


def _with_parts(number: int, first: Trace, guessed: Settings, parts: Sequence[Settings], log: Log) -> Findings:
    """A sheet is read once. A retry could only talk a faint mark away."""
    log.settle(number, "Kept: the picture shows the learned page.", trace_index=0)
    traces = [first]
    for part in parts[1:]:
        trace = run(first.game, first.image, {**first.settings, **part}, first)
        number = log.add(trace, {**guessed, **part}, "The page has another grid.", first)
        log.settle(number, f"Kept as board {len(traces) + 1}.", trace_index=len(traces))
        traces.append(trace)
    return Findings(tuple(traces), attempts=tuple(log.attempts), ending=_NOTHING_LEFT, is_sheet=True)


def _with_no_board(number: int, furthest: Trace, log: Log, ending: str) -> Findings:
    log.settle(number, f"{log.attempts[number - 1].fate} No attempt came further.", trace_index=0)
    return Findings((furthest,), attempts=tuple(log.attempts), ending=ending)


def _with_boards(found: Sequence[_Found], sightings: Sequence[Quad], log: Log, ending: str) -> Findings:
    main, *others = sorted(found, key=lambda board: board.trust.precedence, reverse=True)
    log.settle(main.number, "Kept as the main board." if others else "Kept as the best reading.", trace_index=0)
    reported = [main]
    for board in others:
        not_main = f"It is not the main board: {why_behind(board.trust.precedence, main.trust.precedence)}."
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
