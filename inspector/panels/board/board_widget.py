"""The board as it was read, in which cells are corrected."""

from collections.abc import Hashable, Iterable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPen, QPolygonF

from inspector.panels.board.grid_widget import GridWidget
from inspector.session.session import Session
from inspector.window.theme import colour
from pipeline.core.arrays import Position
from pipeline.core.reading import Cell
from pipeline.core.sentences import name_position

LEGEND = "◤ corrected   ◣ repaired   ? doubtful   ! breaks a rule"


def blank_word(blank: str) -> str:
    return "empty" if blank == "." else blank


def describe(position: Position, cell: Cell, blank: str) -> str:
    """A cell in words, for the details and for a screen reader."""
    what = blank_word(blank) if cell.token == blank else f"{cell.token}, a player's entry" if cell.entry else cell.token
    first = blank_word(blank) if cell.scores[0][0] == blank else cell.scores[0][0]
    how = {
        "read": f"{cell.confidence:.1%} sure",
        "repaired": f"repaired by the rules from {first}, {cell.confidence:.1%} sure",
        "corrected": "corrected by you",
    }
    return f"{name_position(position).capitalize()}: {what} ({how[cell.origin]})." + (
        cell.problem and f" It {cell.problem}."
    )


class BoardWidget(GridWidget):
    def __init__(self, session: Session) -> None:
        super().__init__("Board")
        self._session = session
        self._marked: frozenset[Position] = frozenset()
        session.ran.connect(self._refresh)
        session.selection.cell_changed.connect(self._refresh)

    def mark(self, positions: Iterable[Position]) -> None:
        self._marked = frozenset(positions)
        self.update()

    def choose(self, position: Position) -> None:
        self._session.selection.select(position)

    def enter(self, position: Position, token: str, gesture: Hashable) -> None:
        self._session.correct(position, gesture, token=token)

    def next_to_check(self, step: int = 1) -> bool:
        """Select the next doubtful or broken cell. False if there is no other."""
        reading = self._session.reading
        broken = [position for position, cell in reading.cells.items() if cell.problem] if reading else []
        queue = list(dict.fromkeys([*(reading.board.doubtful if reading else ()), *broken]))
        index = queue.index(self.current) + step if self.current in queue else 0 if step > 0 else len(queue) - 1
        if not queue or queue == [self.current]:
            return False
        self.choose(queue[index % len(queue)])
        self.setFocus()
        return True

    def event(self, event: QEvent) -> bool:
        # Tab is taken before Qt moves the focus with it. Shift+Tab always leaves the board.
        tab = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Tab
        return (tab and self.next_to_check()) or super().event(event)

    def _refresh(self) -> None:
        reading, self.current = self._session.reading, self._session.selection.cell
        self.shape, self.box, self.tokens = (
            (reading.shape, reading.looks.box, reading.tokens) if reading else ((0, 0), None, ())
        )
        if reading and self.current:
            self.setAccessibleDescription(describe(self.current, reading.cells[self.current], reading.tokens[0]))
        self.update()

    def paint_cell(self, painter: QPainter, position: Position, rect: QRectF) -> None:
        reading = self._session.reading
        assert reading
        cell, doubtful, side = reading.cells[position], position in reading.board.doubtful, rect.width()
        corner = QRectF(rect.right() - 0.3 * side, rect.top(), 0.3 * side, 0.45 * side)
        if cell.shaded:
            painter.fillRect(rect, colour("muted", 60))
        if position in self._marked:
            painter.setPen(QPen(colour("corrected"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(rect.adjusted(2, 2, -2, -2))
        if cell.problem or doubtful:
            painter.fillRect(rect, colour("bad" if cell.problem else "doubt", 55))
            self.write(
                painter, corner, "!" if cell.problem else "?", colour("bad" if cell.problem else "doubt"), bold=True
            )
        ink = colour("bad") if cell.problem else colour("entry") if cell.entry else self.palette().text().color()
        if cell.origin != "read":
            mark = colour("corrected" if cell.origin == "corrected" else "doubt")
            tip, way = (rect.topLeft(), 1) if cell.origin == "corrected" else (rect.bottomLeft(), -1)
            painter.setPen(QPen(Qt.PenStyle.NoPen))
            painter.setBrush(mark)
            painter.drawPolygon(QPolygonF([tip, tip + QPointF(0.3 * side, 0), tip + QPointF(0, way * 0.3 * side)]))
            ink = ink if cell.problem else mark
        face = cell.face if cell.face is not None else cell.token * (cell.token != reading.tokens[0])
        if face:
            self.write(painter, rect, face, ink, bold=not cell.entry, italic=cell.entry)
        if cell.answer:
            beside = QRectF(rect.center() + QPointF(0.12, 0.02) * side, rect.bottomRight())
            self.write(painter, beside if face else rect, cell.answer, colour("good"))
