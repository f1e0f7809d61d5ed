"""Outlines of square boards: which shape to read, and where else to look."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from pipeline.core.arrays import Gray, Point, Points, Quad
from pipeline.core.concerns import Advice
from pipeline.core.geometry import (
    BEND_NODES,
    UNIT_SQUARE,
    ImageFrame,
    area,
    as_quad,
    bend_through,
    board_frame,
    centre,
    clockwise,
    contains,
    homography,
    mesh_corners,
)
from pipeline.core.parameters import Idle, bend, choice, corners, is_usable_quad, slider
from pipeline.core.stage import Guess, Outcome
from pipeline.core.views import Deferred, ImageView, LazyViews, QuadHandle, Shape, unplaced_corners
from pipeline.grid.even_lines import LineFits
from pipeline.grid.threshold import LEARNED, Ink
from pipeline.vision.contours import bent_frame, enclosing_quad, is_among, large_contours, rim
from pipeline.vision.finder import PAD, find_grids
from pipeline.vision.sampling import rectify
from pipeline.vision.source import Source

MOST_CANDIDATES = 16  # A page of a puzzle book holds fewer, and each takes time to judge.

CLEAR_GRID = 0.5  # A shape with a higher grid score is surely a board.
_MOST_FINDER_CREDIT = 0.2  # What the finder's lines add, at most, as a share of the score that is missing.
_AT_THE_EDGE = 0.03  # of its side. A shape that comes this near the picture's edge is cut off by it.
_NO_GRID = "no grid inside"

# A candidate's grid is judged in a small straightened copy.
_THUMBNAIL_SIDE = 212  # 8 pixels for each cell of the largest board, and the margins
_THUMBNAIL_START = 6  # Where the outline lands,
_THUMBNAIL_END = _THUMBNAIL_SIDE - 1 - _THUMBNAIL_START  # on either side.

_REFIT_SIDE = 416
_REFIT_MARGIN = 56  # pixels around the first outline, in which the rest of the board may show
_REFITS = 2
_NECK = np.ones((9, 9), np.uint8)

_FILLS_THE_PICTURE = 0.3  # Beside a board that covers this share, no second one of its size would fit.
_SAME_PLACE = 0.08  # of its side. A board whose corners were moved by less keeps the bend that was found.
CLOSER_LOOK = 704  # the finder's size for small cells
PLACE_BOARD = Advice("Place Board", show="outline.corners")

_BY_HAND = Idle("outline", lambda outlines: outlines.by_hand, "the corners were placed by hand. Reset them")


def _limit(default: float, low: float, high: float, help: str, unit: str = "") -> Any:
    """A reason to reject a shape."""
    return slider(default, low, high, help=help, unit=unit, idle=_BY_HAND, seen_in=("Candidates",))


@dataclass(frozen=True)
class OutlineParams:
    least_area: float = _limit(0.5, 0.1, 50.0, "Smaller shapes are ignored. A share of the picture.", "%")
    least_neighbour: float = _limit(6.0, 0.0, 100.0, "A shape under this share of a clear board is too small.", "%")
    narrowest: float = _limit(0.15, 0.02, 1.0, "A shape's shortest side must be this share of its longest.")
    least_fill: float = _limit(0.82, 0.3, 1.0, "A shape is four-sided if it fills this share of the quad around it.")
    least_grid: float = _limit(0.25, 0.0, 1.0, "How clearly evenly spaced lines must show inside an outline.")
    refit: str = choice(
        "no",
        ("no", "yes"),
        help="Straightens the likeliest shape, and finds its outline again there. For a steep or curled page.",
        idle=_BY_HAND,
    )
    candidate: int | None = slider(
        None, 1, MOST_CANDIDATES, help="Which of the accepted outlines to read.", idle=_BY_HAND
    )
    corners: Quad | None = corners(help="The board's corners. Drag them in the picture if they are wrong.")
    bend: Quad | None = bend(help="How the page curls between its corners. Drag the small handles in the picture.")


@dataclass(frozen=True, eq=False)
class Candidate:
    """A shape that may be a board."""

    frame: ImageFrame  # of the unit square
    grid_score: float = 0  # how clearly evenly spaced lines show inside it, up to 1
    rejection: str = ""  # why it is no board; empty if it is accepted
    shape: tuple[int, int] | None = None  # of those lines
    size: int | None = None  # if it was made from the cells in view, and not from a contour
    counted: bool = False  # whether the cells in view were counted, and bear out its corners

    @property
    def corners(self) -> Points:
        return self.frame.to_source(UNIT_SQUARE)

    @property
    def lacks_a_grid(self) -> bool:
        """Whether it has a board's shape, and was rejected only for what is inside."""
        return self.rejection.startswith(_NO_GRID)


