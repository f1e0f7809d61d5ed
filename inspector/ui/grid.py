"""A grid of cells that can be selected and typed into, with its ruling and its lettering."""

import math
import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from pipeline.core.arrays import Point, Position
from pipeline.core.style import LABEL_HEIGHT, LABEL_MARGIN, Ruling, Segment

_FONT_PER_HEIGHT = 0.66  # The size of a font whose text fills a rectangle's height,
_FONT_PER_CHARACTER_WIDTH = 1.15  # and of one whose text fills its width.
_SIGN_WIDTH = 0.3  # as shares of a cell's side
_SIGN_HEIGHT = 0.45
_LEAST_SIGN_SCALE = 28  # pixels. In a smaller cell, a sign is as large as in this one.
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip

_ARROWS = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}
_ERASERS = Qt.Key.Key_Delete, Qt.Key.Key_Backspace
LEAST_SIZE = QSize(220, 220)
_MARGIN = 2  # pixels round the grid, for its frame and the cursor
_BOX_LINE_WIDTH = 2
_CELL_LINE_ALPHA = 75
_CURSOR_WIDTH = 2
_FOCUSED_CURSOR_WIDTH = 3
_CURSOR_RADIUS = 2

_TINT_ALPHA = 30
_STROKE_ALPHA = 70
_DASH_ALPHA = 150
_STROKE_WIDTH = 1.5  # pixels
_DASH_WIDTH = 1
_BORDER_WIDTH = 2
_LEAST_LABEL_PIXELS = 7
_UNDER_ENCLOSURES = (0.2, 0.3, 0.2, 0.1)  # the shares of a cell that outlines and labels take, from its left on

SECOND_KEY_SECONDS = 1.5  # A key that comes later than this begins a new token.


def write(painter: QPainter, rect: QRectF, text: str, ink: QColor, *, bold: bool = False, italic: bool = False) -> None:
    by_height = _FONT_PER_HEIGHT * rect.height()
    by_width = _FONT_PER_CHARACTER_WIDTH * rect.width() / max(len(text), 1)
    font = painter.font()
    font.setPixelSize(max(round(min(by_height, by_width)), 1))
    font.setBold(bold)
    font.setItalic(italic)
    painter.setFont(font)
    painter.setPen(ink)
    painter.drawText(rect, _CENTRED, text)


def write_sign(painter: QPainter, cell: QRectF, sign: str, ink: QColor) -> None:
    """Draw a small sign, such as ! or ?, in a cell's top right corner."""
    scale = max(cell.width(), _LEAST_SIGN_SCALE)
    width = _SIGN_WIDTH * scale
    write(painter, QRectF(cell.right() - width, cell.top(), width, _SIGN_HEIGHT * scale), sign, ink, bold=True)


class GridWidget(QWidget):
    """A grid that draws its lines and cursor, and takes the mouse and keys. Subclasses say what the cells hold."""

    cursor_moved = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(LEAST_SIZE)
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

    def move_cursor(self, position: Position | None) -> None:
        """Repaint only the cell that it leaves and the one that it enters: all of a large board would take long."""
        if position == self.current:
            return
        for cell in (self.current, position):
            if cell is not None and self._has_cells():
                rim = _FOCUSED_CURSOR_WIDTH
                self.update(self.rect_of(cell).adjusted(-rim, -rim, rim, rim).toAlignedRect())
        self.current = position
        self.cursor_moved.emit()

    def enter(self, position: Position, token: str, gesture: Hashable) -> None:
        """Called when a token is typed; subclasses act on it.

        Entries with the same `gesture`, such as the 1 and then the 12 of two keys, are one step of Undo.
        """

    def _has_cells(self) -> bool:
        return 0 not in self.shape

    def size_for(self, cell_side: int) -> QSize:
        """The size at which its cells would have this side."""
        rows, columns = self.shape
        return QSize(columns * cell_side + 2 * _MARGIN, rows * cell_side + 2 * _MARGIN)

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

    def paintEvent(self, event: QPaintEvent) -> None:
        rows, columns = self.shape
        if not rows:
            return
        first = self.rect_of((0, 0))
        side = first.width()
        whole = first.united(self.rect_of((rows - 1, columns - 1)))
        exposed = QRectF(event.rect()).translated(-first.topLeft())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(whole, self.palette().base())
            ink = self._line_colour()
            paint_under_cells(painter, self.ruling, first, ink)
            for row in _touched(exposed.top(), exposed.bottom(), side, rows):
                for column in _touched(exposed.left(), exposed.right(), side, columns):
                    self.paint_cell(painter, (row, column), first.translated(column * side, row * side))
            self._paint_lines(painter, whole)
            paint_over_cells(painter, self.ruling, first, ink, self.palette().text().color())
            if self.current is not None:
                self._paint_cursor(painter, self.rect_of(self.current))

    def _line_colour(self) -> QColor:
        """Softer than the text, so that the symbols stand out."""
        return self.palette().placeholderText().color()

    def _paint_lines(self, painter: QPainter, whole: QRectF) -> None:
        rows, columns = self.shape
        box_rows, box_columns = self.box or self.shape
        side = whole.width() / columns
        across = [QLineF(whole.topLeft(), whole.topRight()).translated(0, row * side) for row in range(rows + 1)]
        down = [QLineF(whole.topLeft(), whole.bottomLeft()).translated(index * side, 0) for index in range(columns + 1)]
        ink = self._line_colour()
        faint = QColor(ink)
        faint.setAlpha(_CELL_LINE_ALPHA)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # It would smear a line over two pixels.
        painter.setPen(QPen(faint, 1))
        painter.drawLines([*across, *down])
        painter.setPen(QPen(ink, _BOX_LINE_WIDTH if self.box else 1))
        painter.drawLines([*across[::box_rows], *down[::box_columns]])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _paint_cursor(self, painter: QPainter, rect: QRectF) -> None:
        width = _FOCUSED_CURSOR_WIDTH if self.hasFocus() else _CURSOR_WIDTH
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(self.palette().base().color(), 1))  # a rim, for a cell that has the cursor's own colour
        painter.drawRect(rect.adjusted(2, 2, -2, -2))
        painter.setPen(QPen(self.palette().highlight().color(), width))
        painter.drawRoundedRect(rect, _CURSOR_RADIUS, _CURSOR_RADIUS)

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


