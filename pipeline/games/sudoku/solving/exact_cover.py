"""A grid as an exact cover problem.

Each blank needs a value, and each unit needs each value that it lacks: those are the constraints, numbered in that
order. An option is one candidate in one blank. It meets that blank's constraint, and one in each of its three units.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pipeline.games.sudoku.rules.candidates import Bits, values_in
from pipeline.games.sudoku.rules.units import Box, Unit, blank_cells, units, units_of
from pipeline.games.sudoku.solving.dancing_links import DancingLinks, Option


class ExactCover(NamedTuple):
    """The links to search, and what their constraints and options stand for."""

    links: DancingLinks
    blanks: list[int]  # the cell of each of the first constraints
    lacking: list[dict[int, int]]  # for each unit, the constraint of each value that it lacks
    placements: list[tuple[int, int]]  # each option's cell and value


def exact_cover(grid: Sequence[int], candidates: Sequence[Bits], box: Box) -> ExactCover:
    blanks = blank_cells(grid)
    constraints = len(blanks)
    lacking = []
    for unit in units(box):
        missing = _missing_from(unit, grid)
        lacking.append({value: constraint for constraint, value in enumerate(missing, start=constraints)})
        constraints += len(missing)

    placements = []
    options: list[Option] = []
    for blank_constraint, cell in enumerate(blanks):
        in_row, in_column, in_box = [lacking[unit] for unit in units_of(box)[cell]]
        for value in values_in(candidates[cell]):
            placements.append((cell, value))
            options.append((blank_constraint, in_row[value], in_column[value], in_box[value]))
    return ExactCover(DancingLinks(constraints, options), blanks, lacking, placements)


def _missing_from(unit: Unit, grid: Sequence[int]) -> list[int]:
    present = {grid[cell] for cell in unit}
    return [value for value in range(1, len(unit) + 1) if value not in present]
