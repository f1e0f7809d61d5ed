"""What a person should know about the regions and cages before trusting them."""

import math
from collections.abc import Iterable

from pipeline.core.arrays import Position, positions_where
from pipeline.core.concerns import Concern
from pipeline.core.sentences import count_of, list_positions
from pipeline.games.sudoku.stages.variants.borders import cells_beside
from pipeline.games.sudoku.stages.variants.cages import Cages, SeenCage
from pipeline.games.sudoku.stages.variants.regions import Regions

# How sure the cages must be, all together, for a solution to be shown.
_SURE_ENOUGH = 0.6
_SURE_ENOUGH_WITHOUT_TOTAL = 0.9  # Nothing then exposes a misread sum.

_FEW_CAGES = Concern("layout", (), "Few cages can be read. Check the variant, the size and the turn.")


def about_regions(regions: Regions) -> list[Concern]:
    size = len(regions.groups)
    if not regions.settled:
        cells = positions_where(regions.misfits) or cells_beside(regions.overruled, size)
        message = f"The borders make no regions of {size} cells. Show them all, or switch those that are wrong, near"
        return [Concern("no_answer", cells, f"{message} {list_positions(cells)}")]
    if cells := cells_beside(regions.put_in, size):
        return [Concern("doubtful", cells, f"A region's border does not show beside {list_positions(cells)}")]
    return []


def about_cages(cages: Cages, doubt: float) -> list[Concern]:
    size = len(cages.shapes)
    concerns = _about_unknown(cages)
    if not cages.is_killer:  # A person has said that it is one.
        concerns.append(_FEW_CAGES)
    known = sorted((cage for cage in cages.each if cage.is_known), key=lambda cage: cage.chance)
    doubtful = _corners((cage for cage in known if cage.chance < doubt), size)
    sure_enough = _SURE_ENOUGH if cages.cover_the_board else _SURE_ENOUGH_WITHOUT_TOTAL
    if math.prod(cage.chance for cage in known) < sure_enough:
        message = "No solution is shown, since it would rest on cages that are hard to read."
        concerns.append(Concern("no_answer", (), message))
    if doubtful:
        message = f"{count_of(len(doubtful), 'cage')} to check: {list_positions(doubtful)}"
        concerns.append(Concern("doubtful", doubtful, message))
    return concerns


def _about_unknown(cages: Cages) -> list[Concern]:
    """The groups of cells that are left out of the rules."""
    size = len(cages.shapes)
    concerns = []
    if unseen := _corners((cage for cage in cages.each if cage.state == "unseen"), size):
        message = f"{count_of(len(unseen), 'cage')} can't be seen whole: show the borders and sums at"
        concerns.append(Concern("covered", unseen, f"{message} {list_positions(unseen)}"))
    if bare := _corners((cage for cage in cages.each if cage.state in ("no sum", "too large")), size):
        message = f"{count_of(len(bare), 'group')} of cells with no sum or with too many cells, left out:"
        concerns.append(Concern("doubtful", bare, f"{message} {list_positions(bare)}"))
    return concerns


def _corners(cages: Iterable[SeenCage], size: int) -> tuple[Position, ...]:
    return tuple(divmod(cage.sum_cell, size) for cage in cages)
