"""Running the stages for the window, and gathering what its panels will show."""

import logging
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from inspector.state.snapshot import Snapshot
from inspector.state.subject import Subject
from pipeline.core.account import Entry, Section, account_of, defects_behind
from pipeline.core.arrays import Point, Points
from pipeline.core.concerns import Advice, Defect
from pipeline.core.findings import Attempt, Findings
from pipeline.core.game import Game
from pipeline.core.geometry import area, centre, contains
from pipeline.core.guarding import failing_game
from pipeline.core.parameters import Settings
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace, run
from pipeline.core.search import MOST_RUNS, corrected
from pipeline.core.settings import own_settings
from pipeline.core.views import LazyViews
from pipeline.files.errors import unexpected
from pipeline.registry import examine, games_named, other_advice, repeat

_LOG = logging.getLogger(__name__)
_ALIKE_IN_AREA = 0.8  # A board that has this share of the main one's area is its equal, as on a page of puzzles.
_CONCEALING = "concealed", "conceals_half_finished", "unfinished"

Preview = Callable[[str, LazyViews], None]  # takes a stage's name and its views


@dataclass(frozen=True)
class Request:
    """What to run, and how it will be looked at."""

    subject: Subject
    snapshot: Snapshot
    stage: str  # the one on screen
    view_index: int  # which of its views is
    dragging: bool
    concealed: bool  # whether solutions are kept from view
    origin: object = None  # who asked, and so whose run it is
    with_thumbnails: bool = True
    most_runs: int = MOST_RUNS  # of the search
    alone: bool = False  # whether any other boards are left out
    reading: Reading | None = None  # to show in place of the run's own
    findings: Findings | None = None  # of a search that still holds, and need not be made again
    attempt: Attempt | None = None  # of those, to show in place of the result
    conceals_half_finished: bool = False  # whether the solution of such a puzzle is kept from view in any case
    unfinished: bool = False  # whether a better attempt may follow, so that no answer is shown

    def as_shown(self, reading: Reading) -> Reading:
        if self.unfinished:
            return reading.without_answers()
        is_hidden = self.concealed or (self.conceals_half_finished and reading.is_half_finished)
        return reading.for_a_player() if is_hidden else reading

    def conceals_like(self, other: "Request") -> bool:
        return all(getattr(self, name) == getattr(other, name) for name in _CONCEALING)


@dataclass(frozen=True, eq=False)
class Shown:
    """One run, as every panel shows it."""

    request: Request
    trace: Trace
    boards: tuple[Trace, ...]  # every board found, in reading order
    views: "StageViews"
    reading: Reading | None
    findings: Findings | None = None  # A drag makes no search, and has neither these nor an account.
    attempt: Attempt | None = None  # that this run is
    visiting: bool = False  # whether that attempt is shown in place of the result
    account: Sequence[Section] = ()
    crash: Exception | None = None  # a fault of ours that ended the run
    verdict: str = ""  # its message, with the picture's worst defect. Only a search of a still picture measures that.
    defects: Sequence[Defect] = ()  # of the picture, if such a search met with trouble
    advice: Advice | None = None  # another way to read a picture in which no game was found
    tries: int = 0  # If it is not 0, the search has made this many attempts and goes on.

    @property
    def subject(self) -> Subject:
        return self.request.subject

    @property
    def snapshot(self) -> Snapshot:
        return self.request.snapshot

    @property
    def ms(self) -> float:
        """The time of the whole reading, with all its attempts."""
        return self.findings.ms if self.findings and self.findings.attempts else self.trace.ms

    @property
    def outlines(self) -> Points | None:
        return self.reading.outlines if self.reading else None

    @property
    def guessed(self) -> Settings:
        """The settings that the search chose, and not the user."""
        return {key: value for key, value in self.trace.settings.items() if key not in self.snapshot.settings}

    def has_new_guesses(self, before: "Shown | None") -> bool:
        """Whether it has guesses that an earlier run of the same subject, game and board had not."""
        if before is None or before.tries or before.visiting or self.visiting:
            return False
        if before.snapshot.focus != self.snapshot.focus:
            return False
        is_comparable = before.subject is self.subject and before.trace.game is self.trace.game
        return is_comparable and not self.guessed.items() <= before.guessed.items()

    def pins_for(self, key: str) -> Settings:
        """What a person's value for a setting must bring along, so that nothing else changes and that does."""
        guessed = self.guessed
        retries = [retry.settings for retry in self.trace.game.retries if not isinstance(retry.settings, str)]
        made = [settings for settings in retries if key in settings and settings.items() <= guessed.items()]
        return {other: value for settings in (*made, self.trace.pins_for(key)) for other, value in settings.items()}

    def has_other_board_at(self, place: Point) -> bool:
        return _board_at(place, [trace for trace in self.boards if trace is not self.trace]) is not None


