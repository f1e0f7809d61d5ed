"""Sudoku's outline stage, which also finds boards that are cut off, or whose border is covered.

The contour of such a board follows the picture's edge or the cover. Its cells still show where it is.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Mask, Points
from pipeline.core.geometry import (
    UNIT_SQUARE,
    ImageFrame,
    area,
    centre,
    contains,
    homography,
    mesh_from_lines,
    transform,
)
from pipeline.core.stage import Outcome, Stage, remembered
from pipeline.games.sudoku.rules.units import GRID_SIZES, JIGSAW_SIZES, SIZES, Box, boxes_of
from pipeline.games.sudoku.stages.box_lines import LineWeights
from pipeline.grid.cell_lattice import CellLattice, find_lattices
from pipeline.grid.outline import (
    CLEAR_GRID,
    Candidate,
    OutlineParams,
    Outlines,
    choose_outline,
    find_candidates,
    outline_views,
    rank,
    reaches_the_edge,
)
from pipeline.grid.threshold import Ink
from pipeline.grid.visibility import side_views
from pipeline.vision.finder import PAD
from pipeline.vision.source import Source

_Beyond = Literal["ends", "goes on", "unknown"]

_LEAST_IN_VIEW = 0.4  # of a board's cells. With fewer, a larger board could be made to fit any lines.
_STUB = 0.3  # cells beyond a side, where the lines that cross it are looked for
_LEAST_OF_A_SIDE = 0.3  # With less of that in the picture, it tells nothing.
_LINE_SLACK = 5  # pixels of the finder's maps, within which a line is found near its place

_NEAR_THE_EDGE = 0.12  # of its side. A shape that comes this near the picture's edge may have lost a row there.
_FLAWLESS_GRID = 0.85  # An outline that a cover has pulled aside scores less.
_SAME_CORNER = 0.35  # cells
_LEAST_FOUND = 0.6  # of the cells that a lattice spans. With fewer, it is too ragged to trust.
_CUT_OFF = "cut off by the picture's edge"


# For the outline stage: how far a board reaches, when only some of its cells are in view.
#
# A Sudoku is square, and its size is the product of its boxes' sides. So the heavy lines in view give its size,
# and they and the sides at which its lines end give its place.


class Extent(NamedTuple):
    """A board's size, and the column and row in it of a lattice's first cell."""

    size: int
    left: int
    top: int


class _Fit(NamedTuple):
    """How well an extent fits what is in view. The greater is better, and earlier fields count first."""

    respects_ends: int  # less for each side at which it goes on though the lines end
    boxes_show: bool
    smallness: int
    follows_lines: int  # less for each side at which it ends though the lines go on
    box_match: float
    centredness: int


class _Direction(NamedTuple):
    """What is in view along the rows, or along the columns."""

    weights: Floats  # of the lines between the lattice's cells
    before: _Beyond
    after: _Beyond

    def overruns(self, size: int, first: int) -> int:
        return (self.before == "ends" and first > 0) + (self.after == "ends" and self.spare(size) > first)

    def fewest_overruns(self, size: int) -> int:
        return min(self.overruns(size, first) for first in range(self.spare(size) + 1))

    def stops_short(self, size: int, first: int) -> int:
        return (self.before == "goes on" and first == 0) + (self.after == "goes on" and self.spare(size) == first)

    def spare(self, size: int) -> int:
        """How many of a board's rows or columns are not in view."""
        return size - len(self.weights) - 1

    def inner_lines(self, size: int, first: int) -> Floats:
        return np.pad(self.weights, (first, self.spare(size) - first), constant_values=np.nan)


def likeliest_extent(lattice: CellLattice, lines: Mask, box_lines: Gray, in_view: Mask) -> Extent | None:
    """None if the cells are too few or too many for a board. The images are the finder's."""
    columns, rows = lattice.counts
    mesh = transform(lattice.matrix, mesh_from_lines(np.arange(columns + 1), np.arange(rows + 1)))
    slack = np.ones((_LINE_SLACK, _LINE_SLACK), np.uint8)
    near_lines = cv2.dilate(lines, slack)
    near_box_lines = cv2.dilate(box_lines, slack)
    top, bottom, left, right = (_beyond(side, near_lines, in_view) for side in side_views(mesh))
    down = _Direction(_weights(mesh, near_box_lines), top, bottom)
    across = _Direction(_weights(mesh.swapaxes(0, 1), near_box_lines), left, right)

    goes_on = "goes on" in (top, bottom, left, right)
    if columns == rows and rows in JIGSAW_SIZES and not boxes_of(rows) and not goes_on:
        return Extent(rows, 0, 0)  # Only a jigsaw has this size.
    sizes = [size for size in SIZES if size >= max(columns, rows) and boxes_of(size)]
    sizes = [size for size in sizes if columns * rows >= _LEAST_IN_VIEW * size**2]
    overruns = {size: across.fewest_overruns(size) + down.fewest_overruns(size) for size in sizes}
    sizes = [size for size in sizes if overruns[size] == min(overruns.values())]  # No other can win.
    fits = [fit for size in sizes for box in boxes_of(size) for fit in _fits(size, box, across, down)]
    return max(fits)[1] if fits else None


def _fits(size: int, box: Box, across: _Direction, down: _Direction) -> Iterator[tuple[_Fit, Extent]]:
    for left in _worthwhile_places(across, size):
        for top in _worthwhile_places(down, size):
            weights = LineWeights(down.inner_lines(size, top), across.inner_lines(size, left))
            fit = _Fit(
                respects_ends=-across.overruns(size, left) - down.overruns(size, top),
                boxes_show=weights.show(box),
                smallness=-size,
                follows_lines=-across.stops_short(size, left) - down.stops_short(size, top),
                box_match=weights.match(box),
                centredness=-abs(across.spare(size) - 2 * left) - abs(down.spare(size) - 2 * top),
            )
            yield fit, Extent(size, left, top)


