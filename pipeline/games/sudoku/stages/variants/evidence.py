"""What the picture shows of a board's borders and corners. The dear parts are measured only if they are asked for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Rgb
from pipeline.games.sudoku.stages.cells import Cells
from pipeline.games.sudoku.stages.variants.borders import as_odds, in_border_order, segments
from pipeline.games.sudoku.stages.variants.tints import odds_by_hue, odds_by_tint
from pipeline.games.sudoku.stages.variants.weights import odds_by_weight, weigh_borders, without_outlines
from pipeline.games.sudoku.stages.visibility import Hidden
from pipeline.vision.cage_marks import CageMarks, cut_corners, read_marks_closely
from pipeline.vision.covers import PARTS, straighten
from pipeline.vision.sampling import places_in
from pipeline.vision.source import Source

PITCH = 40  # pixels for a cell at a close look, where a thin line still has a pixel to itself
_SUM_START = 0.08  # cells from the corner. If the picture ends there, it cuts the sum.
_MOSTLY_COVERED = 0.5  # With this share of it under something, a border is unseen.


@dataclass(frozen=True, eq=False)
class Evidence:
    """The same picture always gives the same, so keeping what was measured leaves the stage pure."""

    cells: Cells
    hidden: Hidden
    source: Source

    @property
    def tints(self) -> Floats:
        return self.cells.as_grid(self.cells.cleaned.paper_colour)

    @cached_property
    def board(self) -> Rgb:
        return straighten(self.source.levels, self.cells.mesh, PITCH)

    @cached_property
    def weights(self) -> Floats:
        return weigh_borders(self.board, self.cells.size)

    @property
    def rough_weights(self) -> Floats:
        """From the small copy of the board that the visibility stage has made already."""
        return weigh_borders(self.hidden.board, self.cells.size)

    @cached_property
    def corners(self) -> Gray:
        return cut_corners(self.source.levels, self.cells.mesh)

    @cached_property
    def marks(self) -> CageMarks:
        return read_marks_closely(self.corners)

    @property
    def outline_odds(self) -> Floats:
        above = self.cells.as_grid(self.marks.outline_above)
        left = self.cells.as_grid(self.marks.outline_left)
        return as_odds(in_border_order(above, left))

    def region_odds(self, is_killer: bool) -> list[Floats]:
        """For each way in which regions are printed: with bold borders, in colours, or with both."""
        weights = without_outlines(self.weights, self.outline_odds > 0) if is_killer else self.weights
        by_weight = odds_by_weight(weights)
        by_tint = odds_by_tint(self.tints)
        return [by_weight, by_tint, odds_by_hue(self.tints), (by_weight + by_tint) / 2]

    def cage_odds(self) -> list[Floats]:
        """For each way in which cages are printed: with outlines, in colours, with both, or with bold borders."""
        by_outline = self.outline_odds
        by_tint = odds_by_tint(self.tints)
        by_weight = odds_by_weight(self.weights)
        return [by_outline, by_tint, odds_by_hue(self.tints), (by_outline + by_tint) / 2, by_weight]

    @cached_property
    def unseen_borders(self) -> Bools:
        covered = self._covered_parts()
        middle = slice(1, PARTS - 1)
        top = covered[:, 0, :, middle].mean(axis=-1)
        bottom = covered[:, -1, :, middle].mean(axis=-1)
        left = covered[:, middle, :, 0].mean(axis=1)
        right = covered[:, middle, :, -1].mean(axis=1)
        # Each cell's own side of the border, and its neighbour's.
        shares = in_border_order(top + np.roll(bottom, 1, axis=0), left + np.roll(right, 1, axis=1)) / 2
        outside = ~self.source.covers(segments(self.cells.mesh).mean(axis=1))
        return np.asarray((shares >= _MOSTLY_COVERED) | outside)

    @cached_property
    def unseen_corners(self) -> Bools:
        starts = np.arange(self.cells.size) + _SUM_START
        outside = ~self.source.covers(places_in(self.cells.mesh, starts, starts))
        covered = self._covered_parts()[:, 0, :, : PARTS // 2].any(axis=-1)
        return np.asarray(covered | outside)

    def _covered_parts(self) -> Bools:
        """As (row, part, column, part)."""
        size = self.cells.size
        return (self.hidden.cover_chances > self.hidden.params.certainty).reshape(size, PARTS, size, PARTS)
