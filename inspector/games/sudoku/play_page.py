"""Play mode's page: the board, a keypad and what Gridlens has to say."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from inspector.games.sudoku.play_board import PlayBoard
from inspector.window.widgets import button, configured, plain_label


class PlayPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.board, self.message = PlayBoard(), configured(plain_label(), accessibleName="Message")
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        font = self.message.font()
        font.setPointSizeF(1.2 * font.pointSizeF())
        self.message.setFont(font)
        self.keys: dict[str, QWidget] = {}
        self._keypad, self._tools = QGridLayout(), QGridLayout()
        side = configured(QWidget(), minimumWidth=330, maximumWidth=380)
        column, layout = QVBoxLayout(side), QHBoxLayout(self)
        column.addLayout(self._keypad)
        column.addSpacing(8)
        column.addLayout(self._tools)
        column.addSpacing(8)
        column.addWidget(self.message, 1)
        layout.addWidget(self.board, 1)
        layout.addWidget(side)

    def add_tools(self, actions: Sequence[QAction]) -> None:
        for index, action in enumerate(actions):
            tool = configured(QToolButton(), minimumHeight=32)
            tool.setDefaultAction(action)
            tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keyboard on the board.
            tool.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            self._tools.addWidget(tool, *divmod(index, 2))

    def offer(self, alphabet: Sequence[str]) -> None:
        for key in self.keys.values():
            self._keypad.removeWidget(key)
            key.deleteLater()
        self.keys, across = {}, math.ceil(math.sqrt(len(alphabet)))
        for index, token in enumerate((*alphabet, "Erase")):
            key = button(token, partial(self.board.typed.emit, (index + 1) % (len(alphabet) + 1), None))
            self.keys[token] = configured(key, minimumHeight=40, minimumWidth=40)
            key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row, column = divmod(index, across)
            self._keypad.addWidget(key, row, column, 1, across - column if token == "Erase" else 1)
