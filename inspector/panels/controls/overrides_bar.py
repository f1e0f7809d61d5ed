"""The few lists that mend a wrong detection, in a row."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from inspector.panels.controls.titled_choice import TitledChoice
from inspector.session.editor import Editor
from inspector.state.runs import Shown
from pipeline.core.game import Game
from pipeline.core.parameters import Choice

_GAP = 3  # pixels


class OverridesBar(QWidget):
    """One list for each of the game's overrides, such as Sudoku's size and turn."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.lists: dict[str, TitledChoice] = {}  # by setting
        self._game: Game | None = None  # that they were made for
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(_GAP)

    def display(self, shown: Shown) -> None:
        if shown.trace.game is not self._game:
            self._make_lists(shown.trace.game)
        for key, choices in self.lists.items():
            choices.display(shown.trace.value(key), pinned=key in shown.snapshot.settings)

    def _make_lists(self, game: Game) -> None:
        self._game = game
        self.lists = {}
        while item := self._row.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        for key in game.overrides:
            parameter = game.parameters[key]
            if isinstance(parameter, Choice):
                self.lists[key] = TitledChoice(self._editor, key, parameter)
                self._row.addWidget(self.lists[key])
