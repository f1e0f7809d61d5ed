"""Fitting evenly spaced lines to a screenshot's edges, and finding the block of cells between them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Points
from pipeline.core.geometry import mesh_from_lines
from pipeline.vision.periodic.edges import EdgeMaps
from pipeline.vision.periodic.pitches import WINDOW_SIDES, Candidate, column_means, pitch_candidates, repeating_region
from pipeline.vision.periodic.rectangles import Rectangle, best_block, best_unbroken_block

# Which candidates are tried. A fit is slow, and many windows show the same board.
_MOST_TRIES = 8
_MOST_TRIES_IN_ONE_PLACE = 2
_PLACE_MARGIN = WINDOW_SIDES[0] // 2  # A window whose centre is this near a region may owe its pitch to it.
_LEAST_SHARE_OF_BEST = 0.12  # of the best candidate's regularity

# Fitting lines.
_PITCH_ERROR = 0.03  # A candidate's pitch is within this share of the truth.
_PIXELS_PER_PITCH_STEP = 8  # A longer profile pins the pitch down more finely, so it gets more steps to either side.
_FEWEST_PITCH_STEPS = 12
_MOST_PITCH_STEPS = 160
_HIGHEST_PEAK = 100  # Peaks are cut off here, so that a heavy frame counts for no more than a line.
_OVERHANG = 0.2  # of a cell; one that the picture's edge cuts by less still counts as whole
_FEWEST_LINES = 3  # each way

# Judging cells.
_SIDE_SPAN = np.array([0.15, 0.85])  # The part of a cell's side that is looked at: its corners may be rounded.
_SIDE_SLACK = 0.14  # How far from a cell's boundary its edge may lie, in cells: tiles can have gaps between them.
_FEWEST_CELLS_IN_REGION = 6  # With fewer, the rest of the picture is not searched.
_PITCH_POWER = 0.8  # Large cells count for more, but twice the true pitch, with a quarter of the cells, still loses.

# The second fit leaves out a block's frame, unless there would then be too few lines.
_INSET = 0.5  # cells
_NARROW_BLOCK = 3  # cells
_NARROW_INSET = -0.15


@dataclass(frozen=True, eq=False)
class Lattice:
    """Lines over the whole picture, and the block of cells that has edges along them."""

    xs: Floats
    ys: Floats
    support: Floats  # for every place between the lines, how much of its sides is edge, from 0 to 1
    block: Rectangle  # of those places
    score: float

    @property
    def pitch(self) -> float:
        return float(self.xs[1] - self.xs[0])

    @property
    def block_mesh(self) -> Points:
        rows, columns = self.block
        xs = self.xs[columns.start : columns.stop + 1]
        ys = self.ys[rows.start : rows.stop + 1]
        return mesh_from_lines(xs, ys)


class _Try(NamedTuple):
    """A pitch that has been tried, and the pixels around which it was."""

    pitch: float
    place: Rectangle


def likely_lattices(edges: EdgeMaps, smallest: float, largest: float, least_support: float) -> list[Lattice]:
    """Lattices with a pitch from about `smallest` to `largest`, the best first."""
    candidates = pitch_candidates(edges, smallest, largest)
    tries: list[_Try] = []
    lattices = []
    for candidate in candidates:
        if len(tries) == _MOST_TRIES or candidate.regularity < _LEAST_SHARE_OF_BEST * candidates[0].regularity:
            break
        if not _is_new(candidate, tries):
            continue
        region = repeating_region(edges, candidate)
        tries.append(_Try(candidate.pitch, region.widened(_PLACE_MARGIN)))
        rough = _fit(edges, region, candidate.pitch, least_support)
        if rough is None or not rough.score:
            continue
        # Again, on the block alone: a window's frame pulls the lines out of step.
        lattice = _fit(edges, _inner_pixels(rough), rough.pitch, least_support) or rough
        # A table of figures is large, but less regular than a board.
        lattices.append(replace(lattice, score=lattice.score * candidate.regularity**2))
    return sorted(lattices, key=lambda lattice: -lattice.score)


def _is_new(candidate: Candidate, tries: list[_Try]) -> bool:
    """Whether its place has a try left, and has not had one at this pitch."""
    pitches_here = [tried.pitch for tried in tries if tried.place.contains(candidate.x, candidate.y)]
    if len(pitches_here) >= _MOST_TRIES_IN_ONE_PLACE:
        return False
    return all(abs(candidate.pitch / pitch - 1) > _PITCH_ERROR for pitch in pitches_here)


def _inner_pixels(lattice: Lattice) -> Rectangle:
    """The pixels of a lattice's block, without its frame."""
    rows = _inner_span(lattice.ys, lattice.block.rows)
    columns = _inner_span(lattice.xs, lattice.block.columns)
    return Rectangle(rows, columns)


