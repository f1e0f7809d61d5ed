import pytest
from PIL import Image

from inspector.window.main_window import Window
from tests.boards import plain


@pytest.fixture
def picture(tmp_path):
    Image.fromarray(plain()).save(tmp_path / "plain.png")
    return tmp_path / "plain.png"


@pytest.fixture
def open_window(qtbot):
    """Opens real windows. `window.settle()` waits until all that was asked for is on screen."""
    windows = []

    def opened(what=None):
        window = Window()
        windows.append(window)
        window.settle = lambda: qtbot.waitUntil(lambda: not window.session.busy, timeout=30_000)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        if what is not None:
            window.session.open_image(what, "picture") if hasattr(what, "shape") else window.open_path(what)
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