def _touched(start: float, end: float, side: float, count: int) -> range:
    """The rows, or the columns, that a stretch of pixels touches."""
    return range(max(math.floor(start / side), 0), min(math.ceil(end / side), count))


def paint_under_cells(painter: QPainter, ruling: Ruling, first: QRectF, ink: QColor) -> None:
    side = first.width()
    for row, column in ruling.tinted:
        painter.fillRect(first.translated(column * side, row * side), _thinned(ink, _TINT_ALPHA))
    _paint_segments(painter, ruling.strokes, first, QPen(_thinned(ink, _STROKE_ALPHA), _STROKE_WIDTH))


def paint_over_cells(painter: QPainter, ruling: Ruling, first: QRectF, ink: QColor, text_ink: QColor) -> None:
    _paint_segments(painter, ruling.borders, first, QPen(ink, _BORDER_WIDTH))
    dash_pen = QPen(_thinned(ink, _DASH_ALPHA), _DASH_WIDTH, c=Qt.PenCapStyle.FlatCap)
    _paint_segments(painter, ruling.dashes, first, dash_pen)

    font = painter.font()
    font.setPixelSize(max(round(LABEL_HEIGHT * first.height()), _LEAST_LABEL_PIXELS))
    font.setBold(False)
    font.setItalic(False)
    painter.setFont(font)
    painter.setPen(text_ink)
    for enclosure in ruling.enclosures:
        row, column = enclosure.cells[0]
        room = QRectF(_place((column + LABEL_MARGIN, row + LABEL_MARGIN), first), _place(enclosure.label_end, first))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, enclosure.label)


def clear_of_enclosures(ruling: Ruling, cell: QRectF) -> QRectF:
    """The part of a cell in which small marks stay legible."""
    if not ruling.enclosures:
        return cell
    left, top, right, bottom = (share * cell.width() for share in _UNDER_ENCLOSURES)
    return cell.adjusted(left, top, -right, -bottom)


def _paint_segments(painter: QPainter, segments: Sequence[Segment], first: QRectF, pen: QPen) -> None:
    if segments:
        painter.setPen(pen)
        painter.drawLines([QLineF(_place(start, first), _place(end, first)) for start, end in segments])


def _place(point: Point, first: QRectF) -> QPointF:
    x, y = point
    return QPointF(first.x() + x * first.width(), first.y() + y * first.height())


def _thinned(ink: QColor, alpha: int) -> QColor:
    thinned = QColor(ink)
    thinned.setAlpha(alpha)
    return thinned


@dataclass(frozen=True)
class Typed:
    """A token for a cell. Its two keys, as in 1 and then 12, have the same gesture, so they are undone as one."""

    token: str
    gesture: Hashable


@dataclass(frozen=True)
class _Keystroke:
    """A key, with the cell in which it was pressed and when."""

    position: Position
    text: str
    time: float


class Typist:
    """Remembers the last key, which the next may complete."""

    def __init__(self) -> None:
        self._first: _Keystroke | None = None

    def interrupt(self) -> None:
        self._first = None

    def press(self, text: str, position: Position, tokens: Sequence[str], time: float) -> Typed | None:
        """What a key means in a cell, if anything. Where 0 is not a token, it stands for the first: an empty cell."""
        token_spelt = {"0": tokens[0]} | {token.upper(): token for token in tokens}
        key = _Keystroke(position, text.upper(), time)
        first = self._first
        if first and _follows(key, first) and first.text + key.text in token_spelt:
            self._first = None
            return Typed(token_spelt[first.text + key.text], gesture=first)
        if key.text in token_spelt:
            self._first = key
            return Typed(text if text in tokens else token_spelt[key.text], gesture=key)  # k may be another than K
        return None


def _follows(key: _Keystroke, first: _Keystroke) -> bool:
    is_a_character = bool(key.text)  # unlike Shift
    return is_a_character and key.position == first.position and key.time - first.time < SECOND_KEY_SECONDS
