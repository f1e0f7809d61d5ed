"""A 9x9 killer as 81 characters. Each is its cage's sum, or an arrow to a neighbour in the same cage.

A sum is one of 0-9, A-Z for 10 to 35, and a-j for 36 to 45. A sum of 0 is no cage.
"""

import re
import string

from pipeline.core.board import Rows
from pipeline.core.sentences import name_position
from pipeline.games.sudoku.rules.alphabets import BLANK
from pipeline.games.sudoku.rules.rules import Cage, Rules, RulesError
from pipeline.games.sudoku.text.lines.written import Written

_BOX = (3, 3)
_SIZE = 9
_CELLS = _SIZE * _SIZE
_SUMS = string.digits + string.ascii_uppercase + "abcdefghij"
_STEPS = {"<": (0, -1), ">": (0, 1), "^": (-1, 0), "v": (1, 0)}  # down and across
_OPPOSITE = {"<": ">", ">": "<", "^": "v", "v": "^"}
_LINE = re.compile(r"[0-9A-Za-j<>^v]{60,}")  # also of nearly the right length, so that a slip is named
_SURE_ARROW = re.compile(r"[<>^]")  # A v could be a letter.


def read(text: str) -> Written | None:
    if not (_LINE.fullmatch(text) and _SURE_ARROW.search(text) and text.strip("".join(_STEPS))):
        return None
    if len(text) != _CELLS:
        raise RulesError(f"A killer of sums and arrows has {_CELLS} characters, and not {len(text)}.")
    cells_of: dict[int, list[int]] = {}  # by the cell with the sum
    for cell in range(_CELLS):
        cells_of.setdefault(_follow(text, cell), []).append(cell)
    cages = [Cage(_SUMS.index(text[head]), tuple(cells)) for head, cells in cells_of.items() if text[head] != "0"]
    return Written((BLANK,) * _CELLS, (Rules.of_box(_BOX).with_cages(cages),))


def write(rows: Rows, rules: Rules) -> str | None:
    has_givens = any(token != BLANK for row in rows for token in row)
    if has_givens or rules.box != _BOX or rules.variants != ("killer",):
        return None
    characters = ["0"] * _CELLS
    for cage in rules.cages:
        arrows = _arrows_to_first(cage)
        if len(arrows) + 1 < len(cage.cells) or not 0 < cage.sum < len(_SUMS):  # It is in pieces, or absurd.
            return None
        characters[cage.cells[0]] = _SUMS[cage.sum]
        for cell, arrow in arrows.items():
            characters[cell] = arrow
    line = "".join(characters)
    return line if _SURE_ARROW.search(line) else None


def _follow(text: str, start: int) -> int:
    """The cell with the sum to which the arrows lead."""
    cell: int | None = start
    for _ in range(_CELLS):  # More steps than cells go round in a circle.
        if cell is None:
            break
        if text[cell] not in _STEPS:
            return cell
        cell = _neighbour(cell, text[cell])
    raise RulesError(f"The arrows from {name_position(divmod(start, _SIZE))} lead to no sum.")


def _arrows_to_first(cage: Cage) -> dict[int, str]:
    arrows = {}
    reached = [cage.cells[0]]
    for cell in reached:  # It grows as it is walked.
        for arrow in _STEPS:
            neighbour = _neighbour(cell, arrow)
            if neighbour is not None and neighbour in cage.cells and neighbour not in reached:
                arrows[neighbour] = _OPPOSITE[arrow]
                reached.append(neighbour)
    return arrows


def _neighbour(cell: int, arrow: str) -> int | None:
    row, column = divmod(cell, _SIZE)
    down, across = _STEPS[arrow]
    is_on_board = 0 <= row + down < _SIZE and 0 <= column + across < _SIZE
    return cell + down * _SIZE + across if is_on_board else None
