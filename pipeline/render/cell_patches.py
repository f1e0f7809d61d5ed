"""One cell's way through the stages."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from pipeline.core.arrays import Image, Points, Position
from pipeline.core.geometry import UNIT_SQUARE, homography
from pipeline.core.reading import Reading
from pipeline.core.views import GalleryView, ImageView, ProjectionView, View

_SIDE = 96  # of a patch, in pixels
_LARGEST_WARP = 4 * _SIDE  # A cell is straightened at up to this size and then reduced, which keeps thin lines.
_AROUND = 0.12  # how much of the neighbours shows, in cells


def trace_cell(views: Mapping[str, Sequence[View]], reading: Reading, position: Position) -> dict[str, Image]:
    """A cell's patch in every stage before the last, and then as the classifier saw it, if it did."""
    patches = {}
    for stage in list(views)[:-1]:
        if (patch := _patch_in(views[stage], reading, position)) is not None:
            patches[stage] = patch
    if not reading.cells[position].skipped:
        patches["input"] = reading.cells[position].patch
    return patches


def _patch_in(views: Sequence[View], reading: Reading, position: Position) -> Image | None:
    """A cell's patch: from a stage's gallery of cells if it has one, and otherwise cut from its first image."""
    for view in views:
        if isinstance(view, GalleryView) and view.of_cells and view.patches.shape[:2] == reading.shape:
            patch: Image = view.patches[position]
            return patch
    first = next(iter(views), None)
    if isinstance(first, ProjectionView):
        first = first.picture
    if isinstance(first, ImageView):
        return cut_cell(first.image, first.frame.from_source(reading.outlines[position]))
    return None


def cut_cell(image: Image, quad: Points) -> Image:
    """The cell with this outline, straightened, with a little of its neighbours."""
    top_edge = np.linalg.norm(quad[1] - quad[0])
    side = int(np.clip(top_edge, _SIDE, _LARGEST_WARP))
    within_patch = (_AROUND + UNIT_SQUARE) / (1 + 2 * _AROUND)  # the cell's corners, from 0 to 1
    square = within_patch * side - 0.5  # A patch begins half a pixel before its first pixel's centre.
    straight = cv2.warpPerspective(image, homography(quad, square), (side, side))
    return cv2.resize(straight, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
