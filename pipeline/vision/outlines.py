"""From a contour to a four-sided frame whose edges may bend."""

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Mask, Points
from pipeline.core.geometry import UNIT_SQUARE, Frame, area, clockwise, homography, mesh_from_lines, transform

_RASTER, _ROOM = 160, 32  # A contour's edges are measured on a square of this many pixels, with room around.
_ALONG = np.linspace(0.04, 0.96, 24)
_POWERS = np.vander(_ALONG, 4)
_STIFFNESS = np.diag([2e-4, 2e-4, 1e-4, 1e-4])  # Keeps an edge straight where there is nothing to measure.
_CLUTTER = 0.008  # An edge point this far from the curve, as a share of the side, counts for half.
_UNLIKE = 1.4  # Neighbouring cells of one grid differ in width by less than this factor.
_SAME_SHAPE = 0.9  # A part with this share of a shape's area is that shape.


def large_contours(mask: Mask, least_area: float, most: int) -> list[Points]:
    """The outer contours of a mask's biggest parts, nested ones included."""
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer: list[int] = np.flatnonzero(hierarchy.reshape(-1, 4)[:, 3] < 0).tolist() if contours else []
    long = [contours[i] for i in outer if len(contours[i]) >= 4 and _box_area(contours[i]) >= least_area]
    sized = sorted(((area(cv2.convexHull(c)), index) for index, c in enumerate(long)), reverse=True)
    return [long[index].reshape(-1, 2) for size, index in sized[:most] if size >= least_area]


def parted(regions: Mask, lines: Mask) -> Mask:
    """The regions, cut wherever large cells meet small ones, as where a puzzle touches yesterday's solution."""
    cells: Mask = cv2.subtract(regions, lines)
    nearest = np.asarray(cv2.distanceTransformWithLabels(255 - cells, cv2.DIST_L2, 3)[1], np.intp)
    radii = np.zeros(nearest.max() + 1, np.float32)
    np.maximum.at(radii, nearest[cells > 0], cv2.distanceTransform(cells, cv2.DIST_L2, 3)[cells > 0])
    widths, around = (radii + 1)[nearest], np.ones((3, 3), np.uint8)
    alike = cv2.dilate(widths, around) <= _UNLIKE * cv2.erode(widths, around)
    return cv2.morphologyEx(regions * alike, cv2.MORPH_OPEN, around)


def is_among(contour: Points, others: list[Points]) -> bool:
    """Whether a part cut from one of the other contours is nearly all of it."""
    middle, size = contour.mean(axis=0).tolist(), area(cv2.convexHull(contour))
    hulls = map(cv2.convexHull, others)
    return any(size > _SAME_SHAPE * area(hull) and cv2.pointPolygonTest(hull, middle, False) > 0 for hull in hulls)


def _box_area(contour: Points) -> int:
    _, _, width, height = cv2.boundingRect(contour)
    return width * height


def enclosing_quad(contour: Points) -> Points:
    """The tightest quad around a contour, which restores a corner that is covered or cut off."""
    hull = cv2.convexHull(contour.astype(np.float32))
    hull = cv2.approxPolyDP(hull, 0.7, closed=True) if len(hull) > 12 else hull
    quad = cv2.approxPolyN(hull, 4, ensure_convex=True) if len(hull) > 4 else hull
    if len(quad.reshape(-1, 2)) != 4:
        quad = cv2.boxPoints(cv2.minAreaRect(hull))
    return clockwise(quad.reshape(4, 2).astype(np.float64))


def bent_frame(contour: Points, quad: Points, shape: tuple[int, ...]) -> Frame:
    """The frame of the unit square whose edges follow a contour in an image of this shape."""
    outer = homography(UNIT_SQUARE, quad)
    flat = transform(np.linalg.pinv(outer), contour) * _RASTER + _ROOM
    filled = np.zeros((_RASTER + 2 * _ROOM,) * 2, np.uint8)
    cv2.fillPoly(filled, [np.clip(flat, -1e4, 1e4).round().astype(np.int32)], 1)
    probes = (_ALONG * _RASTER + _ROOM).round().astype(int)
    edges = []
    for upright, lines in ((True, filled[:, probes]), (False, filled[probes].T)):
        for side, depth in ((0, lines.argmax(axis=0)), (1, lines[::-1].argmax(axis=0) + 1)):
            stray = (depth - _ROOM) / _RASTER * (1 - 2 * side)
            points = np.stack([_ALONG, side + stray] if upright else [side + stray, _ALONG], axis=1)
            seen = transform(outer, points)
            uncut = ((seen > 3) & (seen < (shape[1] - 4, shape[0] - 4))).all(axis=1)
            edges.append(_fit_edge(stray, uncut & lines.any(axis=0) & (np.abs(stray) < 0.15)))
    return Frame(outer, np.array(edges))


def _fit_edge(stray: Floats, usable: Floats) -> Floats:
    """A cubic through an edge that pays little heed to things stuck to it."""
    curve = np.array([0, 0, 0, np.median(stray[usable]) if usable.any() else 0])
    for tolerance in (4 * _CLUTTER, 2 * _CLUTTER, _CLUTTER):
        weighted = _POWERS.T * (usable / (1 + ((stray - _POWERS @ curve) / tolerance) ** 2))
        curve = np.linalg.solve(weighted @ _POWERS + _STIFFNESS, weighted @ stray)
    return curve


def rim(frame: Frame) -> Points:
    """The outline of a frame's unit square, in the source."""
    steps = np.linspace(0, 1, 9)
    grid = mesh_from_lines(steps, steps)
    return frame.to_source(np.vstack([grid[0], grid[1:, -1], grid[-1, -2::-1], grid[-2:0:-1, 0]]))
