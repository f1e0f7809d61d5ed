"""Laying a label on a board's crops, without needing to read them.

A board in an unknown script may be cut in the wrong place or lie any way up, and no classifier can say. But where the
label fits, cells with the same token look alike.
"""

from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Floats, Image
from pipeline.core.board import Rows, label_rows
from pipeline.core.teaching import Crops
from pipeline.vision.likeness import describe, distances

_READ_AS_LABELLED = 0.75  # of the cells that are not empty. A board in another pose comes nowhere near.
_LEAST_FIT = 0.6  # In a wrong pose, or with another picture's label, the fit is about 0.2.
_MOST_COMPARED = 1000  # cells; more would only take longer


@dataclass(frozen=True)
class _Pose:
    """A way to stand a board."""

    mirrored: bool
    quarter_turns: int

    def apply(self, array: Image, axes: tuple[int, int] = (0, 1)) -> Image:
        if self.mirrored:
            array = np.flip(array, axes[1])
        return np.rot90(array, self.quarter_turns, axes)


_POSES = [_Pose(mirrored, quarter_turns) for mirrored in (False, True) for quarter_turns in range(4)]  # upright first


def is_read_as_labelled(read: Rows, labelled: Rows, empty: str) -> bool:
    """Whether a reading is near enough to a label to show that it is the same board, the same way up."""
    one = np.array(label_rows(read))
    other = np.array(label_rows(labelled))
    if one.shape != other.shape:
        return False
    filled = (one != empty.upper()) | (other != empty.upper())
    return bool((one == other)[filled].sum() >= _READ_AS_LABELLED * filled.sum())


def fitted_to(labelled: Rows, crops: Crops, may_turn: bool) -> Crops | None:
    """The crops, stood so that they fit the label best. None if they fit it in no pose."""
    tokens = np.array(labelled)
    cells = np.arange(crops.clear.size).reshape(crops.clear.shape)
    poses = [pose for pose in (_POSES if may_turn else _POSES[:1]) if pose.apply(cells).shape == tokens.shape]
    compared = np.flatnonzero(crops.clear)[:_MOST_COMPARED]
    if not poses or not len(compared):
        return None
    descriptors = describe(crops.patches.reshape(-1, *crops.patches.shape[2:])[compared])
    apart = distances(descriptors, descriptors)
    np.fill_diagonal(apart, np.inf)

    def fit(pose: _Pose) -> float:
        token_of_cell = tokens.ravel()[np.argsort(pose.apply(cells).ravel())]
        return _likeness_of_twins(token_of_cell[compared], apart)

    best = max(poses, key=fit)
    if fit(best) < _LEAST_FIT:
        return None
    return Crops(best.apply(best.apply(crops.patches), axes=(2, 3)), best.apply(crops.clear))


def _likeness_of_twins(tokens: Image, apart: Floats) -> float:
    """How often the cell that looks most like another has its token. Tokens count equally, or blanks would rule."""
    agrees = tokens[apart.argmin(axis=1)] == tokens
    kinds, counts = np.unique(tokens, return_counts=True)
    shares = [agrees[tokens == kind].mean() for kind in kinds[counts > 1]]
    return float(np.mean(shares)) if shares else 0
