"""A folder of pictures, read in the background, with the confirmed ones as a test of every change."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QObject, QTimer
from PySide6.QtWidgets import QCheckBox, QFileDialog, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from inspector.jobs.background import Background
from inspector.panels.film_strip import THUMBNAIL, FilmStrip, FolderModel
from inspector.window.widgets import button, configured, plain_label
from inspector.window.workbench import Workbench
from pipeline.files.assets import SAMPLES
from pipeline.files.errors import InputError, explain
from pipeline.files.labels import TRUTH
from pipeline.files.pictures import SUFFIXES
from pipeline.presets import Preset
from pipeline.registry import tuning_of
from pipeline.tuning.processes import Mapper
from pipeline.tuning.trials import Preview, Trial, Tried, try_out

_QUIET_MS = 500


class Folder(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._session = bench, bench.session
        self.path: Path | None = None
        self.model, self.background = FolderModel(), Background(self)
        self._preset = Preset()  # with which the folder is being read
        self._read: set[int] = set()  # the rows that have been, with it
        self._before: dict[int, bool] = {}  # which confirmed rows were right with the settings before
        self._confirmed: list[int] = []
        self._timer = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._build()
        self._add_actions()
        self._timer.timeout.connect(self._retune)
        self.background.yielded.connect(self._record)
        self.background.finished.connect(self._show_progress)
        bench.session.edited.connect(self._timer.start)
        bench.session.opened.connect(self._leave_if_elsewhere)
        bench.closing.connect(self._timer.stop)
        bench.closing.connect(self.background.close)

    def _build(self) -> None:
        self.strip, self.summary = FilmStrip(self.model), plain_label()
        self.only_doubtful = QCheckBox("Only those that need a look")
        self.progress = configured(QProgressBar(format="%v of %m"), maximumWidth=160, accessibleName="Pictures read")
        self.cancel, self.change = button("Cancel", self._stop_or_resume), button("", self._open_broken)
        self.change.setToolTip(
            "What the last change of settings did to the confirmed pictures. Click for a broken one."
        )
        self.bar = QWidget()
        top, layout = QHBoxLayout(), QVBoxLayout(self.bar)
        top.addWidget(self.summary, 1)
        for widget in (self.change, self.only_doubtful, self.progress, self.cancel):
            top.addWidget(widget)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addLayout(top)
        layout.addWidget(self.strip)
        self._bench.add_below_pages(self.bar)
        self.bar.hide()
        self.strip.selectionModel().currentChanged.connect(self._open)
        self.only_doubtful.toggled.connect(self._filter)

    def _add_actions(self) -> None:
        menus = self._bench.menus
        menus.add("File", "Open &Folder…", self._ask, "Ctrl+Shift+O")
        menus.add("File", "&Next Picture", partial(self.step, 1), "Ctrl+PgDown", when=lambda: self.path)
        menus.add("File", "Pr&evious Picture", partial(self.step, -1), "Ctrl+PgUp", when=lambda: self.path)
        menus.add("File", "&Close Folder", self.close, when=lambda: self.path)
        menus.add("Tune", "&Confirm", self.confirm, "Ctrl+Return", when=self._confirmable).setToolTip(
            f"Record this board as the truth, in the folder's {TRUTH}"
        )

    def _ask(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._bench, "Open Folder"):
            self.open(Path(name))

    def open(self, folder: Path) -> None:
        try:
            paths = [p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES and not p.name.startswith(".")]
        except OSError as error:
            self._bench.notice.say(f"Could not open {folder.name}. {explain(error)}")
            return
        if not paths:
            self._bench.notice.say(f"There are no pictures in {folder.name}.")
            return
        self.path, self._preset, self._read, self._before = folder, self._wanted(), set(), {}
        self.model.fill(sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(12), path.name.lower())))
        self.only_doubtful.setChecked(False)
        self.bar.show()
        self.strip.setCurrentIndex(self.model.index(0))
        self._scan()

    def close(self) -> None:
        self.background.cancel()
        self.path = None
        self.model.fill([])
        self.bar.hide()
        self._bench.menus.refresh()

    def step(self, way: int) -> None:
        count, row = len(self.model.entries), self.strip.currentIndex().row()
        rows = ((row + way * distance) % count for distance in range(1, count + 1))
        self.strip.setCurrentIndex(self.model.index(next((r for r in rows if not self.strip.isRowHidden(r)), row)))

    def _confirmable(self) -> Path | None:
        subject = self._session.shown.subject if self._session.shown else None
        picture = subject and subject.path and not subject.game and subject.path.suffix.lower() != ".pdf"
        return subject.path if subject and subject.path and picture and subject.path.parent != SAMPLES else None

    def confirm(self) -> None:
        if (shown := self._session.shown) is None or (path := self._confirmable()) is None:
            return
        if self._session.busy:  # The last correction is not on screen yet.
            QTimer.singleShot(30, self, self.confirm)
            return
        try:
            self._bench.labels.confirm(
                path, shown.reading.board if shown.reading else None, shown.boards.index(shown.trace)
            )
        except (OSError, InputError) as error:
            self._bench.notice.say(f"Could not confirm it. {explain(error) if isinstance(error, OSError) else error}")
            return
        self._bench.status.tell(f"Confirmed {'the board' if shown.reading else 'that there is no board'} in {TRUTH}.")
        self._bench.menus.refresh()
        if self.path:
            self._read.discard(row := self.strip.currentIndex().row())
            self._before.pop(row, None)
            self._scan()

    def _open(self, index: QModelIndex) -> None:
        if index.isValid():
            self._session.loader.open_file(self.model.entries[index.row()].path, self._session.editor.now.carried_to)

    def _leave_if_elsewhere(self) -> None:
        subject = self._session.subject
        if self.path and subject and subject.path and subject.path.parent != self.path:
            self.close()

    def _wanted(self) -> Preset:
        return Preset(
            self._session.editor.now.game,
            tuning_of(self._session.editor.now.game, self._session.editor.now.settings),
        )

    def _retune(self) -> None:
        if self.path and not self._session.editor.dragging and self._wanted() != self._preset:
            entries = self.model.entries
            self._before |= {row: bool(entries[row].right) for row in self._read if entries[row].right is not None}
            self._preset, self._read = self._wanted(), set()
            self._scan()

    def _scan(self) -> None:
        """Read what is unread with the present settings, the confirmed pictures first."""
        assert self.path
        cases, entries, preset = self._bench.labels.cases_in(self.path), self.model.entries, self._preset
        self._confirmed = [row for row, entry in enumerate(entries) if entry.path.name in cases]
        rows = [row for row in dict.fromkeys([*self._confirmed, *range(len(entries))]) if row not in self._read]
        preview = Preview("source", 0, round(THUMBNAIL * self.strip.devicePixelRatioF()))

        def task(each: Mapper[Tried]) -> Iterator[tuple[int, Tried]]:
            paths = (entries[row].path for row in rows)
            trials = (Trial(p, preset.game, preset.settings, cases.get(p.name), preview=preview) for p in paths)
            yield from zip(rows, each(try_out, trials), strict=True)

        self.background.start(task)
        self._show_progress()

    def _stop_or_resume(self) -> None:
        self.background.cancel() if self.background.busy else self._scan()
        self._show_progress()

    def _record(self, result: tuple[int, Tried]) -> None:
        row, tried = result
        self._read.add(row)
        self.model.record(row, tried)
        if self.only_doubtful.isChecked():
            self.strip.setRowHidden(row, not self.model.entries[row].needs_a_look)
        self._show_progress()

    def _filter(self, on: bool) -> None:
        for row, entry in enumerate(self.model.entries):
            self.strip.setRowHidden(row, on and not entry.needs_a_look)

    def _changed(self, now_right: bool) -> list[int]:
        compared = (row for row in self._confirmed if row in self._read and row in self._before)
        return [row for row in compared if self.model.entries[row].right == now_right != self._before[row]]

    def _show_progress(self) -> None:
        entries = self.model.entries
        self.progress.setMaximum(len(entries))
        self.progress.setValue(len(self._read))
        self.cancel.setText("Cancel" if self.background.busy else "Resume")
        for widget in (self.progress, self.cancel):
            widget.setVisible(len(self._read) < len(entries))
        right = sum(bool(entries[row].right) for row in self._confirmed if row in self._read)
        doubtful = sum(entry.needs_a_look for entry in entries)
        self.summary.setText(
            f"{len(entries)} pictures, {doubtful} need a look. Confirmed: {right} of {len(self._confirmed)} right."
        )
        more = "…" if not self._read.issuperset(self._confirmed) else ""
        self.change.setText(f"mended {len(self._changed(True))}, broke {len(self._changed(False))}{more}")
        self.change.setVisible(bool(self._before))

    def _open_broken(self) -> None:
        if rows := self._changed(False) or self._changed(True):
            current = self.strip.currentIndex().row()
            self.strip.setCurrentIndex(self.model.index(next((row for row in rows if row > current), rows[0])))
