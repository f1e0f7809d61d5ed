"""Pictures with known answers. Their font is never trained on."""

from functools import cache

from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene

PUZZLE = make_puzzle(1)


@cache
def plain():
    return plain_scene(PUZZLE.sheet()).image


def misprinted():
    """The puzzle with one given printed as its neighbour's symbol; also that cell."""
    row = next(r for r, tokens in enumerate(PUZZLE.givens) if len(set(tokens)) > 2)
    first, second = [c for c, token in enumerate(PUZZLE.givens[row]) if token != "."][:2]
    sheet = PUZZLE.sheet({(row, second): PUZZLE.givens[row][first]})
    return plain_scene(type(sheet)(sheet.cells, sheet.box)).image, (row, second)


def is_solution(solution, givens, box):
    """A checker that shares nothing with the solver."""
    size = box[0] * box[1]
    groups = {}
    for r in range(size):
        for c in range(size):
            for key in (("row", r), ("column", c), (r // box[0], c // box[1])):
                groups.setdefault(key, set()).add(solution[r * size + c])
    complete = all(group == set(range(1, size + 1)) for group in groups.values())
    return complete and all(given in (0, value) for given, value in zip(givens, solution, strict=True))