def _worthwhile_places(direction: _Direction, size: int) -> list[int]:
    """For the lattice's first cell: those that overrun the fewest ends."""
    fewest = direction.fewest_overruns(size)
    return [first for first in range(direction.spare(size) + 1) if direction.overruns(size, first) == fewest]


def _weights(mesh: Points, box_lines: Gray) -> Floats:
    """Of the inner horizontal lines, measured between their nodes."""
    middles = (mesh[1:-1, :-1] + mesh[1:-1, 1:]) / 2
    weights: Floats = _values_at(box_lines, middles).mean(axis=1)
    return weights


def _beyond(side: Points, lines: Mask, in_view: Mask) -> _Beyond:
    """Whether the lines that cross a mesh's first line go on past it."""
    stubs = (side[0] + _STUB * (side[0] - side[1]))[1:-1]
    seen = _values_at(in_view, stubs) > 0
    if seen.sum() <= _LEAST_OF_A_SIDE * len(stubs):
        return "unknown"
    drawn = _values_at(lines, stubs[seen]) > 0
    return "goes on" if 2 * drawn.sum() >= len(drawn) else "ends"


def _values_at(image: Gray, points: Points) -> Floats:
    """The nearest pixels. A point beyond the image takes the nearest on its edge."""
    xs = np.clip(points[..., 0].round().astype(int), 0, image.shape[1] - 1)
    ys = np.clip(points[..., 1].round().astype(int), 0, image.shape[0] - 1)
    values: Floats = image[ys, xs]
    return values


def outline(ink: Ink, source: Source, params: OutlineParams) -> Outcome[Outlines]:
    """Find four-sided shapes, and judge each by the grid inside it."""
    candidates = _candidates(ink, source, replace(params, candidate=None, corners=None, bend=None))
    return choose_outline(candidates, ink, source, params, GRID_SIZES)


@remembered
def _candidates(ink: Ink, source: Source, params: OutlineParams) -> list[Candidate]:
    return completed(find_candidates(ink, source, params, GRID_SIZES), ink, source)


OUTLINE = Stage("outline", ("threshold", "source"), outline, outline_views, OutlineParams)


def completed(candidates: list[Candidate], ink: Ink, source: Source) -> list[Candidate]:
    """The candidates, with an outline added for each grid of cells that none of them fits. It needs the finder."""
    if ink.box_lines is None or all(_is_plainly_whole(candidate, source) for candidate in candidates):
        return candidates
    in_view = np.zeros_like(ink.lines)
    in_view[PAD:-PAD, PAD:-PAD] = 255
    lines = ink.lines.copy()
    for candidate in candidates:
        if _is_plainly_whole(candidate, source):  # Its cells need not be counted, so they are inked over.
            cv2.fillConvexPoly(lines, ink.frame.from_source(candidate.corners).round().astype(np.int32), 255)
    for lattice in find_lattices(lines, in_view):
        if whole := _whole_board(lattice, ink, in_view):
            candidates = _with(whole, candidates, source)
    return sorted(candidates, key=rank)


def _is_plainly_whole(candidate: Candidate, source: Source) -> bool:
    return candidate.grid_score > _FLAWLESS_GRID and not reaches_the_edge(candidate, source, _NEAR_THE_EDGE)


def _whole_board(lattice: CellLattice, ink: Ink, in_view: Mask) -> Candidate | None:
    assert ink.box_lines is not None
    columns, rows = lattice.counts
    found = len(lattice.places) / (columns * rows)
    extent = likeliest_extent(lattice, ink.lines, ink.box_lines, in_view) if found >= _LEAST_FOUND else None
    if extent is None:
        return None
    corners = transform(lattice.matrix, UNIT_SQUARE * extent.size - (extent.left, extent.top))
    frame = ImageFrame(homography(UNIT_SQUARE, ink.frame.to_source(corners)))
    score = CLEAR_GRID * len(lattice.places) / extent.size**2  # A contour around a clear grid follows its bend better.
    return Candidate(frame, score, size=extent.size, counted=True)


def _with(whole: Candidate, candidates: list[Candidate], source: Source) -> list[Candidate]:
    """A contour with the same corners stays. One that the picture's edge has cut short gives way."""
    for index, candidate in enumerate(candidates):
        if not candidate.rejection and _has_corners_of(candidate, whole):
            return [*candidates[:index], replace(candidate, counted=True), *candidates[index + 1 :]]
    kept = [
        replace(candidate, rejection=_CUT_OFF) if _is_cut_from(candidate, whole, source) else candidate
        for candidate in candidates
    ]
    return [*kept, whole]


def _has_corners_of(candidate: Candidate, whole: Candidate) -> bool:
    assert whole.size is not None
    distances = np.linalg.norm(whole.frame.from_source(candidate.corners)[:, None] - UNIT_SQUARE, axis=-1)
    return bool(distances.min(axis=0).max() * whole.size < _SAME_CORNER)


def _is_cut_from(candidate: Candidate, whole: Candidate, source: Source) -> bool:
    if candidate.rejection or candidate.counted or not reaches_the_edge(candidate, source, _NEAR_THE_EDGE):
        return False
    is_part = contains(whole.corners, centre(candidate.corners)) and area(candidate.corners) < area(whole.corners)
    return is_part and not source.covers(whole.corners).all()
