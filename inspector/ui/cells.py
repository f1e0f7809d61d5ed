"""How a cell of a reading is drawn, on the board, in its legend and on a key."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QApplication, QGridLayout, QPushButton, QSizePolicy, QWidget

from inspector.state.board import BoardState
from inspector.ui.grid import write, write_sign
from inspector.ui.icons import icon
from inspector.ui.theme import Role, colour, legible
from inspector.ui.widgets import as_menu_text, discard
from pipeline.core.arrays import Position
from pipeline.core.reading import Cell, Origin, Reading
from pipeline.core.style import Badge, Face, Figure
from pipeline.render.painting import STROKES

_NOTHING = Face("")

_ORIGIN_ROLES: dict[Origin, Role] = {"corrected": "corrected", "repaired": "doubt"}
_SHADE_ALPHA = 60
_WARNING_ALPHA = 55
_HATCHING_ALPHA = 170
_WHITE = QColor("white")
_LEAST_PLATE = 10  # pixels
# In sides of a cell.
_TRIANGLE_SIDE = 0.3
_ANSWER_FROM_CENTRE = QPointF(0.12, 0.02)  # where an answer begins, in a cell that already shows something
_PLATE_INSET = 0.11
_CORNER_PLATE = 0.48
_WARNING_PLATE = 0.3
_BESIDE_LABEL = 0.36
_BELOW_LABEL = 0.18
# In sides of a plate.
_SQUARE_ROUNDING = 0.15
_TEXT_SPREAD = 0.08

_KEY_SIDE = 40  # pixels
_GAP = 3
_FONT_PER_KEY = 0.45
_FIGURES_PER_KEY = 0.8


@dataclass(frozen=True)
class CellLook:
    """The board and its legend are both painted from these."""

    face: Face = _NOTHING
    entry: bool = False
    origin: Origin = "read"
    answer: str = ""
    badge: Badge | None = None  # on which the answer stands
    shaded: bool = False
    unseen: bool = False
    doubtful: bool = False
    broken: bool = False
    ringed: bool = False
    enclosed: bool = False  # whether the board has outlines and labels in its cells, as a killer has
    labelled: str = ""  # what the label says, if that differs


def look_of(state: BoardState, position: Position, ringed: bool = False) -> CellLook:
    cell = state.cell(position)
    return CellLook(
        face=face_of(cell, state.reading),
        entry=cell.entry,
        origin=cell.origin,
        answer=cell.answer,
        badge=state.reading.style.badges.get(cell.answer),
        shaded=cell.shaded,
        unseen=position in state.unseen,
        doubtful=position in state.doubtful,
        broken=bool(cell.problem),
        ringed=ringed,
        enclosed=bool(state.reading.style.ruling.enclosures),
        labelled=_as_a_sign(state.labelled.get(position, "")),
    )


def _as_a_sign(token: str) -> str:
    return "–" if token == "." else token  # A dot would be too small to see.


def face_of(cell: Cell, reading: Reading) -> Face:
    """The game's own face for the token, or else plain text."""
    if face := reading.style.faces.get(cell.token):
        return face
    if cell.face is not None:
        return Face(cell.token, text=cell.face)
    return _NOTHING if cell.token == reading.tokens[0] else Face(cell.token, text=cell.token)


def paint_look(painter: QPainter, rect: QRectF, look: CellLook) -> None:
    if look.shaded:
        painter.fillRect(rect, colour("muted", _SHADE_ALPHA))
    paint_figures(painter, rect, look.face)
    if look.unseen:
        _paint_hatching(painter, rect)
    if look.ringed:
        _paint_ring(painter, rect)
    if look.broken:
        _paint_warning(painter, rect, "!", "bad", on_plate=bool(look.face.figures))
    elif look.doubtful:
        _paint_warning(painter, rect, "?", "doubt", on_plate=bool(look.face.figures))
    if look.origin in _ORIGIN_ROLES:
        _paint_origin(painter, rect, look.origin)
    if look.labelled:
        _paint_labelled(painter, rect, look.labelled)
        rect = _beside_the_label(rect)
    elif look.enclosed:
        rect = _below_an_enclosures_label(rect)
    if look.face.text:
        write(painter, rect, look.face.text, _ink_of(look), bold=not look.entry, italic=look.entry)
    if look.answer:
        _paint_answer(painter, rect, look)


