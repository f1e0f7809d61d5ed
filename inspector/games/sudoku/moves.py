"""The moves that a player can make."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from inspector.state.document import Document
from pipeline.games.sudoku.play.hints import Hint
from pipeline.games.sudoku.play.state import Play


class Moves:
    """A game in progress, in which each move can be undone."""

    def __init__(self, start: Play, changed: Callable[[], None]) -> None:
        self.history = Document(start, changed)
        self._gesture: Hashable = None  # of the last entry
        self._before_gesture = start

    @property
    def now(self) -> Play:
        return self.history.now

    def enter(self, cell: int, value: int, gesture: Hashable, in_pencil: bool) -> None:
        """Write a value in a cell; 0 erases.

        It replaces the value of the same gesture: after 1 and then 12, there never was a 1.
        """
        if gesture is None or gesture != self._gesture:
            self._gesture = gesture
            self._before_gesture = self.now
        if in_pencil and value:
            self.history.edit(self._before_gesture.pencil(cell, value), gesture)
        else:
            self.history.edit(self._before_gesture.write(cell, value), gesture)

    def fill_in_marks(self) -> None:
        self.history.edit(self.now.pencil_all())

    def follow(self, hint: Hint) -> None:
        self.history.edit(self.now.follow(hint))

    def reveal(self, cell: int) -> None:
        self.history.edit(self.now.write(cell, self.now.solution[cell]))

    def reveal_all(self) -> None:
        self.history.edit(replace(self.now, grid=self.now.solution))

    def start_again(self) -> None:
        self.history.edit(self.now.from_the_start())
