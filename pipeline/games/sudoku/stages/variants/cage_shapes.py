"""From the evidence about each border to the shapes of a killer's cages. The rules help: each has one sum."""

import numpy as np

from pipeline.core.arrays import Floats, Ints
from pipeline.games.sudoku.stages.variants.borders import SURE, between, cells_of_borders, joined_by
from pipeline.vision.networks import sigmoid

# The most that a sum's presence counts. A clear border counts more, since a pencil mark can pass for a sum.
SUM_ODDS = 4.0
_EVEN_CHANCE = 0.5


def find_shapes(odds: Floats, sum_odds: Floats) -> Ints:
    """Number each cell's cage. `sum_odds` has the board's shape, and says whether a cell holds a sum.

    Each cell begins as a group of its own, and the two groups that gain most are joined, until none would gain.
    The borders between them are paid for, and so is the fainter of their sums. For a group with no sum, that is a gain.
    """
    size = len(sum_odds)
    groups = np.arange(size * size)
    best_sums = sum_odds.ravel().copy()  # of each group
    while True:
        pairs = np.sort(groups[cells_of_borders(size)], axis=1)
        parting = np.flatnonzero(pairs[:, 0] != pairs[:, 1])
        if not len(parting):
            break
        border_costs = _totals_by_pair(pairs[parting], odds[parting])
        costs = border_costs + best_sums[pairs[parting]].min(axis=1)
        if costs.min() >= 0:
            break
        kept, joining = pairs[parting[costs.argmin()]]
        groups[groups == joining] = kept
        best_sums[kept] = max(best_sums[kept], best_sums[joining])
    return joined_by(~between(groups.reshape(size, size)), size)


def _totals_by_pair(pairs: Ints, odds: Floats) -> Floats:
    """For each border, the odds of all the borders that part the same two groups, added up."""
    lower, higher = pairs.T
    one_for_each_pair = lower * (higher.max() + 1) + higher
    _, pair_numbers = np.unique(one_for_each_pair, return_inverse=True)
    totals: Floats = np.bincount(pair_numbers, odds)[pair_numbers]
    return totals


def sum_cells(shapes: Ints, sum_odds: Floats) -> Ints:
    """For each cage, the cell that most likely holds its sum; of equals, the first."""
    in_cage = shapes.ravel() == np.arange(shapes.max() + 1)[:, None]
    cells: Ints = np.where(in_cage, sum_odds.ravel(), -np.inf).argmax(axis=1)
    return cells


def shape_chances(shapes: Ints, odds: Floats, sum_odds: Floats) -> Floats:
    """For each cage, the chance that it has the right cells.

    A piece is a part of a cage that clearly open borders hold together. One that lacks the cage's sum might as well
    belong to a neighbour, if its border to that is about as open.
    """
    size = len(shapes)
    cage_of = shapes.ravel()
    outer = between(shapes)
    pieces = joined_by((odds < -SURE) & ~outer, size).ravel()
    ends = cells_of_borders(size)
    chances = np.ones(shapes.max() + 1)

    for piece in np.setdiff1d(pieces, pieces[sum_cells(shapes, sum_odds)]):
        around = (pieces[ends] == piece).sum(axis=1) == 1
        if (around & outer).any():
            rival = np.flatnonzero(around & outer)[odds[around & outer].argmin()]
            lead = odds[rival] - odds[around & ~outer].min()
            np.minimum.at(chances, cage_of[ends[rival]], sigmoid(lead))
    # Where two cages meet at a border that seems open, nothing shows that it is the right one.
    np.minimum.at(chances, cage_of[ends[outer & (odds < -SURE)]], _EVEN_CHANCE)
    return chances
