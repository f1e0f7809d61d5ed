"""The window's state: the picture, the user's changes, the latest run and the selection."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from inspector.jobs.worker import Worker
from inspector.state.document import Document
from inspector.state.runs import Request, Shown, compute
from inspector.state.snapshot import Snapshot
from inspector.state.store import Saved
from inspector.state.subject import Subject, file_subject, fingerprint
from inspector.state.work import saved_work
from pipeline.core.arrays import Point, Position, Rgb
from pipeline.core.corrections import Correction
from pipeline.core.geometry import cell_at, centre, contains
from pipeline.core.parameters import AUTO, Value
from pipeline.core.reading import Reading
from pipeline.files.assets import SAMPLE
from pipeline.files.errors import InputError

OVERVIEW, LIVE = "overview", "live"  # pages that are listed with the stages
Corrector = Callable[[Position, dict[str, Any]], None]


class Session(QObject):
    opened = Signal()
    edited = Signal()
    ran = Signal()
    previewed = Signal(str, object)  # a stage and its views, from the worker, before the run ends
    selected = Signal()  # the cell
    staged = Signal()  # the stage
    noticed = Signal(str)
    remarked = Signal(str)

    def __init__(self, parent: QObject, start: Snapshot) -> None:
        super().__init__(parent)
        self.subject: Subject | None = None
        self.shown: Shown | None = None
        self.document = Document(start, self._changed)
        self.stage = OVERVIEW
        self.concealed = False  # whether solutions are kept from view
        self.cell: Position | None = None
        self._start = start
        self._place: Point | None = None  # The selection stays at its place through a turn.
        self._saved: Saved[Snapshot] | None = None
        self._drags, self.dragging = 0, False
        self._corrector: Corrector | None = None  # While it is live, corrections go to the tracker.
        self._suspended: Subject | None = None  # the picture that live mode interrupted
        self._latest: Shown | None = None  # the worker's own, which may be newer than `shown`
        self._runner, self._loader = Worker(self), Worker(self)
        self._runner.done.connect(self._show)
        self._loader.done.connect(self._loaded)

    @property
    def busy(self) -> bool:
        return self._runner.busy or self._loader.busy

    @property
    def reading(self) -> Reading | None:
        return self.shown.reading if self.shown else None

    @property
    def pages(self) -> list[str]:
        stages = self.shown.trace.game.stages if self.shown else ()
        return [*([LIVE] if self._corrector else []), OVERVIEW, *(stage.name for stage in stages)]

    def go_live(self, corrector: Corrector) -> None:
        """The tuning carries over, but not what mends one picture."""
        if self._corrector is None:
            self.end_drag()
            self._suspended, self._saved, self.subject = self.subject, None, None
            self.document = Document(self.document.now.carried_to(Snapshot()), self._changed)
        self._corrector = corrector
        self.select(None)
        self.show_stage(LIVE)

    def show_frame(self, subject: Subject) -> None:
        self.subject = subject
        self._rerun()

    def resume(self) -> None:
        self._loaded((self._suspended, None)) if self._suspended else self.open_file(SAMPLE)

    def close(self) -> None:
        self.end_drag()
        self._loader.stop()
        self._runner.stop()

    def open_file(self, path: Path, adapt: Callable[[Snapshot], Snapshot] | None = None) -> None:
        self.open(lambda: file_subject(path), path.name, adapt)

    def open_image(self, image: Rgb, name: str, adapt: Callable[[Snapshot], Snapshot] | None = None) -> None:
        self.open(lambda: Subject(name, image, fingerprint(image)), name, adapt)

    def open(self, load: Callable[[], Subject], name: str, adapt: Callable[[Snapshot], Snapshot] | None = None) -> None:
        """Load in the background. If that fails, what is on screen stays. `adapt` alters the saved work."""

        def job() -> Any:
            try:
                return load(), adapt
            except InputError as error:
                return f"Could not open {name}. {error}"

        self._loader.submit(job)

    def _loaded(self, result: Any) -> None:
        if isinstance(result, str):
            self.noticed.emit(result)
            return
        subject, adapt = result
        self.end_drag()
        self._corrector = self._suspended = None
        self._saved = saved_work(subject.key)
        snapshot, notice = self._saved.load()
        snapshot = snapshot or Snapshot()
        # What the command line asked for overrules what was saved.
        game = snapshot.game if self._start.game == AUTO else self._start.game
        snapshot = replace(snapshot, game=game, settings={**snapshot.settings, **self._start.settings})
        self.subject, self.document = subject, Document(adapt(snapshot) if adapt else snapshot, self._changed)
        self.select(None)
        self.opened.emit()
        self.edited.emit()
        if notice or subject.warning:
            self.noticed.emit(notice or subject.warning)
        self._rerun()

    def edit(self, snapshot: Snapshot, gesture: Hashable = None) -> None:
        self.document.edit(snapshot, ("drag", self._drags) if self.dragging else gesture)

    def set(self, key: str, value: Value | None) -> None:
        self.edit(self.document.now.with_setting(key, value))

    def begin_drag(self) -> None:
        self._drags, self.dragging = self._drags + 1, True

    def end_drag(self) -> None:
        if self.dragging:
            self.dragging = False
            self._changed()

    def correct(self, position: Position, gesture: Hashable = None, **change: Any) -> None:
        """Set a cell's `token` or `given`. With neither, forget what was said of it."""
        if self._corrector:
            self._corrector(position, change)
        if self._corrector or self.shown is None or (reading := self.reading) is None:
            return
        now = self.document.now
        here = [
            c for c in now.corrections if c not in reading.set_aside and cell_at(reading.outlines, c.place) == position
        ]
        fresh = Correction(centre(reading.outlines[position]), reading.shape, game=self.shown.trace.game.name)
        new = [replace(here[-1] if here else fresh, **change)] if change else []
        self.edit(replace(now, corrections=(*(c for c in now.corrections if c not in here), *new)), gesture)

    def focus_board(self, place: Point) -> bool:
        """Switch to another board at this place in the source, if there is one."""
        others = [t.reading for t in self.shown.boards if t is not self.shown.trace] if self.shown else []
        if any(other and contains(other.board.corners, place) for other in others):
            self.select(None)
            self.edit(replace(self.document.now, focus=place))
            return True
        return False

    def select(self, position: Position | None) -> None:
        reading = self.reading
        self.cell = position if reading and position in reading.cells else None
        self._place = centre(reading.outlines[self.cell]) if reading and self.cell else None
        self.selected.emit()

    def conceal(self, on: bool) -> None:
        if on != self.concealed:
            self.concealed = on
            self.edited.emit()
            self._rerun()

    def show_stage(self, name: str) -> None:
        self.stage = name
        self.staged.emit()

    def _changed(self) -> None:
        if self._saved and not self.dragging and (notice := self._saved.save(self.document.now)):
            self.noticed.emit(notice)
        self.edited.emit()
        self._rerun()

    def _rerun(self) -> None:
        subject, snapshot, conceal = self.subject, self.document.now, self.concealed
        if subject is None:
            return

        request = Request(subject, snapshot, self.stage, self.dragging, conceal)

        def job() -> Shown:
            self._latest = compute(request, self._latest, self.previewed.emit)
            return self._latest

        self._runner.submit(job)

    def _remark_on_guesses(self, shown: Shown) -> None:
        """A setting can seem to do nothing because an automatic choice has stepped around it."""
        if (before := self.shown) and before.subject is shown.subject and before.trace.game is shown.trace.game:
            changed = [
                f"{key} is now {value}" for key, value in shown.guessed.items() if before.guessed.get(key) != value
            ]
            if changed:
                self.remarked.emit(f"Chosen automatically: {', '.join(changed)}. Set it yourself to hold it still.")

    def _show(self, shown: Shown) -> None:
        if shown.subject is self.subject or (shown.subject.live and self._corrector):
            self._remark_on_guesses(shown)
            self.shown, reading = shown, shown.reading
            if shown.subject.live:
                self.cell = self.cell if reading and self.cell in reading.cells else None
            else:
                self.cell = cell_at(reading.outlines, self._place) if reading and self._place else None
            if self.stage not in self.pages:
                self.stage = OVERVIEW
            self.ran.emit()
