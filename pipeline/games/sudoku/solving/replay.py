"""The solver's search, recorded step by step so that a person can watch it."""

from itertools import islice
from typing import NamedTuple

from pipeline.core.arrays import Position
from pipeline.core.sentences import count_of, name_position
from pipeline.core.views import Move, Replay
from pipeline.games.sudoku.rules.alphabets import Alphabet
from pipeline.games.sudoku.rules.candidates import candidates
from pipeline.games.sudoku.rules.units import Box, Grid, name_unit, units
from pipeline.games.sudoku.solving.dancing_links import OutOfBudgetError
from pipeline.games.sudoku.solving.exact_cover import ExactCover, exact_cover
from pipeline.games.sudoku.solving.solver import SOLUTIONS_SOUGHT

MOST_RECORDED = 3000  # steps
_ENDINGS = {0: "No solution.", 1: "One solution, and no other.", 2: "A second solution was found."}


class _Constraint(NamedTuple):
    """A constraint as a person is shown it."""

    words: str
    region: tuple[Position, ...]


def record_search(givens: Grid, box: Box, alphabet: Alphabet) -> Replay:
    """Dancing links on the whole puzzle, with no singles filled in first, up to its second solution."""
    problem = exact_cover(givens, candidates(givens, box), box)
    recorder = _Recorder(problem, box, alphabet)
    search = problem.links.covers(MOST_RECORDED, observer=recorder.add_move)
    try:
        solutions = list(islice(search, SOLUTIONS_SOUGHT))
        ending = _ENDINGS[len(solutions)]
    except OutOfBudgetError:
        ending = f"The recording stops at {MOST_RECORDED:,} steps."
    return Replay(tuple(recorder.moves), ending)


class _Recorder:
    """Turns each step of the search into a move, with a sentence about it."""

    def __init__(self, problem: ExactCover, box: Box, alphabet: Alphabet) -> None:
        self.moves: list[Move] = []
        self._constraints = _describe_constraints(problem, box, alphabet)
        size = len(alphabet)
        self._options = [(divmod(cell, size), alphabet[value - 1]) for cell, value in problem.placements]

    def add_move(self, depth: int, constraint: int, options: list[int], tried: int) -> None:
        words, region = self._constraints[constraint]
        position, token = self._options[tried]
        how = "it is forced" if len(options) == 1 else f"guess {options.index(tried) + 1}"
        sentence = f"{words}, with {count_of(len(options), 'option')}: {token} at {name_position(position)}, {how}."
        undone = self.moves[-1].depth + 1 - depth if self.moves else 0
        if undone:
            sentence = f"Back {count_of(undone, 'step')}. {sentence}"
        listed = tuple(self._options[option] for option in options)
        self.moves.append(Move(depth, position, token, listed, region, sentence))


def _describe_constraints(problem: ExactCover, box: Box, alphabet: Alphabet) -> dict[int, _Constraint]:
    size = len(alphabet)
    described = {}
    for constraint, cell in enumerate(problem.blanks):
        position = divmod(cell, size)
        described[constraint] = _Constraint(f"{name_position(position).capitalize()} needs a symbol", (position,))
    for index, unit in enumerate(units(box)):
        name = name_unit(index, size).capitalize()
        region = tuple(divmod(cell, size) for cell in unit)
        for value, constraint in problem.lacking[index].items():
            described[constraint] = _Constraint(f"{name} needs its {alphabet[value - 1]}", region)
    return described
