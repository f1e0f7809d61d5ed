"""The window: the session, the features, and the menus and the frame that the two tables fill."""

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QLabel, QMainWindow, QProgressBar, QSizePolicy, QWidget

from inspector.jobs.service import Job, Jobs
from inspector.session.session import Session
from inspector.state.snapshot import Snapshot
from inspector.state.store import data_folder
from inspector.ui.desk import Desk
from inspector.ui.messages import Notices
from inspector.ui.theme import ThemeChoice
from inspector.ui.widgets import Caption, button, configured, follow, hbox, holding, plain_label, vbox
from inspector.window.features import Features
from inspector.window.menus import Menus
from inspector.window.panels import PanelFrame

_SIZE = 1340, 700  # With its title bar, this fits a screen of 1366x768.
_REMARK_MS = 8000
_STATUS_HEIGHT = 28  # pixels, with room for the strip of pages and boards
_BAR_WIDTH = 120
_DIALOG_WIDTH = 380
_PROGRESS_STEPS = 100

# Keys of the preferences.
_GEOMETRY = "layout/geometry"
_SOLVING = "layout/solve"


class Window(QMainWindow):
    def __init__(self, from_command_line: Snapshot | None = None) -> None:
        super().__init__()
        self.setWindowTitle("Gridlens")
        self.setAcceptDrops(True)
        self.preferences = QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)
        theme = ThemeChoice(self, self.preferences)
        self.jobs = Jobs(self)
        self.session = session = Session(self, self.jobs, from_command_line or Snapshot())
        self.menus = Menus(self)
        self.frame = PanelFrame(session, self.preferences)
        self.setCentralWidget(self.frame)
        self.desk = Desk(self, session, self.jobs, self.menus.actions, self.preferences, Notices(self.frame.middle))
        session.set_mode("solve" if self.desk.is_on(_SOLVING) else "inspect")
        self.features = self.menus.features = Features(self.desk, theme, self.reset_layout)
        self.frame.tabs.setCornerWidget(self.desk.buttons("retries")[0])
        self.status = StatusLine(self.desk)
        self.frame.status_row.addWidget(self.status, stretch=1)
        self.progress = ProgressDialog(self, self.jobs)

        self.resize(*_SIZE)
        if geometry := self.preferences.value(_GEOMETRY):
            self.restoreGeometry(geometry)
        self.features.stages.pane.pointed.connect(self.status.readout.setText)
        session.ran.connect(self._name_the_run)
        session.mode_changed.connect(self._remember_mode)
        session.changed.connect(self._refresh)
        self._refresh()
        self.features.correcting.board.setFocus()

    def reset_layout(self) -> None:
        self.showNormal()
        self.resize(*_SIZE)
        self.frame.reset_sizes()

    def _refresh(self) -> None:
        self.frame.refresh(self.features)
        if not self.session.editor.dragging:  # No menu can be used in a drag, which has no time to spare.
            self.menus.refresh()

    def _name_the_run(self) -> None:
        assert self.session.shown
        self.setWindowTitle(f"{self.session.shown.subject.name} – Gridlens")

    def _remember_mode(self) -> None:
        if self.session.mode != "play":
            self.preferences.setValue(_SOLVING, self.session.mode == "solve")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if data.hasUrls() or data.hasImage() or data.hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.features.opening.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.editor.end_drag()
        self.session.about_to_close.emit()
        if not self.features.keeping.may_close():
            event.ignore()
            return
        self.preferences.setValue(_GEOMETRY, self.saveGeometry())
        self.preferences.sync()
        self.session.close()
        self.jobs.close()


class StatusLine(QWidget):
    """Passing remarks, a long search with its Cancel, and in Inspect the pixel under the pointer and the time."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._session = session = desk.session
        self.setFixedHeight(_STATUS_HEIGHT)
        self.remark = Caption()
        self.readout = QLabel(textFormat=Qt.TextFormat.PlainText)
        self.time = QLabel(textFormat=Qt.TextFormat.PlainText)
        bar = configured(QProgressBar(minimum=0, maximum=0), maximumWidth=_BAR_WIDTH, accessibleName="Searching")
        self.search = holding(hbox(QLabel("Searching for the solution…"), bar, *desk.buttons("cancel_search")))
        self.setLayout(hbox((self.remark, 1), self.search, self.readout, self.time, margins=(2, 0, 4, 0), spacing=16))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._fading = QTimer(self, singleShot=True, interval=_REMARK_MS)
        self._fading.timeout.connect(lambda: self.remark.say(""))
        session.remarked.connect(self._tell)
        follow(self, self._refresh, session.ran, session.mode_changed, session.runner.changed)

    def _tell(self, text: str) -> None:
        self.remark.say(text)
        self._fading.start()

    def _refresh(self) -> None:
        self.search.setVisible(self._session.runner.is_searching)
        self.time.setVisible(self._session.mode == "inspect")
        if shown := self._session.shown:
            attempts = len(shown.findings.attempts) if shown.findings else 1
            self.time.setText(f"{shown.ms:.0f} ms" + (f" in {attempts} attempts" if attempts > 1 else ""))


class ProgressDialog(QDialog):
    """The one dialog for every job that has a `Progress`. It shows one at a time, and first any that is modal."""

    def __init__(self, parent: QWidget, jobs: Jobs) -> None:
        super().__init__(parent)
        self.setWindowTitle("Gridlens")
        self.setMinimumWidth(_DIALOG_WIDTH)
        self._jobs = jobs
        self._job: Job | None = None
        self.label = plain_label()
        self.bar = configured(QProgressBar(maximum=_PROGRESS_STEPS), accessibleName="Progress")
        self.stop = button("", self.reject)
        self.setLayout(vbox(self.label, self.bar, hbox(None, self.stop), margins=12, spacing=8))
        jobs.changed.connect(self._refresh)
        jobs.progressed.connect(self._refresh)

    def reject(self) -> None:
        if self._job:
            self._jobs.stop(self._job)

    def _refresh(self) -> None:
        jobs = {job: job.progress for job in self._jobs.running if job.progress}
        job = max(jobs, key=lambda job: jobs[job].modal, default=None)
        if job is not self._job:
            self._job = job
            self.hide()
            if job:
                self.label.setText(jobs[job].text)
                self.stop.setText(jobs[job].stop)
                self.setModal(jobs[job].modal)
                self.show()
        if job:
            self.bar.setValue(round(_PROGRESS_STEPS * job.share))
            self.stop.setEnabled(not job.asked_to_stop)
