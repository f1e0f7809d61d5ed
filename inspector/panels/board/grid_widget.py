"""A grid of cells that can be selected and typed into."""

import time
from collections.abc import Hashable, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from inspector.panels.board.ruling_painter import paint_over_cells, paint_under_cells
from inspector.state.typist import Typist
from pipeline.core.arrays import Position
from pipeline.core.ruling import Ruling

_ARROWS = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}
_ERASERS = Qt.Key.Key_Delete, Qt.Key.Key_Backspace
_LEAST_SIDE = 220  # pixels
_MARGIN = 2  # pixels round the grid, for its frame and the cursor
_FONT_PER_HEIGHT = 0.66  # The size of a font whose text fills a rectangle's height,
_FONT_PER_CHARACTER_WIDTH = 1.15  # and of one whose text fills its width.
_SIGN_WIDTH = 0.3  # as shares of a cell's side
_SIGN_HEIGHT = 0.45
_BOX_LINE_WIDTH = 1.5
_CELL_LINE_ALPHA = 55
_CURSOR_WIDTH = 2
_FOCUSED_CURSOR_WIDTH = 3


class GridWidget(QWidget):
    """A grid that draws its lines and cursor, and takes the mouse and keys. Subclasses say what the cells hold."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(_LEAST_SIDE, _LEAST_SIDE)
        self.shape: tuple[int, int] = (0, 0)  # rows and columns; no cells until there is a board
        self.box: tuple[int, int] | None = None  # the rows and columns between heavy lines, if there are any
        self.ruling = Ruling()
        self.tokens: Sequence[str] = ()  # what a cell can hold, as text; the first is that of an empty cell
        self.current: Position | None = None  # the cell with the cursor
        self._typist = Typist()

    def paint_cell(self, painter: QPainter, position: Position, rect: QRectF) -> None:
        raise NotImplementedError

    def choose(self, position: Position) -> None:
        """Move the cursor to a cell that was clicked, or reached with the arrows."""
        self.current = position
        self.update()

    def enter(self, position: Position, token: str, gesture: Hashable) -> None:
        """Called when a token is typed; subclasses act on it.

        Entries with the same `gesture`, such as the 1 and then the 12 of two keys, are one step of Undo.
        """

    def _has_cells(self) -> bool:
        return 0 not in self.shape

    def rect_of(self, position: Position) -> QRectF:
        rows, columns = self.shape
        row, column = position
        side = min((self.width() - 2 * _MARGIN) / columns, (self.height() - 2 * _MARGIN) / rows)
        left = (self.width() - side * columns) / 2
        top = (self.height() - side * rows) / 2
        return QRectF(left + side * column, top + side * row, side, side)

    def position_at(self, point: QPointF) -> Position | None:
        if not self._has_cells():
            return None
        rows, columns = self.shape
        first = self.rect_of((0, 0))
        row = int((point.y() - first.y()) // first.height())
        column = int((point.x() - first.x()) // first.width())
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None

    def write(
        self, painter: QPainter, rect: QRectF, text: str, colour: QColor, *, bold: bool = False, italic: bool = False
    ) -> None:
        """Draw text as large as fits a rectangle."""
        by_height = _FONT_PER_HEIGHT * rect.height()
        by_width = _FONT_PER_CHARACTER_WIDTH * rect.width() / max(len(text), 1)
        font = QFont(self.font())
        font.setPixelSize(max(round(min(by_height, by_width)), 1))
        font.setBold(bold)
        font.setItalic(italic)
        painter.setFont(font)
        painter.setPen(colour)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def write_sign(self, painter: QPainter, rect: QRectF, sign: str, colour: QColor) -> None:
        """Draw a small sign, such as ! or ?, in a cell's top right corner."""
        width = _SIGN_WIDTH * rect.width()
        corner = QRectF(rect.right() - width, rect.top(), width, _SIGN_HEIGHT * rect.height())
        self.write(painter, corner, sign, colour, bold=True)

    def paintEvent(self, _event: QPaintEvent) -> None:
        rows, columns = self.shape
        if not rows:
            return
        whole = self.rect_of((0, 0)).united(self.rect_of((rows - 1, columns - 1)))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(whole, self.palette().base())
            ink = self.palette().text().color()
            paint_under_cells(painter, self.ruling, self.rect_of((0, 0)), ink)
            for row in range(rows):
                for column in range(columns):
                    self.paint_cell(painter, (row, column), self.rect_of((row, column)))
            self._paint_lines(painter, whole)
            paint_over_cells(painter, self.ruling, self.rect_of((0, 0)), ink)
            if self.current is not None:
                self._paint_cursor(painter, self.rect_of(self.current))

    def _paint_lines(self, painter: QPainter, whole: QRectF) -> None:
        rows, columns = self.shape
        box_rows, box_columns = self.box or self.shape
        side = whole.width() / columns
        faint = QColor(self.palette().text().color())
        faint.setAlpha(_CELL_LINE_ALPHA)
        cell_pen = QPen(faint, 1)
        box_pen = QPen(self.palette().text().color(), _BOX_LINE_WIDTH)
        for row in range(rows + 1):
            y = whole.y() + row * side
            painter.setPen(box_pen if row % box_rows == 0 else cell_pen)
            painter.drawLine(QLineF(whole.left(), y, whole.right(), y))
        for column in range(columns + 1):
            x = whole.x() + column * side
            painter.setPen(box_pen if column % box_columns == 0 else cell_pen)
            painter.drawLine(QLineF(x, whole.top(), x, whole.bottom()))

    def _paint_cursor(self, painter: QPainter, rect: QRectF) -> None:
        width = _FOCUSED_CURSOR_WIDTH if self.hasFocus() else _CURSOR_WIDTH
        painter.setPen(QPen(self.palette().highlight().color(), width))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(rect)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self.position_at(event.position())
        if position is not None:
            self._typist.interrupt()
            self.choose(position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS and self._has_cells():
            self._typist.interrupt()
            self.choose(self._neighbour(*_ARROWS[key]))
        elif self.current is None:
            super().keyPressEvent(event)
        elif key in _ERASERS:
            self.enter(self.current, self.tokens[0], gesture=None)
        elif typed := self._typist.press(event.text(), self.current, self.tokens, time.monotonic()):
            self.enter(self.current, typed.token, typed.gesture)
        else:
            super().keyPressEvent(event)

    def _neighbour(self, down: int, across: int) -> Position:
        """Where an arrow leads: over an edge to the other side, and from nowhere to the first cell."""
        if self.current is None:
            return 0, 0
        rows, columns = self.shape
        row, column = self.current
        return (row + down) % rows, (column + across) % columns
