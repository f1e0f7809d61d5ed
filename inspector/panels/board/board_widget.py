"""The board as it was read."""

from collections.abc import Hashable, Iterable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QPolygonF

from inspector.panels.board.cell_words import describe_cell
from inspector.panels.board.grid_widget import GridWidget
from inspector.session.session import Session
from inspector.window.theme import Role, colour
from pipeline.core.arrays import Position
from pipeline.core.reading import Cell, Origin, Reading
from pipeline.core.ruling import Ruling
from pipeline.render.hatching import STROKES

LEGEND = "◤ corrected   ◣ repaired   ? doubtful   ▨ unseen   ! breaks a rule"
_ORIGIN_ROLES: dict[Origin, Role] = {"corrected": "corrected", "repaired": "doubt"}
_SHADE_ALPHA = 60
_WARNING_ALPHA = 55
_HATCHING_ALPHA = 170
# In sides of a cell.
_TRIANGLE_SIDE = 0.3
_ANSWER_FROM_CENTRE = QPointF(0.12, 0.02)  # where an answer begins, in a cell that already shows something


class BoardWidget(GridWidget):
    """Shows the reading with its answers and doubts. What is typed into it becomes a correction."""

    def __init__(self, session: Session) -> None:
        super().__init__("Board")
        self._session = session
        self._ringed: frozenset[Position] = frozenset()
        self._unseen: frozenset[Position] = frozenset()
        session.ran.connect(self._refresh)
        session.selection.cell_changed.connect(self._refresh)

    def ring(self, positions: Iterable[Position]) -> None:
        self._ringed = frozenset(positions)
        self.update()

    def choose(self, position: Position) -> None:
        self._session.selection.select(position)

    def enter(self, position: Position, token: str, gesture: Hashable) -> None:
        self._session.correct(position, gesture, token=token)

    def next_to_check(self) -> bool:
        """Select the next unseen, doubtful or broken cell. False if there is no other."""
        reading = self._session.reading
        to_check = _cells_to_check(reading) if reading else []
        if not to_check or to_check == [self.current]:
            return False
        following = to_check.index(self.current) + 1 if self.current in to_check else 0
        self.choose(to_check[following % len(to_check)])
        self.setFocus()
        return True

    def event(self, event: QEvent) -> bool:
        # Tab is taken before Qt moves the focus with it. Shift+Tab always leaves the board.
        if _is_tab(event) and self.next_to_check():
            return True
        return super().event(event)

    def _refresh(self) -> None:
        reading = self._session.reading
        self.current = self._session.selection.cell
        self.shape = reading.shape if reading else (0, 0)
        self.box = reading.looks.box if reading else None
        self.ruling = reading.looks.ruling if reading else Ruling()
        self.tokens = reading.tokens if reading else ()
        self._unseen = frozenset(reading.board.unseen if reading else ())
        if reading and self.current is not None:
            self.setAccessibleDescription(describe_cell(reading, self.current))
        self.update()

    def paint_cell(self, painter: QPainter, position: Position, rect: QRectF) -> None:
        reading = self._session.reading
        assert reading
        cell = reading.cells[position]
        if cell.shaded:
            painter.fillRect(rect, colour("muted", _SHADE_ALPHA))
        if position in self._unseen:
            _paint_hatching(painter, rect)
        if position in self._ringed:
            _paint_ring(painter, rect)
        if cell.problem:
            self._paint_warning(painter, rect, "!", "bad")
        elif position in reading.board.doubtful:
            self._paint_warning(painter, rect, "?", "doubt")
        if cell.origin in _ORIGIN_ROLES:
            _paint_origin(painter, rect, cell.origin)
        self._paint_content(painter, rect, cell)

    def _paint_warning(self, painter: QPainter, rect: QRectF, sign: str, role: Role) -> None:
        painter.fillRect(rect, colour(role, _WARNING_ALPHA))
        self.write_sign(painter, rect, sign, colour(role))

    def _paint_content(self, painter: QPainter, rect: QRectF, cell: Cell) -> None:
        face = self._face_of(cell)
        if face:
            self.write(painter, rect, face, self._ink_of(cell), bold=not cell.entry, italic=cell.entry)
        if cell.answer:
            bottom_right = QRectF(rect.center() + _ANSWER_FROM_CENTRE * rect.width(), rect.bottomRight())
            self.write(painter, bottom_right if face else rect, cell.answer, colour("good"))

    def _face_of(self, cell: Cell) -> str:
        if cell.face is not None:
            return cell.face
        return "" if cell.token == self.tokens[0] else cell.token

    def _ink_of(self, cell: Cell) -> QColor:
        if cell.problem:
            return colour("bad")
        if cell.origin in _ORIGIN_ROLES:
            return colour(_ORIGIN_ROLES[cell.origin])
        if cell.entry:
            return colour("entry")
        return self.palette().text().color()


def _cells_to_check(reading: Reading) -> list[Position]:
    doubtful = reading.board.doubtful
    broken = [position for position, cell in reading.cells.items() if cell.problem and position not in doubtful]
    return [*reading.board.unseen, *doubtful, *broken]


def _is_tab(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Tab


def _paint_hatching(painter: QPainter, rect: QRectF) -> None:
    painter.setPen(QPen(colour("doubt", _HATCHING_ALPHA), 1))
    for start, end in (STROKES * rect.width() + (rect.x(), rect.y())).tolist():
        painter.drawLine(QPointF(*start), QPointF(*end))


def _paint_ring(painter: QPainter, rect: QRectF) -> None:
    painter.setPen(QPen(colour("corrected"), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(rect.adjusted(2, 2, -2, -2))


def _paint_origin(painter: QPainter, rect: QRectF, origin: Origin) -> None:
    """A triangle in a left corner, as in the legend."""
    side = _TRIANGLE_SIDE * rect.width()
    if origin == "corrected":
        corner = rect.topLeft()
        along_the_edge = QPointF(0, side)
    else:
        corner = rect.bottomLeft()
        along_the_edge = QPointF(0, -side)
    painter.setPen(QPen(Qt.PenStyle.NoPen))
    painter.setBrush(colour(_ORIGIN_ROLES[origin]))
    painter.drawPolygon(QPolygonF([corner, corner + QPointF(side, 0), corner + along_the_edge]))
