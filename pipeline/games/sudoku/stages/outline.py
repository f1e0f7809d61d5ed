"""The outline stage: which shapes hold a grid."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Mask, Points, Quad
from pipeline.core.geometry import (
    UNIT_SQUARE,
    Frame,
    area,
    as_quad,
    centre,
    clockwise,
    contains,
    homography,
    mesh_from_lines,
)
from pipeline.core.parameters import corners, slider
from pipeline.core.stage import Guess, Outcome, Stage
from pipeline.core.views import ImageView, QuadHandle, Shape, Tone, View
from pipeline.games.sudoku.rules.units import SIZES
from pipeline.games.sudoku.stages.threshold import LEARNED, LIGHT, Ink
from pipeline.vision.grid_lines import fit_combs
from pipeline.vision.outlines import bent_frame, enclosing_quad, is_among, large_contours, rim
from pipeline.vision.sampling import rectify
from pipeline.vision.source import Source

MOST_CANDIDATES = 16
_PROBE, _RIM = 212, 6  # The side of the small warp in which a candidate's grid is judged, and its margin.
_LEAST_FILL = 0.82  # of its quad; a board with two corners cut off still fills this much
_FINDERS_WORD = 0.2
_CLOSER = 704  # the finder's size for a closer look
_NO_GRID = "no grid inside"
_NARROWEST = 0.3  # A square seen so steeply that its sides differ by more than this can't be read.
_CLEAR_GRID, _SMALLEST_NEIGHBOUR = 0.5, 0.06  # Beside a clear grid, a shape under this share of it is not judged.
_FILLS_THE_PICTURE = 0.3  # Beside a board that covers this share, no second one of its size would fit.

# Other ways to look, with their costs in the search.
_OTHER_LOOKS: tuple[tuple[dict[str, str | int], float], ...] = (
    ({"threshold.method": LEARNED, "threshold.finder_size": _CLOSER}, 2.0),
    ({"threshold.method": LEARNED, "threshold.finder_size": 288}, 2.5),
    ({"threshold.method": LIGHT}, 3.0),
)


@dataclass(frozen=True)
class OutlineParams:
    least_area: float = slider(0.5, 0.1, 50.0, unit="%", help="Smaller shapes are ignored. A share of the picture.")
    least_grid: float = slider(0.25, 0.0, 1.0, help="How clearly evenly spaced lines must show inside an outline.")
    candidate: int | None = slider(None, 1, MOST_CANDIDATES, help="Which of the accepted outlines to read.")
    corners: Quad | None = corners(help="The board's corners. Drag them in the picture if they are wrong.")


@dataclass(frozen=True, eq=False)
class Candidate:
    frame: Frame  # of the unit square
    grid: float = 0
    rejection: str = ""

    @property
    def corners(self) -> Points:
        return self.frame.to_source(UNIT_SQUARE)


@dataclass(frozen=True, eq=False)
class Outlines:
    candidates: tuple[Candidate, ...]  # the accepted ones first
    chosen: Candidate | None
    by_hand: bool


def outline(ink: Ink, source: Source, params: OutlineParams) -> Outcome[Outlines]:
    """Find four-sided shapes, and judge each by the grid inside it."""
    if params.corners:
        placed = Candidate(Frame(homography(UNIT_SQUARE, clockwise(np.array(params.corners)))))
        guess = Guess({"threshold.method": LEARNED}, 1.0, centre(params.corners))
        return Outcome(Outlines((placed,), placed, by_hand=True), guesses=[guess])

    judged: list[Candidate] = []
    for contour in _contours(ink, params.least_area / 100 * ink.regions.size):
        clearest = max((area(c.corners) for c in judged if c.grid > _CLEAR_GRID), default=0)
        judged.append(_judge(contour, ink, params.least_grid, _SMALLEST_NEIGHBOUR * clearest))
    judged.sort(key=lambda c: (bool(c.rejection), -c.grid * area(c.corners) ** 0.5))
    accepted = [candidate for candidate in judged if not candidate.rejection]
    index = (params.candidate or 1) - 1
    chosen = accepted[index] if index < len(accepted) else None
    outlines = Outlines(tuple(judged), chosen, by_hand=False)

    height, width = source.image.shape[:2]
    here = centre(chosen.corners) if chosen else None
    alone = chosen and area(chosen.corners) > _FILLS_THE_PICTURE * width * height
    # What else the finder drew may be a second board that it could not make out at this size.
    elsewhere = (centre(c.corners) for c in judged if ink.method == LEARNED and c.rejection.startswith(_NO_GRID))
    unread = next((place for place in elsewhere if not any(contains(c.corners, place) for c in accepted)), None)
    guesses = [
        *(Guess({"outline.candidate": i + 1}, 0.4 + 0.1 * i, centre(c.corners)) for i, c in enumerate(accepted) if i),
        Guess({"threshold.method": LEARNED}, 1.0, here if alone else None),
        *(Guess(settings, cost, here or (width / 2, height / 2)) for settings, cost in _OTHER_LOOKS),
        *([Guess({"threshold.finder_size": _CLOSER}, 2.0, unread)] if unread else []),
    ]
    if chosen is None:
        return Outcome(outlines, guesses=guesses, failure=_explain(len(judged), len(accepted)))
    return Outcome(outlines, {"candidate": index + 1, "corners": as_quad(chosen.corners)}, guesses)


def _contours(ink: Ink, least_area: float) -> list[Points]:
    whole = large_contours(ink.regions, least_area, MOST_CANDIDATES)
    if ink.cores is None:
        return whole
    parts = large_contours(ink.cores, least_area, MOST_CANDIDATES - len(whole))
    return whole + [part for part in parts if not is_among(part, whole)]


def _judge(contour: Points, ink: Ink, least_grid: float, least_area: float) -> Candidate:
    quad = enclosing_quad(contour)
    sides = np.linalg.norm(quad - np.roll(quad, 1, axis=0), axis=1)
    to_source = ink.frame.outer @ ink.frame.inner
    flat = Candidate(Frame(to_source @ homography(UNIT_SQUARE, quad)))
    if area(flat.corners) < least_area:
        return replace(flat, rejection="small")
    if sides.min() < _NARROWEST * sides.max():
        return replace(flat, rejection="too far from square")
    if area(cv2.convexHull(contour)) < _LEAST_FILL * area(quad):
        return replace(flat, rejection="not four-sided")
    frame = bent_frame(contour, quad, ink.regions.shape)
    probe = rectify(
        (ink.lines,), frame.after(homography(_RIM + UNIT_SQUARE * (_PROBE - 1 - 2 * _RIM), UNIT_SQUARE)), _PROBE
    )
    # Lines are thickened a little, so that one that wavers still adds up.
    columns = cv2.dilate(probe, np.ones((1, 2), np.uint8)).mean(axis=0, dtype=np.float32) / 255
    rows = cv2.dilate(probe, np.ones((2, 1), np.uint8)).mean(axis=1, dtype=np.float32) / 255
    grid = fit_combs(columns, rows, SIZES, _RIM, _PROBE - 1 - _RIM)[0].score
    if ink.method == LEARNED:  # That the finder drew lines there at all is evidence, however they wave.
        grid += min(_FINDERS_WORD, float(probe.mean()) / 255) * (1 - grid)
    rejection = "" if grid >= least_grid else f"{_NO_GRID} ({max(grid, 0):.2f})"
    return Candidate(replace(frame, outer=to_source @ frame.outer), grid, rejection)


def _explain(shapes: int, accepted: int) -> str:
    if accepted:
        return f"There are not that many outlines with a grid: only {accepted}. Reset the outline's candidate."
    if shapes:
        return "No board: no outline has a grid inside. Lower the threshold's offset, or drag the corners onto it."
    return "No board: there is no large outline. Lower the threshold's offset, or drag the corners onto it."


def _views(outlines: Outlines, _ink: Ink, source: Source) -> list[View]:
    shapes = []
    for number, candidate in enumerate(outlines.candidates, start=1):
        tone: Tone = "chosen" if candidate is outlines.chosen else "rejected" if candidate.rejection else "other"
        label = "placed by hand" if outlines.by_hand else candidate.rejection or f"{number}: grid {candidate.grid:.2f}"
        shapes.append(Shape(rim(candidate.frame)[None], tone, closed=True, label=label))
    height, width = source.image.shape[:2]
    inset = mesh_from_lines(np.array([0.2, 0.8]) * width, np.array([0.2, 0.8]) * height).reshape(4, 2)[[0, 1, 3, 2]]
    handle = QuadHandle("outline.corners", outlines.chosen.corners if outlines.chosen else inset)
    mask: Mask = np.zeros_like(source.gray)
    if outlines.chosen:
        cv2.fillPoly(mask, [source.frame.from_source(rim(outlines.chosen.frame)).round().astype(np.int32)], 255)
    legend = "Solid: the outline read. Dashed: rejected. Drag a corner to place the board by hand."
    return [
        ImageView("Candidates", source.image, shapes=tuple(shapes), handle=handle, legend=legend),
        ImageView("Mask", source.gray & mask, source.frame),
    ]


OUTLINE = Stage("outline", ("threshold", "source"), outline, _views, OutlineParams)
