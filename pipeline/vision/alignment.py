"""Laying a picture over a page: matched keypoints give the perspective, and optical flow adds the paper's curl."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Image, Points
from pipeline.core.geometry import UNIT_SQUARE, mesh_from_lines, transform
from pipeline.core.parameters import is_usable_quad

_PAPER_STEP = 4  # The paper's level is measured on a copy that is this many times smaller,
_WIDEST_INK = 1 / 24  # and whatever is darker over less than this share of the long side is ink.
_DARKEST_PAPER = 0.4  # of the brightest. The grain of a dark table is not amplified beyond this.
_GRAIN = 6  # of 255
_FULL_INK = 70  # of 255. Darker ink adds little, so that faint print counts beside bold marks.
_LEVELLED = (255 * np.tanh((np.arange(256) - _GRAIN).clip(0) / _FULL_INK)).astype(np.uint8)

_TWINS = 4  # A keypoint is found again at the scales next to its own.
_LEAST_MATCHES = 8
_MATCH_SLACK = 1 / 250  # of the long side
_BEND_NODES = 6  # along each side of the page
_STIFFNESS = 0.05  # A node bends only as far as more points than this ask for.
_REWEIGHTINGS = 4
_FLOW_POINTS = 400
_FLOW_SPACING = 1 / 45  # of the long side
_FLOW_WINDOW = 25, 25
# Of the pyramid, to try in turn. At the third, rows of boxes blur into bars, whose ends show a slip but marks mislead.
FLOW_LEVELS = 1, 3
_MOST_PASSES = 5
_AT_REST = 1.0  # pixels
_FLOW_STOP = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.05
_FLOW_SLACK = 0.8  # pixels
_BARE = 20  # Paper has less ink.
_MOST_GAIN = 3
_NEARBY = np.ones((15, 15), np.uint8)
_MAP_STEP = 16  # pixels between the nodes of a map, which is smooth


class Finder(NamedTuple):
    """A kind of keypoint, and the long side at which it is sought."""

    kind: str
    size: int
    most: int
    most_of_a_page: int


FINDERS = {
    "quick": Finder("orb", 1000, 3000, 800),
    "careful": Finder("sift", 850, 2000, 1500),
    "fine": Finder("sift", 1800, 4000, 3000),
}


class Keypoints(NamedTuple):
    places: Points
    descriptors: Image


@dataclass(frozen=True, eq=False)
class PageMap:
    """Where each point of a page lies in a picture: it is bent, and then seen in perspective."""

    size: tuple[int, int]  # the page's width and height
    matrix: Floats
    bend: Floats  # how far each node pulls the points around it

    def to_picture(self, points: Points) -> Points:
        return transform(self.matrix, points + _node_weights(points, self.size) @ self.bend)

    def laid_flat(self, picture: Gray, scale: float) -> Gray:
        """The picture in the page's place. It may be a copy at some scale."""
        xs, ys = ((np.arange(side // _MAP_STEP + 3) - 0.5) * _MAP_STEP - 0.5 for side in self.size)
        coarse = ((self.to_picture(mesh_from_lines(xs, ys)) + 0.5) * scale - 0.5).astype(np.float32)
        width, height = self.size
        fine = cv2.resize(coarse, None, fx=_MAP_STEP, fy=_MAP_STEP)[_MAP_STEP:, _MAP_STEP:][:height, :width]
        across, down = cv2.split(fine)
        return cv2.remap(picture, across, down, cv2.INTER_LINEAR)


def evenly_lit(gray: Gray) -> Gray:
    """With white paper, whatever the light and the shadows were."""
    size = [max(side // _PAPER_STEP, 1) for side in gray.shape[::-1]]
    small = cv2.resize(gray, size, interpolation=cv2.INTER_AREA)
    width = round(_WIDEST_INK * max(size)) | 1
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((width, width), np.uint8))
    floor = np.maximum(paper, np.uint8(_DARKEST_PAPER * paper.max() + 1))
    darkness = cv2.subtract(cv2.resize(paper, gray.shape[::-1]), gray)
    lit: Gray = 255 - cv2.divide(darkness, cv2.resize(floor, gray.shape[::-1]), scale=255)
    return lit


def ink_of(lit: Gray) -> Gray:
    """Of an evenly lit picture: light on black."""
    return cv2.LUT(255 - lit, _LEVELLED)


def find_keypoints(ink: Gray, finder: Finder, scale: float) -> Keypoints:
    """`ink` is a copy at this scale of the picture in whose pixels they are given."""
    is_quick = finder.kind == "orb"
    detector = cv2.ORB.create(finder.most, 1.25, 5) if is_quick else cv2.SIFT.create(finder.most)
    found, descriptors = detector.detectAndCompute(ink, None) if min(ink.shape) > _MAP_STEP else ((), np.empty(0))
    return Keypoints((np.reshape([point.pt for point in found], (-1, 2)) + 0.5) / scale - 0.5, descriptors)


def distinctive(page: Keypoints, most: int) -> Keypoints:
    """Those that are least like any other on the page. A form's boxes are all alike, and only take time to match."""
    if len(page.places) <= most:
        return page
    nearest = _matcher(page).knnMatch(page.descriptors, page.descriptors, _TWINS + 1)
    kept = np.argsort([-twins[-1].distance for twins in nearest])[:most]
    return Keypoints(page.places[kept], page.descriptors[kept])


def _matcher(keypoints: Keypoints) -> cv2.BFMatcher:
    return cv2.BFMatcher(cv2.NORM_HAMMING if keypoints.descriptors.dtype == np.uint8 else cv2.NORM_L2)


def match(page: Keypoints, picture: Keypoints, ratio: float) -> Points:
    """Pairs of a point of the page and one of the picture, by Lowe's ratio test, as (matches, 2, 2)."""
    if min(len(page.places), len(picture.places)) < _LEAST_MATCHES:
        return np.empty((0, 2, 2))
    nearest = _matcher(page).knnMatch(page.descriptors, picture.descriptors, 2)
    clear = sorted((one for one, other in nearest if one.distance < ratio * other.distance), key=lambda m: -m.distance)
    # Many points that match one would agree on a page of no size, so only the best is kept.
    pairs = {one.trainIdx: (page.places[one.queryIdx], picture.places[one.trainIdx]) for one in clear}
    return np.reshape(list(pairs.values()), (-1, 2, 2))


def map_through(matches: Points, size: tuple[int, int]) -> tuple[PageMap | None, Bools]:
    """The map that most of the matches agree on, if a page can lie so, and which those are."""
    none = np.zeros(len(matches), bool)
    if len(matches) < _LEAST_MATCHES:
        return None, none
    slack = _MATCH_SLACK * max(size)
    to_page, agree = cv2.findHomography(matches[:, 1], matches[:, 0], cv2.USAC_MAGSAC, slack, maxIters=5000)
    if to_page is None or agree.sum() < _LEAST_MATCHES:
        return None, none
    agreeing = agree.ravel() > 0
    matrix = np.linalg.pinv(to_page)
    outline = transform(matrix, UNIT_SQUARE * size)
    if not is_usable_quad(outline) or cv2.contourArea(outline.astype(np.float32), oriented=True) < 0:
        return None, agreeing
    near = np.linalg.norm(transform(to_page, matches[:, 1]) - matches[:, 0], axis=1) < 3 * slack
    return _bent_through(matches[near, 0], matches[near, 1], matrix, size, slack), agreeing


def points_to_follow(page: Gray) -> Points:
    """Corners of the print, spread over the page."""
    points = cv2.goodFeaturesToTrack(page, _FLOW_POINTS, 0.02, _FLOW_SPACING * max(page.shape), blockSize=7)
    return np.empty((0, 2), np.float32) if points is None else points.reshape(-1, 2)


def refined(page_map: PageMap, page: Gray, points: Points, ink: Gray, scale: float, levels: int) -> PageMap:
    """Follow these points of the page's ink into the picture's, by Lucas and Kanade's method, until they rest."""
    limits = limits_of(page)
    for _ in range(_MOST_PASSES if len(points) >= _LEAST_MATCHES else 0):
        flat = cv2.min(as_strong_as(page, page_map.laid_flat(ink, scale)), limits)
        moved, followed, _errors = cv2.calcOpticalFlowPyrLK(
            page, flat, points, points.copy(), winSize=_FLOW_WINDOW, maxLevel=levels, criteria=_FLOW_STOP
        )
        kept = followed.ravel() > 0
        if kept.sum() < _LEAST_MATCHES:
            break
        seen = page_map.to_picture(moved[kept])
        matrix, _agree = cv2.findHomography(points[kept], seen, cv2.LMEDS)
        if matrix is None:
            break
        before = page_map.to_picture(points)
        page_map = _bent_through(points[kept], seen, matrix, page_map.size, _FLOW_SLACK * (1 + levels))
        levels = int(scale * np.quantile(np.abs(page_map.to_picture(points) - before), 0.98) > _AT_REST)
        if not levels:
            break
    return page_map


def limits_of(page: Gray) -> Gray:
    """The most ink that counts at each place, so that marks do not outweigh the print."""
    return cv2.max(cv2.dilate(page, _NEARBY), np.full_like(page, page.max() // 3))


def as_strong_as(page: Gray, flat: Gray) -> Gray:
    """A picture's ink, with print as strong as the page's."""
    both = ((page > page.max() // 3) & (flat > _BARE)).astype(np.uint8)
    return cv2.convertScaleAbs(flat, alpha=min(cv2.mean(page, both)[0] / max(cv2.mean(flat, both)[0], 1), _MOST_GAIN))


def _bent_through(on_page: Points, in_picture: Points, matrix: Floats, size: tuple[int, int], slack: float) -> PageMap:
    """Ridge regression of what the perspective leaves, in which a point counts less the further it strays."""
    moves = transform(np.linalg.pinv(matrix), in_picture) - on_page
    basis = _node_weights(on_page, size)
    weights = 1 / (1 + (moves**2).sum(axis=1) / (4 * slack) ** 2)
    for _ in range(_REWEIGHTINGS):
        weighted = basis.T * weights
        bend = np.linalg.solve(weighted @ basis + _STIFFNESS * np.eye(basis.shape[1]), weighted @ moves)
        weights = 1 / (1 + ((basis @ bend - moves) ** 2).sum(axis=1) / slack**2) ** 2
    return PageMap(size, matrix, bend)


def _node_weights(points: Points, size: tuple[int, int]) -> Floats:
    """A Gaussian about each node."""
    in_steps = np.asarray(points) / size * (_BEND_NODES - 1)
    across, down = np.moveaxis(np.exp(-((in_steps[..., None] - np.arange(_BEND_NODES)) ** 2) / 2), -2, 0)
    weights: Floats = (down[..., :, None] * across[..., None, :]).reshape(*in_steps.shape[:-1], _BEND_NODES**2)
    return weights
