"""Starting and ending the Qt application."""

import gc
import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

import cv2
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from inspector.state.snapshot import Snapshot
from inspector.window.main_window import Window
from pipeline.files.assets import asset
from pipeline.presets import Preset

_COLLECT_EVERY_MS = 2000


def launch(path: Path, camera: int | None, preset: Preset) -> int:
    app = make_application()
    window = Window(Snapshot(preset.game, preset.settings))
    window.open_path(path) if camera is None else window.live.start(camera)
    window.show()
    sys.excepthook = ErrorReporter(window)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    return app.exec()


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


def _collect_from_a_timer(app: QApplication) -> None:
    """PySide can deadlock if Python's collector fires inside `disconnect`, or frees a widget on another thread."""

    def collect() -> None:
        counts, limits = gc.get_count(), gc.get_threshold()
        if counts[0] > limits[0]:
            gc.collect(2 if counts[2] > limits[2] else 1)

    gc.disable()
    gc.freeze()  # What start-up made is never looked at again, which keeps the pauses short.
    timer = QTimer(app, interval=_COLLECT_EVERY_MS)
    timer.timeout.connect(collect)
    timer.start()


class ErrorReporter:
    """Shows an unexpected exception, in one box however many follow, and lets the window carry on."""

    def __init__(self, window: Window) -> None:
        self.box = QMessageBox(QMessageBox.Icon.Warning, "Something went wrong", "", parent=window)
        self.box.setTextFormat(Qt.TextFormat.PlainText)
        self.box.setModal(False)
        self.box.addButton(QMessageBox.StandardButton.Close)
        self.copy = self.box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText(self.box.detailedText()))

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        print(details, file=sys.stderr)
        self.box.setText(f"Gridlens met an error that it did not expect. You can carry on.\n\n{kind.__name__}: {error}")
        self.box.setDetailedText(details)
        self.box.show()
