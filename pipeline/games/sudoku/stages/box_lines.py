"""Which box shape the heavy lines show."""

import math
from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Bools, Floats
from pipeline.games.sudoku.rules.units import Box

_WEIGHT_NOISE = 0.02  # Weights that differ by this share of the usual one show no pattern, however regular.
_LEAST_SPREAD = 1e-6  # for where no line weighs anything
_HEAVIER_SHARE = 0.08  # Box lines outweigh the others by at least this share of the usual weight,
_HEAVIER_LEVELS = 1  # and a grey level, for where all lines are faint.
_LEAST_CORRELATION = 0.6  # Under this, other lines are about as heavy as those of the boxes.


@dataclass(frozen=True, eq=False)
class LineWeights:
    """How heavy each inner line of a grid is. One that is out of sight weighs NaN."""

    horizontal: Floats
    vertical: Floats

    @property
    def size(self) -> int:
        """The grid's."""
        return len(self.horizontal) + 1

    def match(self, box: Box) -> float:
        """How well the heavy lines match this box shape, from -2 to 2."""
        box_rows, box_columns = box
        return _correlation(self.horizontal, box_rows) + _correlation(self.vertical, box_columns)

    def show(self, box: Box) -> bool:
        """Whether this shape's lines stand out clearly, both ways."""
        box_rows, box_columns = box
        return _stands_out(self.horizontal, box_rows) and _stands_out(self.vertical, box_columns)


def between_boxes(inner_lines: int, period: int) -> Bools:
    """Which of a grid's inner lines lie between boxes, if there is one after every `period` cells."""
    is_box_line: Bools = np.arange(1, inner_lines + 1) % period == 0
    return is_box_line


def _by_kind(weights: Floats, period: int) -> tuple[Floats, Bools]:
    """The known weights, and which of those lines lie between boxes."""
    known = ~np.isnan(weights)
    return weights[known], between_boxes(len(weights), period)[known]


def _correlation(weights: Floats, period: int) -> float:
    """Of the weights with heavy lines at this period, from -1 to 1."""
    weights, is_box_line = _by_kind(weights, period)
    if is_box_line.all() or not is_box_line.any():
        return 0
    count = len(weights)
    usual = float(weights.sum()) / count
    deviations = weights - usual
    box_share = np.count_nonzero(is_box_line) / count
    covariance = float(deviations @ is_box_line) / count
    spread = math.sqrt(deviations @ deviations / count) + _WEIGHT_NOISE * usual + _LEAST_SPREAD
    return float(covariance / (spread * math.sqrt(box_share * (1 - box_share))))


def _stands_out(weights: Floats, period: int) -> bool:
    if _correlation(weights, period) <= _LEAST_CORRELATION:
        return False
    weights, is_box_line = _by_kind(weights, period)
    excess = weights[is_box_line].mean() - weights[~is_box_line].mean()
    return bool(excess > _HEAVIER_SHARE * weights.mean() + _HEAVIER_LEVELS)
