"""Solve Sudokus given as text."""

import argparse
import sys
from pathlib import Path

from inspector.cli.output import FINE, NEEDS_A_LOOK, as_json, emit, progress
from pipeline.core.sentences import name_position
from pipeline.files.errors import InputError
from pipeline.files.text import load_text, read_text
from pipeline.games.sudoku.text.parse import Puzzle, parse
from pipeline.games.sudoku.text.solve import Solution, solve_puzzle
from pipeline.games.sudoku.text.writers import as_grid

_STANDARD_INPUT = "-"
_VERDICTS = {
    "several": "It has several solutions.",
    "none": "It has no solution.",
    "gave_up": "The solver gave up: the search is too large.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default=_STANDARD_INPUT, metavar="FILE", help="by default, standard input")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each puzzle")


def run(options: argparse.Namespace) -> int:
    puzzles = _load_puzzles(options.file)
    status = FINE
    with progress(len(puzzles), "puzzle") as bar:
        for number, puzzle in enumerate(puzzles, start=1):
            answer = solve_puzzle(puzzle)
            if options.json:
                emit(as_json(answer))
            elif len(puzzles) > 1:
                emit(f"Puzzle {number}\n{_describe(answer, puzzle)}\n")
            else:
                emit(_describe(answer, puzzle))
            if answer.solution is None:
                status = NEEDS_A_LOOK
            bar.update()
    return status


def _load_puzzles(file: str) -> list[Puzzle]:
    try:
        text = read_text(sys.stdin.buffer) if file == _STANDARD_INPUT else load_text(Path(file))
        return parse(text)
    except InputError as error:
        source = "standard input" if file == _STANDARD_INPUT else file
        raise InputError(f"{source}: {error}") from None


def _describe(answer: Solution, puzzle: Puzzle) -> str:
    if answer.solution:
        return as_grid(answer.solution, puzzle.rules.box)
    if answer.verdict == "conflict":
        places = "; ".join(name_position(position) for position in answer.clashes)
        return f"Givens break a rule at {places}." if puzzle.rules.cages else f"Givens clash at {places}."
    return _VERDICTS[answer.verdict]
