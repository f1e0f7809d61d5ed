"""What the worker computes for the window. No Qt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from inspector.document import Snapshot
from pipeline.core.arrays import Points, Rgb
from pipeline.core.game import Game
from pipeline.core.geometry import contains
from pipeline.core.parameters import Settings
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace, run
from pipeline.core.search import search
from pipeline.core.views import View
from pipeline.games import examine, games_named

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

    @property
    def reading(self) -> Reading | None:
        return self.subject.reading or self.trace.reading

    @property
    def outlines(self) -> Points | None:
        return self.reading.outlines if self.reading else None

    @property
    def guessed(self) -> Settings:
        return {key: value for key, value in self.trace.settings.items() if key not in self.snapshot.settings}


def compute(subject: Subject, snapshot: Snapshot, before: Shown | None, quick: bool = False) -> Shown:
    """Read a picture. A quick run, for the middle of a drag, keeps the guesses of the run before."""
    before = before if before and before.subject is subject else None
    previous = before.trace if before else None
    if quick and before and previous:
        trace = run(
            previous.game, subject.image, {**before.guessed, **snapshot.settings}, previous, snapshot.corrections
        )
        boards = tuple(trace if other is previous else other for other in before.boards)
    elif subject.live and subject.game:
        trace, *_ = boards = search(subject.game, subject.image, snapshot.settings, previous, most_runs=_LIVE_RUNS)[:1]
    else:
        games = [subject.game] if subject.game else games_named(snapshot.game)
        boards = examine(subject.image, games, snapshot.settings, previous, snapshot.corrections)
        chosen = (
            t for t in boards if t.reading and snapshot.focus and contains(t.reading.board.corners, snapshot.focus)
        )
        trace = next(chosen, boards[0])
    views = {}
    for step in trace.steps:
        name = step.stage.name
        views[name] = before.views[name] if before and before.trace.step(name) is step else step.views()
    return Shown(subject, snapshot, trace, boards, views)
