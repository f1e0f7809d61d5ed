"""Every feature, by the name under which the tables of actions and of panels reach it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from inspector.features.correcting.correcting import Correcting
from inspector.features.exporting.exporting import Exporting
from inspector.features.folder.folder import Folder
from inspector.features.folder.sheets import Sheets
from inspector.features.live.live import Live
from inspector.features.opening.games import Games
from inspector.features.opening.keeping import Keeping
from inspector.features.opening.opening import Opening
from inspector.features.opening.pages import Pages
from inspector.features.rescue.rescue import Rescue
from inspector.features.stages.stages import Stages
from inspector.features.teaching.confirming import Confirming
from inspector.features.teaching.learning import Learning
from inspector.features.tuning.tuning import Tuning
from inspector.features.why.why import Why
from inspector.games.sudoku.playing import Playing
from inspector.games.sudoku.texts import Texts
from inspector.state.store import KEPT
from inspector.ui.desk import Desk
from inspector.ui.theme import ThemeChoice
from inspector.window.help import Help
from pipeline.core.views import View
from pipeline.live.video import VIDEO_SUFFIXES

if TYPE_CHECKING:
    from inspector.ui.canvas import Canvas, Zoom


class Features:
    """Only here, and in the tables, do features meet."""

    def __init__(self, desk: Desk, theme: ThemeChoice, reset_layout: Callable[[], None]) -> None:
        self.desk = desk
        self.session = desk.session
        self.theme = theme
        self.reset_layout = reset_layout

        self.texts = Texts(desk)
        self.opening = Opening(desk, self.open_path, self.texts)
        self.pages = Pages(desk)
        self.games = Games(desk)
        self.keeping = Keeping(desk)
        self.correcting = Correcting(desk)
        self.rescue = Rescue(desk)
        self.exporting = Exporting(desk)
        self.stages = Stages(desk)
        self.why = Why(desk)
        self.tuning = Tuning(desk)
        self.folder = Folder(desk)
        self.sheets = Sheets(desk, self.folder)
        self.confirming = Confirming(desk)
        self.learning = Learning(desk, self.confirming)
        self.live = Live(desk)
        self.playing = Playing(desk)
        self.help = Help(desk)

    @property
    def view(self) -> View | None:
        """The one that is shown large."""
        if self.live.is_watched:
            return None
        return self.correcting.picture.view if self.session.mode == "solve" else self.stages.pane.view

    @property
    def canvas(self) -> "Canvas | None":
        """The one that shows that view."""
        if self.view is None:
            return None
        return self.correcting.picture.canvas if self.session.mode == "solve" else self.stages.pane.canvas_on_screen

    @property
    def zoom(self) -> "Zoom":
        assert self.canvas
        return self.canvas.zoom

    def start(self) -> None:
        """Return to the last picture, and to a game that was interrupted."""
        self.playing.expect_return()
        self.opening.start()

    def open_path(self, path: Path) -> None:
        """Hand a folder or a file to the feature for its kind."""
        self.desk.notice.clear()
        if path.is_dir():
            self.folder.open(path)
        elif path.name.endswith(KEPT):
            self.keeping.open(path)
        elif path.suffix.lower() in VIDEO_SUFFIXES:
            self.live.start(path)
        elif self.texts.takes(path):
            self.texts.open_file(path)
        else:
            self.opening.open_picture(path)
