"""Write the generated parts of the manual, which are the parameter reference and the screenshots: make docs"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QTimer

from inspector.window.app import make_application
from inspector.window.main_window import Window
from pipeline.core.parameters import AUTO
from pipeline.files.assets import SAMPLE, SAMPLES
from pipeline.registry import GAMES

DOCS = Path(__file__).resolve().parents[1] / "docs"
_INTRODUCTION = """# Parameters

`make docs` writes this page from the declarations. Set a parameter with its control, in a preset, or with
`--set STAGE.NAME=VALUE`. One whose default is `auto` is chosen for each picture, and `auto` sets it free again.
Sizes in px are at a fixed working size, whatever the camera's, except in Minesweeper's edges and lattice.
"""


def parameter_reference() -> str:
    lines = [_INTRODUCTION]
    for game in GAMES.values():
        lines += [f"## {game.name.capitalize()}", "", "| Setting | Default | Allowed | Meaning |", "|---|---|---|---|"]
        for key, parameter in game.parameters.items():
            default = (
                AUTO if parameter.default is None else str(parameter.default).strip("()").replace(" ", "") or "none"
            )
            unit = f" ({parameter.unit})" if parameter.unit else ""
            lines.append(f"| `{key}` | {default} | {parameter.allowed}{unit} | {parameter.help} |")
        lines.append("")
    return "\n".join(lines)


def wait(ms: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(ms, loop.quit)
    loop.exec()


def screenshots(window: Window) -> None:
    def save(name: str) -> None:
        for _ in range(2):  # first the run, then the strips
            wait(800)
            while window.session.busy or window.ranges.background.busy:
                wait(100)
        window.grab().save(str(DOCS / "images" / f"{name}.jpg"), quality=88)

    window.show()
    window.open_path(SAMPLES / "started-by-hand.jpg")  # The first run also loads the models.
    wait(1500)
    window.open_path(SAMPLE)
    save("overview")
    window.open_path(SAMPLES / "speckled.jpg")
    save("walk-1")
    window.session.selection.show_stage("cells")
    window.pane.tabs.setCurrentIndex(2)
    save("walk-2")
    window.session.editor.set("cells.median", 3)
    save("walk-3")
    window.close()


if __name__ == "__main__":
    (DOCS / "parameters.md").write_text(parameter_reference())
    (DOCS / "images").mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        os.environ |= {"GRIDLENS_DATA": scratch, "QT_QPA_PLATFORM": "offscreen"}
        application = make_application()
        screenshots(Window())
