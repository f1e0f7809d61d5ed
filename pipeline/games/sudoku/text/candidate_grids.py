"""Puzzles that list the candidates of every cell, as solvers and forums print them. One candidate is a given."""

import itertools
import re
from collections.abc import Sequence

from pipeline.games.sudoku.rules.alphabets import BLANK
from pipeline.games.sudoku.text.blocks import Block, Line
from pipeline.games.sudoku.text.tokens import DIGIT_SIZES, is_rule

_DIGITS = "123456789"
_WORD = re.compile(r"""[^\s|!¦│┃║,;:"'()[\]{}*+]+""")  # Stars and the like point at cells, and say nothing of them.
_IN_ORDER = re.compile("".join(f"{digit}?" for digit in _DIGITS))
_IN_NINE_PLACES = re.compile("".join(f"[{digit}.0]" for digit in _DIGITS))  # as in 1..4.6..9
_PLAYERS_ENTRY = re.compile("u[1-9]")  # as SudoCue marks it
_SIZE_BY_CELLS_IN_A_LINE = {size * size: size for size in DIGIT_SIZES} | {size: size for size in DIGIT_SIZES}


def candidate_blocks(lines: Sequence[Line]) -> tuple[list[Block], list[Line]]:
    """The grids of candidates, and the lines that are in none."""
    listed = {line: _cells(line.text) for line in lines if not is_rule(line.text)}
    blocks = []
    taken: set[Line] = set()
    for count, alike in itertools.groupby(listed, key=lambda line: len(listed[line])):
        run = list(alike)
        cells = [cell for line in run for cell in listed[line]]
        size = _SIZE_BY_CELLS_IN_A_LINE.get(count)
        if size is None or not _make_grids(cells, size):
            continue
        for start in range(0, len(cells), size * size):
            blocks.append(_block(run[start // count].number, cells[start : start + size * size], size))
        taken.update(run)
    return blocks, [line for line in lines if line not in taken]


def _cells(text: str) -> list[str]:
    """The candidates of each cell in a line; none if it holds anything else."""
    cells = []
    for word in _WORD.findall(text):
        if _IN_ORDER.fullmatch(word):
            cells.append(word)
        elif _PLAYERS_ENTRY.fullmatch(word):
            cells.append("")  # It may be wrong, so the cell is left open.
        elif in_places := _cells_in_nine_places(word):
            cells += in_places
        else:
            return []
    return cells


def _cells_in_nine_places(word: str) -> list[str]:
    places = _IN_NINE_PLACES.findall(word)
    cells = [re.sub("[.0]", "", cell) for cell in places]
    return cells if "".join(places) == word and all(cells) else []


def _make_grids(cells: Sequence[str], size: int) -> bool:
    are_whole = len(cells) % (size * size) == 0
    are_in_range = set("".join(cells)) <= set(_DIGITS[:size])
    return are_whole and are_in_range and any(len(cell) != 1 for cell in cells)


def _block(line: int, cells: Sequence[str], size: int) -> Block:
    tokens = tuple(cell if len(cell) == 1 else BLANK for cell in cells)
    candidates = tuple(tuple(int(digit) for digit in cell or _DIGITS[:size]) for cell in cells)
    return Block(line, tokens, candidates=candidates)
