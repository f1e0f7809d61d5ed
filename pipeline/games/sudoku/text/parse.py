"""Puzzles from text, and the public way to solve them."""

import math
import string
import time
from dataclasses import dataclass

from pipeline.core.board import Rows
from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.alphabets import Alphabet, spell, usual_alphabets
from pipeline.games.sudoku.rules.units import Box, Grid, boxes_of, clashes
from pipeline.games.sudoku.solving.solver import Verdict, solve_grid
from pipeline.games.sudoku.text.layout import BLANKS, Block, find_blocks


@dataclass(frozen=True)
class Puzzle:
    grid: Grid
    box: Box
    alphabet: Alphabet


@dataclass(frozen=True)
class Solution:
    verdict: Verdict
    solution: Rows | None  # only if the verdict is "unique"
    clashes: tuple[tuple[int, int], ...]  # the cells of a conflict
    ms: float


def solve(text: str) -> Solution:
    """Solve the one Sudoku in a text. Raises InputError if there is none, or more than one."""
    puzzle, *others = parse(text)
    if others:
        raise InputError(f"The text holds {len(others) + 1} puzzles. Solve them one at a time.")
    return solve_puzzle(puzzle)


def solve_puzzle(puzzle: Puzzle) -> Solution:
    start = time.perf_counter()
    solved = solve_grid(puzzle.grid, puzzle.box)
    return Solution(
        solved.verdict,
        spell(solved.solutions[0], puzzle.alphabet) if solved.verdict == "unique" else None,
        tuple(divmod(cell, len(puzzle.alphabet)) for cell in solved.clashes),
        round(1000 * (time.perf_counter() - start), 2),
    )


def parse(text: str) -> list[Puzzle]:
    """Every puzzle in a text; at least one."""
    blocks = find_blocks(text)
    if not blocks:
        raise InputError("There is no Sudoku in the text." if text.strip() else "The text is empty.")
    return [_puzzle(block) for block in blocks]


def _puzzle(block: Block) -> Puzzle:
    size = math.isqrt(len(block.tokens))
    tokens = [str(int(token)) if token.isdigit() else token.upper() for token in block.tokens]
    drawn = [box for box in boxes_of(size) if box[1] == block.box_width]
    symbols = set(tokens) - BLANKS
    if "X" in symbols and size < 24 and (tokens.count("X") > size or all(s.isdigit() for s in symbols - {"X"})):
        symbols.remove("X")  # Simple Sudoku's blank
    if "0" in symbols and _zero_is_blank(tokens, symbols, (drawn or boxes_of(size))[0], block.line):
        symbols.remove("0")
    alphabet = _alphabet(symbols, size, block.line)
    value = {symbol: index for index, symbol in enumerate(alphabet, start=1) if symbol in symbols}
    grid = tuple(value.get(token, 0) for token in tokens)
    if any(token.islower() for token in block.tokens if token.upper() in symbols):
        alphabet = tuple(symbol.lower() for symbol in alphabet)
    return Puzzle(grid, drawn[0] if drawn else _likeliest_box(grid, size), alphabet)


def _zero_is_blank(tokens: list[str], symbols: set[str], box: Box, line: int) -> bool:
    size = box[0] * box[1]
    alphabets = usual_alphabets(size)
    if not any(symbols <= set(alphabets[name]) for name in ("from-0", "numbers-from-0")):
        return True
    repeats = bool(clashes([token == "0" for token in tokens], box))
    if not repeats and (BLANKS.intersection(tokens) or tokens.count("0") == size):
        return False
    if all(symbol.isdigit() for symbol in symbols):
        return True
    raise InputError(
        f"In the puzzle at line {line}, 0 could be a blank or a symbol, since there is no {alphabets['from-1'][-1]}. "
        "Write the blanks as dots, and 0 only where it is a symbol."
    )


def _alphabet(symbols: set[str], size: int, line: int) -> Alphabet:
    for alphabet in usual_alphabets(size).values():
        if symbols <= set(alphabet):
            return alphabet
    if len(symbols) <= size and all(symbol.isalpha() for symbol in symbols):
        spare = [letter for letter in string.ascii_uppercase if letter not in symbols]
        return tuple(sorted([*symbols, *spare[: size - len(symbols)]]))
    nearest = max(usual_alphabets(size).values(), key=lambda alphabet: len(symbols.intersection(alphabet)))
    raise InputError(
        f"The {size}x{size} puzzle at line {line} holds {min(symbols.difference(nearest))!r}, "
        f"but its symbols run from {nearest[0]} to {nearest[-1]}."
    )


def _likeliest_box(grid: Grid, size: int) -> Box:
    """Where the text draws no boxes: the first shape that makes a proper puzzle, or else the usual one."""
    shapes = boxes_of(size)
    possible = [box for box in shapes if not clashes(grid, box)] if len(shapes) > 1 else shapes
    if len(possible) > 1:
        return next((box for box in possible if solve_grid(grid, box, 20_000).verdict == "unique"), possible[0])
    return (possible or shapes)[0]