def paint_figures(painter: QPainter, rect: QRectF, face: Face) -> None:
    if not face.figures:
        return
    painter.save()
    painter.translate(rect.topLeft())
    painter.scale(rect.width(), rect.height())
    painter.setPen(Qt.PenStyle.NoPen)
    for figure in face.figures:
        painter.setBrush(QColor(*figure.colour) if figure.colour else _text_colour())
        painter.drawPolygon(_polygon_of(figure))
    painter.restore()


@cache
def _polygon_of(figure: Figure) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in figure.corners])


def _text_colour() -> QColor:
    return QApplication.palette().text().color()


def _ink_of(look: CellLook) -> QColor:
    if look.broken:
        return colour("bad")
    if look.origin in _ORIGIN_ROLES:
        return colour(_ORIGIN_ROLES[look.origin])
    if look.entry:
        return colour("entry")
    return legible(look.face.ink) if look.face.ink else _text_colour()


def _paint_answer(painter: QPainter, rect: QRectF, look: CellLook) -> None:
    """In the middle of the cell, or at the bottom right if something is there."""
    is_taken = bool(look.face.text or look.face.figures)
    side = rect.width()
    if look.badge and look.badge.plate:
        corner = QRectF(0, 0, _CORNER_PLATE * side, _CORNER_PLATE * side)
        corner.moveBottomRight(rect.bottomRight())
        _paint_plate(painter, corner if is_taken else _grown(rect, -_PLATE_INSET), look.answer, look.badge)
        return
    place = QRectF(rect.center() + _ANSWER_FROM_CENTRE * side, rect.bottomRight()) if is_taken else rect
    if look.badge:
        write(painter, place, look.answer, legible(look.badge.colour))
    else:
        write(painter, place, look.answer, colour("good"))


def _paint_plate(painter: QPainter, rect: QRectF, text: str, badge: Badge) -> None:
    radius = rect.width() * (0.5 if badge.plate == "disc" else _SQUARE_ROUNDING)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(*badge.colour))
    painter.drawRoundedRect(rect, radius, radius)
    write(painter, _grown(rect, _TEXT_SPREAD) if len(text) == 1 else rect, text, _WHITE, bold=True)


def _grown(rect: QRectF, share: float) -> QRectF:
    more = share * rect.width()
    return rect.adjusted(-more, -more, more, more)


def _paint_warning(painter: QPainter, rect: QRectF, sign: str, role: Role, on_plate: bool) -> None:
    """A tint and a sign. Over a game's own colours, the sign needs a plate."""
    painter.fillRect(rect, colour(role, _WARNING_ALPHA))
    if not on_plate:
        write_sign(painter, rect, sign, colour(role))
        return
    side = max(_WARNING_PLATE * rect.width(), _LEAST_PLATE)
    plate = QRectF(0, 0, side, side)
    plate.moveTopRight(rect.topRight())
    painter.fillRect(plate, colour(role))
    write(painter, _grown(plate, _TEXT_SPREAD), sign, QApplication.palette().base().color(), bold=True)


