"""Fitting evenly spaced lines to the edges in a region: first their pitch, then their phase.

Both come from correlating a profile with a wave. Its power is greatest at the true pitch, and its angle is the phase.
"""

from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray
from pipeline.vision.periodic.edges import EdgeMaps
from pipeline.vision.periodic.pitches import Pitch, column_means
from pipeline.vision.periodic.rectangles import Rectangle

PITCH_ERROR = 0.03  # A rough pitch is within this share of the truth.
_PIXELS_PER_PITCH_STEP = 8  # A longer profile pins the pitch down more finely, so it gets more steps to either side.
_FEWEST_PITCH_STEPS = 12
_MOST_PITCH_STEPS = 160
_CELLS_TO_BE_SURE = 7.5  # of the pitch along a side
_HIGHEST_PEAK = 100  # Peaks are cut off here, so that a heavy frame counts for no more than a line.
_OVERHANG = 0.2  # of a cell; one that the picture's edge cuts by less still counts as whole
_LONG = 0.6  # of a cell. Its sides are longer than this, and few of a symbol's strokes are.
_LONG_WEIGHT = 2


class Profiles(NamedTuple):
    """The edges of a region, projected on one axis."""

    places: Floats  # of the entries, in the picture
    peaks: Floats  # sharp where edges line up, which shows the pitch
    boundaries: Floats  # high between cells and low within them, which shows the phase

    def phase(self, pitch: float) -> complex:
        """Its angle is how far the lines lie from pixel 0, as a turn for each pitch. Its length is the evidence."""
        return complex(np.exp(2j * np.pi * self.places / pitch) @ _tapered(self.boundaries))


def lines_in_step(edges: EdgeMaps, region: Rectangle, pitch: Pitch) -> tuple[Floats, Floats]:
    """The xs and ys that bound all whole cells in the picture, in step with the edges in a region of it."""
    height, width = edges.upright.shape
    across, down = profiles_of(edges, region, pitch)
    fine = Pitch(refined_pitch(across, pitch.across), refined_pitch(down, pitch.down))
    fine = _squared_if_unsure(fine, region)
    return lines_at(across, width, fine.across), lines_at(down, height, fine.down)


def _squared_if_unsure(pitch: Pitch, region: Rectangle) -> Pitch:
    """One stray edge pulls the pitch of a few lines. Cells that are nearly square take that of the longer side."""
    height, width = region.shape
    rows = height / pitch.down
    columns = width / pitch.across
    is_nearly_square = abs(pitch.across / pitch.down - 1) < 2 * PITCH_ERROR
    if not is_nearly_square or min(rows, columns) >= _CELLS_TO_BE_SURE or max(rows, columns) < _CELLS_TO_BE_SURE:
        return pitch
    surer = pitch.across if columns > rows else pitch.down
    return Pitch(surer, surer)


def profiles_of(edges: EdgeMaps, region: Rectangle, pitch: Pitch) -> tuple[Profiles, Profiles]:
    """Across and down."""
    rows, columns = region
    upright = edges.upright[rows, columns]
    level = edges.level[columns, rows]
    return _project(upright, level, columns.start, pitch.down), _project(level, upright, rows.start, pitch.across)


def _project(along: Gray, crossing: Gray, start: int, side: float) -> Profiles:
    """Long edges along the lines mark the boundaries. Edges that cross them, of tiles or symbols, mark the middles."""
    long = column_means(cv2.erode(along, np.ones((max(round(_LONG * side), 1), 1), np.uint8)))[0]
    places = start + np.arange(len(long)) - 0.5  # An edge lies between two pixels.
    peaks = column_means(along)[0] + _LONG_WEIGHT * long
    return Profiles(places, peaks, boundaries=_LONG_WEIGHT * long - crossing.mean(axis=1))


def lines_at(profiles: Profiles, length: int, pitch: float) -> Floats:
    """The boundaries of all whole cells along the picture's `length`."""
    phase = np.angle(profiles.phase(pitch)) / (2 * np.pi)
    lines = pitch * (phase + np.arange(-1, length / pitch + 2))
    overhang = _OVERHANG * pitch
    in_picture = (lines > -0.5 - overhang) & (lines < length - 0.5 + overhang)
    boundaries: Floats = lines[in_picture]
    return boundaries


def refined_pitch(profiles: Profiles, rough_pitch: float) -> float:
    """The one near the rough pitch with the most power, in its wave and in the second harmonic that thin lines have."""
    peaks = np.clip(profiles.peaks - np.median(profiles.peaks), 0, _HIGHEST_PEAK) ** 2
    peaks = _tapered(peaks)
    steps = int(np.clip(len(peaks) / _PIXELS_PER_PITCH_STEP, _FEWEST_PITCH_STEPS, _MOST_PITCH_STEPS))
    pitches = rough_pitch * np.linspace(1 - PITCH_ERROR, 1 + PITCH_ERROR, 2 * steps + 1)

    angles = (2 * np.pi * (profiles.places - profiles.places[0]) / pitches[:, None]).astype(np.float32)
    waves = np.cos(angles) + 1j * np.sin(angles)  # several times as fast as np.exp
    power = np.abs(waves @ peaks) ** 2 + np.abs(waves**2 @ peaks) ** 2
    return float(pitches[power.argmax()])


def _tapered(profile: Floats) -> Floats:
    """About its mean, and fading toward its ends, where frames lie."""
    weights = np.sin(np.pi * (np.arange(len(profile)) + 0.5) / len(profile))
    tapered: Floats = weights * (profile - np.average(profile, weights=weights))
    return tapered.astype(np.float32)
