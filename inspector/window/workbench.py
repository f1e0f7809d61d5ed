"""The window's frame and panels, and the services that its features share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMainWindow,
    QPushButton,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from inspector.panels.cell_details import CellDetails
from inspector.panels.drawings import Drawings
from inspector.panels.result_panel import ResultPanel
from inspector.panels.settings_panel import SettingsPanel
from inspector.panels.stage_list import StageList
from inspector.panels.stage_pane import StagePane
from inspector.session.labels import Labels
from inspector.session.session import Session
from inspector.state.document import Document
from inspector.state.snapshot import Snapshot
from inspector.state.store import data_folder
from inspector.window.menus import Menus
from inspector.window.widgets import configured, plain_label
from pipeline.files.atomic import refuse_to_overwrite
from pipeline.files.errors import InputError, explain

_SIZE = 1340, 700  # With its title bar, this fits a screen of 1366x768.
_COLUMNS, _SIDE_ROWS = [165, 805, 370], [350, 280]


class Notice(QFrame):
    """A message that stays until it is dismissed, and does not block the window."""

    def __init__(self) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.setStyleSheet("Notice { background: rgba(255, 180, 0, 60); }")
        self.label, self.retry, dismiss = plain_label(), QPushButton("Retry"), QPushButton("Dismiss")
        self._again: Callable[[], None] | None = None
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 3, 4, 3)
        layout.addWidget(self.label, 1)
        layout.addWidget(self.retry)
        layout.addWidget(dismiss)
        self.retry.clicked.connect(lambda: self._again and self._again())
        dismiss.clicked.connect(self.hide)
        self.hide()

    def say(self, text: str, again: Callable[[], None] | None = None) -> None:
        self._again = again
        self.label.setText(text)
        self.retry.setVisible(again is not None)
        self.setVisible(bool(text))


class Workbench(QMainWindow):
    dropped = Signal(object)  # QMimeData
    closing = Signal()

    def __init__(self, start: Snapshot) -> None:
        super().__init__()
        configured(self, acceptDrops=True, windowTitle="Gridlens")
        self.preferences = QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)
        self.session = session = Session(self, start)
        self.drawings = drawings = Drawings(session)
        self.menus, self.notice, self.labels = Menus(self), Notice(), Labels(self)
        self.stages, self.pane = StageList(session, drawings), StagePane(session, drawings)
        self.result, self.settings, self.details = ResultPanel(session), SettingsPanel(session), CellDetails(session)
        self.readout, self._time = (QLabel(textFormat=Qt.TextFormat.PlainText) for _ in range(2))
        self.other_history: Document[Any] | None = None  # that of a mode which has taken over the window
        self._lay_out()
        session.noticed.connect(self.notice.say)
        self.labels.noticed.connect(self.notice.say)
        session.remarked.connect(self.tell)
        session.ran.connect(self._ran)
        session.selection.stage_changed.connect(lambda: self.tabs.setCurrentWidget(self.settings))
        session.selection.cell_changed.connect(
            lambda: self.tabs.setCurrentWidget(self.details if session.selection.cell else self.settings)
        )
        for signal in (session.edited, session.ran, session.selection.cell_changed, session.selection.stage_changed):
            signal.connect(self.menus.refresh)
        self.pane.pointed.connect(self.readout.setText)

    def _lay_out(self) -> None:
        self.tabs = configured(QTabWidget(), accessibleName="Settings and cell")
        self.tabs.addTab(self.settings, "Settings")
        self.tabs.addTab(self.details, "Cell")
        side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.inspector = QSplitter(childrenCollapsible=False)
        self._splitters = {"columns": (self.inspector, _COLUMNS), "side": (side, _SIDE_ROWS)}
        for splitter, parts in ((side, (self.result, self.tabs)), (self.inspector, (self.stages, self.pane, side))):
            for part in parts:
                splitter.addWidget(part)
        self.inspector.setStretchFactor(1, 1)
        self.modes = QStackedWidget()
        self.modes.addWidget(self.inspector)
        self.setCentralWidget(middle := QWidget())
        self.column = QVBoxLayout(middle)
        self.column.setContentsMargins(4, 2, 4, 0)
        self.column.setSpacing(3)
        self.column.addWidget(self.notice)
        self.column.addWidget(self.modes, 1)
        self.statusBar().addPermanentWidget(self.readout)
        self.statusBar().addPermanentWidget(self._time)
        self.reset_layout()
        if geometry := self.preferences.value("layout/geometry"):
            self.restoreGeometry(geometry)
        for name, (splitter, _) in self._splitters.items():
            if state := self.preferences.value(f"layout/{name}"):
                splitter.restoreState(state)

    def reset_layout(self) -> None:
        self.resize(*_SIZE)
        for splitter, sizes in self._splitters.values():
            splitter.setSizes(sizes)

    def history(self) -> Document[Any]:
        """What Undo and Redo act on."""
        return self.other_history or self.session.editor.document

    def tell(self, text: str) -> None:
        """A passing word that something was done."""
        self.statusBar().showMessage(text, 6000)

    def ask_to_open(self, title: str, kinds: str) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self, title, str(self._last_folder()), f"{kinds};;All files (*)")
        return self._remember_folder(name)

    def ask_to_save(
        self, title: str, name: str, kinds: str, write: Callable[[Path], None], inputs: Sequence[Path] = ()
    ) -> None:
        """Ask for a name, then write, saying how that went. The open picture is never overwritten."""
        chosen, kind = QFileDialog.getSaveFileName(self, title, str(self._last_folder() / name), kinds)
        if (path := self._remember_folder(chosen)) is None:
            return
        subject = self.session.subject
        try:
            if not path.suffix:
                path = path.with_suffix(kind.partition("*")[2].strip(")").split()[0] if kind else Path(name).suffix)
                if path.exists():
                    raise InputError("It exists. Type its whole name to replace it.")
            refuse_to_overwrite(path, [*inputs, subject.path] if subject and subject.path else inputs)
            write(path)
        except (OSError, InputError) as error:
            self.notice.say(f"Could not save {path.name}. {explain(error) if isinstance(error, OSError) else error}")
        else:
            self.tell(f"Saved {path}")

    def _last_folder(self) -> Path:
        return Path(str(self.preferences.value("folder", str(Path.home()))))

    def _remember_folder(self, name: str) -> Path | None:
        if name:
            self.preferences.setValue("folder", str(Path(name).parent))
        return Path(name) if name else None

    def _ran(self) -> None:
        assert self.session.shown
        trace = self.session.shown.trace
        self.setWindowTitle(f"{self.session.shown.subject.name} – Gridlens")
        self._time.setText(f"    {trace.game.name.capitalize()}, {trace.ms:.0f} ms")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasImage() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dropped.emit(event.mimeData())

    def closeEvent(self, _event: QCloseEvent) -> None:
        self.preferences.setValue("layout/geometry", self.saveGeometry())
        for name, (splitter, _) in self._splitters.items():
            self.preferences.setValue(f"layout/{name}", splitter.saveState())
        self.preferences.sync()
        self.closing.emit()
        self.session.close()
