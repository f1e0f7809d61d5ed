"""The rules stage: which variant a board is, with its regions and cages."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import get_args

import numpy as np

from pipeline.core.arrays import Bools, Floats, Position, positions_where
from pipeline.core.board import USUAL_DOUBT
from pipeline.core.concerns import Concern
from pipeline.core.corrections import Correction
from pipeline.core.parameters import Idle, choice, slider
from pipeline.core.sentences import a_shape, count_of, list_positions
from pipeline.core.stage import Guess, Outcome, Stage
from pipeline.games.sudoku.rules.candidates import clashes
from pipeline.games.sudoku.rules.rules import Cage, Rules, RulesError, Variant
from pipeline.games.sudoku.rules.units import JIGSAW_SIZES, Grid
from pipeline.games.sudoku.solving.player import LIKELY
from pipeline.games.sudoku.solving.solver import MeteredSolver
from pipeline.games.sudoku.stages.projections import BoxLayout
from pipeline.games.sudoku.stages.read import SET_THE_TURN, Symbols
from pipeline.games.sudoku.stages.variants.borders import between, cells_beside, region_numbers
from pipeline.games.sudoku.stages.variants.cages import Cages, SeenCage, SumEvidence, likeliest_cages
from pipeline.games.sudoku.stages.variants.corrections import (
    BorderCorrections,
    as_corrected,
    markings_of,
    place_on_board,
)
from pipeline.games.sudoku.stages.variants.measures import Evidence, follow_boxes
from pipeline.games.sudoku.stages.variants.patterns import find_patterns
from pipeline.games.sudoku.stages.variants.printed import PrintedRules
from pipeline.games.sudoku.stages.variants.regions import Regions, likeliest_regions
from pipeline.games.sudoku.stages.variants.sums import count_sampled_sums, has_busy_corners, turn_by_sums
from pipeline.games.sudoku.stages.variants.views import rules_views
from pipeline.grid.cells import Cells
from pipeline.grid.covers import Hidden
from pipeline.grid.warp import Warp
from pipeline.vision.source import Source

_CLEAR = 0.9  # A cage that is less sure by its own looks is left out for the trial.
_MOST_TRIALS = 2  # If there are more unclear cages than can be left out at once, they take turns.
_MOST_LEFT_OUT = 0.3  # of the cages. With more, the rest hardly ever settle it, and the search is long.

# How sure the cages must be, all together, for a solution to be shown.
_SURE_ENOUGH = 0.6
_SURE_ENOUGH_WITHOUT_TOTAL = 0.9  # Nothing then exposes a misread sum.

_FEW_CAGES = Concern("layout", (), "Few cages can be read.")

CLASSIC = "classic"
_NAMES: tuple[Variant, ...] = get_args(Variant)
_MIXES = [mix for count in range(1, len(_NAMES) + 1) for mix in combinations(_NAMES, count)]
VARIANTS = (CLASSIC, *("+".join(mix) for mix in _MIXES))

_LARGEST_KILLER = 13  # A larger board has sums of three digits.
_SPARSE = 0.2  # No classic has a symbol in a smaller share of its cells.
_CLEAR_GIVEN = 0.9  # Only a symbol that is this surely read, and printed, helps to settle a sum.


def read_regions(evidence: Evidence, corrected: BorderCorrections, is_killer: bool) -> Regions:
    """Borders that agree with whole regions are legible, even if something seems to lie on them."""
    size = evidence.cells.size
    unseen = evidence.unseen_borders
    kinds_of_odds = evidence.region_odds(is_killer)
    regions = _regions_without(np.zeros_like(unseen), kinds_of_odds, corrected, size)
    are_legible = regions.settled and not (regions.overruled & unseen).any()
    return regions if are_legible or not unseen.any() else _regions_without(unseen, kinds_of_odds, corrected, size)


def _regions_without(unseen: Bools, kinds_of_odds: list[Floats], corrected: BorderCorrections, size: int) -> Regions:
    return likeliest_regions([as_corrected(odds, unseen, corrected.region_borders) for odds in kinds_of_odds], size)


def read_cages(evidence: Evidence, corrected: BorderCorrections) -> Cages:
    """Cages that are clear and add up are legible, even if something seems to lie on them."""
    borders = evidence.unseen_borders.copy()
    borders[list(corrected.cage_borders)] = False
    corners = evidence.unseen_corners
    cages = _cages_without(np.zeros_like(borders), np.zeros_like(corners), evidence, corrected)
    if cages.are_clear or not (borders.any() or corners.any()):
        return cages
    return _cages_without(borders, corners, evidence, corrected)


def _cages_without(
    unseen_borders: Bools, unseen_corners: Bools, evidence: Evidence, corrected: BorderCorrections
) -> Cages:
    kinds_of_odds = [as_corrected(odds, unseen_borders, corrected.cage_borders) for odds in evidence.cage_odds()]
    typed = {cell: correction.value for cell, correction in corrected.sums.items()}
    return likeliest_cages(kinds_of_odds, SumEvidence(evidence.marks, unseen_corners, typed), unseen_borders)


def with_sums_solved(cages: Cages, uncaged: Rules, givens: Grid) -> Cages:
    """If the clear cages and givens force a solution, that says what the other sums are.

    It is believed only if each of these sums is a plausible reading of what is printed.
    """
    known = [cage for cage in cages.each if cage.is_known]
    unclear = [cage for cage in known if cage.as_seen.max() * cage.shape_chance < _CLEAR]
    at_once = int(_MOST_LEFT_OUT * len(known))
    if cages.are_clear or not 0 < len(unclear) <= _MOST_TRIALS * at_once:
        return cages
    solutions = set()
    for start in range(0, len(unclear), at_once):
        left_out = unclear[start : start + at_once]
        rest = [Cage(int(cage.as_seen.argmax()), cage.cells) for cage in known if cage not in left_out]
        solved = MeteredSolver(uncaged.with_cages(rest)).solve(givens)
        if solved.verdict != "unique" or not all(_bears_out(solved.solutions[0], cage) for cage in left_out):
            return cages
        solutions.add(solved.solutions[0])
    solution, *others = solutions
    if others:
        return cages
    return replace(cages, each=tuple(_as_solved(cage, solution) if cage.is_known else cage for cage in cages.each))


def _bears_out(solution: Grid, cage: SeenCage) -> bool:
    values = [solution[cell] for cell in cage.cells]
    total = sum(values)
    could_be_read = total < len(cage.as_seen) and bool(cage.as_seen[total] > 0)  # The model reads only two digits.
    return could_be_read and len(set(values)) == len(values)


def _as_solved(cage: SeenCage, solution: Grid) -> SeenCage:
    total = sum(solution[cell] for cell in cage.cells)
    return replace(cage, chances=np.eye(len(cage.chances))[total])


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
        concerns.append(Concern("unsure_answer", (), message))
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


@dataclass(frozen=True)
class RulesParams:
    variant: str | None = choice(None, VARIANTS, help="Which rules the puzzle has, besides its rows and columns.")
    doubt: float = slider(
        USUAL_DOUBT,
        0.5,
        1.0,
        tuned=False,
        help="A cage whose probability is under this is flagged for a look.",
        idle=Idle("rules", lambda printed: printed.cages is None, "the puzzle has no cages"),
    )


def rules(
    symbols: Symbols,
    hidden: Hidden,
    cells: Cells,
    layout: BoxLayout,
    warp: Warp,
    source: Source,
    corrections: Sequence[Correction],
    params: RulesParams,
) -> Outcome[PrintedRules | None]:
    """Look for a jigsaw's regions, a killer's cages, marked diagonals and windoku's windows."""
    evidence = Evidence(cells, hidden, source)
    corrected = place_on_board(corrections, cells.mesh)
    named = set(params.variant.split("+")) if params.variant else None
    if named is None:
        cages = _cages_if_any(evidence, symbols, layout, corrected)
        regions = _regions_if_any(evidence, layout, corrected, is_killer=cages is not None)
    else:
        cages = read_cages(evidence, corrected) if "killer" in named else None
        regions = read_regions(evidence, corrected, is_killer=cages is not None) if "jigsaw" in named else None

    is_killer = cages is not None and cages.is_killer
    if not warp.turn_is_set and not is_killer and (turn := _turn_by_sums(evidence, symbols)):
        guess = Guess("pose", {"warp.turn": turn})
        return Outcome(None, guesses=[guess], failure="The sums are not upright.", advice=[SET_THE_TURN])

    try:
        plain = _with_regions(regions, layout, cells.size)
        patterns = _marked_patterns(_with_cages(plain, cages), symbols, cells) if named is None else named
        uncaged = _with_patterns(plain, patterns)
        if cages:
            cages = with_sums_solved(cages, uncaged, _clear_givens(symbols))
        found = _with_cages(uncaged, cages)
    except RulesError as error:
        return Outcome(None, failure=str(error))

    variants = set(found.variants)
    concerns: list[Concern] = []
    if regions:
        variants.add("jigsaw")
        concerns += about_regions(regions)
    if cages:
        variants.add("killer")
        concerns += about_cages(cages, params.doubt)
    printed = PrintedRules(
        found,
        boxed=layout.boxed or regions is not None,
        regions=regions,
        cages=cages,
        concerns=tuple(concerns),
        markings=markings_of(regions, cages, corrected, cells.size),
    )
    return Outcome(printed, {"variant": "+".join(sorted(variants)) or CLASSIC})


