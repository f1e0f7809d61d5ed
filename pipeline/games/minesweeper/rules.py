"""The rules, and naming templates by them: they choose among what the classifier finds plausible."""

from collections.abc import Mapping

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Ints
from pipeline.games.minesweeper.tokens import FLAG, HIDDEN, MINE, NUMBERS, QUESTION, TOKENS, UNOPENED, WRONG_FLAG

Sides = tuple[bool, bool, bool, bool]  # top, bottom, left, right
VALUE = np.array([int(token) if token in NUMBERS else -1 for token in TOKENS])
_COULD_BE_MINE = np.isin(TOKENS, (*UNOPENED, MINE)).astype(np.uint8)
_IS_MINE, _IS_FLAG, _IS_HIDDEN = (np.isin(TOKENS, kinds).astype(np.uint8) for kinds in (MINE, FLAG, (HIDDEN, QUESTION)))
_LOST = [TOKENS.index(MINE), TOKENS.index(WRONG_FLAG)]
_PLAUSIBLE = 0.004
# Costs, as negative logarithms of how likely each is.
_CONTRADICTION, _UNOPENED_BESIDE_ZERO, _TOO_MANY_FLAGS = 6.0, 3.0, 1.0
# Calling blanks hidden always fits the numbers. But if many lie beside numbers and none need be a mine, they are open.
_NEEDS_NO_MINE = 0.35


def around(cells: Ints, open_sides: Sides = (False,) * 4) -> Ints:
    """The sum of each cell's eight neighbours. Beyond an open side, every one counts as 1."""
    padded = np.pad(cells, 1)
    for is_open, rim in zip(open_sides, (padded[0], padded[-1], padded[:, 0], padded[:, -1]), strict=True):
        rim |= is_open
    sums: Ints = cv2.boxFilter(padded, -1, (3, 3), normalize=False)[1:-1, 1:-1] - cells
    return sums


def contradictions(board: Ints, open_sides: Sides) -> Ints:
    """The numbers that have too few cells around them for their mines, or too many mines."""
    value = VALUE[board]
    wrong: Ints = (value >= 0) & (
        (value > around(_COULD_BE_MINE[board], open_sides)) | (value < around(_IS_MINE[board]))
    )
    return wrong


def _strain(board: Ints, open_sides: Sides) -> float:
    value, flags = VALUE[board], around(_IS_FLAG[board])
    strain = (
        _CONTRADICTION * contradictions(board, open_sides).sum()
        + _UNOPENED_BESIDE_ZERO * ((value == 0) & (around(_IS_HIDDEN[board]) > 0)).sum()
        + _TOO_MANY_FLAGS * ((value >= 0) & (flags > value)).sum()
        - _NEEDS_NO_MINE * ((value == 0) & (around((value > 0).astype(np.uint8)) > 0)).sum()
    )
    if np.isin(board, _LOST).any():  # A lost game shows its mines, so a plain hidden cell is none.
        shown = around((_COULD_BE_MINE & (np.array(TOKENS) != HIDDEN))[board], open_sides)
        strain += _TOO_MANY_FLAGS * (value > shown).sum()
    return float(strain)


def name_templates(chances: Floats, of_cell: Ints, told: Mapping[int, int], open_sides: Sides) -> tuple[Ints, Floats]:
    """Each template's token, as an index, and its probability. `of_cell` has the board's shape."""
    costs = -np.log(chances + 1e-9)
    names = chances.argmax(axis=1)
    names[list(told)] = list(told.values())
    free = [template for template in np.unique(of_cell).tolist() if template not in told]
    sureness = np.ones(len(names))
    for _ in range(4):
        before = names.copy()
        for template in free:
            options = np.flatnonzero(chances[template] >= _PLAUSIBLE * chances[template].max())
            totals = costs[template, options]
            for index, option in enumerate(options if len(options) > 1 else ()):
                names[template] = option
                totals[index] += _strain(names[of_cell], open_sides)
            names[template], sureness[template] = options[totals.argmin()], 1 / np.exp(totals.min() - totals).sum()
        if np.array_equal(before, names):
            break
    return names, sureness
