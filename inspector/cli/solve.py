"""Solve Sudokus given as text."""

import argparse
import sys
from pathlib import Path

from inspector.cli.common import FINE, NEEDS_A_LOOK, as_json, emit, progress
from pipeline.core.sentences import name_position
from pipeline.files.errors import InputError
from pipeline.files.text import load_text, read_text
from pipeline.games.sudoku.text.parse import parse
from pipeline.games.sudoku.text.solve import solve_puzzle
from pipeline.games.sudoku.text.writers import as_grid

_VERDICTS = {
    "several": "It has several solutions.",
    "none": "It has no solution.",
    "conflict": "Givens clash at ",
    "gave_up": "The solver gave up: the search is too large.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="by default, standard input")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each puzzle")


def run(options: argparse.Namespace) -> int:
    try:
        puzzles = parse(read_text(sys.stdin.buffer) if options.file == "-" else load_text(Path(options.file)))
    except InputError as error:
        raise InputError(f"{'standard input' if options.file == '-' else options.file}: {error}") from None
    worst = FINE
    with progress(len(puzzles), "puzzle") as bar:
        for number, puzzle in enumerate(puzzles, start=1):
            result = solve_puzzle(puzzle)
            if options.json:
                emit(as_json(result))
            else:
                clashes = "; ".join(map(name_position, result.clashes)) + "." * bool(result.clashes)
                answer = (
                    as_grid(result.solution, puzzle.box) if result.solution else _VERDICTS[result.verdict] + clashes
                )
                emit(f"Puzzle {number}\n{answer}\n" if len(puzzles) > 1 else answer)
            worst = max(worst, FINE if result.solution else NEEDS_A_LOOK)
            bar.update()
    return worst
