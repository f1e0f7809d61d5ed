"""A game in progress as the JSON of a saved game."""

from collections.abc import Sequence
from typing import Any

from pipeline.games.sudoku.play.state import Play
from pipeline.games.sudoku.rules.candidates import Bits, bits_of, values_in
from pipeline.games.sudoku.rules.clashes import clashes
from pipeline.games.sudoku.rules.fields import decode_rules, encode_rules
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import BOXES, Grid, wrong_cells
from pipeline.games.sudoku.solving.solver import FOR_TEXT, Budget, solve_grid

_IMPROPER = "It holds no proper puzzle."


def encode_play(play: Play) -> dict[str, Any]:
    return {
        **encode_rules(play.rules),
        "alphabet": " ".join(play.alphabet),
        "givens": _encode_grid(play.givens),
        "solution": _encode_grid(play.solution),
        "grid": _encode_grid(play.grid),
        "marks": _encode_marks(play.marks),
        "ruled_out": _encode_marks(play.ruled_out),
        "seconds": play.seconds,
    }


def decode_play(content: dict[str, Any]) -> Play:
    rules = _decode_rules(content)
    size = rules.size
    alphabet = tuple(content["alphabet"].split())
    givens = _decode_grid(content["givens"])
    grid = _decode_grid(content["grid"])
    marks = _decode_marks(content["marks"], size)
    ruled_out = _decode_marks(content["ruled_out"], size)
    if len(alphabet) != size or not _fits(givens, size) or not _fits(grid, size):
        raise ValueError(_IMPROPER)
    solution = _decode_grid(content["solution"]) if "solution" in content else None  # Version 1 has none.
    seconds = max(int(content.get("seconds", 0)), 0)  # Nor has it a time.
    return Play(rules, alphabet, givens, _only_solution(givens, rules, solution), grid, marks, ruled_out, seconds)


def _only_solution(givens: Grid, rules: Rules, stored: Grid | None) -> Grid:
    """A stored one is taken if it holds, and a short search finds no other. A long one would keep a player waiting."""
    solved = solve_grid(givens, rules, Budget() if stored else FOR_TEXT)
    if solved.verdict == "unique":
        return solved.solutions[0]
    if solved.verdict == "gave_up" and stored and _solves(stored, givens, rules):
        return stored
    raise ValueError(_IMPROPER)


def _solves(solution: Grid, givens: Grid, rules: Rules) -> bool:
    is_full = _fits(solution, rules.size) and all(solution)
    return is_full and not clashes(solution, rules) and not wrong_cells(givens, solution)


def _decode_rules(content: dict[str, Any]) -> Rules:
    if isinstance(content["box"], str):  # Version 1 had only classics, and named their box.
        return Rules.of_box(BOXES[content["box"]])
    return decode_rules(content)


def _encode_grid(grid: Grid) -> str:
    return " ".join(str(value) for value in grid)


def _decode_grid(text: str) -> Grid:
    return tuple(int(value) for value in text.split())


def _fits(grid: Grid, size: int) -> bool:
    return len(grid) == size * size and all(0 <= value <= size for value in grid)


def _encode_marks(marks: Sequence[Bits]) -> dict[str, list[int]]:
    """The values of each cell that has any."""
    return {str(cell): values_in(bits) for cell, bits in enumerate(marks) if bits}


def _decode_marks(values_by_cell: dict[str, Any], size: int) -> tuple[Bits, ...]:
    """Each cell's pencil marks. Cells and values that the board does not have are left out."""
    marks = []
    for cell in range(size * size):
        listed = values_by_cell.get(str(cell), ())
        marks.append(bits_of(value for value in range(1, size + 1) if value in listed))
    return tuple(marks)
