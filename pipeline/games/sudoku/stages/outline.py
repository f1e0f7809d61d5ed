"""The outline stage: which shape to read as the board, and where else to look."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Gray, Point, Quad
from pipeline.core.geometry import UNIT_SQUARE, Frame, area, as_quad, centre, clockwise, contains, homography
from pipeline.core.lazy_views import Deferred, LazyViews
from pipeline.core.parameters import Idle, Settings, corners, slider
from pipeline.core.stage import Guess, Outcome, Stage
from pipeline.core.views import ImageView, QuadHandle, Shape, unplaced_corners
from pipeline.games.sudoku.stages.candidates import MOST_CANDIDATES, Candidate, find_candidates
from pipeline.games.sudoku.stages.completion import completed, reaches_the_edge
from pipeline.games.sudoku.stages.threshold import LEARNED, LIGHT, Ink
from pipeline.vision.outlines import rim
from pipeline.vision.source import Source

_FILLS_THE_PICTURE = 0.3  # Beside a board that covers this share, no second one of its size would fit.
_CLOSER_LOOK = 704  # The finder's size for small cells,
_WIDER_LOOK = 288  # and for large ones.

# The costs of this stage's guesses, which set the order in which the search tries them.
_CANDIDATE_COST = 0.4  # Another accepted outline,
_COST_PER_RANK = 0.1  # and this much more for each that ranks above it.
_FINDER_COST = 1.0
_CLOSER_LOOK_COST = 2.0
_WIDER_LOOK_COST = 2.5
_LIGHT_LINES_COST = 3.0

_BY_HAND = Idle("outline", lambda outlines: outlines.by_hand, "the corners were placed by hand. Reset them")


@dataclass(frozen=True)
class OutlineParams:
    least_area: float = slider(
        0.5,
        0.1,
        50.0,
        unit="%",
        help="Smaller shapes are ignored. A share of the picture.",
        idle=_BY_HAND,
        seen_in=("Candidates",),
    )
    least_grid: float = slider(
        0.25,
        0.0,
        1.0,
        help="How clearly evenly spaced lines must show inside an outline.",
        idle=_BY_HAND,
        seen_in=("Candidates",),
    )
    candidate: int | None = slider(
        None, 1, MOST_CANDIDATES, help="Which of the accepted outlines to read.", idle=_BY_HAND
    )
    corners: Quad | None = corners(help="The board's corners. Drag them in the picture if they are wrong.")


@dataclass(frozen=True, eq=False)
class Outlines:
    """All shapes that were judged, and the one to read."""

    candidates: tuple[Candidate, ...]  # the accepted ones first
    chosen: Candidate | None
    by_hand: bool  # whether a person placed the corners

    @property
    def accepted(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if not candidate.rejection]


def outline(ink: Ink, source: Source, params: OutlineParams) -> Outcome[Outlines]:
    """Find four-sided shapes, and judge each by the grid inside it."""
    if params.corners:
        return _placed_by_hand(params.corners)

    candidates = find_candidates(ink, params.least_area / 100, params.least_grid)
    candidates = completed(candidates, ink, source)
    outlines = Outlines(tuple(candidates), chosen=None, by_hand=False)
    sightings = _sightings(outlines, source) if ink.method == LEARNED else []
    number = params.candidate or 1
    if number > len(outlines.accepted):
        return Outcome(outlines, {}, _guesses(outlines, ink, source), _failure(outlines), sightings)

    chosen = outlines.accepted[number - 1]
    outlines = Outlines(tuple(candidates), chosen, by_hand=False)
    place = as_quad(chosen.corners)
    choices: Settings = {"candidate": number, "corners": place}
    return Outcome(outlines, choices, _guesses(outlines, ink, source), sightings=sightings, place=place)


def _sightings(outlines: Outlines, source: Source) -> list[Quad]:
    """The whole, four-sided shapes that the finder took for boards."""
    boards = [candidate for candidate in outlines.candidates if candidate.lacks_a_grid or not candidate.rejection]
    return [as_quad(board.corners) for board in boards if not reaches_the_edge(board, source)]


def _placed_by_hand(quad: Quad) -> Outcome[Outlines]:
    placed = Candidate(Frame(homography(UNIT_SQUARE, clockwise(np.array(quad)))))
    with_the_finder = Guess({"threshold.method": LEARNED}, _FINDER_COST, centre(quad))
    return Outcome(Outlines((placed,), placed, by_hand=True), guesses=[with_the_finder])


def _guesses(outlines: Outlines, ink: Ink, source: Source) -> list[Guess]:
    """The other outlines, and other ways to find lines. A guess is dropped once a board at its place is settled."""
    guesses = []
    for rank, other in enumerate(outlines.accepted[1:], start=1):
        cost = _CANDIDATE_COST + _COST_PER_RANK * rank
        guesses.append(Guess({"outline.candidate": rank + 1}, cost, centre(other.corners)))

    height, width = source.image.shape[:2]
    chosen = outlines.chosen
    here = centre(chosen.corners) if chosen else (width / 2, height / 2)
    alone = chosen is not None and area(chosen.corners) > _FILLS_THE_PICTURE * width * height
    guesses += [
        # While there is room for a second board, the finder looks for it however well this one reads.
        Guess({"threshold.method": LEARNED}, _FINDER_COST, here if alone else None),
        Guess({"threshold.method": LEARNED, "threshold.finder_size": _CLOSER_LOOK}, _CLOSER_LOOK_COST, here),
        Guess({"threshold.method": LEARNED, "threshold.finder_size": _WIDER_LOOK}, _WIDER_LOOK_COST, here),
        Guess({"threshold.method": LIGHT}, _LIGHT_LINES_COST, here),
    ]

    # What else the finder drew may be a second board that it could not make out at this size.
    unread = _unread_place(outlines) if ink.method == LEARNED else None
    if unread:
        guesses.append(Guess({"threshold.finder_size": _CLOSER_LOOK}, _CLOSER_LOOK_COST, unread))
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
        return f"There are not that many outlines with a grid: only {accepted}. Reset the outline's candidate."
    if outlines.candidates:
        return "No board: no outline has a grid inside. Lower the threshold's offset, or drag the corners onto it."
    return "No board: there is no large outline. Lower the threshold's offset, or drag the corners onto it."


def _views(outlines: Outlines, _ink: Ink, source: Source) -> LazyViews:
    shapes = tuple(_shape(candidate, number, outlines) for number, candidate in enumerate(outlines.candidates, start=1))
    draggable = outlines.chosen.corners if outlines.chosen else unplaced_corners(source.image)
    handle = QuadHandle("outline.corners", draggable)
    legend = "Solid: the outline read. Dashed: rejected. Drag a corner to place the board by hand."
    candidates = ImageView("Candidates", source.image, shapes=shapes, handle=handle, legend=legend)
    mask = Deferred("Mask", lambda title: ImageView(title, _only_inside(outlines.chosen, source), source.frame))
    return LazyViews([candidates, mask])


def _shape(candidate: Candidate, number: int, outlines: Outlines) -> Shape:
    paths = rim(candidate.frame)[None]
    if outlines.by_hand:
        return Shape(paths, "chosen", closed=True, label="placed by hand")
    if candidate.rejection:
        return Shape(paths, "rejected", closed=True, label=candidate.rejection)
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


OUTLINE = Stage("outline", ("threshold", "source"), outline, _views, OutlineParams)