def _inner_span(lines: Floats, cells: slice) -> slice:
    pitch = lines[1] - lines[0]
    is_narrow = cells.stop - cells.start <= _NARROW_BLOCK
    inset = pitch * (_NARROW_INSET if is_narrow else _INSET)
    start = round(lines[cells.start] + inset)
    stop = round(lines[cells.stop] - inset)
    return slice(max(start, 0), stop)


def _fit(edges: EdgeMaps, region: Rectangle, pitch: float, least_support: float) -> Lattice | None:
    """The lattice that is in step with the edges in a region of pixels. Its block may reach beyond the region."""
    height, width = edges.upright.shape
    rows, columns = region
    xs = fit_lines(edges.upright[rows, columns].mean(axis=0), columns.start, width, pitch)
    ys = fit_lines(edges.level[columns, rows].mean(axis=0), rows.start, height, pitch)
    if min(len(xs), len(ys)) < _FEWEST_LINES:
        return None
    support = _cell_support(edges, xs, ys)
    gains = np.where(support >= least_support, 1, -1)
    gains_in_region = gains[_cells_around(ys, rows), _cells_around(xs, columns)]
    if best_block(gains_in_region).gain < _FEWEST_CELLS_IN_REGION:
        return None  # Searching the whole picture is slow, and a photo offers many false starts.
    block = best_unbroken_block(gains)
    return Lattice(xs, ys, support, block.rectangle, score=block.gain * pitch**_PITCH_POWER)


def _cells_around(lines: Floats, pixels: slice) -> slice:
    """The cells that these pixels touch, and one more on each side."""
    first_line, line_beyond = np.searchsorted(lines, (pixels.start, pixels.stop)).tolist()
    first_cell = first_line - 1
    return slice(max(first_cell - 1, 0), line_beyond + 1)


def fit_lines(profile: Floats, start: int, length: int, rough_pitch: float) -> Floats:
    """The boundaries of all whole cells along the picture's `length`, in step with a profile that begins at `start`."""
    pitch, phase = _pitch_and_phase(profile, start, rough_pitch)
    lines = pitch * (phase + np.arange(-1, length / pitch + 2))
    overhang = _OVERHANG * rough_pitch
    in_picture = (lines > -0.5 - overhang) & (lines < length - 0.5 + overhang)
    boundaries: Floats = lines[in_picture]
    return boundaries


def _pitch_and_phase(profile: Floats, start: int, rough_pitch: float) -> tuple[float, float]:
    """The pitch of a profile's peaks, and how far they lie from pixel 0, as a share of that pitch.

    The profile is correlated with a wave of each pitch near the rough one, and with its second harmonic, which thin
    lines also have. The pitch with the most power wins, and the angle of its correlation is the phase.
    """
    peaks = np.clip(profile - np.median(profile), 0, _HIGHEST_PEAK) ** 2
    peaks = peaks - peaks.mean()
    places = start + np.arange(len(profile)) - 0.5  # An edge lies between two pixels.
    steps = int(np.clip(len(profile) / _PIXELS_PER_PITCH_STEP, _FEWEST_PITCH_STEPS, _MOST_PITCH_STEPS))
    pitches = rough_pitch * np.linspace(1 - _PITCH_ERROR, 1 + _PITCH_ERROR, 2 * steps + 1)

    waves = np.exp((2j * np.pi * places / pitches[:, None]).astype(np.complex64))
    fundamental = waves @ peaks
    harmonic = waves**2 @ peaks
    power = np.abs(fundamental) ** 2 + np.abs(harmonic) ** 2
    best = power.argmax()
    return pitches[best], np.angle(fundamental[best]) / (2 * np.pi)


def _cell_support(edges: EdgeMaps, xs: Floats, ys: Floats) -> Floats:
    """For each place between the lines, the share of edge on its third best side.

    Three sides make a cell, since some skins draw only two lines for each.
    """
    upright = _side_support(edges.upright, xs, ys)
    level = _side_support(edges.level, ys, xs).T
    left = upright[:, :-1]
    right = upright[:, 1:]
    top = level[:-1]
    bottom = level[1:]
    weakest_first = np.sort([left, right, top, bottom], axis=0)
    third_best: Floats = weakest_first[1]
    return third_best


def _side_support(edges: Gray, xs: Floats, ys: Floats) -> Floats:
    """For each row of cells and each upright line, the share of that side which has an edge."""
    height, width = edges.shape
    pitch = xs[1] - xs[0]
    spans = (ys[:-1, None] + _SIDE_SPAN * pitch).round().astype(int).clip(0, height - 1)
    shares = np.vstack([column_means(edges[top : bottom + 1]) for top, bottom in spans]) / 255
    slack = round(_SIDE_SLACK * pitch)
    best_nearby = cv2.dilate(shares, np.ones((1, 2 * slack + 1), np.uint8))
    line_columns = (xs + 0.5).round().astype(int).clip(0, width - 1)
    support: Floats = best_nearby[:, line_columns]
    # No edge can show where the picture ends, so a cell there gets the benefit of the doubt.
    at_pictures_edge = (xs < 1) | (xs > width - 2)
    support[:, at_pictures_edge] = 1
    return support
