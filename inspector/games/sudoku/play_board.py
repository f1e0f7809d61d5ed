"""The board of a game in progress."""

import math
from collections.abc import Collection, Hashable

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QColor, QPainter

from inspector.panels.board.grid_widget import GridWidget
from inspector.window.theme import colour
from pipeline.core.arrays import Position
from pipeline.core.sentences import name_position
from pipeline.games.sudoku.play.hints import Hint
from pipeline.games.sudoku.play.state import Play
from pipeline.games.sudoku.rules.candidates import values_in
from pipeline.games.sudoku.rules.units import peers


class PlayBoard(GridWidget):
    typed = Signal(int, object)  # a value for the current cell, and its gesture

    def __init__(self) -> None:
        super().__init__("Puzzle")
        self.play: Play | None = None
        self.wrong: Collection[int] = ()
        self.hint: Hint | None = None
        self.explained = False

    @property
    def cell(self) -> int | None:
        return self.current[0] * self.shape[1] + self.current[1] if self.current else None

    def display(self, play: Play, wrong: Collection[int]) -> None:
        size = len(play.alphabet)
        if self.shape != (size, size):
            self.current = (0, 0)
        self.play, self.wrong = play, wrong
        self.shape, self.box, self.tokens = (size, size), play.box, (".", *play.alphabet)
        self.choose(self.current or (0, 0))

    def choose(self, position: Position) -> None:
        super().choose(position)
        if self.play and self.cell is not None:
            value = self.play.grid[self.cell]
            kind = "given " * bool(self.play.givens[self.cell])
            self.setAccessibleDescription(
                f"{name_position(position)}: {kind}{self.tokens[value] if value else 'empty'}"
            )

    def enter(self, position: Position, token: str, gesture: Hashable) -> None:
        self.typed.emit(self.tokens.index(token), gesture)

    def paint_cell(self, painter: QPainter, position: Position, rect: QRectF) -> None:
        play, cell = self.play, position[0] * self.shape[1] + position[1]
        assert play
        if tint := self._tint(play, cell):
            painter.fillRect(rect, tint)
        ink = self.palette().text().color() if play.givens[cell] else colour("bad" if cell in self.wrong else "entry")
        if cell in self.wrong:
            self.write(
                painter, rect.adjusted(0.7 * rect.width(), 0, 0, -0.55 * rect.height()), "!", colour("bad"), bold=True
            )
        if play.grid[cell]:
            self.write(painter, rect, self.tokens[play.grid[cell]], ink, bold=bool(play.givens[cell]))
            return
        struck = dict(self.hint.rule_out).get(cell, 0) if self.hint and self.explained else 0
        across = math.ceil(math.sqrt(self.shape[0]))
        side = rect.width() / across
        for value in values_in(play.marks[cell] | struck):
            row, column = divmod(value - 1, across)
            place = QRectF(rect.x() + column * side, rect.y() + row * side, side, side).adjusted(0, -1, 0, 1)
            self.write(painter, place, self.tokens[value], colour("bad" if struck >> value & 1 else "muted"))
            if struck >> value & 1:
                painter.drawLine(place.bottomLeft(), place.topRight())

    def _tint(self, play: Play, cell: int) -> QColor | None:
        if play.finished:
            return colour("good", 40)
        if cell in self.wrong:
            return colour("bad", 55)
        if self.hint:
            strong = self.explained and cell in self.hint.cells
            return colour("doubt", 130 if strong else 45) if strong or cell in self.hint.region else None
        if self.cell is None:
            return None
        same = play.grid[cell] and play.grid[cell] == play.grid[self.cell]
        return colour("entry", 80) if same else colour("entry", 24) if cell in peers(play.box)[self.cell] else None
