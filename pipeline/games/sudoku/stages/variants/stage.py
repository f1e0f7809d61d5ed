"""The rules stage: which variant a board is, with its regions and cages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import get_args

import numpy as np

from pipeline.core.board import USUAL_DOUBT
from pipeline.core.concerns import Concern
from pipeline.core.corrections import Correction
from pipeline.core.geometry import centre, mesh_corners
from pipeline.core.parameters import Idle, choice, slider
from pipeline.core.stage import Guess, Outcome, Stage
from pipeline.games.sudoku.rules.clashes import clashes
from pipeline.games.sudoku.rules.rules import Rules, RulesError, Variant
from pipeline.games.sudoku.rules.units import JIGSAW_SIZES, Grid
from pipeline.games.sudoku.solving.metered import MeteredSolver
from pipeline.games.sudoku.solving.player import LIKELY
from pipeline.games.sudoku.stages.cells import Cells
from pipeline.games.sudoku.stages.projections import Layout
from pipeline.games.sudoku.stages.read import Symbols
from pipeline.games.sudoku.stages.variants.borders import between, region_numbers
from pipeline.games.sudoku.stages.variants.cages import Cages
from pipeline.games.sudoku.stages.variants.doubts import about_cages, about_regions
from pipeline.games.sudoku.stages.variants.evidence import Evidence
from pipeline.games.sudoku.stages.variants.markings import markings_of
from pipeline.games.sudoku.stages.variants.patterns import find_patterns
from pipeline.games.sudoku.stages.variants.printed import PrintedRules
from pipeline.games.sudoku.stages.variants.readers import read_cages, read_regions
from pipeline.games.sudoku.stages.variants.regions import Regions
from pipeline.games.sudoku.stages.variants.said import Said, place_on_board
from pipeline.games.sudoku.stages.variants.solved_sums import with_sums_solved
from pipeline.games.sudoku.stages.variants.sum_search import count_sampled_sums, has_busy_corners, turn_by_sums
from pipeline.games.sudoku.stages.variants.views import rules_views
from pipeline.games.sudoku.stages.variants.weights import follow_boxes
from pipeline.games.sudoku.stages.visibility import Hidden
from pipeline.games.sudoku.stages.warp import Warp
from pipeline.vision.source import Source

CLASSIC = "classic"
_NAMES: tuple[Variant, ...] = get_args(Variant)
_MIXES = [mix for count in range(1, len(_NAMES) + 1) for mix in combinations(_NAMES, count)]
VARIANTS = (CLASSIC, *("+".join(mix) for mix in _MIXES))

_LARGEST_KILLER = 13  # A larger board has sums of three digits.
_SPARSE = 0.2  # No classic has a symbol in a smaller share of its cells.
_CLEAR_GIVEN = 0.9  # Only a symbol that is this surely read, and printed, helps to settle a sum.
_TURN_COST = 0.01  # as cheap as the turn that the symbols vote for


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
    layout: Layout,
    warp: Warp,
    source: Source,
    corrections: Sequence[Correction],
    params: RulesParams,
) -> Outcome[PrintedRules | None]:
    """Look for a jigsaw's regions, a killer's cages, marked diagonals and windoku's windows."""
    evidence = Evidence(cells, hidden, source)
    said = place_on_board(corrections, cells.mesh)
    named = set(params.variant.split("+")) if params.variant else None
    if named is None:
        cages = _cages_if_any(evidence, symbols, said)
        regions = _regions_if_any(evidence, layout, said, is_killer=cages is not None)
    else:
        cages = read_cages(evidence, said) if "killer" in named else None
        regions = read_regions(evidence, said, is_killer=cages is not None) if "jigsaw" in named else None

    is_killer = cages is not None and cages.is_killer
    if not warp.turn_is_set and not is_killer and (turn := _turn_by_sums(evidence, symbols)):
        guess = Guess({"warp.turn": turn}, _TURN_COST, centre(mesh_corners(cells.mesh)))
        return Outcome(None, guesses=[guess], failure="The sums are not upright. Set the warp's turn.")

    try:
        plain = _with_regions(regions, layout, cells.size)
        patterns = _marked_patterns(_with_cages(plain, cages), symbols, cells) if named is None else named
        uncaged = _with_patterns(plain, patterns)
        if cages:
            cages = with_sums_solved(cages, uncaged, _clear_givens(symbols))
        found = _with_cages(uncaged, cages)
    except RulesError as error:
        return Outcome(None, failure=f"{error} Check the size and the variant.")

    variants = set(found.variants)
    concerns: list[Concern] = []
    used: list[Correction] = []
    if regions:
        variants.add("jigsaw")
        concerns += about_regions(regions)
        used += said.of_regions
    if cages:
        variants.add("killer")
        concerns += about_cages(cages, params.doubt)
        used += said.of_cages
    printed = PrintedRules(
        found,
        boxed=layout.boxed or regions is not None,
        regions=regions,
        cages=cages,
        concerns=tuple(concerns),
        markings=markings_of(regions, cages, said, cells.size),
        used=tuple(used),
    )
    return Outcome(printed, {"variant": "+".join(sorted(variants)) or CLASSIC})


