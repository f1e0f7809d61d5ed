"""Play mode's page."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from inspector.games.sudoku.play_board import PlayBoard, keys_across
from inspector.window.widgets import button, configured, plain_label, scale_font

_MESSAGE_SIZE = 1.2  # of the usual font's
_TOOLS_ACROSS = 2

# In pixels.
_LEAST_SIDEBAR_WIDTH = 330
_MOST_SIDEBAR_WIDTH = 380
_GAP = 8
_LEAST_TOOL_HEIGHT = 32
_LEAST_KEY_SIDE = 40


class PlayPage(QWidget):
    """The board, and beside it a keypad, the tools and what Gridlens has to say."""

    def __init__(self) -> None:
        super().__init__()
        self.board = PlayBoard()
        self.keys: dict[str, QWidget] = {}  # by their text
        self.message = configured(plain_label(), accessibleName="Message")
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        scale_font(self.message, _MESSAGE_SIZE)
        self._keypad = QGridLayout()
        self._tools = QGridLayout()
        side = configured(QWidget(), minimumWidth=_LEAST_SIDEBAR_WIDTH, maximumWidth=_MOST_SIDEBAR_WIDTH)
        column = QVBoxLayout(side)
        column.addLayout(self._keypad)
        column.addSpacing(_GAP)
        column.addLayout(self._tools)
        column.addSpacing(_GAP)
        column.addWidget(self.message, stretch=1)
        layout = QHBoxLayout(self)
        layout.addWidget(self.board, stretch=1)
        layout.addWidget(side)

    def add_tools(self, actions: Sequence[QAction]) -> None:
        for index, action in enumerate(actions):
            tool = configured(QToolButton(), minimumHeight=_LEAST_TOOL_HEIGHT)
            tool.setDefaultAction(action)
            tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keyboard on the board.
            tool.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            row, column = divmod(index, _TOOLS_ACROSS)
            self._tools.addWidget(tool, row, column)

    def offer(self, alphabet: Sequence[str]) -> None:
        """Fill the keypad with these symbols. Erase takes the rest of the last row."""
        for key in self.keys.values():
            self._keypad.removeWidget(key)
            key.deleteLater()
        self.keys = {}
        across = keys_across(len(alphabet))
        for index, token in enumerate(alphabet):
            row, column = divmod(index, across)
            self._keypad.addWidget(self._make_key(token, value=index + 1), row, column)
        row, column = divmod(len(alphabet), across)
        self._keypad.addWidget(self._make_key("Erase", value=0), row, column, 1, across - column)

    def _make_key(self, text: str, value: int) -> QWidget:
        key = button(text, partial(self.board.typed.emit, value, None))
        key.setMinimumSize(_LEAST_KEY_SIDE, _LEAST_KEY_SIDE)
        key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.keys[text] = key
        return key
