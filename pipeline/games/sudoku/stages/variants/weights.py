"""How heavy each border is, which shows a jigsaw's regions."""

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Rgb
from pipeline.games.sudoku.stages.variants.borders import CERTAIN

_REACH = 0.18  # cells to either side of a border, which hold its line and some of the ground
_ALONG = (0.3, 0.8)  # The part of a border that is measured keeps clear of crossing lines, and of a killer's sums.
_DARKEST_PAPER = 10.0  # Keeps ratios to a black background finite.

# In any jigsaw, the borders at these quantiles of the weights are a light and a heavy one.
_LIGHT_QUANTILE = 0.25
_HEAVY_QUANTILE = 0.85
_LEAST_RATIO = 1.2  # Heavy borders outweigh light ones by at least this factor,
_LEAST_EXCESS = 0.003  # and this much, for where all are faint.
_FEWEST_MOVED = 2  # A jigsaw has at least this many heavy borders inside its would-be boxes, and light ones round them.


def weigh_borders(board: Rgb, size: int) -> Floats:
    """As the width of a black line with as much ink, in cells. `board` is straightened, with half a cell round it."""
    gray = cv2.cvtColor(board, cv2.COLOR_RGB2GRAY)
    pitch = len(gray) // (size + 1)
    horizontal = _profiles(gray, size, pitch)
    vertical = _profiles(cv2.transpose(gray), size, pitch).swapaxes(0, 1)
    profiles = np.concatenate([horizontal, vertical], axis=None).reshape(-1, horizontal.shape[-1])
    has_light_lines = profiles.mean() > profiles[:, [0, -1]].mean()
    if has_light_lines:
        profiles = 255 - profiles

    # Only what is darker than the ground on both sides is ink. The step from one tint to another is not.
    from_one_side = np.maximum.accumulate(profiles, axis=1)
    from_the_other = np.maximum.accumulate(profiles[:, ::-1], axis=1)[:, ::-1]
    ground = np.minimum(from_one_side, from_the_other)
    weights: Floats = ((ground - profiles) / (ground + _DARKEST_PAPER)).sum(axis=1) / pitch
    return weights


def _profiles(gray: Gray, size: int, pitch: int) -> Floats:
    """The mean grey levels across each horizontal border, as (line, cell, pixel)."""
    middle = pitch // 2
    reach = round(_REACH * pitch)
    start, end = (round(share * pitch) for share in _ALONG)
    blocks = gray[:, middle:-middle].reshape(size + 1, pitch, size, pitch)  # Each line runs through a row of blocks.
    bands = blocks[1:-1, middle - reach : middle + reach, :, start:end]
    profiles: Floats = bands.mean(axis=-1, dtype=np.float32).swapaxes(1, 2)
    return profiles


def odds_by_weight(weights: Floats) -> Floats:
    """None of the borders seems closed unless some are clearly heavier than others."""
    light, heavy = np.quantile(weights, [_LIGHT_QUANTILE, _HEAVY_QUANTILE])
    if heavy < _LEAST_RATIO * light + _LEAST_EXCESS:
        return np.full(len(weights), -CERTAIN)
    from_halfway = (2 * weights - light - heavy) / (heavy - light)
    odds: Floats = CERTAIN * np.clip(from_halfway, -1, 1)
    return odds


def without_outlines(weights: Floats, outlined: Bools) -> Floats:
    """A killer's outlines add their ink to the borders that they run along. Take as much off as the light ones gain."""
    if outlined.all() or not outlined.any():
        return weights
    gain = np.quantile(weights[outlined], _LIGHT_QUANTILE) - np.quantile(weights[~outlined], _LIGHT_QUANTILE)
    lightened: Floats = weights - max(gain, 0) * outlined
    return lightened


def follow_boxes(weights: Floats, of_boxes: Bools) -> bool:
    """Whether the heavy borders are those of the boxes. A jigsaw's may be so for most of each line."""
    round_boxes = weights[of_boxes]
    inside_boxes = weights[~of_boxes]
    halfway = (round_boxes.mean() + inside_boxes.mean()) / 2
    moved = min(np.count_nonzero(round_boxes < halfway), np.count_nonzero(inside_boxes > halfway))
    return bool(moved < _FEWEST_MOVED)
