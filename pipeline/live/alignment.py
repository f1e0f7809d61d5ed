"""The homography between two similar images, from the optical flow of a few points."""

from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Points

# Lucas-Kanade stops early, since RANSAC drops the points that have not settled.
_MOST_FLOW_STEPS = 12
_SMALLEST_FLOW_STEP = 0.03  # pixels
_FLOW_CRITERIA = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, _MOST_FLOW_STEPS, _SMALLEST_FLOW_STEP

_INLIER_DISTANCE = 1.5  # pixels between where a point went and where the homography puts it
_MOST_RANSAC_STEPS = 150
_FEWEST_INLIERS = 10  # Any four points fit a homography, so a few more may agree by chance.
_LEAST_INLIER_SHARE = 0.35  # of the points; a hand may cover the others


class Alignment(NamedTuple):
    """A homography, and how well it is borne out."""

    matrix: Floats
    support: float  # the share of the points that agree with it


def align(before: Gray, after: Gray, points: Points, window: int, levels: int) -> Alignment | None:
    """The homography on which the movements of the points in `before` agree, or None if too few do.

    `window` is the side of the patch that is matched around a point. Each of the pyramid's `levels` doubles its reach.
    """
    if len(points) < _FEWEST_INLIERS:
        return None
    start = points.astype(np.float32)
    end, status, _ = cv2.calcOpticalFlowPyrLK(
        before, after, start, start.copy(), winSize=(window, window), maxLevel=levels, criteria=_FLOW_CRITERIA
    )
    found = status.ravel() > 0
    if found.sum() < _FEWEST_INLIERS:
        return None
    matrix, inliers = cv2.findHomography(
        start[found], end[found], cv2.RANSAC, _INLIER_DISTANCE, maxIters=_MOST_RANSAC_STEPS
    )
    if matrix is None or inliers.sum() < max(_FEWEST_INLIERS, _LEAST_INLIER_SHARE * len(points)):
        return None
    return Alignment(matrix, inliers.sum() / len(points))