def compute(request: Request, before: Shown | None, preview: Preview) -> Shown:
    """Read a picture, reusing what still holds of the run before.

    In a drag, the stage on screen is sent to `preview` as soon as it is ready, ahead of the later stages.
    """
    try:
        return _compute(request, before if before and before.subject is request.subject else None, preview)
    except Exception as error:  # noqa: BLE001 (Without a run, the window would go on showing the one before.)
        trace = run(failing_game(request.snapshot.game, unexpected(error)), request.subject.image)
        return replace(_shown(request, None, trace, (trace,)), crash=error)


def so_far(request: Request, before: Shown | None, trace: Trace, tries: int) -> Shown:
    """The stages of a search that goes on. It has no reading yet, and no origin, so no edit can rest on it."""
    unfinished = replace(request, origin=None, unfinished=True)
    return replace(_shown(unfinished, before.views if before else None, trace, (trace,)), reading=None, tries=tries)


def find_boards(
    subject: Subject, work: Snapshot, previous: Trace | None = None, most_runs: int = MOST_RUNS
) -> Findings:
    return examine(subject.image, _games_for(subject, work), work.settings, previous, work.corrections, most_runs)


def in_reading_order(findings: Findings) -> tuple[Trace, ...]:
    """Row by row and from the left, with the picture turned so that its main board stands upright."""
    if findings.main.reading is None or findings.is_sheet:
        return findings.traces
    turns = quarter_turns(findings.main.reading)
    corners = {trace: np.array(trace.reading.board.corners) for trace in findings.traces if trace.reading}
    # As complex numbers, points turn anticlockwise on screen when they are multiplied by -i.
    middles = {trace: complex(*centre(quad)) * (-1j) ** turns for trace, quad in corners.items()}
    rest = sorted(corners, key=lambda trace: middles[trace].imag)
    ordered: list[Trace] = []
    while rest:
        foot = middles[rest[0]].imag + math.sqrt(area(corners[rest[0]])) / 2
        row = [trace for trace in rest if middles[trace].imag <= foot]
        ordered += sorted(row, key=lambda trace: middles[trace].real)
        rest = rest[len(row) :]
    return tuple(ordered)


def quarter_turns(reading: Reading | None) -> int:
    """How often the picture must be turned anticlockwise for this board to stand upright."""
    if reading is None:
        return 0
    across, down = reading.outlines[-1].mean(axis=(0, 1)) - reading.outlines[0].mean(axis=(0, 1))
    return round(math.atan2(-across, down) / (math.pi / 2)) % 4


def _compute(request: Request, before: Shown | None, preview: Preview) -> Shown:
    work = request.snapshot
    if request.dragging and before:
        return _follow_drag(request, before, preview)

    previous = before.trace if before else None
    findings = request.findings or _findings_that_hold(request, before)
    findings = findings or find_boards(request.subject, work, previous, request.most_runs)
    boards = in_reading_order(findings)
    trace = _board_at(work.focus, boards) or _first_equal_of(findings.main, boards)
    if request.alone:
        boards = (trace,)
        findings = replace(findings, traces=boards, unread=())
    attempt = findings.attempt_behind(trace)
    visiting = request.attempt not in (None, attempt)
    if request.attempt and visiting:
        attempt = request.attempt
        trace = repeat(attempt, _games_for(request.subject, work), work.settings, trace, work.corrections)
        boards = (trace,)
    shown = _shown(request, before.views if before else None, trace, boards)
    account = _explain(findings, trace, shown.reading)
    shown = replace(shown, findings=findings, attempt=attempt, visiting=visiting, account=account)
    if request.alone:
        return shown
    verdict = trace.with_defect(shown.reading.message if shown.reading else trace.message)
    advice = before.advice if before and before.snapshot.game == work.game and not findings.main.reading else None
    advice = advice or (None if request.subject.game else other_advice(findings, work.game))
    return replace(shown, verdict=verdict, defects=defects_behind(findings, trace), advice=advice)


def _findings_that_hold(request: Request, before: Shown | None) -> Findings | None:
    """Neither a correction nor turning to another board needs a new search."""
    if before is None or before.findings is None or request.alone or before.snapshot == request.snapshot:
        return None
    work, findings = request.snapshot, before.findings
    if replace(before.snapshot, focus=work.focus, corrections=work.corrections) != work:
        return None
    if work.corrections == before.snapshot.corrections:
        return findings
    # Corrections have a say in the choice of the game.
    keeps_its_game = {correction.game for correction in work.corrections} == {findings.main.game.name}
    return corrected(findings, work.corrections) if findings.main.reading and keeps_its_game else None


