"""A game in progress. A move returns a new state."""

from dataclasses import dataclass, replace
from typing import Any

from pipeline.core.reading import Reading
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.play.hints import Hint, next_hint
from pipeline.games.sudoku.rules.alphabets import Alphabet
from pipeline.games.sudoku.rules.candidates import candidates, values_in
from pipeline.games.sudoku.rules.units import BOXES, Box, Grid, box_name, peers
from pipeline.games.sudoku.solving.solver import solve_grid


@dataclass(frozen=True)
class Play:
    box: Box
    alphabet: Alphabet
    givens: Grid
    solution: Grid
    grid: Grid  # the givens and the entries
    marks: tuple[int, ...]  # each cell's pencil marks, as bits
    ruled_out: tuple[int, ...]  # likewise, what hints have shown that it can't hold

    @property
    def finished(self) -> bool:
        return self.grid == self.solution

    @property
    def mistakes(self) -> tuple[int, ...]:
        return tuple(cell for cell, value in enumerate(self.grid) if value not in (0, self.solution[cell]))

    def write(self, cell: int, value: int) -> "Play":
        """An entry rubs out that mark in its peers. Erasing an empty cell rubs out its own marks."""
        if self.givens[cell]:
            return self
        marks = list(self.marks)
        for peer in peers(self.box)[cell]:
            marks[peer] &= ~(1 << value)
        marks[cell] *= bool(value or self.grid[cell])
        return replace(self, grid=_with(self.grid, cell, value), marks=tuple(marks))

    def pencil(self, cell: int, value: int) -> "Play":
        return self if self.grid[cell] else replace(self, marks=_with(self.marks, cell, self.marks[cell] ^ 1 << value))

    def pencil_all(self) -> "Play":
        pairs = zip(candidates(self.grid, self.box), self.ruled_out, strict=True)
        return replace(self, marks=tuple(bits & ~out for bits, out in pairs))

    def hint(self) -> Hint | None:
        return next_hint(self.grid, self.solution, self.ruled_out, self.box, self.alphabet)

    def follow(self, hint: Hint) -> "Play":
        marks, ruled_out, possible = list(self.marks), list(self.ruled_out), self.pencil_all().marks
        for cell, bits in hint.rule_out:  # What is left is pencilled in, so that the step leaves a trace.
            marks[cell], ruled_out[cell] = (marks[cell] or possible[cell]) & ~bits, ruled_out[cell] | bits
        followed = replace(self, marks=tuple(marks), ruled_out=tuple(ruled_out))
        return followed.write(*hint.write) if hint.write else followed


def _with(values: tuple[int, ...], cell: int, value: int) -> tuple[int, ...]:
    return (*values[:cell], value, *values[cell + 1 :])


def start_play(reading: Reading | None) -> Play | None:
    """A game of a Sudoku that has one solution, with what was already written on it."""
    if reading is None or not isinstance(board := reading.board, SudokuBoard) or board.solution is None:
        return None
    givens, solution, grid = (
        tuple(reading.tokens.index(token) for row in rows for token in row)
        for rows in (board.givens, board.solution, board.cells)
    )
    return Play(board.box, reading.tokens[1:], givens, solution, grid, (0,) * len(grid), (0,) * len(grid))


def encode_play(play: Play) -> dict[str, Any]:
    def listed(cells: tuple[int, ...]) -> dict[str, list[int]]:
        return {str(cell): values_in(bits) for cell, bits in enumerate(cells) if bits}

    content = {"box": box_name(play.box), "alphabet": " ".join(play.alphabet)}
    grids = {"givens": " ".join(map(str, play.givens)), "grid": " ".join(map(str, play.grid))}
    return {**content, **grids, "marks": listed(play.marks), "ruled_out": listed(play.ruled_out)}


def decode_play(content: dict[str, Any]) -> Play:
    box, alphabet = BOXES[content["box"]], tuple(content["alphabet"].split())
    size = box[0] * box[1]
    givens, grid = (tuple(map(int, content[key].split())) for key in ("givens", "grid"))
    marks, ruled_out = (
        tuple(
            sum(1 << value for value in range(1, size + 1) if value in content[key].get(str(cell), ()))
            for cell in range(size * size)
        )
        for key in ("marks", "ruled_out")
    )
    sound = len(alphabet) == size and all(
        len(g) == size * size and 0 <= min(g) <= max(g) <= size for g in (givens, grid)
    )
    if not sound or (solved := solve_grid(givens, box)).verdict != "unique":
        raise ValueError("It holds no proper puzzle.")
    return Play(box, alphabet, givens, solved.solutions[0], grid, marks, ruled_out)
