"""For the outline stage: whole outlines for boards that are cut off, or whose border is covered.

The contour of such a board follows the picture's edge or the cover. Its cells still show where it is.
"""

from dataclasses import replace

import cv2
import numpy as np

from pipeline.core.arrays import Mask
from pipeline.core.geometry import UNIT_SQUARE, Frame, area, centre, contains, homography, transform
from pipeline.games.sudoku.stages.candidates import CLEAR_GRID, Candidate, rank
from pipeline.games.sudoku.stages.extent import likeliest_extent
from pipeline.games.sudoku.stages.threshold import Ink
from pipeline.vision.cell_lattice import CellLattice, find_lattices
from pipeline.vision.finder import PAD
from pipeline.vision.source import Source

_AT_THE_EDGE = 0.03  # of its side. A shape that comes this near the picture's edge is cut off by it,
_NEAR_THE_EDGE = 0.12  # and one that comes this near may have lost a row there.
_FLAWLESS_GRID = 0.85  # An outline that a cover has pulled aside scores less.
_SAME_CORNER = 0.35  # cells
_LEAST_FOUND = 0.6  # of the cells that a lattice spans. With fewer, it is too ragged to trust.
_CUT_OFF = "cut off by the picture's edge"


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


def reaches_the_edge(candidate: Candidate, source: Source, margin: float = _AT_THE_EDGE) -> bool:
    enlarged = UNIT_SQUARE + margin * (2 * UNIT_SQUARE - 1)
    return not source.covers(candidate.frame.to_source(enlarged)).all()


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
    frame = Frame(homography(UNIT_SQUARE, ink.frame.to_source(corners)))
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
