"""What the cells' tints show: coloured regions and cages, and shaded or hatched diagonals and windows."""

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, quick_median
from pipeline.games.sudoku.stages.variants.borders import CERTAIN, between, on_both_sides

_SAME_TINT = 2.0  # levels. Steps smaller than this come from rounding.
_OPEN_SHARES = (0.2, 0.8)  # Whatever the regions or cages, the share of the borders that are open lies between these.
_LEAST_LIMIT = 4.0  # Steps of fewer levels can't be seen, so no puzzle depends on them.
_STEEPNESS = 6.0  # The odds grow by this much when a step is e times as large.

_BLOCKS = 8  # along a crop
_RING = np.pad(np.pad(np.zeros((4, 4), bool), 1, constant_values=True), 1)  # the blocks between a symbol and the lines
_OUTLIERS = 5  # Of the ring's 20 blocks, this many dark and light ones may show a symbol, a sum or a line.
_FAINTEST_SHADE = 0.008  # as a share of the brightness
_OVER_NOISE = 3  # A step at the edge of shading is this many times the usual step elsewhere.
_FEWEST_STEPS = 6
_LEAST_AGREEING = 0.65  # An app's highlight of a row, a column and a box may hide the other steps,
_MOST_OPPOSED = 0.15  # or turn them round.


def odds_by_tint(tints: Floats) -> Floats:
    """The steps in tint fall into small and large ones. The widest gap between their sizes parts the two."""
    one, other = on_both_sides(tints)
    steps = np.log(np.linalg.norm(one - other, axis=1) + _SAME_TINT)
    fewest, most = (round(share * len(steps)) for share in _OPEN_SHARES)
    ordered = np.sort(steps)[fewest:most]
    widest = np.diff(ordered).argmax()
    limit = max(ordered[widest : widest + 2].mean(), np.log(_LEAST_LIMIT))
    odds: Floats = np.clip(_STEEPNESS * (steps - limit), -CERTAIN, CERTAIN)
    return odds


def odds_by_hue(tints: Floats) -> Floats:
    """The same with every tint made equally bright, which takes a shadow away."""
    brightness = tints.mean(axis=-1, keepdims=True) + 1
    return odds_by_tint(tints * brightness.mean() / brightness)


def ground_brightness(crops: Gray) -> Floats:
    """For each crop. Unlike its tint, which is a median, this is darkened by hatching too."""
    blocks = crops.reshape(-1, crops.shape[-1])
    while blocks.shape[1] > _BLOCKS:  # OpenCV is several times quicker at halving than at any other reduction.
        blocks = cv2.resize(blocks, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    ring = blocks.reshape(-1, _BLOCKS, _BLOCKS)[:, _RING].astype(np.float32)
    brightness: Floats = np.sort(ring, axis=1)[:, _OUTLIERS:-_OUTLIERS].mean(axis=1)
    return brightness


def is_shaded(pattern: Bools, brightness: Floats, comparable: Bools) -> bool:
    """Whether the cells of a pattern are all darker than their neighbours, or all lighter.

    Only the `comparable` borders count: across the others, the ground may differ for another reason.
    """
    one, other = on_both_sides(brightness)
    steps = (one - other) / np.maximum(one + other, 1) * 2
    at_its_edge = between(pattern)
    starts_inside, _ = on_both_sides(pattern)
    outwards = np.where(starts_inside, steps, -steps)[at_its_edge & comparable]
    elsewhere = np.abs(steps[~at_its_edge & comparable])
    if min(len(outwards), len(elsewhere)) < _FEWEST_STEPS:
        return False
    least = max(_FAINTEST_SHADE, _OVER_NOISE * quick_median(elsewhere))
    lighter = np.count_nonzero(outwards > least)
    darker = np.count_nonzero(outwards < -least)
    agreeing = max(lighter, darker)
    opposed = min(lighter, darker)
    return bool(agreeing >= _LEAST_AGREEING * len(outwards) and opposed <= _MOST_OPPOSED * len(outwards))