def _paint_labelled(painter: QPainter, rect: QRectF, token: str) -> None:
    """A frame, and the label's token on a plate at the bottom left."""
    painter.setPen(QPen(colour("bad"), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(rect.adjusted(1, 1, -1, -1))
    plate = QRectF(0, 0, _CORNER_PLATE * rect.width(), _CORNER_PLATE * rect.width())
    plate.moveBottomLeft(rect.bottomLeft())
    painter.fillRect(plate, colour("bad"))
    write(painter, _grown(plate, 2 * _TEXT_SPREAD), token, QApplication.palette().base().color(), bold=True)


def _beside_the_label(rect: QRectF) -> QRectF:
    """The top right of a cell, for what was read in it."""
    gap = _BESIDE_LABEL * rect.width()
    return rect.adjusted(gap, 0, 0, -gap / 2)


def _below_an_enclosures_label(rect: QRectF) -> QRectF:
    """A symbol of the full size would touch a cage's sum."""
    gap = _BELOW_LABEL * rect.width()
    return rect.adjusted(gap / 2, gap, 0, 0)


def _paint_hatching(painter: QPainter, rect: QRectF) -> None:
    painter.setPen(QPen(colour("doubt", _HATCHING_ALPHA), 1))
    for start, end in (STROKES * rect.width() + (rect.x(), rect.y())).tolist():
        painter.drawLine(QPointF(*start), QPointF(*end))


def _paint_ring(painter: QPainter, rect: QRectF) -> None:
    painter.setPen(QPen(colour("corrected"), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(rect.adjusted(2, 2, -2, -2))


def _paint_origin(painter: QPainter, rect: QRectF, origin: Origin) -> None:
    """A triangle in the top left corner for a correction, and in the bottom left one for a repair."""
    side = _TRIANGLE_SIDE * rect.width()
    if origin == "corrected":
        corner = rect.topLeft()
        along_the_edge = QPointF(0, side)
    else:
        corner = rect.bottomLeft()
        along_the_edge = QPointF(0, -side)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(_ORIGIN_ROLES[origin]))
    painter.drawPolygon(QPolygonF([corner, corner + QPointF(side, 0), corner + along_the_edge]))


class Keypad(QWidget):
    """Lays out any game's tokens, at most `across` in a row or else in a square. Its keys never take the focus."""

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

    def offer(self, tokens: Sequence[str], faces: Mapping[str, Face] | None = None) -> None:
        """The first token stands for an empty cell. Its key comes last, and takes the rest of its row."""
        if tuple(tokens) == self._tokens:
            return
        self._tokens = tuple(tokens)
        discard(self.keys.values())
        self.keys = {}
        if not tokens:
            return
        blank, *symbols = tokens
        faces = faces or {}
        across = self._keys_across(len(tokens))
        for column in range(max(across, self._grid.columnCount())):  # A grid keeps the columns of a larger board.
            self._grid.setColumnStretch(column, int(column < across))
        for index, token in enumerate(symbols):
            self._grid.addWidget(self._make_key(token, faces.get(token)), *divmod(index, across))
        row, column = divmod(len(symbols), across)
        self._grid.addWidget(self._make_eraser(blank, faces.get(blank)), row, column, 1, across - column)

    def mark(self, token: str | None) -> None:
        """Show one key as held down: that of what the cell holds now."""
        self._marked = token
        for own, key in self.keys.items():
            key.setChecked(own == token)

    def _keys_across(self, keys: int) -> int:
        if self._across is None:
            return max(math.ceil(math.sqrt(keys - 1)), 1)  # The symbols lie in a square, without the eraser.
        rows = math.ceil(keys / self._across)
        return math.ceil(keys / rows)

    def _make_key(self, token: str, face: Face | None) -> QPushButton:
        key = _Key(token, face, self._key_side)
        key.clicked.connect(lambda: self._press(token))
        self.keys[token] = key
        return key

    def _make_eraser(self, blank: str, face: Face | None) -> QPushButton:
        key = self._make_key(blank, face or Face("empty"))
        key.setIcon(icon("backspace-outline"))
        key.setText("Del" if key.icon().isNull() else "")
        return key

    def _press(self, token: str) -> None:
        self.mark(self._marked)  # A click has toggled the key, which is only for `mark` to do.
        self.pressed.emit(token)


class _Key(QPushButton):
    """It shows its token's figures, or else the token."""

    def __init__(self, token: str, face: Face | None, side: int) -> None:
        super().__init__("" if face and face.figures else as_menu_text(token))
        self._face = face
        font = self.font()
        font.setPixelSize(max(round(_FONT_PER_KEY * side), self.fontInfo().pixelSize()))
        self.setFont(font)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(side, side)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        if face and face.name != token:
            self.setAccessibleName(face.name)
            self.setToolTip(face.name.capitalize())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._face and self._face.figures:
            side = _FIGURES_PER_KEY * min(self.width(), self.height())
            place = QRectF(0, 0, side, side)
            place.moveCenter(QRectF(self.rect()).center())
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_figures(painter, place, self._face)
