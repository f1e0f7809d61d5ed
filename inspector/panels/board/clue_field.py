"""The small field in which a clue is typed."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QIntValidator, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from pipeline.core.markings import Clue

_SPARE_DIGITS = "00"  # room for the frame and the cursor


class ClueField(QLineEdit):
    """It lies over the clue until Enter takes what was typed, or Esc or a click elsewhere leaves it."""

    entered = Signal(object, object)  # the clue, and its number; None if the field was emptied

    def __init__(self, board: QWidget) -> None:
        super().__init__(board)
        self._board = board
        self._clue: Clue | None = None
        self._numbers = QIntValidator(self)
        self.setValidator(self._numbers)
        self.hide()

    def open_on(self, clue: Clue, place: QPoint) -> None:
        self._clue = clue
        self._numbers.setRange(1, clue.largest)
        self.setAccessibleName(clue.name.capitalize())
        self.setText("" if clue.value is None else str(clue.value))
        self.selectAll()
        width = self.fontMetrics().horizontalAdvance(f"{clue.largest}{_SPARE_DIGITS}")
        self.setGeometry(min(place.x(), self._board.width() - width), place.y(), width, self.sizeHint().height())
        self.show()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._board.setFocus()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter()
        else:
            super().keyPressEvent(event)
            event.accept()  # The board would take a key that the field refuses as typed into a cell.

    def _enter(self) -> None:
        if self.hasAcceptableInput() or not self.text():
            number, is_number = self.locale().toInt(self.text())
            self.entered.emit(self._clue, number if is_number else None)
            self._board.setFocus()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.hide()
