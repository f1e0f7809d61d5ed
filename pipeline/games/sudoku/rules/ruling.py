"""How the rules are drawn."""

from collections.abc import Sequence
from functools import lru_cache

from pipeline.core.arrays import Position
from pipeline.core.ruling import Enclosure, Ruling, Segment
from pipeline.games.sudoku.rules.rules import Rules


@lru_cache(maxsize=8)  # A ruling keeps its lines once they are worked out, and each run of a picture asks again.
def ruling_of(rules: Rules) -> Ruling:
    def positions(cells: Sequence[int]) -> tuple[Position, ...]:
        return tuple(divmod(cell, rules.size) for cell in cells)

    return Ruling(
        areas=tuple(positions(unit.cells) for unit in rules.units_of_kind("box", "region")),
        tinted=positions([cell for unit in rules.units_of_kind("window") for cell in unit.cells]),
        strokes=tuple(_through(positions(unit.cells)) for unit in rules.units_of_kind("diagonal")),
        enclosures=tuple(Enclosure(str(cage.sum), positions(cage.cells)) for cage in rules.cages),
    )


def _through(diagonal: Sequence[Position]) -> Segment:
    """From the board's top edge to its bottom."""
    size = len(diagonal)
    falls = diagonal[0] == (0, 0)
    return ((0, 0), (size, size)) if falls else ((size, 0), (0, size))
