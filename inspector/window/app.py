"""Starting and ending the Qt application."""

import os
import signal
import sys
from pathlib import Path

import cv2
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from inspector.state.snapshot import Snapshot
from inspector.window.error_reporter import ErrorReporter
from inspector.window.main_window import Window
from inspector.window.memory import collect_from_a_timer
from pipeline.files.assets import asset
from pipeline.live.targets import Target
from pipeline.presets import Preset


def launch(path: Path | None, live: Target | None, preset: Preset) -> int:
    """Open the window on a file, a folder, a camera, the screen or else the last picture, and run until it closes."""
    app = make_application()
    window = Window(Snapshot(preset.game, preset.settings))
    if live is not None:
        window.live.start(live)
    elif path:
        window.open_path(path)
    else:
        window.welcome.start()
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
    collect_from_a_timer(app)
    return app
