"""The board of a game in progress."""

import math
from collections.abc import Collection, Hashable
from typing import Literal

from PySide6.QtCore import QLineF, QRectF, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen

from inspector.games.sudoku.hint_drawing import paint_blocker, paint_chain
from inspector.ui.grid import GridWidget, clear_of_enclosures, write, write_sign
from inspector.ui.theme import colour
from pipeline.core.arrays import Position
from pipeline.core.sentences import name_position
from pipeline.games.sudoku.play.hints import Entry, Hint, as_entries
from pipeline.games.sudoku.play.state import Play
from pipeline.games.sudoku.rules.candidates import values_in
from pipeline.games.sudoku.rules.fields import ruling_of

# How a pencil mark is drawn: on a square, on a disc, in a ring, or crossed out.
MarkLook = Literal["plain", "lit", "right", "wrong", "ruled out"]

# How strongly a cell is tinted, as an alpha.
_FINISHED = 40
_WRONG = 55
_HINTED_CELL = 60
_HINTED_REGION = 26
_SAME_VALUE = 80
_PEER = 24

_MARK_MARGIN = 0.04  # of a cell's side
_MARK_SPREAD = 0.08  # of a mark's side, by which its font is larger
_LIT_ROUNDING = 3  # pixels
_EDGE_WIDTH = 1.5