def _first_equal_of(main: Trace, boards: Sequence[Trace]) -> Trace:
    """A page of puzzles begins with its first, but yesterday's small solution does not go before today's puzzle."""
    if main.reading is None:
        return main
    least_area = _ALIKE_IN_AREA * area(main.reading.board.corners)
    for trace in boards:
        board = trace.reading.board if trace.reading else None
        if board and area(board.corners) >= least_area and board.is_finished() == main.reading.board.is_finished():
            return trace
    return main


def _shown(request: Request, earlier: "StageViews | None", trace: Trace, boards: tuple[Trace, ...]) -> Shown:
    views = _views_of(trace, request, earlier)
    reading = request.reading or trace.reading
    return Shown(request, trace, boards, views, reading and request.as_shown(reading))


def _games_for(subject: Subject, work: Snapshot) -> Collection[Game]:
    return [subject.game] if subject.game else games_named(work.game)


def _explain(findings: Findings, trace: Trace, reading: Reading | None) -> list[Section]:
    """A reading is worth showing also if it can't be explained."""
    try:
        return account_of(findings, trace, reading)
    except Exception as error:  # noqa: BLE001 (it is logged, and the Why tab says so)
        _LOG.exception("A run could not be explained.")
        return [Section("This reading could not be explained", [Entry("", unexpected(error))])]


def _board_at(place: Point | None, boards: Sequence[Trace]) -> Trace | None:
    if place is None:
        return None
    for trace in boards:
        if trace.reading and contains(trace.reading.board.corners, place):
            return trace
    return None


def _follow_drag(request: Request, before: Shown, preview: Preview) -> Shown:
    """One run with the guesses of the run before, so that the picture changes by the dragged setting alone."""
    trace, views = before.trace, before.views
    settings = {**before.guessed, **own_settings(trace.game, request.snapshot.settings)}
    rerun = partial(run, trace.game, request.subject.image, settings, corrections=request.snapshot.corrections)
    all_but_the_last = [stage.name for stage in trace.game.stages[:-1]]
    if request.stage in all_but_the_last:
        up_to_the_stage = rerun(trace, until=request.stage)
        step = up_to_the_stage.step(request.stage)
        if step and step is not trace.step(request.stage):
            # The later steps still hold if this one's output is as it was.
            trace = replace(trace, steps=(*up_to_the_stage.steps, *trace.steps[len(up_to_the_stage.steps) :]))
            views = _views_of(trace, replace(request, with_thumbnails=False), views)
            preview(request.stage, views[request.stage])
    trace = rerun(trace)
    return _shown(request, views, trace, tuple(trace if board is before.trace else board for board in before.boards))


class StageViews(Mapping[str, LazyViews]):
    """A run's views, by stage. Listing a stage's takes time, so in a drag that waits until they are asked for."""

    def __init__(self, trace: Trace, request: Request, earlier: "StageViews | None") -> None:
        self._steps = {step.stage.name: step for step in trace.steps}
        self._request = request
        self._listed: dict[str, LazyViews] = {}
        if earlier:
            self._listed = {
                name: views for name, views in earlier._listed.copy().items() if self._shares(earlier, name)
            }

    def _shares(self, earlier: "StageViews", name: str) -> bool:
        step = earlier._steps[name]
        is_drawn_alike = earlier._request.conceals_like(self._request) or not isinstance(step.outcome.output, Reading)
        return self._steps.get(name) is step and is_drawn_alike

    def __getitem__(self, name: str) -> LazyViews:
        if name not in self._listed:
            step = self._steps[name]
            if isinstance(output := step.outcome.output, Reading):
                step = replace(step, outcome=replace(step.outcome, output=self._request.as_shown(output)))
            self._listed.setdefault(name, step.views())  # If two threads list them, both get the first.
        return self._listed[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._steps)

    def __len__(self) -> int:
        return len(self._steps)


def _views_of(trace: Trace, request: Request, earlier: StageViews | None) -> StageViews:
    """Those that will be on screen are built: the thumbnails, and the selected one."""
    views = StageViews(trace, request, earlier)
    if request.with_thumbnails:
        for of_stage in views.values():
            of_stage.nearest(of_stage.thumbnail)
    if request.stage in views:
        views[request.stage].nearest(request.view_index)
    return views