def _regions_if_any(
    evidence: Evidence, layout: BoxLayout, corrected: BorderCorrections, is_killer: bool
) -> Regions | None:
    if corrected.of_regions:
        return read_regions(evidence, corrected, is_killer)
    if evidence.cells.size not in JIGSAW_SIZES:
        return None
    if layout.box and layout.boxed:
        of_boxes = between(region_numbers(Rules.of_box(layout.box)))
        if follow_boxes(evidence.rough_weights, of_boxes):
            return None
    regions = read_regions(evidence, corrected, is_killer)
    return regions if regions.is_jigsaw else None


def _is_sparse(symbols: Symbols) -> bool:
    return bool(np.count_nonzero(symbols.by_cell.argmax(axis=1)) < _SPARSE * len(symbols.by_cell))


def _needs_more_rules(symbols: Symbols, layout: BoxLayout) -> bool:
    values = tuple(symbols.by_cell.argmax(axis=1).tolist())
    return layout.box is not None and MeteredSolver(Rules.of_box(layout.box)).solve(values).verdict == "several"


def _cages_if_any(
    evidence: Evidence, symbols: Symbols, layout: BoxLayout, corrected: BorderCorrections
) -> Cages | None:
    if corrected.of_cages:
        return read_cages(evidence, corrected)
    cells = evidence.cells
    if cells.size > _LARGEST_KILLER:
        return None
    if not (_is_sparse(symbols) or has_busy_corners(cells.cleaned.patches) or _needs_more_rules(symbols, layout)):
        return None
    if not count_sampled_sums(evidence.source.levels, cells.mesh):
        return None
    cages = read_cages(evidence, corrected)
    return cages if cages.is_killer else None


