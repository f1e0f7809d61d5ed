"""A grid of cells that can be selected and typed into. Subclasses say what the cells hold."""

import time
from collections.abc import Hashable, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from pipeline.core.arrays import Position

_STEPS = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}
_SECOND_DIGIT_SECONDS = 1.5


class GridWidget(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(220, 220)
        self.shape: tuple[int, int] = (0, 0)
        self.box: tuple[int, int] | None = None
        self.tokens: Sequence[str] = ()  # the first empties a cell
        self.current: Position | None = None
        self._typed: tuple[Position | None, str, float] = (None, "", 0)

    def paint_cell(self, painter: QPainter, position: Position, rect: QRectF) -> None:
        raise NotImplementedError

    def choose(self, position: Position) -> None:
        self.current = position
        self.update()

    def enter(self, position: Position, token: str, gesture: Hashable) -> None:
        """A token was typed. The two digits of one number have the same gesture."""

    def rect_of(self, position: Position) -> QRectF:
        rows, columns = self.shape
        side = min((self.width() - 4) / columns, (self.height() - 4) / rows)
        left, top = (self.width() - side * columns) / 2, (self.height() - side * rows) / 2
        return QRectF(left + side * position[1], top + side * position[0], side, side)

    def position_at(self, point: QPointF) -> Position | None:
        if not all(self.shape):
            return None
        first = self.rect_of((0, 0))
        row, column = int((point.y() - first.y()) // first.height()), int((point.x() - first.x()) // first.width())
        return (row, column) if 0 <= row < self.shape[0] and 0 <= column < self.shape[1] else None

    def write(
        self, painter: QPainter, rect: QRectF, text: str, colour: QColor, *, bold: bool = False, italic: bool = False
    ) -> None:
        """Text that fills a rectangle."""
        font = QFont(self.font())
        font.setPixelSize(max(round(min(0.66 * rect.height(), 1.15 * rect.width() / max(len(text), 1))), 1))
        font.setBold(bold)
        font.setItalic(italic)
        painter.setFont(font)
        painter.setPen(colour)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def paintEvent(self, _event: QPaintEvent) -> None:
        rows, columns = self.shape
        if not rows:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            whole = self.rect_of((0, 0)).united(self.rect_of((rows - 1, columns - 1)))
            painter.fillRect(whole, self.palette().base())
            for row in range(rows):
                for column in range(columns):
                    self.paint_cell(painter, (row, column), self.rect_of((row, column)))
            self._paint_lines(painter, whole)
            if self.current:
                painter.setPen(QPen(self.palette().highlight().color(), 3 if self.hasFocus() else 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.rect_of(self.current))

    def _paint_lines(self, painter: QPainter, whole: QRectF) -> None:
        faint, side = QColor(self.palette().text().color()), whole.width() / self.shape[1]
        faint.setAlpha(55)
        for axis, count in enumerate(self.shape):
            for index in range(count + 1):
                heavy = index % (self.box[axis] if self.box else count) == 0
                painter.setPen(QPen(self.palette().text().color(), 1.5) if heavy else QPen(faint, 1))
                x, y = whole.x() + index * side, whole.y() + index * side
                painter.drawLine(
                    QLineF(x, whole.top(), x, whole.bottom()) if axis else QLineF(whole.left(), y, whole.right(), y)
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if position := self.position_at(event.position()):
            self._typed = None, "", 0
            self.choose(position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS and all(self.shape):
            (row, column), (down, across) = self.current or (0, 0), _STEPS[key] if self.current else (0, 0)
            self._typed = None, "", 0
            self.choose(((row + down) % self.shape[0], (column + across) % self.shape[1]))
        elif self.current and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.enter(self.current, self.tokens[0], None)
        elif not (self.current and self._type(self.current, event.text())):
            super().keyPressEvent(event)

    def _type(self, position: Position, text: str) -> bool:
        spelling = {"0": self.tokens[0]} | {token.upper(): token for token in self.tokens}
        where, before, when = self._typed
        if (
            text
            and where == position
            and time.monotonic() - when < _SECOND_DIGIT_SECONDS
            and (before + text).upper() in spelling
        ):
            self.enter(position, spelling[(before + text).upper()], when)
            self._typed = None, "", 0
        elif text.upper() in spelling:
            self._typed = position, text, time.monotonic()
            self.enter(position, spelling[text.upper()], self._typed[2])
        else:
            return False
        return True
