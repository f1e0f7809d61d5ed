"""Opening a folder of pictures."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFileDialog

from inspector.jobs.folder_scan import FolderScan
from inspector.panels.folder.folder_bar import FolderBar
from inspector.state.folder import pictures_in
from inspector.window.workbench import Workbench
from pipeline.files.errors import explain
from pipeline.presets import Preset

_QUIET_MS = 500  # How long after the last edit the folder is read again.


class Folder(QObject):
    """Steps through the pictures, and has them all read again whenever the tuning changes."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._session = bench.session
        self.path: Path | None = None
        self.scan = FolderScan(self)
        self.bar = FolderBar()
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        bench.add_below_pages(self.bar)
        self._add_actions()
        self._connect()

    def _add_actions(self) -> None:
        menus = self._bench.menus
        step = self.bar.strip.step
        menus.add("File", "Open &Folder…", self._ask, "Ctrl+Shift+O")
        menus.add("File", "&Next Picture", partial(step, 1), "Ctrl+PgDown", when=lambda: self.path)
        menus.add("File", "Pr&evious Picture", partial(step, -1), "Ctrl+PgUp", when=lambda: self.path)
        menus.add("File", "&Close Folder", self.close, when=lambda: self.path)

    def _connect(self) -> None:
        self.bar.strip.chosen.connect(self._open_picture)
        self.bar.cancel.clicked.connect(self._cancel_or_resume)
        self.scan.recorded.connect(self.bar.strip.refresh_row)
        self.scan.progressed.connect(self._show_progress)
        self._session.edited.connect(self._quiet.start)
        self._quiet.timeout.connect(self._follow_tuning)
        self._session.opened.connect(self._close_if_elsewhere)
        self._bench.labels.changed.connect(self._follow_label)
        self._bench.closing.connect(self._quiet.stop)
        self._bench.closing.connect(self.scan.background.close)

    def open(self, folder: Path) -> None:
        try:
            paths = pictures_in(folder)
        except OSError as error:
            self._bench.notice.say(f"Could not open {folder.name}. {explain(error)}")
            return
        if not paths:
            self._bench.notice.say(f"There are no pictures in {folder.name}.")
            return
        self.path = folder
        self._list(paths)
        self.bar.strip.go_to(0)
        self._read_on()

    def close(self) -> None:
        self.path = None
        self._list([])
        self._bench.menus.refresh()

    def _ask(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._bench, "Open Folder"):
            self.open(Path(name))

    def _list(self, paths: list[Path]) -> None:
        self.scan.reset(paths, self._tuning())
        self.bar.display(self.scan.results)

    def _open_picture(self, path: Path) -> None:
        self._session.loader.open_file(path, adapt=self._session.editor.now.carried_to)

    def _close_if_elsewhere(self) -> None:
        subject = self._session.subject
        if self.path and subject and subject.path and subject.path.parent != self.path:
            self.close()

    def _tuning(self) -> Preset:
        now = self._session.editor.now
        return Preset(now.game, now.tuning)

    def _follow_tuning(self) -> None:
        if self.path and not self._session.editor.dragging and self._tuning() != self.scan.preset:
            self.scan.change_preset(self._tuning())
            self._read_on()

    def _follow_label(self, picture: Path) -> None:
        row = self.scan.results.row_of(picture)
        if row is not None:
            self.scan.results.label_changed(row)
            self._read_on()

    def _read_on(self) -> None:
        assert self.path
        self.scan.start(self._bench.labels.cases_in(self.path), self.bar.strip.thumbnail_side)

    def _cancel_or_resume(self) -> None:
        if self.scan.background.busy:
            self.scan.cancel()
        else:
            self._read_on()

    def _show_progress(self) -> None:
        self.bar.refresh(reading_on=self.scan.background.busy)
