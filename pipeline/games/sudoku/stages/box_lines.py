"""For the projections stage: which box shape the heavy lines show."""

from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray
from pipeline.games.sudoku.rules.units import Box
from pipeline.games.sudoku.stages.warp import END, SPAN, START

_BAND = 0.18  # How far to either side of a line its ink is summed, in cells,
_NARROWEST_BAND = 2  # and at least in pixels.
_SAMPLE_STEP = 4  # pixels along a line; more samples would not move the median
_WEIGHT_NOISE = 0.02  # Weights that differ by this share of the usual one show no pattern, however regular.
_HEAVIER_SHARE = 0.08  # Box lines outweigh the others by at least this share of the usual weight,
_HEAVIER_LEVELS = 1  # and a grey level, for where all lines are faint.
_LEAST_CORRELATION = 0.6  # Under this, other lines are about as heavy as those of the boxes.


@dataclass(frozen=True, eq=False)
class LineWeights:
    """How heavy each inner line of a grid is."""

    horizontal: Floats
    vertical: Floats

    def match(self, box: Box) -> float:
        """How well the heavy lines match this box shape, from -2 to 2."""
        box_rows, box_columns = box
        return _correlation(self.horizontal, box_rows) + _correlation(self.vertical, box_columns)

    def show(self, box: Box) -> bool:
        """Whether this shape's lines stand out clearly, both ways."""
        box_rows, box_columns = box
        return _stands_out(self.horizontal, box_rows) and _stands_out(self.vertical, box_columns)


def weigh_lines(weight: Gray, ys: Floats) -> Floats:
    """How heavy each inner horizontal line is. The median along it ignores the symbols beside it."""
    reach = max(_NARROWEST_BAND, round(_BAND * SPAN / (len(ys) - 1)))
    rows = ys[1:-1].round().astype(int)[:, None] + np.arange(-reach, reach + 1)
    bands = weight[rows, START:END:_SAMPLE_STEP]  # line, row, sample
    medians: Floats = np.median(bands.sum(axis=1), axis=1)
    return medians


def _is_box_line(weights: Floats, period: int) -> Bools:
    """Which inner lines lie between boxes, if there is one after every `period` cells."""
    return np.asarray(np.arange(1, len(weights) + 1) % period == 0)


def _correlation(weights: Floats, period: int) -> float:
    """Of the weights with heavy lines at this period, from -1 to 1."""
    pattern = _is_box_line(weights, period).astype(float)
    covariance = ((weights - weights.mean()) * pattern).mean()
    spread = weights.std() + _WEIGHT_NOISE * weights.mean() + 1e-6
    return float(covariance / (spread * pattern.std()))


def _stands_out(weights: Floats, period: int) -> bool:
    box_lines = _is_box_line(weights, period)
    excess = weights[box_lines].mean() - weights[~box_lines].mean()
    heavier = bool(excess > _HEAVIER_SHARE * weights.mean() + _HEAVIER_LEVELS)
    return heavier and _correlation(weights, period) > _LEAST_CORRELATION
