import math
import threading
from functools import partial
from pathlib import Path

import pyqtgraph
import pytest
from PIL import Image
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from inspector.window.main_window import Window
from pipeline.tuning.processes import process_pool
from tests.boards import plain
from tests.inspector.waiting import CEILING_SECONDS


@pytest.fixture
def qtbot(qtbot):
    qtbot.waitUntil = partial(qtbot.waitUntil, timeout=1000 * CEILING_SECONDS)
    return qtbot


@pytest.fixture
def no_deadlines(monkeypatch):
    """Takes out all that the window does differently on a slow or busy machine."""
    monkeypatch.setattr("inspector.ui.grid.SECOND_KEY_SECONDS", math.inf)
    monkeypatch.setattr("inspector.features.live.live.SILENCE_MS", 1000 * CEILING_SECONDS)
    monkeypatch.setattr("inspector.features.live.tracking.RELEASE_SECONDS_AT_EXIT", CEILING_SECONDS)
    # The strips under the sliders would be worked out in any test that is slow enough.
    monkeypatch.setattr("inspector.features.tuning.settings.QUIET_MS", 1000 * CEILING_SECONDS)
    monkeypatch.setattr("inspector.jobs.service.PATIENCE_AT_EXIT_SECONDS", CEILING_SECONDS)
    monkeypatch.setattr("inspector.features.live.screen.FADING_MS", 0)
    # At its low priority, the background's process gets a thirtieth of a busy core.
    monkeypatch.setattr("inspector.jobs.service.process_pool", lambda workers, background: process_pool(workers))
    # pyqtgraph drops a move of the mouse that comes soon after another.
    monkeypatch.setitem(pyqtgraph.CONFIG_OPTIONS, "mouseRateLimit", 0)


@pytest.fixture
def gate(window):
    """Holds up the work that is put `behind` it until it is set, or until the window is about to close."""
    gate = threading.Event()

    def behind(function):
        def held_up(*arguments, **named):
            gate.wait()
            return function(*arguments, **named)

        return held_up

    gate.behind = behind
    yield gate
    gate.set()


@pytest.fixture
def picture(tmp_path):
    Image.fromarray(plain()).save(tmp_path / "plain.png")
    return tmp_path / "plain.png"


@pytest.fixture
def open_window(qtbot, no_deadlines):
    """Opens real windows. `window.settle()` waits until all that was asked for is on screen.

    `window.use(id, ...)` triggers actions, and waits after each.
    """
    windows = []

    def settle(window):
        qtbot.waitUntil(lambda: not window.session.busy and not window.features.playing.is_thinking)
        for _ in range(3):  # A new button has no size to click on until the layouts around it have run.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def opened(what=None, from_command_line=None):
        window = Window(from_command_line)
        windows.append(window)
        window.settle = partial(settle, window)
        window.use = lambda *ids: [(window.menus.actions[name].trigger(), window.settle()) for name in ids]
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        if isinstance(what, Path):
            window.features.open_path(what)
        elif what is not None:
            window.session.open_image(what, "picture")
        window.settle()
        return window

    yield opened
    for window in windows:
        window.close()
        window.deleteLater()


@pytest.fixture
def window(open_window, picture):
    return open_window(picture)


@pytest.fixture
def answer_dialogs(monkeypatch):
    """Makes the file dialogs return a path."""

    def answer(path):
        for name in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(f"PySide6.QtWidgets.QFileDialog.{name}", lambda *_: (str(path), ""))

    return answer