def _regions_if_any(evidence: Evidence, layout: Layout, said: Said, is_killer: bool) -> Regions | None:
    if said.of_regions:
        return read_regions(evidence, said, is_killer)
    if evidence.cells.size not in JIGSAW_SIZES:
        return None
    if layout.box and layout.boxed:
        of_boxes = between(region_numbers(Rules.of_box(layout.box)))
        if follow_boxes(evidence.rough_weights, of_boxes):
            return None
    regions = read_regions(evidence, said, is_killer)
    return regions if regions.is_jigsaw else None


def _is_sparse(symbols: Symbols) -> bool:
    return bool(np.count_nonzero(symbols.chances.argmax(axis=1)) < _SPARSE * len(symbols.chances))


def _cages_if_any(evidence: Evidence, symbols: Symbols, said: Said) -> Cages | None:
    if said.of_cages:
        return read_cages(evidence, said)
    cells = evidence.cells
    if cells.size > _LARGEST_KILLER or not (_is_sparse(symbols) or has_busy_corners(cells.cleaned.patches)):
        return None
    if not count_sampled_sums(evidence.source.levels, cells.mesh):
        return None
    cages = read_cages(evidence, said)
    return cages if cages.is_killer else None


def _turn_by_sums(evidence: Evidence, symbols: Symbols) -> int | None:
    """A killer may have no symbol to show which way is up."""
    if evidence.cells.size > _LARGEST_KILLER or not _is_sparse(symbols):
        return None
    return turn_by_sums(evidence.source.levels, evidence.cells.mesh)


def _with_regions(regions: Regions | None, layout: Layout, size: int) -> Rules:
    if regions and regions.settled:
        return Rules.of_regions(regions.groups.ravel().tolist())
    if regions:
        return Rules.of_unknown_regions(size)
    if layout.box is None:
        raise RulesError(f"A {size}x{size} has no boxes, and this one shows no regions.")
    return Rules.of_box(layout.box)


def _with_cages(uncaged: Rules, cages: Cages | None) -> Rules:
    return uncaged.with_cages(cages.known) if cages else uncaged


def _clear_givens(symbols: Symbols) -> Grid:
    is_clear = symbols.chances.max(axis=1) * (1 - symbols.entry) > _CLEAR_GIVEN
    return tuple(np.where(is_clear, symbols.chances.argmax(axis=1), 0).tolist())


def _marked_patterns(plain: Rules, symbols: Symbols, cells: Cells) -> set[str]:
    """Marks alone prove nothing: if the puzzle has one solution without them, that must bear them out."""
    values = symbols.chances.argmax(axis=1)
    regions = region_numbers(plain)
    marked = find_patterns(cells, regions, cells.as_grid(values > 0), symbols.visibility.unseen).variants
    if not marked:
        return set()
    givens = np.where(symbols.entry > LIKELY, 0, values)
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
