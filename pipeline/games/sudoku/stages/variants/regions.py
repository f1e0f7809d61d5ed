"""From the evidence about each border to a jigsaw's regions. The rules help: each has as many cells as a row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Bools, Floats, Ints
from pipeline.games.sudoku.stages.variants.borders import (
    BY_HAND,
    SURE,
    between,
    cells_of_borders,
    group_sizes,
    joined_by,
    on_both_sides,
)

_MOST_OVERRULED = 0.06  # of the borders. If more of them speak against the regions, those came about by chance.
_MOST_PUT_IN = 1  # Two regions with one gap between them can be parted in one way only.
_LEAST_WHOLE = 0.4  # of the regions. With as many enclosed, a board is a jigsaw, even if its other regions are unclear.


@dataclass(frozen=True, eq=False)
class Regions:
    """Groups of cells, which are regions if they have the right size."""

    groups: Ints  # a number for each cell, in the board's shape
    odds: Floats  # from which they were found

    @property
    def misfits(self) -> Bools:
        """The cells whose group has too few cells, or too many."""
        misfits: Bools = group_sizes(self.groups) != len(self.groups)
        return misfits

    @property
    def overruled(self) -> Bools:
        """The borders that seem closed inside a region, or open between two."""
        overruled: Bools = np.where(between(self.groups), self.odds < 0, self.odds > 0)
        return overruled

    @property
    def put_in(self) -> Bools:
        """The borders that seem clearly open, and that only the count of the cells has closed."""
        put_in: Bools = self.overruled & (self.odds < -SURE)
        return put_in

    @property
    def settled(self) -> bool:
        against_a_person = self.overruled & (np.abs(self.odds) == BY_HAND)
        if self.misfits.any() or against_a_person.any():
            return False
        return bool(self.overruled.mean() <= _MOST_OVERRULED and self.put_in.sum() <= _MOST_PUT_IN)

    @property
    def closed(self) -> Bools:
        return between(self.groups) if self.settled else self.odds > 0

    @property
    def enclosed(self) -> list[Bools]:
        """The groups of the right size that the evidence shows without any help, each as its cells."""
        size = len(self.groups)
        groups = joined_by(self.odds <= 0, size)
        return [groups == number for number in np.flatnonzero(np.bincount(groups.ravel()) == size)]

    @property
    def is_jigsaw(self) -> bool:
        """Regions that are parted by whole lines alone show nothing: they may be boxes, or shaded rows."""
        if self.settled:
            return not _has_only_whole_lines(self.groups)
        irregular = [cells for cells in self.enclosed if not _is_rectangle(cells)]
        return len(irregular) >= _LEAST_WHOLE * len(self.groups)


def likeliest_regions(kinds_of_odds: Sequence[Floats], size: int) -> Regions:
    """By the first kind of evidence that settles them; if none does, by that which encloses most."""
    unsettled = []
    for odds in kinds_of_odds:
        regions = find_regions(odds, size)
        if regions.settled:
            return regions
        unsettled.append(regions)
    return max(unsettled, key=lambda regions: len(regions.enclosed))


def find_regions(odds: Floats, size: int) -> Regions:
    """Join cells across the open borders, the clearest first, but never into a group that is too large.

    What is then left over between whole regions can only be one more, if it has the right size.
    """
    groups = np.arange(size * size)
    counts = [1] * len(groups)
    clearest_first = np.argsort(odds, kind="stable")[: np.count_nonzero(odds < -SURE / 2)]
    for pair in cells_of_borders(size)[clearest_first]:
        kept, joining = groups[pair].tolist()
        if kept != joining and counts[kept] + counts[joining] <= size:
            groups[groups == joining] = kept
            counts[kept] += counts[joining]

    grown = Regions(groups.reshape(size, size), odds)
    one_misfits, other_misfits = on_both_sides(grown.misfits)
    with_leftovers = joined_by(~between(grown.groups) | (one_misfits & other_misfits), size)
    return Regions(with_leftovers, odds)


def _has_only_whole_lines(groups: Ints) -> bool:
    lines = [*(groups[1:] != groups[:-1]), *(groups.T[1:] != groups.T[:-1])]
    return all(line.all() or not line.any() for line in lines)


def _is_rectangle(cells: Bools) -> bool:
    return bool(cells.any(axis=0).sum() * cells.any(axis=1).sum() == cells.sum())
