"""Keys for the mouse, one for each thing that a cell can hold."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from inspector.session.session import Session
from inspector.window.icons import icon
from inspector.window.widgets import button

_KEY_SIDE = 40  # pixels
_GAP = 3
_FONT_PER_KEY = 0.45


class Keypad(QWidget):
    """Lays out any game's tokens, `across` in a row or else in a square. Its keys never take the keyboard's focus."""

    pressed = Signal(str)  # a token

    def __init__(self, key_side: int = _KEY_SIDE, across: int | None = None) -> None:
        super().__init__(accessibleName="Keypad")
        self.keys: dict[str, QPushButton] = {}  # by token
        self._key_side = key_side
        self._across = across
        self._tokens: tuple[str, ...] = ()
        self._marked: str | None = None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(_GAP)

    def offer(self, tokens: Sequence[str]) -> None:
        """The first token stands for an empty cell. Its key comes last, and takes the rest of its row."""
        if tuple(tokens) == self._tokens:
            return
        self._tokens = tuple(tokens)
        self._remove_keys()
        if not tokens:
            return
        blank, *symbols = tokens
        across = self._across or max(math.ceil(math.sqrt(len(symbols))), 1)
        for index, token in enumerate(symbols):
            self._grid.addWidget(self._make_key(token), *divmod(index, across))
        row, column = divmod(len(symbols), across)
        self._grid.addWidget(self._make_eraser(blank), row, column, 1, across - column)

    def mark(self, token: str | None) -> None:
        """Show one key as held down: that of what the cell holds now."""
        self._marked = token
        for own, key in self.keys.items():
            key.setChecked(own == token)

    def _remove_keys(self) -> None:
        for key in self.keys.values():
            self._grid.removeWidget(key)
            key.hide()
            key.deleteLater()
        self.keys = {}

    def _make_key(self, token: str) -> QPushButton:
        key = button(token.replace("&", "&&"), partial(self._press, token))
        font = key.font()
        font.setPixelSize(round(_FONT_PER_KEY * self._key_side))
        key.setFont(font)
        key.setCheckable(True)
        key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        key.setMinimumSize(self._key_side, self._key_side)
        key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.keys[token] = key
        return key

    def _make_eraser(self, blank: str) -> QPushButton:
        key = self._make_key(blank)
        key.setText("")
        key.setIcon(icon("backspace-outline"))
        key.setAccessibleName("Empty")
        key.setToolTip("Empty")
        return key

    def _press(self, token: str) -> None:
        self.mark(self._marked)  # A click has toggled the key, which is only for `mark` to do.
        self.pressed.emit(token)


class CorrectionKeypad(Keypad):
    """A keypad that corrects the selected cell of the reading on screen."""

    def __init__(self, session: Session, key_side: int = _KEY_SIDE, across: int | None = None) -> None:
        super().__init__(key_side, across)
        self._session = session
        self.pressed.connect(self._correct)
        session.ran.connect(self._refresh)
        session.selection.cell_changed.connect(self._refresh)

    def _refresh(self) -> None:
        reading = self._session.reading
        position = self._session.selection.cell
        self.offer(reading.tokens if reading else ())
        self.setEnabled(position is not None)
        if reading is None or position is None or position in reading.board.unseen:
            self.mark(None)
        else:
            self.mark(reading.cells[position].token)

    def _correct(self, token: str) -> None:
        position = self._session.selection.cell
        if position is not None:
            self._session.correct(position, token=token)
