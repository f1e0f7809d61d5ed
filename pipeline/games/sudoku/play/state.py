"""A game in progress. A move returns a new state."""

from dataclasses import dataclass, field, replace

from pipeline.core.board import Rows
from pipeline.core.reading import Reading
from pipeline.core.sentences import count_of
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.play.hints import Hint
from pipeline.games.sudoku.play.techniques import next_hint
from pipeline.games.sudoku.rules.alphabets import Alphabet
from pipeline.games.sudoku.rules.candidates import Bits, bit_of, candidates_left
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Grid, with_value, wrong_cells


@dataclass(frozen=True)
class Play:
    """A puzzle with one solution, and what its player has written so far."""

    rules: Rules
    alphabet: Alphabet
    givens: Grid
    solution: Grid
    grid: Grid  # the givens and the entries
    marks: tuple[Bits, ...]  # each cell's pencil marks
    ruled_out: tuple[Bits, ...]  # what hints have shown that each cell can't hold
    seconds: int = field(default=0, compare=False)  # played until it was saved; no part of a move

    @property
    def finished(self) -> bool:
        return self.grid == self.solution

    @property
    def summary(self) -> str:
        return f"{count_of(self.grid.count(0), 'cell')} to go"

    @property
    def mistakes(self) -> tuple[int, ...]:
        return tuple(wrong_cells(self.grid, self.solution))

    def from_the_start(self) -> "Play":
        no_values = (0,) * len(self.grid)
        return replace(self, grid=self.givens, marks=no_values, ruled_out=no_values)

    def write(self, cell: int, value: int) -> "Play":
        """An entry rubs out that mark in its peers. The value 0 erases an entry, or else the cell's own marks."""
        if self.givens[cell]:
            return self
        marks = list(self.marks)
        if value:
            for peer in self.rules.peers[cell]:
                marks[peer] &= ~bit_of(value)
        elif not self.grid[cell]:
            marks[cell] = 0
        return replace(self, grid=with_value(self.grid, cell, value), marks=tuple(marks))

    def pencil(self, cell: int, value: int) -> "Play":
        """Add a mark to a blank, or take it away if it is there."""
        if self.grid[cell]:
            return self
        toggled = self.marks[cell] ^ bit_of(value)
        return replace(self, marks=with_value(self.marks, cell, toggled))

    def pencil_all(self) -> "Play":
        return replace(self, marks=tuple(candidates_left(self.grid, self.rules, self.ruled_out)))

    def hint(self) -> Hint | None:
        return next_hint(self.grid, self.solution, self.ruled_out, self.rules, self.alphabet)

    def follow(self, hint: Hint) -> "Play":
        candidates = candidates_left(self.grid, self.rules, self.ruled_out)
        marks = list(self.marks)
        ruled_out = list(self.ruled_out)
        for cell, values in hint.rule_out:
            if not marks[cell]:  # What is left is pencilled in, so that the step leaves a trace.
                marks[cell] = candidates[cell]
            marks[cell] &= ~values
            ruled_out[cell] |= values
        followed = replace(self, marks=tuple(marks), ruled_out=tuple(ruled_out))
        return followed.write(hint.write.cell, hint.write.value) if hint.write else followed


def start_play(reading: Reading | None) -> Play | None:
    """A game of a Sudoku that has one solution, with what was already written on it."""
    if reading is None:
        return None
    board = reading.board
    if not isinstance(board, SudokuBoard) or board.solution is None:
        return None

    def values_of(rows: Rows) -> Grid:
        return tuple(reading.tokens.index(token) for row in rows for token in row)

    grid = values_of(board.cells)
    no_marks = (0,) * len(grid)
    return Play(
        rules=board.rules,
        alphabet=reading.tokens[1:],  # The first token is the blank.
        givens=values_of(board.givens),
        solution=values_of(board.solution),
        grid=grid,
        marks=no_marks,
        ruled_out=no_marks,
    )
