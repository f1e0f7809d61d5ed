"""Write the generated parts of the manual, which are the parameter reference and the pictures: make docs"""

import os
import re
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from inspector.session.selection import OVERVIEW
from inspector.window.app import make_application
from inspector.window.main_window import Window
from pipeline.core.parameters import AUTO, Parameter
from pipeline.files.assets import SAMPLE, SAMPLES
from pipeline.registry import GAMES
from resources.animation import Animation

DOCS = Path(__file__).resolve().parents[1] / "docs"
_INTRODUCTION = """# Parameters

`make docs` writes this page from the declarations. Set a parameter with its control, in a preset, or with
`--set STAGE.NAME=VALUE`. One whose default is `auto` is chosen for each picture, and `auto` sets it free again.
Sizes in px are at a fixed working size, whatever the camera's, except in Minesweeper's edges and lattice.
"""
_TABLE_HEAD = ("| Setting | Default | Allowed | Meaning |", "|---|---|---|---|")

_JPEG_QUALITY = 88
_START_MS = 800  # Work in the background has started by then.
_POLL_MS = 100
_WARM_UP_MS = 1500


def parameter_reference() -> str:
    lines = [_INTRODUCTION]
    listed: set[str] = set()
    for game in GAMES.values():
        rows = {key: _table_row(key, parameter) for key, parameter in game.parameters.items()}
        lines += [f"## {game.name.capitalize()}", ""]
        if shared := [f"`{key}`" for key, row in rows.items() if row in listed]:
            lines += [f"As above: {', '.join(shared)}.", ""]
        lines += [*_TABLE_HEAD, *(row for row in rows.values() if row not in listed), ""]
        listed.update(rows.values())
    return "\n".join(lines)


def _table_row(key: str, parameter: Parameter) -> str:
    unit = f" ({parameter.unit})" if parameter.unit else ""
    allowed = re.sub(r"^(one of|a number from) ", "", parameter.allowed)
    allowed = re.sub(r"^an? (whole|odd) number from (.*)", r"\2, \1", allowed)
    return f"| `{key}` | {_default_text(parameter)} | {allowed}{unit} | {parameter.help} |"


def _default_text(parameter: Parameter) -> str:
    """As it is written after `--set`, where a range has no brackets or spaces."""
    if parameter.default is None:
        return AUTO
    text = str(parameter.default).strip("()").replace(" ", "")
    return text or "none"


def take_screenshots(window: Window) -> None:
    window.show()
    window.features.open_path(
        SAMPLES / "started-by-hand.jpg"
    )  # The first run loads the models, so its times are not shown.
    _wait(_WARM_UP_MS)
    window.features.open_path(SAMPLE)
    _save_screenshot(window, "overview")

    window.session.set_mode("solve")
    _save_screenshot(window, "solve")
    window.session.set_mode("inspect")

    # The manual's walk: a reading fails, the stage at fault is found, and one setting mends it.
    window.features.open_path(SAMPLES / "thin-paper.jpg")
    _save_screenshot(window, "walk-1")
    animation = Animation(window, partial(_wait_for_the_strips, window))
    animation.add_still()
    window.session.selection.show_stage("cells")
    window.features.stages.pane.tabs.setCurrentIndex(2)
    _save_screenshot(window, "walk-2")
    animation.add_drag("cells.least_ink", notches=(12, 12, 12, 12))
    assert window.session.reading and window.session.reading.status == "ok", "The walk no longer mends its picture."
    _save_screenshot(window, "walk-3")
    window.session.selection.show_stage("solve")
    animation.add_still()
    animation.save(DOCS / "images" / "mending.gif")

    window.features.open_path(SAMPLES / "sixteen-curved.jpg")
    _wait_until_idle(window)
    window.menus.actions["place"].trigger()
    _save_screenshot(window, "placing", window.features.rescue.dialog)
    window.features.rescue.dialog.reject()

    window.features.theme.choose("dark")
    window.session.selection.show_stage(OVERVIEW)
    window.features.open_path(SAMPLES / "started-by-hand.jpg")
    _wait_until_idle(window)
    assert window.session.reading
    window.session.selection.select(next(at for at, cell in window.session.reading.cells.items() if cell.entry))
    window.menus.actions["trace"].trigger()
    window.features.playing.hidden.clear()
    _save_screenshot(window, "correcting")
    window.close()


def _save_screenshot(window: Window, name: str, dialog: QWidget | None = None) -> None:
    _wait_for_the_strips(window)
    (dialog or window).grab().save(str(DOCS / "images" / f"{name}.jpg"), quality=_JPEG_QUALITY)


def _wait_for_the_strips(window: Window) -> None:
    _wait_until_idle(window)  # for the run
    _wait_until_idle(window)  # and for the sliders' strips, which are worked out after it


def _wait_until_idle(window: Window) -> None:
    _wait(_START_MS)
    while window.jobs.running:
        _wait(_POLL_MS)


def _wait(ms: int) -> None:
    """Let the window work for a while."""
    loop = QEventLoop()
    QTimer.singleShot(ms, loop.quit)
    loop.exec()


def main() -> None:
    (DOCS / "parameters.md").write_text(parameter_reference())
    (DOCS / "images").mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        os.environ["GRIDLENS_DATA"] = scratch  # The user's own presets and work stay out of it.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        _application = make_application()
        take_screenshots(Window())


if __name__ == "__main__":
    main()
