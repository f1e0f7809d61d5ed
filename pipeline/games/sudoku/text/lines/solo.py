"""The game ids of Simon Tatham's Solo, as in "3x3x:a3d1_9..." or "7jk:givens,regions,cages,sums".

Before the colon are the box shape, or the size and j for a jigsaw; then x for diagonals and k for a killer.

Givens and sums are numbers, row by row. A letter is a run of blanks: a is 1 and z is 26.

Regions and cages are given by their borders. The gaps between cells are counted along the rows, and then down the
columns. Each character passes some open gaps and then a border: _ passes none, a one and y 25. A z passes 25 and no
border. One more border closes the list.
"""

import re
import string
from collections.abc import Sequence

from pipeline.core.board import Rows
from pipeline.games.sudoku.rules.alphabets import BLANK
from pipeline.games.sudoku.rules.rules import Cage, Rules, RulesError, groups_by_name
from pipeline.games.sudoku.rules.units import JIGSAW_SIZES, box_name
from pipeline.games.sudoku.text.lines.written import Written

_GAME_ID = re.compile(r"(\d{1,2})(?:x(\d{1,2})|j)([a-z][a-z0-9]*)?:([0-9a-z_,]+)")
_SEED = re.compile(r"\d{1,2}(?:x\d{1,2}|j)[a-z0-9]*#\d+")
_NO_WORD_OR_NUMBER = re.compile(r".*[_,].*|.*\d[a-z].*|.*[a-z]\d+[a-z].*|z*[a-z]")  # as follows a title's colon
_NUMBER_OR_RUN = re.compile(r"\d{1,3}|[a-z]")
_RUNS = "_" + string.ascii_lowercase  # by their length
_LONGEST_RUN_OF_BLANKS = 26
_LONGEST_RUN_OF_GAPS = 25


def is_seed(text: str) -> bool:
    """Only Solo itself can make a puzzle from its random seed."""
    return _SEED.fullmatch(text) is not None


def read(text: str) -> Written | None:
    game_id = _GAME_ID.fullmatch(text)
    if game_id is None or not _NO_WORD_OR_NUMBER.fullmatch(game_id[4]):
        return None
    first, second, options, description = game_id.groups(default="")
    is_jigsaw = not second or "j" in options
    size = int(first) * int(second or 1)
    names = ["givens"]
    if is_jigsaw:
        names.append("regions")
    if "k" in options:
        names += ["cages", "sums"]
    if description.count(",") + 1 != len(names):
        raise RulesError(f"This game id should hold its {', '.join(names)}, with commas between them and no others.")
    parts = dict(zip(names, description.split(","), strict=True))

    if is_jigsaw and size not in JIGSAW_SIZES:
        raise RulesError(f"A jigsaw has {JIGSAW_SIZES[0]} to {JIGSAW_SIZES[-1]} cells a side, and not {size}.")
    if is_jigsaw:
        rules = Rules.of_regions(_read_areas(parts["regions"], size))
    else:
        rules = Rules.of_box((int(first), int(second)))
    if "x" in options:
        rules = rules.with_diagonals()
    if "k" in options:
        rules = rules.with_cages(_cages(_read_areas(parts["cages"], size), _read_numbers(parts["sums"], size)))
    givens = _read_numbers(parts["givens"], size)
    return Written(tuple(str(value) if value else BLANK for value in givens), (rules,))


def write(rows: Rows, rules: Rules) -> str | None:
    size = rules.size
    value_of = {BLANK: 0} | {str(value): value for value in range(1, size + 1)}
    tokens = [token for row in rows for token in row]
    if "windoku" in rules.variants or not set(tokens) <= value_of.keys():
        return None
    shape = box_name(rules.box) if rules.box else f"{size}j"
    parts = [_write_numbers([value_of[token] for token in tokens])]
    if rules.box is None:
        parts.append(_write_areas(rules.region_of, size))
    if "diagonal" in rules.variants:
        shape += "x"
    if rules.cages:
        shape += "k"
        first_cell_of = {cell: cage.cells[0] for cage in rules.cages for cell in cage.cells}
        sum_at = {cage.cells[0]: cage.sum for cage in rules.cages}
        parts.append(_write_areas([first_cell_of.get(cell, cell) for cell in range(len(tokens))], size))
        parts.append(_write_numbers([sum_at.get(cell, 0) for cell in range(len(tokens))]))
    game_id = f"{shape}:{','.join(parts)}"
    return game_id if _holds(game_id, rules) else None


def _holds(game_id: str, rules: Rules) -> bool:
    """Borders can't show a region or a cage that is in pieces, and Solo has no cell outside a cage."""
    try:
        written = read(game_id)
    except RulesError:
        return False
    return written is not None and written.rules == (rules,)


def _cages(area_of: Sequence[int], sums: Sequence[int]) -> list[Cage]:
    cages = []
    for cells in groups_by_name(area_of):
        its_sums = [sums[cell] for cell in cells if sums[cell]]
        if len(its_sums) != 1:
            raise RulesError(f"A cage in this game id has {len(its_sums)} sums, and not one.")
        cages.append(Cage(its_sums[0], cells))
    return cages


def _read_numbers(text: str, size: int) -> list[int]:
    numbers = []
    for part in _NUMBER_OR_RUN.findall(text):
        numbers += [int(part)] if part.isdigit() else [0] * _RUNS.index(part)
    if len(numbers) != size * size:
        raise RulesError(f"This game id describes {len(numbers)} cells, and not {size * size}.")
    return numbers


def _write_numbers(numbers: Sequence[int]) -> str:
    text = ""
    blanks = 0
    for number in numbers:
        if number:
            text += f"{_run_of_blanks(blanks) or '_'}{number}"
        blanks = 0 if number else blanks + 1
    return text.removeprefix("_") + _run_of_blanks(blanks)


def _run_of_blanks(count: int) -> str:
    longest, rest = divmod(count, _LONGEST_RUN_OF_BLANKS)
    return "z" * longest + (_RUNS[rest] if rest else "")


def _gaps(size: int) -> list[tuple[int, int]]:
    """The two cells on either side of each gap."""
    in_rows = [row * size + column for row in range(size) for column in range(size - 1)]
    in_columns = [row * size + column for column in range(size) for row in range(size - 1)]
    return [(cell, cell + 1) for cell in in_rows] + [(cell, cell + size) for cell in in_columns]


def _read_areas(text: str, size: int) -> list[int]:
    """For each cell, a number that it shares with those that it can reach through open gaps."""
    is_open = []
    for character in text:
        if character == "z":
            is_open += [True] * _LONGEST_RUN_OF_GAPS
        elif character in _RUNS:
            is_open += [True] * _RUNS.index(character) + [False]
    gaps = _gaps(size)
    if len(is_open) != len(gaps) + 1:
        raise RulesError(f"The borders in this game id do not fit a {size}x{size}.")
    area_of = list(range(size * size))
    for (one, other), joins in zip(gaps, is_open, strict=False):
        if joins:
            area_of = [area_of[one] if area == area_of[other] else area for area in area_of]
    return area_of


def _write_areas(area_of: Sequence[int], size: int) -> str:
    is_border = [area_of[one] != area_of[other] for one, other in _gaps(size)]
    text = ""
    passed = 0
    for closes in [*is_border, True]:
        if closes:
            text += _RUNS[passed]
            passed = 0
        elif passed == _LONGEST_RUN_OF_GAPS:
            text += "z"
            passed = 1
        else:
            passed += 1
    return text
