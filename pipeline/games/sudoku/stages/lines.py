"""The lines stage: the grid without its symbols, with faint lines repaired."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Points
from pipeline.core.parameters import slider
from pipeline.core.stage import Stage
from pipeline.core.views import ImageView, Shape, View
from pipeline.games.sudoku.rules.units import SIZES
from pipeline.games.sudoku.stages.threshold import LEARNED, LIGHT, Ink
from pipeline.games.sudoku.stages.warp import END, SIDE, START, Warp
from pipeline.vision.finder import PAD, find_grids
from pipeline.vision.grid_lines import count_lines, fit_combs

_SLOPE = np.deg2rad(2)  # After the warp, a straight line is within this of level.
_STRIPS = 4
_SAME_LINE = 8  # pixels


@dataclass(frozen=True)
class LinesParams:
    thickness: int = slider(11, 3, 31, odd=True, unit="px", help="Anything thicker than this is not a line.")
    length: int = slider(31, 3, 99, odd=True, unit="px", help="Shorter strokes are taken for symbols and removed.")
    contrast: float = slider(6.0, 0.5, 50.0, unit="%", help="A line this much darker than its paper counts in full.")
    votes: float = slider(0.45, 0.1, 1.0, help="The share of a straight line that Hough must see to redraw it whole.")
    ideal: float = slider(0.25, 0.0, 1.0, help="How well an ideal grid must fit before its missing lines are drawn.")


@dataclass(frozen=True, eq=False)
class Direction:
    """The lines that run one way, in images turned so that they lie level."""

    strokes: Gray  # with the symbols still in
    evidence: Gray
    weight: Gray  # how heavy they are, which shows the boxes
    repaired: Gray
    found: Points  # by Hough, as (count, 2, 2)
    added: Points  # from the ideal grid


@dataclass(frozen=True, eq=False)
class Lines:
    horizontal: Direction
    vertical: Direction
    courses: tuple[Floats, ...]  # of the level and the upright lines, if the learned finder drew them all


def lines(warp: Warp, ink: Ink, params: LinesParams) -> Lines:
    """Keep only long strokes, redraw broken lines with Hough, and add missing ones from an ideal grid."""
    courses: tuple[Floats, ...] = ()
    if ink.method == LEARNED:
        maps = find_grids(warp.gray, warp.known > 0)
        strokes, heavy = (image[PAD:-PAD, PAD:-PAD] for image in (maps.lines, maps.box_lines))
        pairs = [(strokes, heavy), (cv2.transpose(strokes), cv2.transpose(heavy))]
        courses = count_lines(strokes > 127, strokes.T > 127, SIZES, START, END)
    else:
        gray = 255 - warp.gray if ink.method == LIGHT else warp.gray
        pairs = [_ridges(image, params) for image in (gray, cv2.transpose(gray))]
    evidence = [_long_only(strokes, params.length) for strokes, _ in pairs]
    strips = list(pairwise(np.linspace(START, END, _STRIPS + 1).astype(int).tolist()))
    rows, columns = (np.stack([profile(image, *strip) for strip in strips]) for image in evidence)
    comb = fit_combs(columns, rows, SIZES, START, END)[0]
    ideal = (comb.ys, comb.xs) if comb.score >= params.ideal else (np.empty(0), np.empty(0))
    places = [np.median(way[:, START:END], axis=1) for way in courses] or ideal
    level, upright = (_repair(*pairs[way], evidence[way], places[way], params.votes) for way in (0, 1))
    return Lines(level, upright, courses)


def profile(level_lines: Gray, start: int = START, end: int = END) -> Floats:
    """The share of each row, within the board, that is line."""
    shares: Floats = cv2.reduce(level_lines[:, start:end], 1, cv2.REDUCE_AVG, dtype=cv2.CV_32F).ravel() / 255
    return shares


def _ridges(gray: Gray, params: LinesParams) -> tuple[Gray, Gray]:
    """Thin dark level strokes, with their contrast capped and uncapped."""
    smooth = cv2.blur(gray, (7, 1))
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((params.thickness, 1), np.uint8))
    darkness = cv2.divide(paper - smooth, paper, scale=255)
    return cv2.convertScaleAbs(darkness, alpha=100 / params.contrast), darkness


def _long_only(strokes: Gray, length: int) -> Gray:
    thickened = cv2.dilate(strokes, np.ones((3, 1), np.uint8))  # so that a slight slope survives
    return cv2.morphologyEx(thickened, cv2.MORPH_OPEN, np.ones((1, length), np.uint8))


def _repair(strokes: Gray, weight: Gray, evidence: Gray, ideal: Floats, votes: float) -> Direction:
    found = _hough(evidence, votes)
    middles = found[:, :, 1].mean(axis=1)
    slack = 0.25 * (END - START) / max(len(ideal) - 1, 1)
    missing = [y for y in ideal if not (np.abs(middles - y) < slack).any()]
    added = np.array([[[START, y], [END, y]] for y in missing]).reshape(-1, 2, 2)
    repaired = evidence.copy()
    cv2.polylines(repaired, list(np.vstack([found, added]).round().astype(np.int32)), False, 255, 2)
    return Direction(strokes, evidence, weight, repaired, found, added)


def _hough(evidence: Gray, votes: float) -> Points:
    _, mask = cv2.threshold(evidence, 127, 255, cv2.THRESH_BINARY)
    least, level = int(votes * (END - START)), np.pi / 2
    hits = cv2.HoughLines(mask, 1, _SLOPE / 3, least, min_theta=level - _SLOPE, max_theta=level + _SLOPE)
    kept: list[tuple[float, float]] = []
    for rho, theta in [] if hits is None else hits.reshape(-1, 2).tolist():  # strongest first
        slope = -1 / np.tan(theta)
        middle = rho / np.sin(theta) + slope * SIDE / 2
        if all(abs(middle - other) > _SAME_LINE for other, _ in kept):
            kept.append((middle, slope))
    return np.array([[(x, y + slope * (x - SIDE / 2)) for x in (START, END)] for y, slope in kept]).reshape(-1, 2, 2)


def _views(output: Lines, warp: Warp, _ink: Ink) -> list[View]:
    level, upright = output.horizontal, output.vertical
    shapes = (
        Shape(np.vstack([level.found, upright.found[..., ::-1]]), "chosen"),
        Shape(np.vstack([level.added, upright.added[..., ::-1]]), "added"),
    )
    evidence = np.maximum(level.evidence, upright.evidence.T)
    return [
        ImageView("Repairs", warp.gray, warp.frame, shapes, legend="Solid: Hough lines. Dotted: from the ideal grid."),
        ImageView("Long strokes", evidence, warp.frame),
        ImageView("Repaired grid", np.maximum(level.repaired, upright.repaired.T), warp.frame),
    ]


LINES = Stage("lines", ("warp", "threshold"), lines, _views, LinesParams)
