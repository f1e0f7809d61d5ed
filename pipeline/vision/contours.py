"""The contours of a mask's large parts, and the four-sided frame, with bent edges, around each."""

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Mask, Points
from pipeline.core.geometry import (
    BEND_NODES,
    UNIT_SQUARE,
    ImageFrame,
    area,
    clockwise,
    homography,
    mesh_from_lines,
    transform,
)

_PARENT = 3  # The column of OpenCV's hierarchy that holds a contour's parent; -1 for an outer contour.
_UNLIKE_WIDTHS = 1.4  # Neighbouring cells of one grid differ in width by less than this factor.
_SAME_SHAPE = 0.9  # A part with this share of a shape's area is that shape.
_NEIGHBOURS = np.ones((3, 3), np.uint8)

_MANY_CORNERS = 12  # A hull with more is simplified first, which makes the search for its quad quick.
_HULL_TOLERANCE = 0.7  # pixels; enough to take the stairs out of a slanted edge

_RASTER = 160  # A contour's edges are measured on a square of this many pixels,
_ROOM = 32  # with this many around it.
_FAR_OUTSIDE = 1e4  # pixels. Points near the horizon are drawn no further off, so that they fit in integers.
_ALONG = np.linspace(0.04, 0.96, 24)  # Where an edge is measured: clear of the corners, which may be round.
_PICTURE_RIM = 3  # pixels. A contour this near the picture's edge shows where the board is cut off, not where it ends.
_FURTHEST_STRAY = 0.15  # of the side. No page bends further.

_POWERS = np.vander(_ALONG, 4)  # of a cubic
_STIFFNESS = np.diag([2e-4, 2e-4, 1e-4, 1e-4])  # Keeps an edge straight where there is nothing to measure.
_TOLERANCES = (0.032, 0.016, 0.008)  # of the side. In each round, a point this far from the curve counts for half.

_RIM_POINTS = 9  # along each edge; enough to draw a cubic


def large_contours(mask: Mask, least_area: float, most: int) -> list[Points]:
    """The outer contours of a mask's largest parts, nested ones included, the largest first."""
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return []
    is_outer = hierarchy.reshape(-1, 4)[:, _PARENT] < 0
    areas = {}
    for index in np.flatnonzero(is_outer).tolist():
        contour = contours[index]
        # Most are specks, which their bounding box rules out more quickly than their hull.
        if len(contour) >= 4 and _bounding_area(contour) >= least_area:
            areas[index] = area(cv2.convexHull(contour))
    largest = sorted(areas, key=lambda index: (areas[index], index), reverse=True)[:most]
    return [contours[index].reshape(-1, 2) for index in largest if areas[index] >= least_area]


def _bounding_area(contour: Points) -> int:
    _, _, width, height = cv2.boundingRect(contour)
    return width * height


def parted(regions: Mask, lines: Mask) -> Mask:
    """The regions, cut wherever large cells meet small ones, as where a puzzle touches yesterday's solution."""
    widths = _width_of_nearest_cell(cv2.subtract(regions, lines))
    widest_around = cv2.dilate(widths, _NEIGHBOURS)
    narrowest_around = cv2.erode(widths, _NEIGHBOURS)
    alike = widest_around <= _UNLIKE_WIDTHS * narrowest_around
    return cv2.morphologyEx(np.where(alike, regions, 0), cv2.MORPH_OPEN, _NEIGHBOURS)


def _width_of_nearest_cell(cells: Mask) -> Floats:
    """For each pixel, how wide the nearest part of the mask is: the radius of the largest circle in it, plus one."""
    _, labels = cv2.distanceTransformWithLabels(255 - cells, cv2.DIST_L2, 3)
    nearest_cell = np.asarray(labels, np.intp)
    depth = cv2.distanceTransform(cells, cv2.DIST_L2, 3)
    in_a_cell = cells > 0
    radii = np.zeros(nearest_cell.max() + 1, np.float32)
    np.maximum.at(radii, nearest_cell[in_a_cell], depth[in_a_cell])
    widths: Floats = (radii + 1)[nearest_cell]
    return widths


def is_among(part: Points, contours: list[Points]) -> bool:
    """Whether a part that was cut from one of these contours is nearly all of it."""
    middle = part.mean(axis=0).tolist()
    part_area = area(cv2.convexHull(part))
    for contour in contours:
        hull = cv2.convexHull(contour)
        if part_area > _SAME_SHAPE * area(hull) and cv2.pointPolygonTest(hull, middle, measureDist=False) > 0:
            return True
    return False


