"""The lines stage: the grid without its symbols, with faint lines repaired.

Images of vertical lines are kept transposed, so that one routine serves both directions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Points
from pipeline.core.parameters import Idle, slider
from pipeline.core.stage import Stage
from pipeline.core.views import ImageView, Shape, View
from pipeline.grid.even_lines import LineFits
from pipeline.grid.line_curves import Curves, find_curves
from pipeline.grid.threshold import DARK, LEARNED, LIGHT, Ink
from pipeline.grid.warp import END, SIDE, SPAN, START, Warp
from pipeline.vision.finder import PAD, find_grids

_HALF_INK = 127  # Where a yes or no is needed, a pixel above this is line.
_SMOOTHING = (7, 1)  # pixels. A blur along a line evens out its grain, and leaves it as thin as it was.
_THICKENING = 3  # pixels across a stroke, so that a slight slope survives the test of its length
_STRIPS = 4  # The ideal grid is fitted in this many strips, which lets its lines wave.
_STEEPEST = np.deg2rad(2)  # After the warp, a straight line is within this of horizontal.
_ANGLE_STEP = _STEEPEST / 3  # Hough tries three slopes either way.
_VOTING_STEP = 4  # Strokes are long, so Hough needs only one column in this many.
_SILENT_COLUMNS = np.arange(SIDE) % _VOTING_STEP > 0
_SAME_LINE = 8  # pixels. Hough finds a thick line several times, within this.
_NEAR_ITS_PLACE = 0.25  # cells. A line of the ideal grid is missing if Hough found none this near.
_REDRAWN_THICKNESS = 2  # pixels
_DIMMING = 3  # of the repairs, in a view

_BY_THE_FINDER = Idle(
    "threshold", lambda ink: ink.method == LEARNED, "the learned finder runs again, on the straightened board"
)
_NONE_MISSING = Idle("lines", lambda found: found.curves is not None, "the finder drew every line")
_OF_THE_STROKES = ("Long strokes", "Repaired grid")
_OF_THE_REPAIRS = ("Repairs", "Repaired grid")


@dataclass(frozen=True)
class LinesParams:
    thickness: int = slider(
        11,
        3,
        31,
        odd=True,
        unit="px",
        help="Anything thicker than this is not a line.",
        idle=_BY_THE_FINDER,
        needs={"threshold.method": DARK},
        seen_in=_OF_THE_STROKES,
    )
    length: int = slider(
        31,
        3,
        99,
        odd=True,
        unit="px",
        help="Shorter strokes are taken for symbols and removed.",
        seen_in=_OF_THE_STROKES,
    )
    contrast: float = slider(
        6.0,
        0.5,
        50.0,
        unit="%",
        help="A line this much darker than its paper counts in full.",
        idle=_BY_THE_FINDER,
        needs={"threshold.method": DARK},
        seen_in=_OF_THE_STROKES,
    )
    votes: float = slider(
        0.45,
        0.1,
        1.0,
        help="The share of a straight line that Hough must see to redraw it whole.",
        seen_in=_OF_THE_REPAIRS,
    )
    ideal: float = slider(
        0.25,
        0.0,
        1.0,
        help="How well an ideal grid must fit before its missing lines are drawn.",
        idle=_NONE_MISSING,
        seen_in=_OF_THE_REPAIRS,
    )


@dataclass(frozen=True, eq=False)
class Direction:
    """The lines that run one way, in images in which they are horizontal."""

    strokes: Gray  # with the symbols still in
    evidence: Gray  # only the long strokes
    weight: Gray  # how heavy they are, which shows the boxes
    repaired: Gray  # the evidence, with the following drawn in
    found: Points  # by Hough, as (count, 2, 2)
    added: Points  # from the ideal grid


@dataclass(frozen=True, eq=False)
class Lines:
    """What is known of the grid's lines, in the straightened board."""

    horizontal: Direction
    vertical: Direction  # transposed
    curves: Curves | None  # if the learned finder drew every line
    by_the_finder: bool = False


class _Strokes(NamedTuple):
    """What may be horizontal lines, before any repair."""

    all: Gray
    long: Gray
    weight: Gray


def lines(warp: Warp, ink: Ink, params: LinesParams) -> Lines:
    """Keep only long strokes, redraw broken lines with Hough, and add missing ones from an ideal grid."""
    if ink.method == LEARNED:
        maps = find_grids(warp.gray, warp.known)
        drawing = maps.lines[PAD:-PAD, PAD:-PAD]
        box_lines = maps.box_lines[PAD:-PAD, PAD:-PAD]
        horizontal = _strokes(drawing, box_lines, params.length)
        vertical = _strokes(cv2.transpose(drawing), cv2.transpose(box_lines), params.length)
        curves = find_curves(drawing > _HALF_INK, warp.outlines.squares, START, END)
    else:
        dark_on_light = 255 - warp.gray if ink.method == LIGHT else warp.gray
        horizontal = _dark_strokes(dark_on_light, params)
        vertical = _dark_strokes(cv2.transpose(dark_on_light), params)
        curves = None

    if curves:
        xs = np.median(curves.vertical[:, START:END], axis=1)
        ys = np.median(curves.horizontal[:, START:END], axis=1)
    else:
        xs, ys = _ideal_grid(horizontal.long, vertical.long, params.ideal, warp.outlines.squares)
    repaired = _repair(horizontal, ys, params.votes), _repair(vertical, xs, params.votes)
    return Lines(*repaired, curves, by_the_finder=ink.method == LEARNED)