class PlayBoard(GridWidget):
    """Shows givens, entries, pencil marks and a hint. A cell is named by its index, row by row."""

    typed = Signal(int, object)  # a value for the current cell, and its gesture
    changed = Signal()  # The hint or the lit value is new.

    def __init__(self) -> None:
        super().__init__("Puzzle")
        self._play: Play | None = None
        self.wrong: Collection[int] = ()
        self.hint: Hint | None = None
        self.explained = False  # whether the hint shows its reason, or only where to look
        self.link = 0  # of a chain that is followed link by link, from 1
        self.lit = 0  # the value that was last selected or typed. It stays while the cursor is on blanks.
        self.marks: dict[Entry, MarkLook] = {}

    @property
    def cell(self) -> int | None:
        return None if self.current is None else self._cell_at(self.current)

    def display(self, play: Play, wrong: Collection[int]) -> None:
        size = len(play.alphabet)
        if self.current is None or self.shape != (size, size):
            self.current = 0, 0
            self.lit = 0
        self._play = play
        self.wrong = wrong
        self.shape = size, size
        self.ruling = ruling_of(play.rules)
        self.tokens = (".", *play.alphabet)
        self._describe_cell(self.current)
        self.show_hint(None, explained=False)

    def show_hint(self, hint: Hint | None, explained: bool, link: int = 0) -> None:
        self.hint = hint
        self.explained = explained
        self.link = link
        self._refresh()

    def light(self, value: int) -> None:
        self.lit = value
        self._refresh()

    def choose(self, position: Position) -> None:
        super().choose(position)
        self._describe_cell(position)
        if self._play and (value := self._play.grid[self._cell_at(position)]):
            self.light(value)

    def enter(self, position: Position, token: str, gesture: Hashable) -> None:
        self.typed.emit(self.tokens.index(token), gesture)

    def paint_cell(self, painter: QPainter, position: Position, rect: QRectF) -> None:
        play = self._play
        assert play
        cell = self._cell_at(position)
        if tint := self._tint(play, cell):
            painter.fillRect(rect, tint)
        if cell in self.wrong:
            write_sign(painter, rect, "!", colour("bad"))
        token = self.tokens[play.grid[cell]]
        if play.givens[cell]:
            write(painter, rect, token, self.palette().text().color(), bold=True)
        elif play.grid[cell]:
            write(painter, rect, token, colour("bad" if cell in self.wrong else "entry"))

    def paintEvent(self, event: QPaintEvent) -> None:
        """The marks come last, so that no arrow hides one."""
        super().paintEvent(event)
        places = {mark: self._place_of(mark) for mark in self.marks}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hint and self.explained:
                for blocker in self.hint.blockers:
                    blocked = [self._rect_of_cell(cell) for cell in self.blocked_by(blocker)]
                    paint_blocker(painter, self._rect_of_cell(blocker.cell), blocked)
                paint_chain(painter, self.hint.links, self.link, places)
            for mark, look in self.marks.items():
                self._paint_mark(painter, places[mark], self.tokens[mark.value], look)

    def _place_of(self, mark: Entry) -> QRectF:
        """The marks of a cell lie in a square, as on the keypad."""
        cell = self._rect_of_cell(mark.cell)
        margin = _MARK_MARGIN * cell.width()
        room = clear_of_enclosures(self.ruling, cell.adjusted(margin, margin, -margin, -margin))
        across = math.ceil(math.sqrt(self.shape[0]))
        side = room.width() / across
        row, column = divmod(mark.value - 1, across)
        return QRectF(room.x() + column * side, room.y() + row * side, side, side)

    def blocked_by(self, blocker: Entry) -> list[int]:
        """The blanks from which it keeps a hidden single."""
        play, hint = self._play, self.hint
        assert play and hint
        seen = [cell for cell in play.rules.peers[blocker.cell] if cell in hint.region]
        return [cell for cell in seen if not play.grid[cell] and cell not in hint.cells]

    def _cell_at(self, position: Position) -> int:
        row, column = position
        return row * self.shape[1] + column

    def _rect_of_cell(self, cell: int) -> QRectF:
        return self.rect_of(divmod(cell, self.shape[1]))

    def _describe_cell(self, position: Position) -> None:
        if play := self._play:
            cell = self._cell_at(position)
            token = self.tokens[play.grid[cell]]
            content = f"given {token}" if play.givens[cell] else token if play.grid[cell] else "empty"
            self.setAccessibleDescription(f"{name_position(position)}: {content}")

    def _refresh(self) -> None:
        if play := self._play:
            is_explained = self.hint and self.explained
            self.marks = self._marks_of_hint(play) if is_explained else self._pencil_marks(play, self.lit)
        self.update()
        self.changed.emit()

    def _pencil_marks(self, play: Play, lit: int = 0) -> dict[Entry, MarkLook]:
        blanks = [cell for cell, value in enumerate(play.grid) if not value]
        marks = [Entry(cell, value) for cell in blanks for value in values_in(play.marks[cell])]
        return {mark: "lit" if mark.value == lit else "plain" for mark in marks}

    def _marks_of_hint(self, play: Play) -> dict[Entry, MarkLook]:
        """A reason about candidates can be checked only against all of them, whatever the player has pencilled in."""
        hint = self.hint
        assert hint
        needs_candidates = hint.rule_out or hint.links or hint.earlier
        marks = self._pencil_marks(play.pencil_all() if needs_candidates else play)
        if not hint.links:
            marks |= dict.fromkeys(hint.candidates, "right")
        for link in hint.links[: self.link or None]:
            wrong, right = (link.start, link.end) if link.strong else (link.end, link.start)
            marks |= dict.fromkeys(wrong, "wrong")
            marks |= dict.fromkeys(right, "right")
        if self.link in (0, len(hint.links)):
            marks |= dict.fromkeys(as_entries(hint.rule_out), "ruled out")
        return marks

    def _paint_mark(self, painter: QPainter, place: QRectF, token: str, look: MarkLook) -> None:
        paper = self.palette().base().color()
        ink = self.palette().text().color() if self.hint else colour("muted")  # Grey is lost on a hint's tints.
        if look != "plain":
            edge = colour("bad" if look == "ruled out" else "entry")
            ink, fill = (edge, paper) if look == "wrong" else (paper, edge)
            painter.setPen(QPen(edge, _EDGE_WIDTH))
            if look == "ruled out":
                painter.drawLines(
                    [QLineF(place.bottomLeft(), place.topRight()), QLineF(place.topLeft(), place.bottomRight())]
                )
            painter.setBrush(fill)
            plate = place.adjusted(1, 1, -1, -1)
            radius = _LIT_ROUNDING if look == "lit" else plate.width() / 2
            painter.drawRoundedRect(plate, radius, radius)
        spread = _MARK_SPREAD * place.width()
        write(painter, place.adjusted(0, -spread, 0, spread), token, ink, bold=look != "plain")

    def _tint(self, play: Play, cell: int) -> QColor | None:
        if play.finished:
            return colour("good", _FINISHED)
        if cell in self.wrong:
            return colour("bad", _WRONG)
        if self.hint and self.explained:
            return self._reason_tint(self.hint, cell)
        if self.hint and cell in self.hint.region:
            return colour("doubt", _HINTED_CELL)
        if self.lit and play.grid[cell] == self.lit:
            return colour("entry", _SAME_VALUE)
        if not self.hint and self.cell is not None and cell in play.rules.peers[self.cell]:
            return colour("entry", _PEER)
        return None

    def _reason_tint(self, hint: Hint, cell: int) -> QColor | None:
        cells, region = hint.cells, hint.region
        if self.link:
            link = hint.links[self.link - 1]
            cells, region = tuple(entry.cell for entry in link.start + link.end), link.region
        if cell in cells:
            return colour("doubt", _HINTED_CELL)
        return colour("doubt", _HINTED_REGION) if cell in region else None
