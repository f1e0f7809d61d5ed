"""Choosing each cage's sum. The rules help: a sum is within its cage's reach, and all add up to the board's total."""

from itertools import accumulate

import numpy as np

from pipeline.core.arrays import Floats

_OUT_OF_REACH = 1e-4  # What is left of the chance of a sum that the cage's cells can't add up to.
_PLAUSIBLE = 0.002  # The rules may choose a runner-up that has at least this share of the best chance.
_OTHER_FAULT = 1e-3  # The chance that a total is off for another reason than a misread sum.


def board_total(size: int) -> int:
    return size * size * (size + 1) // 2


def within_reach(total: int, cells: int, size: int) -> bool:
    """Whether so many different values of a board of this size can add up to it."""
    least = cells * (cells + 1) // 2
    most = cells * size - cells * (cells - 1) // 2
    return least <= total <= most


def given_the_cage(chances: Floats, cells: int, size: int) -> Floats:
    """From the model's chance of each number to that in a cage of so many cells."""
    reachable = [within_reach(total, cells, size) for total in range(len(chances))]
    plausible = np.where(chances >= _PLAUSIBLE * chances.max(), chances, 0)
    weighed = plausible * np.where(reachable, 1, _OUT_OF_REACH)
    return np.asarray(weighed / weighed.sum())


def given_the_total(chances: list[Floats], total: int) -> list[Floats]:
    """Each cage's chances, weighed by how likely the other cages make up the rest of the total.

    The chances of the sum of several cages are the convolution of theirs.
    """
    nothing = np.ones(1)
    before = list(accumulate(chances, _added, initial=nothing))
    after = list(accumulate(reversed(chances), _added, initial=nothing))[::-1]
    weighed = []
    for index, own in enumerate(chances):
        others = _added(before[index], after[index + 1])
        rest = np.interp(total - np.arange(len(own)), np.arange(len(others)), others, left=0, right=0)
        joint = own * (rest + _OTHER_FAULT)
        weighed.append(joint / joint.sum())
    return weighed


def _added(one: Floats, other: Floats) -> Floats:
    return np.trim_zeros(np.convolve(one, other), "b")
