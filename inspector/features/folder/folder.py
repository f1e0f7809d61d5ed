"""Opening a folder, and having it read again whenever the tuning changes."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QFileDialog

from inspector.features.folder.bar import FolderBar
from inspector.features.folder.results import Finding, FolderResults, pictures_in
from inspector.jobs.service import Job
from inspector.ui.desk import Desk, Feature
from pipeline.core.geometry import cell_at
from pipeline.files.errors import explain
from pipeline.presets import Preset
from pipeline.tuning.trials import Preview, Trial, Tried, try_out

_QUIET_MS = 500  # How long after the last edit the folder is read again.


class Folder(Feature):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._folder = self.session.folder
        self.lane = desk.jobs.lane()
        self.results = FolderResults()
        self.preset = Preset()  # with which the results are being made
        self._wanted: Finding | None = None  # to select, once its picture is read
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)

        self._quiet.timeout.connect(self._read_with_new_settings)
        self._folder.listed.connect(self._list)
        self._folder.tuned.connect(self._follow_tuning)
        self.session.game_changed.connect(self._read_again)
        self.session.labels.changed.connect(self._follow_label)
        self.session.labels.confirmed.connect(self._go_on)
        self.session.ran.connect(self._select_wanted)

    @cached_property
    def bar(self) -> FolderBar:
        bar = FolderBar(self.desk)
        bar.strip.chosen.connect(self._open_picture)
        bar.errors.chosen.connect(self._open_finding)
        bar.cancel.clicked.connect(self._cancel_or_resume)
        return bar

    def ask(self) -> None:
        if name := QFileDialog.getExistingDirectory(self.desk.window, "Open Folder"):
            self.open(Path(name))

    def open(self, folder: Path) -> None:
        try:
            paths = pictures_in(folder)
        except OSError as error:
            self.desk.notice.say(f"Could not open {folder.name}. {explain(error)}")
            return
        if paths:
            self._folder.open(folder, paths)
        else:
            self.desk.notice.say(f"There are no pictures in {folder.name}.")

    def _list(self) -> None:
        self.lane.cancel()
        self.results = FolderResults(self._folder.pictures)
        self.preset = self._folder.settings.preset
        self.bar.display(self.results)
        if self._folder.path:
            self.bar.strip.go_to(0)
            self._read_on()
        self.announce()

    def show_row_of(self, picture: Path) -> None:
        """Move the strip to a picture that is being opened in another way."""
        if (row := self.results.row_of(picture)) is not None:
            with QSignalBlocker(self.bar.strip):
                self.bar.strip.go_to(row)

    def _open_picture(self, path: Path) -> None:
        self.session.open_file(path, adapt=self._folder.lend_to)

    def _go_on(self) -> None:
        """From a picture of the folder that was confirmed."""
        subject = self.session.subject
        if self._folder.path and subject and self.results.row_of(subject.path) == self.bar.strip.row:
            self.bar.strip.step(1, wrap=False)

    def _open_finding(self, finding: Finding) -> None:
        self._wanted = finding
        subject = self.session.subject
        index = self.results.row_of(finding.picture)
        if subject and subject.path == finding.picture and not self.session.is_loading:
            self._select_wanted()
        elif index == self.bar.strip.row:  # Something else has been opened since.
            self._open_picture(finding.picture)
        elif index is not None:
            self.bar.strip.go_to(index)

    def _select_wanted(self) -> None:
        shown = self.session.still
        if self._wanted is None or shown is None or self.session.is_loading:
            return
        picture, suspect = self._wanted
        if shown.subject.path == picture:
            if self.session.focus_board(suspect.place):  # The cell is selected when that board is on screen.
                return
            self.selection.select(cell_at(shown.reading.outlines, suspect.place) if shown.reading else None)
        self._wanted = None

    def _follow_tuning(self) -> None:
        self.bar.name_own_settings(self._folder.settings.left_out_of(self.editor.now))
        self._quiet.start()

    def _follow_label(self, picture: Path) -> None:
        if (index := self.results.row_of(picture)) is not None:
            self.results.label_changed(index)
            self._read_on()

    def _read_with_new_settings(self) -> None:
        if not self.editor.dragging and self._folder.settings.preset != self.preset:
            self._read_again()

    def _read_again(self) -> None:
        if self._folder.path:
            self.preset = self._folder.settings.preset
            self.results.settings_changed()
            self._read_on()

    def _read_on(self) -> None:
        """Read whatever is not up to date, one picture at a time."""
        assert self._folder.path
        cases = self.session.labels.read(self._folder.path)
        self.results.mark_confirmed(cases)
        rows = self.results.rows_to_read()
        paths = [self.results.entries[index].path for index in rows]
        game, settings = self.preset.game, self.preset.settings
        thumbnail = Preview(stage=None, view=0, side=self.bar.strip.thumbnail_side)

        def trial_for(path: Path) -> Trial:
            return Trial(path, game, settings, cases.get(path.name), preview=thumbnail, with_suspects=True)

        def task(job: Job) -> Iterator[tuple[int, Tried]]:
            return zip(rows, job.map(try_out, map(trial_for, paths)), strict=True)

        self.lane.stream(task, self._record, self._show_progress)
        self._show_progress()

    def _record(self, result: tuple[int, Tried]) -> None:
        index, tried = result
        self.results.record(index, tried)
        self.bar.strip.refresh_row(index, tried.preview)
        self._show_progress()

    def _cancel_or_resume(self) -> None:
        if self.lane.busy:
            self.lane.cancel()
            self._show_progress()
        else:
            self._read_on()

    def _show_progress(self) -> None:
        self.bar.refresh(reading_on=self.lane.busy)
