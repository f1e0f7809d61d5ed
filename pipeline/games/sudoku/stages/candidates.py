"""For the outline stage: the large shapes in a picture, each judged by the grid inside it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Points
from pipeline.core.geometry import UNIT_SQUARE, Frame, area, homography
from pipeline.games.sudoku.rules.units import GRID_SIZES
from pipeline.games.sudoku.stages.threshold import LEARNED, Ink
from pipeline.vision.contours import is_among, large_contours
from pipeline.vision.even_lines import fit_even_lines
from pipeline.vision.outlines import bent_frame, enclosing_quad
from pipeline.vision.sampling import rectify

MOST_CANDIDATES = 16  # A page of a puzzle book holds fewer, and each takes time to judge.

CLEAR_GRID = 0.5  # A shape with a higher grid score is surely a board,
_SMALLEST_NEIGHBOUR = 0.06  # and a shape under this share of its area is then not worth judging.
_NARROWEST = 0.3  # A square seen so steeply that its sides differ by more than this can't be read.
_LEAST_FILL = 0.82  # of its quad; a board with two corners cut off still fills this much
_MOST_FINDER_CREDIT = 0.2  # What the finder's lines add, at most, as a share of the score that is missing.
_NO_GRID = "no grid inside"

# A candidate's grid is judged in a small straightened copy.
_THUMBNAIL_SIDE = 212  # 8 pixels for each cell of the largest board, and the margins
_THUMBNAIL_START = 6  # Where the outline lands,
_THUMBNAIL_END = _THUMBNAIL_SIDE - 1 - _THUMBNAIL_START  # on either side.


@dataclass(frozen=True, eq=False)
class Candidate:
    """A shape that may be a board."""

    frame: Frame  # of the unit square
    grid_score: float = 0  # how clearly evenly spaced lines show inside it, up to 1
    rejection: str = ""  # why it is no board; empty if it is accepted
    size: int | None = None  # if it was made from the cells in view, and not from a contour
    counted: bool = False  # whether the cells in view were counted, and bear out its corners

    @property
    def corners(self) -> Points:
        return self.frame.to_source(UNIT_SQUARE)

    @property
    def lacks_a_grid(self) -> bool:
        """Whether it has a board's shape, and was rejected only for what is inside."""
        return self.rejection.startswith(_NO_GRID)


def find_candidates(ink: Ink, least_share: float, least_grid: float) -> list[Candidate]:
    """The shapes that cover at least a share of the picture. The accepted ones come first, the likeliest leading."""
    candidates = []
    largest_clear_area = 0.0
    for contour in _contours(ink, least_share * ink.regions.size):
        candidate = _judge(contour, ink, least_grid, least_area=_SMALLEST_NEIGHBOUR * largest_clear_area)
        candidates.append(candidate)
        if candidate.grid_score > CLEAR_GRID:
            largest_clear_area = max(largest_clear_area, area(candidate.corners))
    return sorted(candidates, key=rank)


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


def _judge(contour: Points, ink: Ink, least_grid: float, least_area: float) -> Candidate:
    """Try the quick tests of its shape, and then look inside. `least_area` is in the source's pixels."""
    quad = enclosing_quad(contour)
    sides = np.linalg.norm(quad - np.roll(quad, 1, axis=0), axis=1)
    to_source = ink.frame.outer @ ink.frame.inner
    unbent = Candidate(Frame(to_source @ homography(UNIT_SQUARE, quad)))
    if area(unbent.corners) < least_area:
        return replace(unbent, rejection="small")
    if sides.min() < _NARROWEST * sides.max():
        return replace(unbent, rejection="too far from square")
    if area(cv2.convexHull(contour)) < _LEAST_FILL * area(quad):
        return replace(unbent, rejection="not four-sided")

    frame_in_ink = bent_frame(contour, quad, ink.regions.shape)
    frame = replace(frame_in_ink, outer=to_source @ frame_in_ink.outer)
    score = _grid_score(ink, frame_in_ink)
    if score < least_grid:
        return Candidate(frame, score, rejection=f"{_NO_GRID} ({max(score, 0):.2f})")
    return Candidate(frame, score)


def _grid_score(ink: Ink, frame: Frame) -> float:
    """How well the lines within a frame's unit square fit a grid of any size."""
    square = _THUMBNAIL_START + UNIT_SQUARE * (_THUMBNAIL_END - _THUMBNAIL_START)
    thumbnail = rectify((ink.lines,), frame.after(homography(square, UNIT_SQUARE)), _THUMBNAIL_SIDE)
    # Lines are thickened a little, so that one that wavers still adds up.
    columns = cv2.dilate(thumbnail, np.ones((1, 2), np.uint8)).mean(axis=0, dtype=np.float32) / 255
    rows = cv2.dilate(thumbnail, np.ones((2, 1), np.uint8)).mean(axis=1, dtype=np.float32) / 255
    score = fit_even_lines(columns, rows, GRID_SIZES, _THUMBNAIL_START, _THUMBNAIL_END)[0].score
    if ink.method == LEARNED:  # That the finder drew lines there at all is evidence, however they wave.
        drawn_share = float(thumbnail.mean()) / 255
        score += min(_MOST_FINDER_CREDIT, drawn_share) * (1 - score)
    return score
