"""The regions and the cages of one board, from all that was seen and said of it."""

import numpy as np

from pipeline.core.arrays import Bools, Floats
from pipeline.games.sudoku.stages.variants.cages import Cages, SumEvidence, likeliest_cages
from pipeline.games.sudoku.stages.variants.evidence import Evidence
from pipeline.games.sudoku.stages.variants.regions import Regions, likeliest_regions
from pipeline.games.sudoku.stages.variants.said import Said, as_corrected


def read_regions(evidence: Evidence, said: Said, is_killer: bool) -> Regions:
    """Borders that agree with whole regions are legible, even if something seems to lie on them."""
    size = evidence.cells.size
    unseen = evidence.unseen_borders
    kinds_of_odds = evidence.region_odds(is_killer)
    regions = _regions_without(np.zeros_like(unseen), kinds_of_odds, said, size)
    are_legible = regions.settled and not (regions.overruled & unseen).any()
    return regions if are_legible or not unseen.any() else _regions_without(unseen, kinds_of_odds, said, size)


def _regions_without(unseen: Bools, kinds_of_odds: list[Floats], said: Said, size: int) -> Regions:
    return likeliest_regions([as_corrected(odds, unseen, said.region_borders) for odds in kinds_of_odds], size)


def read_cages(evidence: Evidence, said: Said) -> Cages:
    """Cages that are clear and add up are legible, even if something seems to lie on them."""
    borders = evidence.unseen_borders.copy()
    borders[list(said.cage_borders)] = False
    corners = evidence.unseen_corners
    cages = _cages_without(np.zeros_like(borders), np.zeros_like(corners), evidence, said)
    if cages.are_clear or not (borders.any() or corners.any()):
        return cages
    return _cages_without(borders, corners, evidence, said)


def _cages_without(unseen_borders: Bools, unseen_corners: Bools, evidence: Evidence, said: Said) -> Cages:
    kinds_of_odds = [as_corrected(odds, unseen_borders, said.cage_borders) for odds in evidence.cage_odds()]
    typed = {cell: correction.value for cell, correction in said.sums.items()}
    return likeliest_cages(kinds_of_odds, SumEvidence(evidence.marks, unseen_corners, typed), unseen_borders)