def find_candidates(ink: Ink, source: Source, params: OutlineParams, squares: Sequence[int]) -> list[Candidate]:
    """The large shapes. The accepted ones come first, the likeliest leading."""
    candidates = []
    largest_clear_area = 0.0
    for contour in _contours(ink, params.least_area / 100 * ink.regions.size):
        candidate = _judge(contour, ink, params, squares, params.least_neighbour / 100 * largest_clear_area)
        candidates.append(candidate)
        if candidate.grid_score > CLEAR_GRID:
            largest_clear_area = max(largest_clear_area, area(candidate.corners))
    shaped = [candidate for candidate in candidates if candidate.lacks_a_grid or not candidate.rejection]
    if params.refit == "yes" and shaped:
        likeliest = min(shaped, key=rank)
        candidates[candidates.index(likeliest)] = _refitted(likeliest, source, params, squares)
    return sorted(candidates, key=rank)


def _refitted(candidate: Candidate, source: Source, params: OutlineParams, squares: Sequence[int]) -> Candidate:
    """Seen roughly straight, a board is as the finder knows them. It is straightened by what that draws, in turns."""
    square = _REFIT_MARGIN + UNIT_SQUARE * (_REFIT_SIDE - 2 * _REFIT_MARGIN)
    for _ in range(_REFITS):
        view = candidate.frame.after(homography(square, UNIT_SQUARE))
        maps = find_grids(source.straightened(view, _REFIT_SIDE))
        lines, inside = (cv2.inRange(drawn[PAD:-PAD, PAD:-PAD], 128, 255) for drawn in (maps.lines, maps.inside))
        middle = cv2.morphologyEx(inside, cv2.MORPH_OPEN, _NECK)
        for contour in large_contours(middle, area(square) / 4, most=1):
            in_view = bent_frame(contour, enclosing_quad(contour), inside.shape)
            nodes = view.to_source(in_view.to_source(BEND_NODES))
            shape, score = _grid_inside(Ink(LEARNED, lines, lines, inside, ImageFrame()), in_view, squares)
            if score >= params.least_grid and is_usable_quad(mesh_corners(nodes)):
                candidate = Candidate(board_frame(mesh_corners(nodes), bend_through(nodes)), score, shape=shape)
    return candidate


def reaches_the_edge(candidate: Candidate, source: Source, margin: float = _AT_THE_EDGE) -> bool:
    enlarged = UNIT_SQUARE + margin * (2 * UNIT_SQUARE - 1)
    return not source.covers(candidate.frame.to_source(enlarged)).all()


def rank(candidate: Candidate) -> tuple[bool, float]:
    """Sorts the accepted ones first, and of those the clearest and largest."""
    side = area(candidate.corners) ** 0.5
    return bool(candidate.rejection), -candidate.grid_score * side


def _contours(ink: Ink, least_area: float) -> list[Points]:
    """Those of the regions, the largest first; then those of the cores that are not just the same again."""
    whole = large_contours(ink.regions, least_area, MOST_CANDIDATES)
    if ink.cores is None:
        return whole
    parts = large_contours(ink.cores, least_area, MOST_CANDIDATES - len(whole))
    return whole + [part for part in parts if not is_among(part, whole)]


