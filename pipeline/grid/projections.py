"""Projections of a straightened board: how many rows and columns its grid has, and where the lines are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Mask
from pipeline.core.sentences import count_of
from pipeline.core.views import ImageView, Profile, ProjectionView
from pipeline.grid.even_lines import COUNTS, EvenLines, LineFits
from pipeline.grid.lines import Lines, projection
from pipeline.grid.warp import END, SPAN, START, Warp

_PEAK_REACH = 0.25  # How far from its even place a peak may lie, in cells.
_PEAK_TOP = 0.8  # A peak's middle is that of its part above this share of its height.
_CLEAR_SCORE = 0.55  # Measured lines that fit an even grid this well need no other way of finding them,
_WHOLE = 0.8  # if this share of each is there.


class _Peaks(NamedTuple):
    """One entry for each line that a grid of some shape has in one direction."""

    places: Floats  # the middle of its peak; without one, where it should be
    found: Bools


@dataclass(frozen=True, eq=False)
class Projected:
    """The share of each row and column of the straightened board that is line."""

    binary: Mask  # the strokes that were measured
    rows: Floats  # with the repairs of the lines stage
    columns: Floats
    measured_rows: Floats  # and without
    measured_columns: Floats
    threshold: float

    @classmethod
    def of(cls, lines: Lines, threshold: float) -> "Projected":
        """Both directions are binarized under one threshold, which is Otsu's."""
        both = np.vstack([lines.horizontal.repaired, lines.vertical.repaired])
        level, repaired = cv2.threshold(both, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)

        def measured(evidence: Gray) -> Mask:
            return cv2.threshold(evidence, level, 255, cv2.THRESH_BINARY)[1]

        horizontal, vertical = measured(lines.horizontal.evidence), measured(lines.vertical.evidence)
        rows, columns = map(projection, np.vsplit(repaired, 2))
        binary = cv2.max(horizontal, cv2.transpose(vertical))
        return cls(binary, rows, columns, projection(horizontal), projection(vertical), threshold)

    def fits(self, counts: Sequence[int] = COUNTS) -> LineFits:
        """To what reaches the threshold."""
        columns, rows = (np.where(values >= self.threshold, values, 0) for values in (self.columns, self.rows))
        return LineFits(columns, rows, START, END, counts)

    def is_clear(self, shape: tuple[int, int]) -> bool:
        """Whether the lines show this shape plainly without any repair, and end at its border."""
        even = LineFits(self.measured_columns, self.measured_rows, START, END, shape).of(*shape)
        inner_lines = _peaks(self.measured_rows, even.ys, _WHOLE), _peaks(self.measured_columns, even.xs, _WHOLE)
        are_whole = even.score > _CLEAR_SCORE and all(peaks.found[1:-1].all() for peaks in inner_lines)
        horizontal, vertical = (peaks.places[1:-1].round().astype(int) for peaks in inner_lines)
        return are_whole and not (_go_on(self.binary[horizontal]) or _go_on(self.binary.T[vertical]))


@dataclass(frozen=True, eq=False)
class Layout:
    """Where the grid's lines are, as the peaks of the two profiles."""

    projected: Projected
    shape: tuple[int, int]
    rows: Profile
    columns: Profile
    ys: Floats  # of every line of that shape, also those that have no peak
    xs: Floats

    @classmethod
    def of(cls, projected: Projected, even: EvenLines, shape_is_set: bool) -> "Layout":
        """Missing lines are assumed only if the shape was set, or the finder drew them all as curves."""
        down = _peaks(projected.rows, even.ys, projected.threshold)
        across = _peaks(projected.columns, even.xs, projected.threshold)
        rows = Profile(projected.measured_rows, down.places[down.found | shape_is_set], projected.rows)
        columns = Profile(projected.measured_columns, across.places[across.found | shape_is_set], projected.columns)
        return cls(projected, even.shape, rows, columns, down.places, across.places)

    @property
    def lines_lost(self) -> int:
        return sum(self.shape) + 2 - len(self.rows.peaks) - len(self.columns.peaks)

    @property
    def failure(self) -> str:
        """Names the direction that lacks more lines; empty if none does."""
        rows, columns = self.shape
        lacks = [(len(self.rows.peaks), rows + 1, "horizontal"), (len(self.columns.peaks), columns + 1, "vertical")]
        found, needed, direction = min(lacks, key=lambda lack: lack[0] - lack[1])
        shortfall = f"Found {count_of(found, f'{direction} line')}; {rows}x{columns} needs {needed}."
        return shortfall if self.lines_lost else ""


def _go_on(lines: Mask) -> bool:
    """Whether most of these rows of pixels run on past either end of the board."""
    return bool(max(lines[:, : START // 2].mean(), lines[:, -START // 2 :].mean()) > 255 / 2)


def _peaks(profile: Floats, even_places: Floats, threshold: float) -> _Peaks:
    """The peak near each of the evenly spaced places."""
    reach = max(1, round(_PEAK_REACH * SPAN / (len(even_places) - 1)))
    nearby = even_places.round().astype(int)[:, None] + np.arange(-reach, reach + 1)
    nearby = np.clip(nearby, 0, len(profile) - 1)
    heights = profile[nearby]
    highest = heights.max(axis=1)
    found = highest >= threshold
    on_top = heights >= _PEAK_TOP * highest[:, None]
    middles = nearby.mean(axis=1, where=on_top)
    return _Peaks(np.where(found, middles, even_places), found)


def counting_view(layout: Layout, lines: Lines, warp: Warp) -> ProjectionView:
    rows, columns = layout.rows, layout.columns
    seen = [len(profile.peaks) - len(profile.assumed) for profile in (rows, columns)]
    summary = f"Seen: {count_of(seen[0], 'horizontal line')} and {seen[1]} vertical."
    if len(rows.assumed) or len(columns.assumed):
        summary += f" Assumed, to make an even grid: {len(rows.assumed)} and {len(columns.assumed)} more."
    solid = "what the learned finder drew" if lines.by_the_finder else "measured"
    return ProjectionView(
        "Projections",
        ImageView("Binarized", layout.projected.binary, warp.frame),
        rows,
        columns,
        measure="share that is line",
        summary=summary,
        legend=f"Solid: {solid}. Dotted: as Lines repaired it, which is what counts. Hollow dots: assumed lines.",
        threshold=layout.projected.threshold,
        setting="projections.threshold",
    )