def projection(horizontal_lines: Gray, start: int = START, end: int = END) -> Floats:
    """The share of each row that is line, between two columns."""
    shares: Floats = cv2.reduce(horizontal_lines[:, start:end], 1, cv2.REDUCE_AVG, dtype=cv2.CV_32F).ravel() / 255
    return shares


def _dark_strokes(gray: Gray, params: LinesParams) -> _Strokes:
    """Thin horizontal strokes, by how much darker they are than the paper above and below."""
    smooth = cv2.blur(gray, _SMOOTHING)
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((params.thickness, 1), np.uint8))
    darkness = cv2.divide(paper - smooth, paper, scale=255)
    capped = cv2.convertScaleAbs(darkness, alpha=100 / params.contrast)  # A faint line then counts like a bold one.
    return _strokes(capped, darkness, params.length)


def _strokes(image: Gray, weight: Gray, least_length: int) -> _Strokes:
    thickened = cv2.dilate(image, np.ones((_THICKENING, 1), np.uint8))
    long = cv2.morphologyEx(thickened, cv2.MORPH_OPEN, np.ones((1, least_length), np.uint8))
    return _Strokes(image, long, weight)


def _ideal_grid(horizontal: Gray, vertical: Gray, least_score: float, squares: Sequence[int]) -> tuple[Floats, Floats]:
    """The xs and ys of the evenly spaced lines that fit best; none if they fit too poorly."""
    bounds = np.linspace(START, END, _STRIPS + 1).astype(int).tolist()
    rows = np.stack([projection(horizontal, start, end) for start, end in pairwise(bounds)])
    columns = np.stack([projection(vertical, start, end) for start, end in pairwise(bounds)])
    best = LineFits(columns, rows, START, END).best(squares)
    if best.score < least_score:
        return np.empty(0), np.empty(0)
    return best.xs, best.ys


def _repair(strokes: _Strokes, expected_ys: Floats, votes: float) -> Direction:
    """Draw in full the lines that Hough finds, and the expected ones that it does not."""
    found = _hough(strokes.long, votes)
    found_ys = found[:, :, 1].mean(axis=1)
    slack = _NEAR_ITS_PLACE * SPAN / max(len(expected_ys) - 1, 1)
    missing_ys = [y for y in expected_ys if not (np.abs(found_ys - y) < slack).any()]
    added = np.array([_segment(y, slope=0) for y in missing_ys]).reshape(-1, 2, 2)

    repaired = strokes.long.copy()
    segments = np.vstack([found, added]).round().astype(np.int32)
    cv2.polylines(repaired, list(segments), isClosed=False, color=255, thickness=_REDRAWN_THICKNESS)
    return Direction(strokes.all, strokes.long, strokes.weight, repaired, found, added)


def _hough(evidence: Gray, votes: float) -> Points:
    """The nearly horizontal straight lines of which this share is there, as segments across the board."""
    _, mask = cv2.threshold(evidence, _HALF_INK, 255, cv2.THRESH_BINARY)
    mask[:, _SILENT_COLUMNS] = 0
    horizontal = np.pi / 2
    hits = cv2.HoughLines(
        mask,
        1,
        _ANGLE_STEP,
        int(votes * SPAN / _VOTING_STEP),
        min_theta=horizontal - _STEEPEST,
        max_theta=horizontal + _STEEPEST,
    )
    if hits is None:
        return np.empty((0, 2, 2))
    rhos, thetas = hits.reshape(-1, 2).astype(float).T  # strongest first
    slopes = -1 / np.tan(thetas)
    ys = rhos / np.sin(thetas) + slopes * SIDE / 2
    segments = []
    is_new = np.ones(len(ys), bool)
    while is_new.any():
        strongest = is_new.argmax()
        segments.append(_segment(ys[strongest], slopes[strongest]))
        is_new &= np.abs(ys - ys[strongest]) > _SAME_LINE
    return np.array(segments).reshape(-1, 2, 2)


def _segment(y: float, slope: float) -> list[tuple[float, float]]:
    """The ends of a line across the board that has this y in the middle."""
    return [(x, y + slope * (x - SIDE / 2)) for x in (START, END)]


def _views(output: Lines, warp: Warp, ink: Ink) -> list[View]:
    horizontal = output.horizontal
    vertical = output.vertical
    shapes = (
        Shape(np.vstack([horizontal.found, vertical.found[..., ::-1]]), "chosen"),
        Shape(np.vstack([horizontal.added, vertical.added[..., ::-1]]), "added"),
    )
    by_the_finder = "The strokes are the learned finder's drawing, and not the ink. " if ink.method == LEARNED else ""
    repairs = f"{by_the_finder}Solid: seen in part, and drawn in full by Hough. Dotted: assumed, to make an even grid."
    strokes = np.maximum(horizontal.evidence, vertical.evidence.T)
    repaired = np.maximum(strokes, np.maximum(horizontal.repaired, vertical.repaired.T) // _DIMMING)
    return [
        ImageView("Repairs", warp.gray, warp.frame, shapes, legend=repairs),
        ImageView("Long strokes", strokes, warp.frame, legend=by_the_finder.strip()),
        ImageView("Repaired grid", repaired, warp.frame, legend=f"{by_the_finder}The repairs are drawn in grey."),
    ]


LINES = Stage("lines", ("warp", "threshold"), lines, _views, LinesParams)