def _judge(contour: Points, ink: Ink, params: OutlineParams, squares: Sequence[int], least_area: float) -> Candidate:
    """Try the quick tests of its shape, and then look inside. `least_area` is in the source's pixels."""
    quad = enclosing_quad(contour)
    sides = np.linalg.norm(quad - np.roll(quad, 1, axis=0), axis=1)
    to_source = ink.frame.outer @ ink.frame.inner
    unbent = Candidate(ImageFrame(to_source @ homography(UNIT_SQUARE, quad)))
    if area(unbent.corners) < least_area:
        return replace(unbent, rejection="small beside another")
    if sides.min() < params.narrowest * sides.max():
        return replace(unbent, rejection="too far from square")
    if area(cv2.convexHull(contour)) < params.least_fill * area(quad):
        return replace(unbent, rejection="not four-sided")

    frame_in_ink = bent_frame(contour, quad, ink.regions.shape)
    frame = replace(frame_in_ink, outer=to_source @ frame_in_ink.outer)
    shape, score = _grid_inside(ink, frame_in_ink, squares)
    if score < params.least_grid:
        return Candidate(frame, score, rejection=f"{_NO_GRID} ({max(score, 0):.2f})")
    return Candidate(frame, score, shape=shape)


def _grid_inside(ink: Ink, frame: ImageFrame, squares: Sequence[int]) -> tuple[tuple[int, int], float]:
    """The shape that fits the lines within a frame's unit square best, and how well."""
    square = _THUMBNAIL_START + UNIT_SQUARE * (_THUMBNAIL_END - _THUMBNAIL_START)
    thumbnail = rectify((ink.lines,), frame.after(homography(square, UNIT_SQUARE)), _THUMBNAIL_SIDE)
    # Lines are thickened a little, so that one that wavers still adds up.
    columns = cv2.dilate(thumbnail, np.ones((1, 2), np.uint8)).mean(axis=0, dtype=np.float32) / 255
    rows = cv2.dilate(thumbnail, np.ones((2, 1), np.uint8)).mean(axis=1, dtype=np.float32) / 255
    best = LineFits(columns, rows, _THUMBNAIL_START, _THUMBNAIL_END).best(squares)
    score = best.score
    if ink.method == LEARNED:  # That the finder drew lines there at all is evidence, however they wave.
        drawn_share = float(thumbnail.mean()) / 255
        score += min(_MOST_FINDER_CREDIT, drawn_share) * (1 - score)
    return best.shape, score


@dataclass(frozen=True, eq=False)
class Outlines:
    """All shapes that were judged, and the one to read."""

    candidates: tuple[Candidate, ...]  # the accepted ones first
    chosen: Candidate | None
    by_hand: bool  # whether a person placed the corners
    squares: Sequence[int]  # the sizes that the game's boards have

    @property
    def accepted(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if not candidate.rejection]

    @property
    def likeliest(self) -> Candidate | None:
        """The chosen one; without that, a shape that has a board's form and lacks only a clear grid."""
        shaped = [candidate for candidate in self.candidates if candidate.lacks_a_grid and candidate.grid_score > 0]
        return self.chosen or next(iter(shaped), None)


def choose_outline(
    candidates: Sequence[Candidate], ink: Ink, source: Source, params: OutlineParams, squares: Sequence[int]
) -> Outcome[Outlines]:
    outlines = Outlines(tuple(candidates), None, by_hand=False, squares=squares)
    if params.corners:
        corners = as_quad(clockwise(np.array(params.corners)))
        bend = params.bend or _bend_found_at(corners, outlines)
        placed = Candidate(board_frame(corners, bend))
        return Outcome(Outlines((placed,), placed, True, squares), {"bend": bend}, place=corners)

    sightings = _sightings(outlines, source) if ink.method == LEARNED else []
    guesses = _guesses(outlines, ink)
    number = params.candidate or 1
    if number > len(outlines.accepted):
        return Outcome(outlines, {}, guesses, _failure(outlines), advice=[PLACE_BOARD], sightings=sightings)

    found = outlines.accepted[number - 1]
    corners = as_quad(found.corners)
    bend = params.bend or bend_through(found.frame.to_source(BEND_NODES))
    chosen = replace(found, frame=board_frame(corners, bend))  # just as those two settings would place it
    candidates = tuple(chosen if candidate is found else candidate for candidate in candidates)
    height, width = source.image.shape[:2]
    has_room = area(corners) < _FILLS_THE_PICTURE * width * height
    return Outcome(
        replace(outlines, candidates=candidates, chosen=chosen),
        {"candidate": number, "corners": corners, "bend": bend},
        guesses,
        signs=["room_for_more"] if has_room else [],
        sightings=sightings,
        place=corners,
    )