def enclosing_quad(contour: Points) -> Points:
    """The tightest quad around a contour, which restores a corner that is covered or cut off."""
    hull = cv2.convexHull(contour.astype(np.float32))
    if len(hull) > _MANY_CORNERS:
        hull = cv2.approxPolyDP(hull, _HULL_TOLERANCE, closed=True)
    quad = cv2.approxPolyN(hull, 4, ensure_convex=True) if len(hull) > 4 else hull
    if len(quad.reshape(-1, 2)) != 4:  # A triangle or a line.
        quad = cv2.boxPoints(cv2.minAreaRect(hull))
    return clockwise(quad.reshape(4, 2).astype(np.float64))


def bent_frame(contour: Points, quad: Points, shape: tuple[int, ...]) -> ImageFrame:
    """The frame of the unit square whose edges follow a contour in an image of this shape.

    The contour is drawn with its quad as a square. Scans across that drawing show how far each edge strays from the
    square's, and a cubic is fitted to that.
    """
    to_image = homography(UNIT_SQUARE, quad)
    drawing = _draw_straightened(contour, to_image)
    probes = (_ALONG * _RASTER + _ROOM).round().astype(int)
    scans_down = drawing[:, probes]
    scans_across = drawing[probes].T
    top, bottom = _strays(scans_down)
    left, right = _strays(scans_across)

    strays = np.array([top, bottom, left, right])
    xs = np.array([_ALONG, _ALONG, left, 1 + right])
    ys = np.array([top, 1 + bottom, _ALONG, _ALONG])
    is_met = np.repeat([scans_down.any(axis=0), scans_across.any(axis=0)], 2, axis=0)
    is_clear = _clear_of_the_rim(transform(to_image, np.stack([xs, ys], axis=-1)), shape)
    cubics = _fit_cubics(strays, is_met & is_clear & (np.abs(strays) < _FURTHEST_STRAY))
    top, bottom, left, right = cubics @ np.vander(BEND_NODES[0, :, 0]).T
    x, y = BEND_NODES.transpose(2, 0, 1)
    moves = np.stack([left[:, None] + x * (right - left)[:, None], top + y * (bottom - top)], axis=-1)
    return ImageFrame(to_image, moves)


def _draw_straightened(contour: Points, to_image: Floats) -> Gray:
    """The contour, filled with ones, on the raster."""
    points = transform(np.linalg.pinv(to_image), contour) * _RASTER + _ROOM
    side = _RASTER + 2 * _ROOM
    drawing = np.zeros((side, side), np.uint8)
    cv2.fillPoly(drawing, [np.clip(points, -_FAR_OUTSIDE, _FAR_OUTSIDE).round().astype(np.int32)], 1)
    return drawing


def _strays(scans: Gray) -> tuple[Floats, Floats]:
    """How far past the square's edges each column enters and leaves the shape, as a share of the side."""
    from_start = scans.argmax(axis=0)
    from_end = scans[::-1].argmax(axis=0) + 1
    entering = (from_start - _ROOM) / _RASTER
    leaving = -((from_end - _ROOM) / _RASTER)
    return entering, leaving


def _clear_of_the_rim(points: Points, shape: tuple[int, ...]) -> Bools:
    last_pixel = np.array([shape[1] - 1, shape[0] - 1])
    clear = (points > _PICTURE_RIM) & (points < last_pixel - _PICTURE_RIM)
    return np.asarray(clear.all(axis=-1))


def _fit_cubics(strays: Floats, usable: Bools) -> Floats:
    """A cubic through each edge that pays little heed to things stuck to it: iteratively reweighted least squares."""
    cubics: Floats = np.zeros((len(strays), 4))
    cubics[:, -1] = [np.median(stray[where]) if where.any() else 0 for stray, where in zip(strays, usable, strict=True)]
    for tolerance in _TOLERANCES:
        misfit = (strays - cubics @ _POWERS.T) / tolerance
        weighted = _POWERS.T * (usable / (1 + misfit**2))[:, None]
        cubics = np.linalg.solve(weighted @ _POWERS + _STIFFNESS, weighted @ strays[..., None])[..., 0]
    return cubics


def rim(frame: ImageFrame) -> Points:
    """The outline of a frame's unit square, clockwise, in the source."""
    steps = np.linspace(0, 1, _RIM_POINTS)
    mesh = mesh_from_lines(steps, steps)
    top = mesh[0, :-1]
    right = mesh[:-1, -1]
    bottom = mesh[-1, :0:-1]
    left = mesh[:0:-1, 0]
    return frame.to_source(np.vstack([top, right, bottom, left]))
