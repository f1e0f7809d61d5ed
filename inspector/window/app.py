"""Starting and ending the Qt application, its unexpected errors, and freeing memory while it runs."""

import ctypes
import gc
import logging
import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

import cv2
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from inspector.state.snapshot import Snapshot
from inspector.state.store import data_folder
from inspector.window.main_window import Window
from pipeline.core.version import VERSION
from pipeline.files.assets import asset
from pipeline.live.targets import Target
from pipeline.presets import Preset

_COLLECT_EVERY_MS = 2000
_MOST_LOG_BYTES = 1_000_000  # Then the log begins anew, and the one before is kept.

_COLLECT_EVERY_MS = 2000


def launch(path: Path | None, live: Target | None, preset: Preset) -> int:
    """Open the window on a file, a folder, a camera, the screen or else the last picture, and run until it closes."""
    app = make_application()
    window = Window(Snapshot(preset.game, preset.settings))
    ErrorReporter(window).install()
    if live is not None:
        window.features.live.start(live)
    elif path:
        window.features.open_path(path)
    else:
        window.features.start()
    window.show()
    signal.signal(signal.SIGINT, lambda *_: window.close())
    status = app.exec()
    if window.jobs.has_stragglers:  # All is saved. Python's own exit would pull their libraries from under them.
        os._exit(status)
    return status


def make_application() -> QApplication:
    # opencv-python, unlike the headless wheel, points these at its own copy of Qt.
    for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
        if "cv2" in os.environ.get(name, ""):
            del os.environ[name]
    cv2.setNumThreads(1)  # The window has threads of its own, and its images are small.
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Gridlens")
    app.setWindowIcon(QIcon(str(asset("resources/icon.png"))))
    app.setStyle("Fusion")  # It has a light and a dark form everywhere.
    _collect_from_a_timer(app)
    return app


class ErrorReporter(QMessageBox):
    """Logs an exception that nothing caught, and shows it in one box however many follow. The window carries on."""

    _caught = Signal(str, str)  # in short and in full, from any thread

    def __init__(self, window: QWidget) -> None:
        super().__init__(QMessageBox.Icon.Warning, "Something went wrong", "", parent=window)
        self._log = data_folder() / "gridlens.log"
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setModal(False)
        self.addButton(QMessageBox.StandardButton.Close)
        self.copy = self.addButton("Copy Details", QMessageBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText(self.detailedText()))
        self._caught.connect(self._show)

    def install(self) -> None:
        with suppress(OSError):
            self._log.parent.mkdir(parents=True, exist_ok=True)
        file = RotatingFileHandler(self._log, maxBytes=_MOST_LOG_BYTES, backupCount=1, encoding="utf-8", delay=True)
        logging.basicConfig(
            format=f"%(asctime)s Gridlens {VERSION}: %(message)s", handlers=[file, logging.StreamHandler()]
        )
        sys.excepthook = self._report
        threading.excepthook = lambda caught: self._report(caught.exc_type, caught.exc_value, caught.exc_traceback)

    def _report(self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        logging.getLogger(__name__).error(details)
        self._caught.emit(f"{kind.__name__}: {error}", f"Gridlens {VERSION}\n{details}")

    def _show(self, summary: str, details: str) -> None:
        apology = "Gridlens met an error that it did not expect. You can carry on."
        self.setText(f"{apology}\n\n{summary}\n\nThe details are also in {self._log}")
        self.setDetailedText(details)
        self.show()


def _collect_from_a_timer(owner: QObject) -> None:
    """Collect garbage only from a timer on the GUI thread.

    PySide can deadlock if Python's collector fires inside `disconnect`, or frees a widget on another thread.
    """
    gc.disable()
    gc.freeze()  # What start-up made is never looked at again, which keeps the pauses short.
    timer = QTimer(owner, interval=_COLLECT_EVERY_MS)
    timer.timeout.connect(_collect_if_due)
    timer.start()


def _collect_if_due() -> None:
    """Collect garbage by Python's own thresholds: the two young generations, and now and then the old one too."""
    young, _, old = gc.get_count()
    most_young, _, most_old = gc.get_threshold()
    if young > most_young:
        gc.collect(generation=2 if old > most_old else 1)
        _give_back_free_pages()


def _give_back_free_pages() -> None:
    """Linux's usual C library keeps the pages of freed images until it is asked. Others have no such function."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))
