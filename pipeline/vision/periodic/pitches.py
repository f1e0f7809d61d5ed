"""Where a screenshot's edges repeat, and at what pitch.

The picture is judged in overlapping square windows, so that the rest of a desktop does not drown a small board.
In each, the edges are projected onto an axis, and the autocorrelation of that profile peaks at the pitch.
"""

from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Ints
from pipeline.vision.periodic.edges import EdgeMaps
from pipeline.vision.periodic.rectangles import Rectangle

WINDOW_SIDES = (128, 256, 640)  # pixels, for small, middling and large cells
_PITCHES_TRIED = 500  # Over the usual range, they are about half a percent apart.
_FEWEST_REPEATS = 3  # of a pitch in a window
_LEAST_REGULARITY = 0.03  # Under this, a window is not worth a look.
_FAINT_VARIANCE = 60.0  # That of a profile which holds nothing. It keeps such a one from seeming regular.
_BLUR_KERNEL = (7, 1)  # Profiles are blurred, since the lines of a fractional pitch are each rounded to a pixel.
_BLUR_SIGMA = 1.0

# How far the edges repeat around a place is worked out roughly, on every few pixels.
_STRIDE = 4
_SHARE_OF_DENSEST = 0.3  # Repeated edges are dense enough at this share of their greatest density,
_LINES_PER_CELL = 0.5  # or at this much of one thin line for each cell, however dense some text is.


class Candidate(NamedTuple):
    """A window in which the edges repeat both ways."""

    regularity: float  # from 0 to 1
    pitch: float
    x: int  # of its centre
    y: int


def pitch_candidates(edges: EdgeMaps, smallest: float, largest: float) -> list[Candidate]:
    """The most regular first. Their pitches lie between `smallest` and `largest`."""
    count = _PITCHES_TRIED if largest > smallest else 1
    pitches = np.geomspace(smallest, largest, count)
    candidates = []
    for side in WINDOW_SIDES:
        candidates += _candidates_in_windows(edges, pitches, side)
    return sorted(candidates, reverse=True)


def _candidates_in_windows(edges: EdgeMaps, pitches: Floats, side: int) -> list[Candidate]:
    """The best pitch of each window of this side that has one."""
    height, width = edges.upright.shape
    pitches = pitches[pitches <= min(side, height, width) / _FEWEST_REPEATS]
    if not len(pitches):
        return []
    tops = _window_starts(height, side)
    lefts = _window_starts(width, side)
    regularity = _regularity(edges.upright, tops, lefts, side, pitches)
    regularity *= _regularity(edges.level, lefts, tops, side, pitches).swapaxes(0, 1)

    best = regularity.argmax(axis=2)
    promising = regularity.max(axis=2) > _LEAST_REGULARITY
    if len(pitches) > 1:
        promising &= best > 0  # Grain is most like itself at the shortest step, whatever that is.
    candidates = []
    for row, column in np.argwhere(promising).tolist():
        index = best[row, column]
        x = int(lefts[column]) + min(side, width) // 2
        y = int(tops[row]) + min(side, height) // 2
        candidates.append(Candidate(float(regularity[row, column, index]), float(pitches[index]), x, y))
    return candidates


def _window_starts(length: int, side: int) -> Ints:
    """Where the windows start that cover a length, each overlapping about half of the next."""
    if length <= side:
        return np.array([0])
    count = 2 * length // side
    return np.linspace(0, length - side, count).astype(int)


def _regularity(edges: Gray, tops: Ints, lefts: Ints, side: int, pitches: Floats) -> Floats:
    """How like itself each window's profile is after one pitch and after two, as (tops, lefts, pitches)."""
    bands = np.vstack([column_means(edges[top : top + side]) for top in tops])
    bands = cv2.GaussianBlur(bands, _BLUR_KERNEL, _BLUR_SIGMA)
    window_columns = lefts[:, None] + np.arange(min(side, edges.shape[1]))
    correlation = _autocorrelation(bands[:, window_columns], side)
    after_one = _interpolate(correlation, pitches)
    after_two = _interpolate(correlation, 2 * pitches)
    regularity: Floats = np.sqrt(after_one * after_two)
    return regularity


def column_means(edges: Gray) -> Floats:
    """As one row. OpenCV does this much faster than NumPy."""
    return cv2.reduce(edges, 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F)


def _autocorrelation(profiles: Floats, length: int) -> Floats:
    """Along the last axis, from 0 to 1 for each lag. No profile is longer than `length`."""
    centred = profiles - profiles.mean(axis=-1, keepdims=True)
    spectrum = np.fft.rfft(centred, 2 * length)  # padded, so that the ends do not wrap around
    correlation = np.fft.irfft(np.abs(spectrum) ** 2)
    at_no_lag = correlation[..., :1]
    normalised: Floats = np.maximum(correlation, 0) / (at_no_lag + _FAINT_VARIANCE * length)
    return normalised


def _interpolate(values: Floats, positions: Floats) -> Floats:
    """The values at fractional positions along the last axis."""
    whole = positions.astype(int)
    before = values[..., whole]
    after = values[..., whole + 1]
    between: Floats = before + (after - before) * (positions - whole)
    return between


def repeating_region(edges: EdgeMaps, candidate: Candidate) -> Rectangle:
    """Roughly the pixels around a candidate in which the edges repeat at its pitch both ways."""
    step = round(candidate.pitch)
    density = np.minimum(_repeat_density(edges.upright, step), _repeat_density(edges.level, step).T)
    enough = min(_SHARE_OF_DENSEST * density.max(), _LINES_PER_CELL * 255 / candidate.pitch)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((density >= enough).astype(np.uint8))

    dense_places = np.argwhere(labels)
    distances = np.abs(_STRIDE * dense_places - (candidate.y, candidate.x)).sum(axis=1)
    row, column = dense_places[distances.argmin()]
    left, top, width, height = (_STRIDE * boxes[labels[row, column], :4]).tolist()
    # The first line repeats none before it, so the region starts a step earlier.
    rows = slice(max(top - step, 0), top + height)
    columns = slice(max(left - step, 0), left + width)
    return Rectangle(rows, columns)


def _repeat_density(edges: Gray, step: int) -> Gray:
    """At every few pixels, how dense the edges are that have another one a step to their left."""
    rows = np.ascontiguousarray(edges[::_STRIDE])
    to_the_left = cv2.dilate(rows[:, :-step], np.ones((1, 3), np.uint8))  # give or take a pixel
    repeated = np.zeros_like(rows)
    repeated[:, step:] = cv2.min(rows[:, step:], to_the_left)
    two_cells = (2 * step, 2 * step // _STRIDE + 1)  # wide and high
    return cv2.blur(repeated, two_cells)[:, ::_STRIDE]
