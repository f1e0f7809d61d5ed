"""The round from an edit to the screen."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal, SignalInstance

from inspector.jobs.service import Jobs
from inspector.session.editor import Adapt, Editor, Saver
from inspector.session.folder import Labels, OpenFolder
from inspector.session.runner import Runner
from inspector.session.selection import OVERVIEW, Selection
from inspector.session.source import Source
from inspector.state.board import BoardState, LabelCheck, check_label, pending_cells
from inspector.state.document import Document
from inspector.state.runs import Request, Shown
from inspector.state.snapshot import CellChange, Snapshot
from inspector.state.store import Saved, reason_for
from inspector.state.subject import Subject, file_subject, image_subject
from pipeline.core.arrays import Point, Position, Rgb
from pipeline.core.findings import Attempt, Findings
from pipeline.core.parameters import AUTO, Settings
from pipeline.core.reading import Cell, Reading
from pipeline.core.teaching import EXAMPLES_SETTING
from pipeline.files.assets import SAMPLES
from pipeline.files.errors import InputError

Mode = Literal["solve", "play", "inspect"]
Concealment = Literal["none", "half-finished", "all"]  # the puzzles whose solutions are kept from view


class Session(QObject):
    """Whatever is opened or edited is run, and the run becomes `shown`. Features change it, and panels show it."""

    opened = Signal()  # `source` is new.
    edited = Signal()  # The next run will differ.
    game_changed = Signal()  # A user's game has new code.
    ran = Signal()  # `shown` is new.
    board_changed = Signal()  # `board` or `label_check` is new.
    mode_changed = Signal()
    changed = Signal()  # after any of those, and after any change of the selection
    noticed = Signal(str)  # a message that stays
    remarked = Signal(str)  # a passing one
    open_failed = Signal()
    about_to_close = Signal()  # the last chance to save; the window may yet stay open
    closed = Signal()

    def __init__(self, parent: QObject | None, jobs: Jobs, from_command_line: Snapshot) -> None:
        super().__init__(parent)
        self.saver = Saver(self)
        self.editor = Editor(self, from_command_line, self.saver, self._pins_for)
        self.selection = Selection(self)
        self.labels = Labels(self)
        self.folder = OpenFolder(self, self.editor, self.labels)
        self.runner = Runner(self, jobs, self.labels)
        self.source = Source(None)
        self.mode: Mode = "inspect"
        self.shown: Shown | None = None  # Until a new source is read, its search so far or the last one's run.
        self.board: BoardState | None = None  # of `shown`
        self.label_check = LabelCheck()  # of `shown`
        self._concealment: Concealment = "none"
        self._loading = jobs.lane()
        self._mode_before_play: Mode = self.mode
        self._game: tuple[Document[Any], Saved[Any]] | None = None  # that is being played
        self._when_read: Callable[[], None] | None = None

        self.editor.changed.connect(self.read_again)
        self.labels.changed.connect(self._follow_label)
        self.labels.noticed.connect(self.noticed)
        self.runner.done.connect(self._show)
        self.runner.advanced.connect(self._show_so_far)
        self.selection.stage_changed.connect(self._follow_stage)
        for signal in (self.selection.changed, self.runner.changed):
            signal.connect(self.changed)

    @property
    def subject(self) -> Subject | None:
        return self.source.subject

    @property
    def reading(self) -> Reading | None:
        return self.shown.reading if self.shown else None

    @property
    def concealed(self) -> bool:
        """Whether solutions are kept from view, always or for the picture on screen."""
        reading = self.still.reading if self.still else None
        is_withheld = self._concealment == "half-finished" and reading is not None and reading.style.concealed
        return self._concealment == "all" or is_withheld

    @property
    def current(self) -> Shown | None:
        """The run on screen, unless it is unfinished or of what was open before. Only on this may an edit rest."""
        return self.shown if self.shown and self.shown.request.origin is self.source else None

    @property
    def still(self) -> Shown | None:
        """The current run, unless it is one of many frames."""
        return self.current and self.source.held_still(self.current)

    @property
    def picture(self) -> Shown | None:
        """The still run, unless it is of a typed puzzle. Its picture can be read again with any settings."""
        return self.still if self.still and self.still.subject.game is None else None

    @property
    def labelled_folder(self) -> Path | None:
        """The folder of the picture on screen, if that has labels. It need not be open."""
        path = self.picture and self.picture.subject.path
        return path.parent if path and self.labels.known_in(path.parent) else None

    @property
    def is_up_to_date(self) -> bool:
        return self.source.is_up_to_date(self.current, self.editor.now)

    @property
    def is_loading(self) -> bool:
        return self._loading.busy

    @property
    def busy(self) -> bool:
        return self.is_loading or self.runner.busy

    @property
    def thumbnails_can_wait(self) -> bool:
        """In a drag the stage on screen and the board come first, unless something shows every stage."""
        shows_one_stage = self.mode == "inspect" and self.selection.stage != OVERVIEW and self.selection.cell is None
        return self.editor.dragging and shows_one_stage

    @property
    def pages(self) -> list[str]:
        """All that can be selected as the stage."""
        stages = self.shown.trace.game.stages if self.shown else ()
        return [*self.source.pages, *(stage.name for stage in stages)]

    @property
    def history(self) -> Document[Any]:
        """What Undo and Redo act on."""
        return self._game[0] if self._game else self.editor.document

    @property
    def saved(self) -> Saved[Any] | None:
        """Where that history's state is saved."""
        return self._game[1] if self._game else self.editor.saved

    def load(self, load: Callable[[], Subject], name: str, adapt: Adapt | None = None) -> None:
        """Load a subject in the background, and open it. If that fails, what is on screen stays."""

        def fail(error: InputError | OSError) -> None:
            self.noticed.emit(f"Could not open {name}. {reason_for(error)}")
            self.open_failed.emit()

        self._loading.start(lambda _job: load(), lambda subject: self.open(subject, adapt), failed=fail)

    def open_file(self, path: Path, adapt: Adapt | None = None) -> None:
        self.load(partial(file_subject, path), path.name, adapt)

    def open_image(self, image: Rgb, name: str, adapt: Adapt | None = None) -> None:
        self.load(partial(image_subject, image, name), name, adapt)

    def open(self, subject: Subject, adapt: Adapt | None = None) -> None:
        notice = self.editor.open_saved(subject, adapt or self._teaching_for(subject)) or subject.warning
        self.folder.follow_picture(subject.path)
        self._take_up(Source(subject))
        if notice:
            self.noticed.emit(notice)

    def _teaching_for(self, subject: Subject) -> Adapt | None:
        """A grid that was taught goes on to a file of several sheets, and to the pictures beside its own."""
        before = self.picture
        teaching = before.trace.game.teaching if before else None
        if not (before and teaching and teaching.is_of_any_grid and self.editor.now.settings.get(EXAMPLES_SETTING)):
            return None
        folder = subject.path and subject.path.parent
        is_beside = folder not in (None, SAMPLES) and before.subject.path and folder == before.subject.path.parent
        now = self.editor.now
        if subject.game or not (subject.pages > 1 or is_beside):
            return None
        return lambda own: now.carried_to(own) if own.game in (AUTO, now.game) else own

    def open_unsaved(self, source: Source, work: Snapshot | None = None) -> None:
        """Open a source whose work is saved nowhere, with this work or else with the tuning so far."""
        self._loading.cancel()
        self.editor.open_unsaved(work)
        self._take_up(source)

    def correct(
        self, position: Position, gesture: Hashable = None, *, token: str | None = None, given: bool | None = None
    ) -> None:
        """Set a cell's token, or whether it is a given. With neither, forget what was said of it."""
        self.correct_all([CellChange(position, token, given)], gesture)

    def correct_all(self, changes: Iterable[CellChange], gesture: Hashable = None) -> None:
        """As one step to undo."""
        if target := self.current and self.source.to_correct(self.current):
            reading, game = target
            work = self.editor.now
            for change in changes:
                if change.position in reading.cells:
                    work = change.applied_to(work, reading, game)
            self.editor.edit(work, gesture)

    def focus_board(self, place: Point) -> bool:
        """Switch to another board at this place in the picture. Returns whether there is one."""
        if self.still is None or not self.still.has_other_board_at(place):
            return False
        self.selection.select(None)
        self.editor.change(focus=place)
        return True

    def show_attempt(self, attempt: Attempt | None) -> None:
        """Show one of the search's attempts in place of the result, until the next edit. None goes back."""
        if self.still and self.is_up_to_date:
            self.run(self.still.findings, attempt)

    def when_read(self, act: Callable[[], None]) -> None:
        """Call this once the last edit is on screen, unless something else is opened first."""
        if self.is_up_to_date:
            act()
        else:
            self._when_read = act

    def conceal(self, concealment: Concealment) -> None:
        if concealment != self._concealment:
            self._concealment = concealment
            self.read_again()

    def set_mode(self, mode: Mode) -> None:
        if mode != "play":
            self._game = None
            self._mode_before_play = mode
        if mode != "inspect" and self.still and self.still.visiting:
            self.show_attempt(None)
        if mode != self.mode:
            self.mode = mode
            self._announce(self.mode_changed)

    def play(self, history: Document[Any], saved: Saved[Any]) -> None:
        """Go to Play, in which this game has Undo and Redo."""
        self._game = history, saved
        self.set_mode("play")

    def read_again(self) -> None:
        self.folder.follow_edit()
        self._show_pending()
        self._announce(self.edited)
        self.run()

    def run(self, findings: Findings | None = None, attempt: Attempt | None = None) -> None:
        if self.subject is None:
            return
        request = Request(
            subject=self.subject,
            snapshot=self.editor.now,
            stage=self.selection.stage,
            view_index=self.selection.view_index,
            dragging=self.editor.dragging,
            concealed=self._concealment == "all",
            conceals_half_finished=self._concealment == "half-finished",
            origin=self.source,
            with_thumbnails=not self.thumbnails_can_wait,
            findings=findings,
            attempt=attempt,
        )
        self.runner.run(self.source.adapt(request))

    def show_again(self) -> None:
        """Give the panels what the source now makes of the last run, without waiting for another."""
        if self.current:
            self._show(self.current)

    def close(self) -> None:
        self.editor.end_drag()
        self.runner.stop()
        self.closed.emit()

    def _take_up(self, source: Source) -> None:
        self.source = source
        self._when_read = None
        self.selection.forget_subject()
        self.set_mode(self._mode_before_play)
        self.opened.emit()
        self.read_again()

    def _show(self, ended: Shown) -> None:
        if ended.request.origin is not self.source:
            return
        run = self.source.to_show(ended)
        if run.has_new_guesses(self.shown):  # Otherwise a setting would seem to do nothing.
            name = run.subject.name  # The remark may outlast the picture.
            self.remarked.emit(f"That did not read well, so Gridlens read {name} another way. Why (F4) says how.")
        self.shown = run
        target = self.source.to_correct(run)
        self.selection.follow(target[0] if target else None, self.pages)
        self._make_board(run)
        self.board_changed.emit()
        self._announce(self.ran)
        if self._when_read and self.is_up_to_date:
            act = self._when_read
            self._when_read = None
            act()

    def _show_so_far(self, request: Request, run: Shown) -> None:
        if request.origin is not self.source:
            return
        self.shown = run
        self.selection.follow(None, self.pages)
        self._make_board(run)
        self.board_changed.emit()
        self._announce(self.ran)

    def _pins_for(self, key: str) -> Settings:
        return self.current.pins_for(key) if self.current else {}

    def _make_board(self, run: Shown) -> None:
        is_labellable = self.picture is not None and run.subject.page == 1  # A label names no page.
        self.label_check = check_label(run, self.labels.case_of(run.subject.path) if is_labellable else None)
        self.board = BoardState(run.reading, self._pending(), self.label_check.labelled) if run.reading else None

    def _pending(self) -> dict[Position, Cell]:
        return pending_cells(self.still, self.editor.now) if self.still else {}

    def _show_pending(self) -> None:
        if self.board and ((pending := self._pending()) or self.board.pending):
            self.board = BoardState(self.board.reading, pending, self.label_check.labelled)
            self.board_changed.emit()

    def _follow_label(self) -> None:
        if self.current:
            self._make_board(self.current)
            self._announce(self.board_changed)

    def _follow_stage(self) -> None:
        """Whatever goes to a stage, such as a button of the verdict, needs the stages on screen."""
        if self.selection.stage not in self.source.pages:
            self.set_mode("inspect")

    def _announce(self, signal: SignalInstance) -> None:
        signal.emit()
        self.changed.emit()
