"""JSudoku's killers: "3x3::k:", or "3x3:d:k:" with diagonals, and then a number for each cell.

The number is the sum of the cell's cage times 256, plus a count that tells cages apart. A sum of 0 is no cage.
"""

import re

from pipeline.core.board import Rows
from pipeline.games.sudoku.rules.alphabets import BLANK
from pipeline.games.sudoku.rules.rules import Cage, Rules, RulesError
from pipeline.games.sudoku.rules.units import box_name
from pipeline.games.sudoku.text.lines.written import Written

_LINE = re.compile(r"(\d{1,2})x(\d{1,2}):([a-z]*):k:(.*)")
_NUMBER = re.compile(r"[0-9]{1,6}")
_PER_SUM = 256
_DIAGONALS = "d"


def read(text: str) -> Written | None:
    line = _LINE.fullmatch(text)
    if line is None:
        return None
    one, other, options, numbers = line.groups()
    if options not in ("", _DIAGONALS):
        raise RulesError(f"Gridlens does not know JSudoku's option {options!r}.")
    boxes = dict.fromkeys([(int(one), int(other)), (int(other), int(one))])  # We know no example that says which it is.
    plain = [Rules.of_box(box) for box in boxes]
    size = plain[0].size
    caged = [rules.with_cages(read_cages(numbers, size)) for rules in plain]
    return Written((BLANK,) * (size * size), tuple(rules.with_diagonals() if options else rules for rules in caged))


def write(rows: Rows, rules: Rules) -> str | None:
    has_givens = any(token != BLANK for row in rows for token in row)
    if has_givens or rules.variants not in (("killer",), ("diagonal", "killer")):
        return None
    assert rules.box
    height, width = rules.box
    if height != width:
        return None
    options = _DIAGONALS if "diagonal" in rules.variants else ""
    return f"{box_name(rules.box)}:{options}:k:{write_cages(rules)}:"


def read_cages(text: str, size: int) -> list[Cage]:
    numbers = [number.strip() for number in text.removesuffix(":").split(":")]
    if len(numbers) != size * size:
        raise RulesError(f"Its cages need a number for each of {size * size} cells, but there are {len(numbers)}.")
    cells_of: dict[int, list[int]] = {}
    for cell, number in enumerate(numbers):
        if not _NUMBER.fullmatch(number):
            raise RulesError(f"{number[:20]!r} is not the number of a cage.")
        cells_of.setdefault(int(number), []).append(cell)
    return [Cage(number // _PER_SUM, tuple(cells)) for number, cells in cells_of.items() if number >= _PER_SUM]


def write_cages(rules: Rules) -> str:
    numbers = [0] * (rules.size * rules.size)
    for count, cage in enumerate(rules.cages):
        for cell in cage.cells:
            numbers[cell] = cage.sum * _PER_SUM + count
    return ":".join(str(number) for number in numbers)
