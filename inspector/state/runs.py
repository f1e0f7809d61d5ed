"""What the worker computes for the window. No Qt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from inspector.state.document import Snapshot
from inspector.state.store import fingerprint
from pipeline.core.arrays import Points, Rgb
from pipeline.core.game import Game
from pipeline.core.geometry import contains
from pipeline.core.parameters import Settings
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace, run
from pipeline.core.search import search
from pipeline.core.settings import own_settings
from pipeline.core.views import View
from pipeline.files.pdf import count_pages
from pipeline.files.pictures import load_picture
from pipeline.registry import examine, games_named

_LIVE_RUNS = 2


@dataclass(frozen=True, eq=False)
class Subject:
    """What is being looked at."""

    name: str
    image: Rgb
    key: str = ""  # under which its work is saved; a live frame has none
    path: Path | None = None
    warning: str = ""
    game: Game | None = None  # if it can be nothing else
    page: int = 1
    pages: int = 1
    turn_to: Callable[[int], "Subject"] | None = None  # loads another page
    live: bool = False
    reading: Reading | None = None  # of a live frame: the tracker's, which is steadier than that of one run


@dataclass(frozen=True, eq=False)
class Shown:
    """One run, as every pane shows it."""

    subject: Subject
    snapshot: Snapshot
    trace: Trace
    boards: tuple[Trace, ...]  # every board found, the main one first
    views: Mapping[str, Sequence[View]]  # by stage
    reading: Reading | None
    concealed: bool

    @property
    def outlines(self) -> Points | None:
        return self.reading.outlines if self.reading else None

    @property
    def guessed(self) -> Settings:
        return {key: value for key, value in self.trace.settings.items() if key not in self.snapshot.settings}


@dataclass(frozen=True)
class Drag:
    """The stage on screen, and where its views go as soon as they are ready, ahead of the later stages."""

    stage: str
    preview: Callable[[str, Sequence[View]], None]


def compute(
    subject: Subject, snapshot: Snapshot, before: Shown | None, drag: Drag | None = None, conceal: bool = False
) -> Shown:
    """Read a picture. In the middle of a drag, the guesses of the run before are kept."""
    before = before if before and before.subject is subject else None
    previous = before.trace if before else None
    if drag and before:
        trace = _follow(drag, snapshot, before)
        boards = tuple(trace if other is previous else other for other in before.boards)
    elif subject.live and subject.game:
        settings = own_settings(subject.game, snapshot.settings)
        trace, *_ = boards = search(subject.game, subject.image, settings, previous, most_runs=_LIVE_RUNS)[:1]
    else:
        games = [subject.game] if subject.game else games_named(snapshot.game)
        boards = examine(subject.image, games, snapshot.settings, previous, snapshot.corrections)
        chosen = (
            t for t in boards if t.reading and snapshot.focus and contains(t.reading.board.corners, snapshot.focus)
        )
        trace = next(chosen, boards[0])
    reading, views = subject.reading or trace.reading, {}
    for step in trace.steps:
        name, output = step.stage.name, step.outcome.output
        if before and before.trace.step(name) is step and before.concealed == conceal:
            views[name] = before.views[name]
        elif conceal and isinstance(output, Reading) and "solution" in output.forms.texts:
            views[name] = replace(step, outcome=replace(step.outcome, output=output.without_answers())).views()
        else:
            views[name] = step.views()
    hidden = reading.without_answers() if conceal and reading and "solution" in reading.forms.texts else reading
    return Shown(subject, snapshot, trace, boards, views, hidden, conceal)


def _follow(drag: Drag, snapshot: Snapshot, before: Shown) -> Trace:
    previous = before.trace
    settings = {**before.guessed, **own_settings(previous.game, snapshot.settings)}
    rerun = partial(run, previous.game, before.subject.image, settings, corrections=snapshot.corrections)
    if drag.stage in (stage.name for stage in previous.game.stages[:-1]):
        head = rerun(previous, until=drag.stage)
        if (step := head.step(drag.stage)) and step is not previous.step(drag.stage):
            drag.preview(drag.stage, step.views())
            previous = head
    return rerun(previous)


def file_subject(path: Path, page: int = 1) -> Subject:
    picture, pages = load_picture(path, page), count_pages(path)
    name, key = path.name + f", page {page} of {pages}" * (pages > 1), fingerprint(picture.pixels)
    return Subject(
        name, picture.pixels, key, path, picture.warning, page=page, pages=pages, turn_to=partial(file_subject, path)
    )
