"""Place Board: putting a board's four corners on the picture by hand."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox

from inspector.features.rescue.verdict import OverridesBar, Verdict
from inspector.state.runs import Shown
from inspector.state.snapshot import Snapshot
from inspector.ui.desk import Desk
from inspector.ui.widgets import button, configured, follow, hbox, plain_label, vbox
from pipeline.core.arrays import Points
from pipeline.core.game import Game
from pipeline.core.geometry import area
from pipeline.core.parameters import AUTO, Corners
from pipeline.core.views import ImageView, QuadHandle, unplaced_corners
from pipeline.registry import known_games

_TITLE = "Place Board"
_SHARE_OF_THE_WINDOW = 0.94
_INSTRUCTION = (
    "Drag the four large dots onto the outer corners of the grid. The wheel zooms, and a drag elsewhere pans."
)
_FOR_A_BEND = "If the page is curled, drag the small dots until the lines follow the print."
_UNFINISHED = "The outline is dented or crossed. Go on, and move the other dots to their corners."
_LEAST_SHARE_FOUND = 0.05  # of the picture. A smaller outline in which nothing was read is no place to begin.


def corners_setting(game: Game) -> str:
    """The setting that holds a board's corners; empty if the game has none."""
    return next((key for key, parameter in game.parameters.items() if isinstance(parameter, Corners)), "")


class PlacingDialog(QDialog):
    """The picture with the corners and their grid, and the verdict on what lies within them."""

    def __init__(self, desk: Desk) -> None:
        from inspector.ui.canvas import Canvas  # noqa: PLC0415 (pyqtgraph would slow a start in the overview)

        super().__init__(desk.window)
        self.setWindowTitle(_TITLE)
        self._window = desk.window
        self._session = session = desk.session
        self._editor = session.editor
        self._before = session.editor.now  # which Cancel goes back to
        self._setting = ""  # that the corners change

        self.canvas = Canvas(session, desk.drawings)
        self.canvas.corners.always_joined = True
        self.banner = Verdict(session)
        self.overrides = OverridesBar(session)  # The grid that is drawn may have the wrong size.
        self.games = configured(QComboBox(), accessibleName="Game")
        self.automatic = button("Find It Automatically", lambda: self._editor.edit(self._unplaced()))
        self.instruction = plain_label(_INSTRUCTION)
        self.automatic.setAutoDefault(False)
        self.answers = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)  # styled by its parent
        self.finish = self.answers.addButton("Done", QDialogButtonBox.ButtonRole.AcceptRole)
        top = hbox(self.games, self.overrides, None, self.automatic)
        bottom = hbox((self.banner, 1), self.answers, spacing=8)
        self.setLayout(vbox(top, self.instruction, (self.canvas, 1), bottom, margins=10, spacing=6))
        self.finish.setDefault(True)

        self.answers.accepted.connect(self.accept)
        self.answers.rejected.connect(self.reject)
        self.rejected.connect(self._put_back)
        self.games.activated.connect(self._choose_game)
        self.canvas.corners.dropped.connect(self._show_verdict)
        session.opened.connect(self.accept)  # What Cancel would put back belongs to the picture before.
        self.addActions([desk.actions["undo"], desk.actions["redo"]])
        follow(self, self._refresh, session.ran)

    def begin(self) -> None:
        self._before = self._editor.now
        self.canvas.corners.forget_unfinished()
        self.games.clear()
        for name, game in known_games().items():
            if corners_setting(game):
                self.games.addItem(name.capitalize(), name)
        self.resize(self._window.size() * _SHARE_OF_THE_WINDOW)
        self.open()

    def _put_back(self) -> None:
        self._editor.end_drag()
        self._editor.edit(self._before)

    def _unplaced(self) -> Snapshot:
        bend = known_games()[self.games.currentData()].bend_of(self._setting)
        return self._editor.now.with_setting(self._setting, None).with_setting(bend, None)

    def _choose_game(self, index: int) -> None:
        """Corners that were placed go with it."""
        name = self.games.itemData(index)
        now = self._editor.now
        placed = now.settings.get(self._setting)
        moved = now.with_setting(self._setting, None).with_setting(corners_setting(known_games()[name]), placed)
        self._editor.edit(replace(moved, game=name))

    def _refresh(self) -> None:
        shown = self._session.picture
        if shown is None:
            return
        self._show_verdict()
        game = shown.trace.game
        # While the corners are half placed, another game may make more of the picture. They stay with theirs.
        is_placing_another = self._setting in shown.snapshot.settings and shown.snapshot.game == AUTO
        if corners_setting(game) and not is_placing_another:
            self._setting = corners_setting(game)
            self.games.setCurrentIndex(self.games.findData(game.name))
        self.instruction.setText(f"{_INSTRUCTION} {_FOR_A_BEND}" if game.bend_of(self._setting) else _INSTRUCTION)
        handle = QuadHandle(self._setting, _corners_to_begin_from(shown, self._setting))
        self.canvas.display(ImageView(_TITLE, shown.subject.image, handle=handle))
        self.automatic.setEnabled(self._setting in shown.snapshot.settings)

    def _show_verdict(self) -> None:
        is_unfinished = self.canvas.corners.is_unfinished
        self.finish.setEnabled(not is_unfinished)
        if is_unfinished:
            self.banner.say("check", _UNFINISHED)
        else:
            self.banner.refresh()


def _corners_to_begin_from(shown: Shown, setting: str) -> Points:
    image = shown.subject.image
    found = shown.trace.value(setting) if setting in shown.trace.game.parameters else None
    if not found:
        return unplaced_corners(image)
    corners = np.array(found)
    height, width = image.shape[:2]
    is_a_speck = shown.reading is None and area(corners) < _LEAST_SHARE_FOUND * width * height
    return unplaced_corners(image) if is_a_speck else corners