def _bend_found_at(corners: Quad, outlines: Outlines) -> Quad:
    """So a small move of a corner does not flatten a curled page."""
    for candidate in outlines.accepted:
        if np.linalg.norm(candidate.corners - corners, axis=1).max() < _SAME_PLACE * area(corners) ** 0.5:
            return bend_through(candidate.frame.to_source(BEND_NODES))
    return bend_through(BEND_NODES)


def _sightings(outlines: Outlines, source: Source) -> list[Quad]:
    """The whole, four-sided shapes that the finder took for boards."""
    boards = [candidate for candidate in outlines.candidates if candidate.lacks_a_grid or not candidate.rejection]
    return [as_quad(board.corners) for board in boards if not reaches_the_edge(board, source)]


def _guesses(outlines: Outlines, ink: Ink) -> list[Guess]:
    """The other outlines. What else the finder drew may be a board that it could not make out at this size."""
    others = enumerate(outlines.accepted[1:], start=2)
    guesses = [Guess("outline", {"outline.candidate": number}, centre(other.corners)) for number, other in others]
    if ink.method == LEARNED and (unread := _unread_place(outlines)):
        guesses.append(Guess("closer look", {"threshold.finder_size": CLOSER_LOOK}, unread))
    return guesses


def _unread_place(outlines: Outlines) -> Point | None:
    """The middle of the first shape that lacks only a grid, and is no part of an accepted one."""
    for candidate in outlines.candidates:
        if candidate.lacks_a_grid:
            place = centre(candidate.corners)
            if not any(contains(accepted.corners, place) for accepted in outlines.accepted):
                return place
    return None


def _failure(outlines: Outlines) -> str:
    accepted = len(outlines.accepted)
    if accepted:
        return f"There are not that many outlines with a grid: only {accepted}."
    if outlines.candidates:
        return "No board: no outline has a grid inside."
    return "No board: there is no large outline."


def outline_views(outlines: Outlines, _ink: Ink, source: Source) -> LazyViews:
    shapes = tuple(_shape(candidate, number, outlines) for number, candidate in enumerate(outlines.candidates, start=1))
    draggable = outlines.chosen.corners if outlines.chosen else unplaced_corners(source.image)
    handle = QuadHandle("outline.corners", draggable)
    legend = (
        "Solid: accepted, with its grid score up to 1. Dashed: rejected. Dotted: inferred from the cells in view. "
        "Drag the large dots to place the board, and the small ones to bend it."
    )
    candidates = ImageView("Candidates", source.image, shapes=shapes, handle=handle, legend=legend)
    mask = Deferred("Mask", lambda title: ImageView(title, _only_inside(outlines.chosen, source), source.frame))
    return LazyViews([candidates, mask])


def _shape(candidate: Candidate, number: int, outlines: Outlines) -> Shape:
    paths = rim(candidate.frame)[None]
    if outlines.by_hand:
        return Shape(paths, "chosen", closed=True, label="placed by hand")
    if candidate.rejection:
        return Shape(paths, "rejected", closed=True, label=candidate.rejection)
    if candidate.size:
        return Shape(paths, "added", closed=True, label=f"{number}: from its cells")
    label = f"{number}: grid {candidate.grid_score:.2f}"
    return Shape(paths, "chosen" if candidate is outlines.chosen else "other", closed=True, label=label)


def _only_inside(candidate: Candidate | None, source: Source) -> Gray:
    """The grey picture, black outside the candidate."""
    mask = np.zeros_like(source.gray)
    if candidate:
        polygon = source.frame.from_source(rim(candidate.frame))
        cv2.fillPoly(mask, [polygon.round().astype(np.int32)], 255)
    masked: Gray = source.gray & mask
    return masked
