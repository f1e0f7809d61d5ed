"""Painting lines that are given in a board's cells onto a picture of it, so that they bend with the page."""

from collections.abc import Sequence

import cv2
import numpy as np

from pipeline.core.arrays import Colour, Points, Rgb
from pipeline.core.ruling import Segment

_WIDTH = 0.02  # in sides of a cell
_FRACTION_BITS = 4  # OpenCV takes points as integers, with this many bits after the point.


def paint_segments(canvas: Rgb, segments: Sequence[Segment], outlines: Points, colour: Colour) -> None:
    """`outlines` is (rows, columns, 4, 2)."""
    pitch = np.linalg.norm(outlines[..., 1, :] - outlines[..., 0, :], axis=-1).mean()
    width = max(round(_WIDTH * pitch), 1)
    ends = np.array(segments, float)
    cells_crossed = np.ceil(np.abs(ends[:, 1] - ends[:, 0]).max(axis=1)).clip(min=1).astype(int)
    for count in np.unique(cells_crossed):
        alike = ends[cells_crossed == count]
        paths = _in_picture(np.linspace(alike[:, 0], alike[:, 1], count + 1, axis=1), outlines)
        fixed_point = (paths * 2**_FRACTION_BITS).round().astype(np.int32)
        cv2.polylines(canvas, list(fixed_point), False, colour, width, cv2.LINE_AA, _FRACTION_BITS)


def _in_picture(points: Points, outlines: Points) -> Points:
    """Each point is placed between the corners of the cell that it lies in."""
    rows, columns = outlines.shape[:2]
    cells = np.clip(points.astype(int), 0, (columns - 1, rows - 1))
    across, down = np.split(points - cells, 2, axis=-1)
    top_left, top_right, bottom_right, bottom_left = np.moveaxis(outlines[cells[..., 1], cells[..., 0]], -2, 0)
    top = top_left + across * (top_right - top_left)
    bottom = bottom_left + across * (bottom_right - bottom_left)
    placed: Points = top + down * (bottom - top)
    return placed