def _turn_by_sums(evidence: Evidence, symbols: Symbols) -> int | None:
    """A killer may have no symbol to show which way is up."""
    if evidence.cells.size > _LARGEST_KILLER or not _is_sparse(symbols):
        return None
    return turn_by_sums(evidence.source.levels, evidence.cells.mesh)


def _with_regions(regions: Regions | None, layout: BoxLayout, size: int) -> Rules:
    if regions and regions.settled:
        return Rules.of_regions(regions.groups.ravel().tolist())
    if regions:
        return Rules.of_unknown_regions(size)
    if layout.box is None:
        raise RulesError(f"{a_shape(size, size).capitalize()} has no boxes, and this one shows no regions.")
    return Rules.of_box(layout.box)


def _with_cages(uncaged: Rules, cages: Cages | None) -> Rules:
    return uncaged.with_cages(cages.known) if cages else uncaged


def _clear_givens(symbols: Symbols) -> Grid:
    is_clear = symbols.by_cell.max(axis=1) * (1 - symbols.entry.ravel()) > _CLEAR_GIVEN
    return tuple(np.where(is_clear, symbols.by_cell.argmax(axis=1), 0).tolist())


def _marked_patterns(plain: Rules, symbols: Symbols, cells: Cells) -> set[str]:
    """Marks alone prove nothing: if the puzzle has one solution without them, that must bear them out."""
    values = symbols.by_cell.argmax(axis=1)
    regions = region_numbers(plain)
    marked = find_patterns(cells, regions, cells.as_grid(values > 0), symbols.unseen).variants
    if not marked:
        return set()
    givens = np.where(symbols.entry.ravel() > LIKELY, 0, values)
    solved = MeteredSolver(plain).solve(tuple(givens.tolist()))
    if solved.verdict != "unique":
        return set(marked)
    return {variant for variant in marked if not clashes(solved.solutions[0], _with_patterns(plain, {variant}))}


def _with_patterns(plain: Rules, variants: set[str]) -> Rules:
    with_diagonals = plain.with_diagonals() if "diagonal" in variants else plain
    return with_diagonals.with_windows() if "windoku" in variants else with_diagonals


RULES = Stage(
    "rules",
    ("read", "visibility", "cells", "projections", "warp", "enhance", "corrections"),
    rules,
    rules_views,
    RulesParams,
)
