"""The views of the rules stage. Each is measured afresh when it is looked at, so a classic has them too."""

from functools import partial

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Points
from pipeline.core.geometry import UNIT_SQUARE, ImageFrame, homography, mesh_corners, mesh_from_lines
from pipeline.core.views import Deferred, GalleryView, ImageView, LazyViews, Shape, Tone, View
from pipeline.games.sudoku.stages.read import Symbols
from pipeline.games.sudoku.stages.variants.borders import SURE, between, region_numbers, segments
from pipeline.games.sudoku.stages.variants.cages import Cages
from pipeline.games.sudoku.stages.variants.measures import PITCH, Evidence, odds_by_tint
from pipeline.games.sudoku.stages.variants.printed import PrintedRules
from pipeline.grid.cells import Cells
from pipeline.grid.covers import Hidden
from pipeline.vision.cage_marks import SUM
from pipeline.vision.covers import RIM
from pipeline.vision.source import Source

_WIDEST_BORDER = 9  # pixels for the heaviest one
_BARE = 40  # the grey level of a border that weighs nothing
_FAINTEST_SUM = 0.05  # A corner that is less likely to hold a sum gets no caption.
_SCORES_SHOWN = 2
_LEAST_SCORE = 0.01


def rules_views(
    printed: PrintedRules | None,
    _symbols: Symbols,
    hidden: Hidden,
    cells: Cells,
    _layout: object,
    _warp: object,
    source: Source,
    _corrections: object,
) -> LazyViews:
    evidence = Evidence(cells, hidden, source)
    views = [
        Deferred("Border weights", partial(_weights, evidence)),
        Deferred("Tints", partial(_tints, evidence)),
        Deferred("Sums", partial(_sums, evidence, printed.cages if printed else None)),
    ]
    if printed:
        views.insert(0, Deferred("Regions", partial(_regions, evidence, printed)))
    if printed and printed.cages:
        views.insert(0, Deferred("Cages", partial(_cages, evidence, printed.cages)))
    return LazyViews(views)


def _regions(evidence: Evidence, printed: PrintedRules, title: str) -> View:
    rules = printed.rules
    if printed.regions:
        shapes = _borders(evidence, printed.regions.closed, printed.regions.odds)
    else:
        shapes = [_lines(evidence, between(region_numbers(rules)), "chosen" if printed.boxed else "added")]
    middles = _mesh(evidence)[:-1, :-1].reshape(-1, 2) + PITCH / 2
    shapes += [
        Shape(middles[[unit.cells[0], unit.cells[-1]]][None], "other") for unit in rules.units_of_kind("diagonal")
    ]
    for unit in rules.units_of_kind("window"):
        first = middles[unit.cells[0]]
        shapes.append(Shape((first + UNIT_SQUARE * (middles[unit.cells[-1]] - first))[None], "other", closed=True))
    legend = "Solid: boxes or regions; diagonals and windows. Dotted: closed by the rules. Dashed: opened by them."
    if not printed.boxed:
        legend = "Dotted: boxes that are assumed, since no heavy lines show them. Solid: diagonals and windows."
    return ImageView(title, evidence.board, _frame(evidence), tuple(shapes), legend=legend)


def _cages(evidence: Evidence, cages: Cages, title: str) -> View:
    shapes = _borders(evidence, between(cages.shapes), cages.odds)
    legend = "Solid: a cage's clear border. Dotted: closed by the rules. Dashed: opened by them."
    return ImageView(title, evidence.board, _frame(evidence), tuple(shapes), legend=legend)


def _borders(evidence: Evidence, closed: Bools, odds: Floats) -> list[Shape]:
    return [
        _lines(evidence, closed & (odds >= SURE), "chosen"),
        _lines(evidence, closed & (odds < SURE), "added"),
        _lines(evidence, ~closed & (odds > 0), "rejected"),
    ]


def _weights(evidence: Evidence, title: str) -> View:
    image = np.zeros(evidence.board.shape[:2], np.uint8)
    shares = evidence.weights / max(evidence.weights.max(), np.finfo(float).tiny)
    ends = segments(_mesh(evidence)).round().astype(int).tolist()
    for border in np.argsort(shares).tolist():
        share = float(shares[border])
        width = max(round(_WIDEST_BORDER * share), 1)
        start, end = ends[border]
        cv2.line(image, start, end, color=_BARE + (255 - _BARE) * share, thickness=width)
    return ImageView(title, image, _frame(evidence), legend="The more ink a border has, the wider and lighter it is.")


def _tints(evidence: Evidence, title: str) -> View:
    rim = round(RIM * PITCH)
    tiles = evidence.tints.astype(np.uint8).repeat(PITCH, axis=0).repeat(PITCH, axis=1)
    image = np.pad(tiles, ((rim, rim), (rim, rim), (0, 0)))
    steps = _lines(evidence, odds_by_tint(evidence.tints) > SURE, "chosen")
    return ImageView(title, image, _frame(evidence), (steps,), legend="The ground of each cell. Lines: clear steps.")


def _sums(evidence: Evidence, cages: Cages | None, title: str) -> View:
    marks = evidence.marks
    chances = marks.sums * marks.kinds[:, [SUM]]
    captions = [_scores(row) if row.sum() > _FAINTEST_SUM else "" for row in chances]
    for cage in cages.each if cages else ():
        if cage.state != "read":
            captions[cage.sum_cell] = f"{cage.sum} typed" if cage.state == "typed" else cage.state
        elif cage.sum != chances[cage.sum_cell].argmax():
            captions[cage.sum_cell] = f"{cage.sum}, not {chances[cage.sum_cell].argmax()}"
    legend = "What the model saw at each cell's corner, and its scores; or the sum that the rules chose instead."
    return GalleryView(title, evidence.cells.as_grid(evidence.corners), tuple(captions), legend)


def _scores(chances: Floats) -> str:
    best, *others = np.argsort(-chances)[:_SCORES_SHOWN].tolist()
    shown = [best, *(number for number in others if chances[number] >= _LEAST_SCORE)]
    return "  ".join(f"{number} {chances[number]:.0%}" for number in shown)


def _lines(evidence: Evidence, borders: Bools, tone: Tone) -> Shape:
    return Shape(segments(_mesh(evidence))[borders], tone)


def _mesh(evidence: Evidence) -> Points:
    """In the straightened board."""
    lines = (np.arange(evidence.cells.size + 1) + RIM) * PITCH - 0.5
    return mesh_from_lines(lines, lines)


def _frame(evidence: Evidence) -> ImageFrame:
    return ImageFrame(homography(mesh_corners(_mesh(evidence)), mesh_corners(evidence.cells.mesh)))
