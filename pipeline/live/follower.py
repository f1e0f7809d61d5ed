"""Following a board from frame to frame, and noticing when its cells stop looking as they did."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Points
from pipeline.core.geometry import UNIT_SQUARE, area, homography, mesh_corners, mesh_from_lines, scaling, transform
from pipeline.vision.sampling import pyramid, sample

_COARSE_SIZE = 320  # Motion between two frames is estimated at this size.
_CELL, _LEAST_SIDE, _MOST_SIDE, _ROOM = 28, 200, 420, 16  # of the straightened board, in pixels
_MOST_FEATURES = 110
_LEAST_INLIERS = 10
_PATCH = 16
_STEADY = 1.2  # pixels; a smaller movement is mostly noise, and is followed only in part
_CRITERIA = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.03


@dataclass(frozen=True, eq=False)
class Sight:
    """A board in one frame. The arrays have an entry for each cell, row by row."""

    mesh: Points
    visible: Floats
    likeness: Floats  # how well its ink correlates with what it held at first
    ink: Floats  # its contrast now, and then, as a share of the usual symbol's
    ink_before: Floats
    speed: float  # cells a frame


class Follower:
    """Each frame is aligned with the first one and not only with the one before, so nothing drifts."""

    def __init__(self, gray: Gray, mesh: Points) -> None:
        self._cells = len(mesh) - 1
        inner = int(np.clip(_CELL * self._cells, _LEAST_SIDE, _MOST_SIDE))
        self._side, self._square = inner + 2 * _ROOM, _ROOM + UNIT_SQUARE * inner
        self._matrix = homography(self._square, mesh_corners(mesh))
        self._mesh = transform(np.linalg.inv(self._matrix), mesh)
        self._coarse = _shrink(gray)
        self._shown = mesh
        self._template = _detail(self._straighten(gray))
        self._patches = self._cut(self._template)
        seen = _inside(transform(self._matrix, mesh_from_lines(*[np.arange(0, self._side, 4)] * 2)), gray, 4).astype(
            np.uint8
        )
        mask = cv2.resize(seen, self._template.shape[:2], interpolation=cv2.INTER_NEAREST)
        found = cv2.goodFeaturesToTrack(self._template, _MOST_FEATURES, 0.04, inner / 15, mask=mask)
        self._features = np.empty((0, 2)) if found is None else found.reshape(-1, 2)

    def follow(self, gray: Gray) -> Sight | None:
        """Where the board is in the next frame, or None if it can't be aligned there."""
        before, self._coarse = self._coarse, _shrink(gray)
        if before.shape != self._coarse.shape:
            return None
        shrink = scaling(before.shape[1] / gray.shape[1], before.shape[0] / gray.shape[0])
        known = transform(shrink @ self._matrix, self._features[::2])
        moved = _align(before, self._coarse, known[_inside(known, before, 1)], window=21, levels=3)
        if moved is not None:
            self._move(np.linalg.inv(shrink) @ moved @ shrink @ self._matrix)
        usable = self._features[_inside(transform(self._matrix, self._features), gray, 4)]
        residue = _align(self._template, _detail(self._straighten(gray)), usable, window=17, levels=1)
        if residue is None or not self._move(self._matrix @ residue):
            return None
        return self._look(gray)

    def _move(self, matrix: Floats) -> bool:
        """Take a new pose, unless no board could have it."""
        old, new = (transform(m, self._square).astype(np.float32) for m in (self._matrix, matrix))
        sound = bool(np.isfinite(new).all() and cv2.isContourConvex(new) and 0.5 < area(new) / area(old) < 2)
        if sound:
            self._matrix = matrix / matrix[2, 2]
        return sound

    def _look(self, gray: Gray) -> Sight:
        mesh = transform(self._matrix, self._mesh)
        step = float(np.linalg.norm(mesh - self._shown, axis=-1).mean())
        self._shown = self._shown + (mesh - self._shown) * min(0.25 + step / _STEADY, 1)
        patches = self._cut(_detail(self._straighten(gray)))
        now, then = (np.linalg.norm(p, axis=1) + 1e-6 for p in (patches, self._patches))
        visible = _inside((mesh[:-1, :-1] + mesh[1:, 1:]) / 2, gray, 4).ravel()
        return Sight(
            self._shown,
            visible,
            (patches * self._patches).sum(axis=1) / (now * then),
            now / np.quantile(now, 0.9),
            then / np.quantile(then, 0.9),
            step * self._cells / area(mesh_corners(mesh)) ** 0.5,
        )

    def _straighten(self, gray: Gray) -> Gray:
        step = (area(transform(self._matrix, self._square)) / area(self._square)) ** 0.5
        levels = pyramid(gray) if step > 1.6 else (gray,)
        index = min(int(np.log2(max(step / 0.8, 1))), len(levels) - 1)
        matrix = scaling(2**-index, 2**-index) @ self._matrix
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(levels[index], matrix, (self._side,) * 2, None, flags, cv2.BORDER_REPLICATE)

    def _cut(self, detail: Gray) -> Floats:
        """The middle of every cell, as a vector with a mean of zero."""
        places = (np.arange(self._cells)[:, None] + np.linspace(0.2, 0.8, _PATCH)).ravel()
        sheet = sample((cv2.blur(detail, (3, 3)),), self._mesh, places, places).astype(np.float32)
        patches = sheet.reshape(self._cells, _PATCH, self._cells, _PATCH).swapaxes(1, 2).reshape(-1, _PATCH**2)
        centred: Floats = patches - patches.mean(axis=1, keepdims=True)
        return centred


def _shrink(gray: Gray) -> Gray:
    while max(gray.shape) >= 1.5 * _COARSE_SIZE and min(gray.shape) > 1:
        gray = cv2.resize(gray, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return gray


def _detail(gray: Gray) -> Gray:
    """A picture with its lighting divided out, which optical flow would mistake for movement."""
    return cv2.divide(cv2.GaussianBlur(gray, (3, 3), 0), cv2.blur(gray, (25, 25)), scale=128)


def _inside(points: Points, gray: Gray, margin: int) -> Floats:
    return np.asarray(((points >= margin) & (points < np.subtract(gray.shape[::-1], margin))).all(axis=-1))


def _align(before: Gray, after: Gray, points: Points, window: int, levels: int) -> Floats | None:
    """The homography that most of the points' movements agree on."""
    if len(points) < _LEAST_INLIERS:
        return None
    start = points.astype(np.float32)
    end, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, start, start.copy(), winSize=(window, window), maxLevel=levels, criteria=_CRITERIA
    )
    kept = found.ravel() > 0
    if kept.sum() < _LEAST_INLIERS:
        return None
    matrix, inliers = cv2.findHomography(start[kept], end[kept], cv2.RANSAC, 1.5, maxIters=150)
    return matrix if matrix is not None and inliers.sum() >= max(_LEAST_INLIERS, 0.35 * len(points)) else None
