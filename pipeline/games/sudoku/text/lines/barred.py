"""A puzzle as givens|regions|rules|cages, which can hold any rules. Empty fields at the end may be left out.

The regions are a character for each cell, or nothing for boxes. The rules are X for diagonals and H for windoku's
windows. The last field is our own addition: the cages as JSudoku numbers them.
"""

import math
import re
import string

from pipeline.core.board import Rows
from pipeline.games.sudoku.rules.rules import Rules, RulesError
from pipeline.games.sudoku.rules.units import JIGSAW_SIZES, SIZES, boxes_of
from pipeline.games.sudoku.text.lines import jsudoku
from pipeline.games.sudoku.text.lines.written import Written
from pipeline.games.sudoku.text.tokens import are_cells, as_line

_FIELDS = 4
_REGIONS = re.compile(r"[0-9A-Za-z]*")
_REGION_NAMES = string.digits[1:] + string.ascii_uppercase
_DIAGONALS = "X"
_WINDOWS = "H"
_CELL_COUNTS = frozenset(size * size for size in (*SIZES, *JIGSAW_SIZES))


def read(text: str) -> Written | None:
    fields = [field.strip() for field in text.split("|")]
    if not 1 < len(fields) <= _FIELDS:
        return None
    givens, regions, letters, cages = fields + [""] * (_FIELDS - len(fields))
    tokens = tuple(givens.split() if " " in givens else givens)
    if len(tokens) not in _CELL_COUNTS or not are_cells(tokens) or not _REGIONS.fullmatch(regions):
        return None
    has_regions = len(regions) > len(tokens) // 2  # Anything shorter is a name or a rating.
    if not has_regions and (regions or not (letters or cages)):
        return None

    size = math.isqrt(len(tokens))
    return Written(tokens, tuple(_with_extras(rules, letters, cages) for rules in _plain_rules(regions, size)))


def write(rows: Rows, rules: Rules) -> str:
    boxes_go_without_saying = rules.variants and [rules.box] == boxes_of(rules.size)
    regions = "" if boxes_go_without_saying else "".join(_REGION_NAMES[region] for region in rules.region_of)
    letters = ""
    if "diagonal" in rules.variants:
        letters += _DIAGONALS
    if "windoku" in rules.variants:
        letters += _WINDOWS
    cages = jsudoku.write_cages(rules) if rules.cages else ""
    return "|".join([as_line(rows), regions, letters, cages]).rstrip("|")


def _plain_rules(regions: str, size: int) -> list[Rules]:
    if regions and len(regions) != size * size:
        raise RulesError(f"It has {size * size} cells, but regions for {len(regions)}.")
    if regions and not _is_a_solution(regions, size):
        return [Rules.of_regions(regions)]
    if not boxes_of(size):
        raise RulesError(f"A {size}x{size} has no boxes, so it needs regions.")
    return [Rules.of_box(box) for box in boxes_of(size)]


def _is_a_solution(regions: str, size: int) -> bool:
    """Some lists give the solution there. In each of its rows all characters differ, and in each column."""
    rows = [regions[start : start + size] for start in range(0, len(regions), size)]
    columns = [regions[start::size] for start in range(size)]
    return all(len(set(line)) == size for line in rows + columns)


def _with_extras(rules: Rules, letters: str, cages: str) -> Rules:
    for letter in letters.upper():
        if letter == _DIAGONALS:
            rules = rules.with_diagonals()
        elif letter == _WINDOWS:
            rules = rules.with_windows()
        else:
            raise RulesError(f"Gridlens does not know the rule {letter!r}. X is for diagonals, and H for windows.")
    return rules.with_cages(jsudoku.read_cages(cages, rules.size)) if cages else rules
