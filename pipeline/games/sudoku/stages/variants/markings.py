"""A board's borders and sums, in the terms in which the window lets a person correct them."""

from collections.abc import Mapping

import numpy as np

from pipeline.core.arrays import Bools
from pipeline.core.corrections import Correction
from pipeline.core.markings import Clue, Divider, Markings
from pipeline.games.sudoku.stages.variants.borders import between, cells_of_borders, touching
from pipeline.games.sudoku.stages.variants.cages import Cages, SeenCage
from pipeline.games.sudoku.stages.variants.regions import Regions
from pipeline.games.sudoku.stages.variants.said import CAGE_BORDER, LARGEST_SUM, REGION_BORDER, SUM, Said


def markings_of(regions: Regions | None, cages: Cages | None, said: Said, size: int) -> Markings:
    """A killer's borders come before a jigsaw's, since they need more correcting."""
    dividers = []
    clues = []
    if cages:
        is_known = np.array([cage.is_known for cage in cages.each])[cages.shapes]
        dividers += _dividers(CAGE_BORDER, between(cages.shapes), touching(is_known), said.cage_borders, size)
        clues += [_clue(cage, said, size) for cage in cages.each]
    if regions:
        settled = np.full(len(regions.odds), regions.settled)
        dividers += _dividers(REGION_BORDER, regions.closed, settled, said.region_borders, size)
    return Markings(tuple(dividers), tuple(clues))


def _dividers(name: str, closed: Bools, settled: Bools, said: Mapping[int, Correction], size: int) -> list[Divider]:
    dividers = []
    for border, (one, other) in enumerate(cells_of_borders(size).tolist()):
        cells = divmod(one, size), divmod(other, size)
        dividers.append(Divider(name, cells, bool(closed[border]), bool(settled[border]), said.get(border)))
    return dividers


def _clue(cage: SeenCage, said: Said, size: int) -> Clue:
    return Clue(
        name=SUM,
        position=divmod(cage.cells[0], size),
        cells=tuple(divmod(cell, size) for cell in cage.cells),
        value=cage.sum if cage.is_known else None,
        confidence=cage.chance if cage.is_known else 0,
        largest=LARGEST_SUM,
        correction=next((said.sums[cell] for cell in cage.cells if cell in said.sums), None),
    )
