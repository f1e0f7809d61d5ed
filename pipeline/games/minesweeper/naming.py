"""Naming templates: the rules choose among the tokens that the classifier finds plausible.

A naming has a cost, which is the negative logarithm of how likely it is: the classifier's part for each template, plus
a part for everything on the board that a real game would seldom show. Each template in turn takes its cheapest name
while the others are held still, until none changes.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Floats, Ints
from pipeline.core.visibility import Visibility
from pipeline.games.minesweeper.rules import NO_NUMBER, NUMBER, contradictions, count_around
from pipeline.games.minesweeper.tokens import FLAG, HIDDEN, INDEX, MINE, QUESTION, TOKENS, WRONG_FLAG

_PLAUSIBLE = 0.004  # A token is tried if it has this share of the likeliest one's chance.
_TINY_CHANCE = 1e-9  # keeps a logarithm finite
_MOST_ROUNDS = 4  # a bound on the work; it stops as soon as no name changes

# Costs, for each cell.
_CONTRADICTION = 6.0
_ZERO_BESIDE_HIDDEN = 3.0  # The game opens every cell around a zero.
_TOO_MANY_FLAGS = 1.0  # A player can be wrong.
_MINE_NOT_SHOWN = 1.0  # A lost game shows its mines, so a plain hidden cell is none.
# Calling blanks hidden always fits the numbers. But if many lie beside numbers and none need be a mine, they are open.
_ZERO_BESIDE_NUMBER = -0.35

_IS_FLAG = np.isin(TOKENS, FLAG)
_IS_UNFLAGGED = np.isin(TOKENS, (HIDDEN, QUESTION))
_IS_MARKED = np.isin(TOKENS, (FLAG, QUESTION, MINE))
_SHOWS_A_LOSS = np.isin(TOKENS, (MINE, WRONG_FLAG))


class Naming(NamedTuple):
    """An entry for each template."""

    names: Ints  # indexes into TOKENS
    confidence: Floats


def name_templates(chances: Floats, template_of_cell: Ints, known: Mapping[int, int], visibility: Visibility) -> Naming:
    """Name the templates whose names are not `known`.

    `chances` has a row for each template and a column for each token. `template_of_cell` has the board's shape.
    """
    classifier_costs = -np.log(chances + _TINY_CHANCE)
    names = chances.argmax(axis=1)
    for template, name in known.items():
        names[template] = name
    confidence = np.ones(len(names))
    options_of = _open_choices(chances, template_of_cell[~visibility.unseen], known)

    for _ in range(_MOST_ROUNDS):
        before = names.copy()
        for template, options in options_of.items():
            costs = classifier_costs[template, options]
            for index, option in enumerate(options):
                names[template] = option
                costs[index] += _board_cost(names[template_of_cell], visibility)
            names[template] = options[costs.argmin()]
            likelihoods = np.exp(costs.min() - costs)  # as shares of the winner's
            confidence[template] = 1 / likelihoods.sum()
        if np.array_equal(before, names):
            break
    return Naming(names, confidence)


def _open_choices(chances: Floats, template_of_cell: Ints, known: Mapping[int, int]) -> dict[int, Ints]:
    """The plausible names of each template that is on the board, is not known, and has more than one."""
    options_of = {}
    for template in np.unique(template_of_cell).tolist():
        options = np.flatnonzero(chances[template] >= _PLAUSIBLE * chances[template].max())
        if template not in known and len(options) > 1:
            options_of[template] = options
    return options_of


def _board_cost(board: Ints, visibility: Visibility) -> float:
    """How unlike a real game a board is. An unseen cell is whatever suits its neighbours."""
    unseen = visibility.unseen
    open_sides = visibility.open_sides
    board = np.where(unseen, INDEX[HIDDEN], board)
    number = NUMBER[board]
    zeros = number == 0
    beside_hidden = count_around(_IS_UNFLAGGED[board] & ~unseen) > 0
    beside_number = count_around(number > 0) > 0
    overflagged = (number != NO_NUMBER) & (count_around(_IS_FLAG[board]) > number)

    cost = _CONTRADICTION * contradictions(board, open_sides).sum()
    cost += _ZERO_BESIDE_HIDDEN * (zeros & beside_hidden).sum()
    cost += _TOO_MANY_FLAGS * overflagged.sum()
    cost += _ZERO_BESIDE_NUMBER * (zeros & beside_number).sum()
    if _SHOWS_A_LOSS[board].any():
        wrong_flags = (board == INDEX[WRONG_FLAG]).sum()
        cost += _MINE_NOT_SHOWN * max(wrong_flags - (board == INDEX[MINE]).sum(), 0)  # It has more mines than those.
        lacks_a_mine = number > count_around(_IS_MARKED[board] | unseen, open_sides)
        cost += _MINE_NOT_SHOWN * lacks_a_mine.sum()
    return float(cost)
