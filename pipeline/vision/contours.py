"""The contours of a mask's large parts, and parting boards that touch."""

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Mask, Points
from pipeline.core.geometry import area

_PARENT = 3  # The column of OpenCV's hierarchy that holds a contour's parent; -1 for an outer contour.
_UNLIKE_WIDTHS = 1.4  # Neighbouring cells of one grid differ in width by less than this factor.
_SAME_SHAPE = 0.9  # A part with this share of a shape's area is that shape.
_NEIGHBOURS = np.ones((3, 3), np.uint8)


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
