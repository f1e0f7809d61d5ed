"""Following a board from frame to frame, and noticing when its cells stop looking as they did.

The board's pose is the homography from a straightened, square image of it to the frame. Each frame moves the pose in
two steps: coarsely, by the motion since the frame before, and then finely, by aligning the straightened board with
the template, which is its image in the first frame. The second step keeps errors from adding up.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Points
from pipeline.core.geometry import UNIT_SQUARE, area, homography, mesh_corners, mesh_from_lines, scaling, transform
from pipeline.live.alignment import align
from pipeline.vision.sampling import pyramid, sample

# The straightened board, in pixels.
_CELL_SIDE = 28
_LEAST_BOARD_SIDE = 200
_MOST_BOARD_SIDE = 420
_BORDER = 16  # around the board, so that its outer corners can be followed too
_LONGEST_STEP = 1.6  # Straightening would skip thin lines at this many frame pixels to one, so the frame is halved.

# Dividing the lighting out.
_NOISE_BLUR = (3, 3)
_LIGHTING_BLUR = (25, 25)  # about a cell, so that no stroke counts as a shadow
_PAPER = 128  # the grey level that plain paper gets

# Features are the corners in the template that are followed.
_MOST_FEATURES = 110
_LEAST_FEATURE_QUALITY = 0.04  # as a share of the strongest corner's
_FEATURES_ACROSS = 15  # At most this many fit along the board's side, which spreads them out.
_EDGE_MARGIN = 4  # pixels; what is nearer to the frame's edge counts as out of view
_COARSE_EDGE_MARGIN = 1
_MASK_STEP = 4  # Which part of the template is in view is worked out at every few pixels.

# Moving the pose.
_COARSE_SIDE_LIMIT = 480  # For the coarse step, a frame is halved until it is smaller than this.
_COARSE_WINDOW = 21
_COARSE_LEVELS = 3
_FINE_WINDOW = 17
_FINE_LEVELS = 1  # The coarse step leaves only a few pixels.
_MOST_AREA_CHANGE = 2  # No board grows or shrinks by this factor in one step.

# Smoothing the mesh that is shown.
_JITTER = 1.2  # pixels; a smaller movement is mostly noise, and is followed only in part
_LEAST_SHARE_FOLLOWED = 0.25  # so that a board at rest is reached in a few frames

# Comparing cells with the template's.
_PATCH_SIDE = 16
_PATCH_SPAN = (0.2, 0.8)  # of a cell: its middle, without the lines
_USUAL_SYMBOL_QUANTILE = 0.9  # Most cells may be empty, but the one at this rank by contrast holds a symbol.
_EPSILON = 1e-6  # A blank patch has no contrast to divide by.


@dataclass(frozen=True, eq=False)
class Sight:
    """A board in one frame. The arrays other than the mesh have an entry for each cell, row by row."""

    mesh: Points
    visible: Bools  # whether its centre is in the frame
    likeness: Floats  # how well its ink correlates with what it held in the first frame
    ink: Floats  # its contrast, as a share of the usual symbol's
    ink_before: Floats  # the same in the first frame
    speed: float  # cells a frame


class Follower:
    """Follows the board that has this mesh in a first frame."""

    def __init__(self, gray: Gray, mesh: Points) -> None:
        self._size = len(mesh) - 1  # cells each way
        board_side = int(np.clip(_CELL_SIDE * self._size, _LEAST_BOARD_SIDE, _MOST_BOARD_SIDE))
        self._template_side = board_side + 2 * _BORDER
        self._straight_corners = _BORDER + UNIT_SQUARE * board_side
        self._pose = homography(self._straight_corners, mesh_corners(mesh))
        self._straight_mesh = transform(np.linalg.inv(self._pose), mesh)
        self._smoothed_mesh = mesh
        self._last_small_frame = _shrink(gray)
        self._template = self._straighten(gray)
        self._template_patches = self._cell_patches(self._template)
        self._features = self._find_features(gray, spacing=board_side / _FEATURES_ACROSS)

    def follow(self, gray: Gray) -> Sight | None:
        """Where the board is in the next frame, or None if it can't be aligned there."""
        small_before = self._last_small_frame
        small_now = _shrink(gray)
        self._last_small_frame = small_now
        if small_before.shape != small_now.shape:
            return None
        self._move_coarsely(gray, small_before, small_now)
        if not self._move_finely(gray):
            return None
        return self._sight_in(gray)

    def _find_features(self, gray: Gray, spacing: float) -> Points:
        """The template's strongest corners, in the part of it that the first frame shows."""
        steps = np.arange(0, self._template_side, _MASK_STEP)
        in_view = _is_inside(transform(self._pose, mesh_from_lines(steps, steps)), gray, _EDGE_MARGIN)
        mask = cv2.resize(in_view.astype(np.uint8), self._template.shape[:2], interpolation=cv2.INTER_NEAREST)
        found = cv2.goodFeaturesToTrack(self._template, _MOST_FEATURES, _LEAST_FEATURE_QUALITY, spacing, mask=mask)
        return np.empty((0, 2)) if found is None else found.reshape(-1, 2)

    def _move_coarsely(self, gray: Gray, small_before: Gray, small_now: Gray) -> None:
        """Move the pose by the motion between two shrunken frames, if that can be measured."""
        height, width = gray.shape
        small_height, small_width = small_now.shape
        to_small = scaling(small_width / width, small_height / height)
        points = transform(to_small @ self._pose, self._features[::2])  # Half of them are enough for this.
        in_view = _is_inside(points, small_before, _COARSE_EDGE_MARGIN)
        motion = align(small_before, small_now, points[in_view], _COARSE_WINDOW, _COARSE_LEVELS)
        if motion is not None:
            self._take_pose(np.linalg.inv(to_small) @ motion @ to_small @ self._pose)

    def _move_finely(self, gray: Gray) -> bool:
        """Move the pose until the straightened board lies on the template. Returns whether it could."""
        in_view = _is_inside(transform(self._pose, self._features), gray, _EDGE_MARGIN)
        correction = align(self._template, self._straighten(gray), self._features[in_view], _FINE_WINDOW, _FINE_LEVELS)
        if correction is None:
            return False
        return self._take_pose(self._pose @ correction)

    def _take_pose(self, pose: Floats) -> bool:
        """Take a new pose, unless no board could have moved so. Returns whether it was taken."""
        old_corners = transform(self._pose, self._straight_corners).astype(np.float32)
        new_corners = transform(pose, self._straight_corners).astype(np.float32)
        if not np.isfinite(new_corners).all() or not cv2.isContourConvex(new_corners):
            return False
        growth = area(new_corners) / area(old_corners)
        if not 1 / _MOST_AREA_CHANGE < growth < _MOST_AREA_CHANGE:
            return False
        self._pose = pose / pose[2, 2]
        return True

    def _sight_in(self, gray: Gray) -> Sight:
        """The board at its present pose, with each cell compared with the template's."""
        mesh = transform(self._pose, self._straight_mesh)
        movement = float(np.linalg.norm(mesh - self._smoothed_mesh, axis=-1).mean())
        share_followed = min(_LEAST_SHARE_FOLLOWED + movement / _JITTER, 1)
        self._smoothed_mesh = self._smoothed_mesh + (mesh - self._smoothed_mesh) * share_followed

        patches = self._cell_patches(self._straighten(gray))
        contrast = _contrast(patches)
        contrast_before = _contrast(self._template_patches)
        centres = (mesh[:-1, :-1] + mesh[1:, 1:]) / 2
        board_side = area(mesh_corners(mesh)) ** 0.5
        return Sight(
            mesh=self._smoothed_mesh,
            visible=_is_inside(centres, gray, _EDGE_MARGIN).ravel(),
            likeness=(patches * self._template_patches).sum(axis=1) / (contrast * contrast_before),
            ink=contrast / np.quantile(contrast, _USUAL_SYMBOL_QUANTILE),
            ink_before=contrast_before / np.quantile(contrast_before, _USUAL_SYMBOL_QUANTILE),
            speed=movement * self._size / board_side,
        )

    def _straighten(self, gray: Gray) -> Gray:
        """The board at its present pose as a square image, evenly lit."""
        corners = transform(self._pose, self._straight_corners)
        step = (area(corners) / area(self._straight_corners)) ** 0.5  # frame pixels to each straightened one
        levels = pyramid(gray) if step > _LONGEST_STEP else (gray,)
        halvings = int(np.log2(max(2 * step / _LONGEST_STEP, 1)))
        level = min(halvings, len(levels) - 1)
        to_level = scaling(2**-level, 2**-level) @ self._pose
        straight = cv2.warpPerspective(
            levels[level],
            to_level,
            (self._template_side, self._template_side),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return _evenly_lit(straight)

    def _cell_patches(self, straight: Gray) -> Floats:
        """The middle of every cell, as a vector with a mean of zero."""
        within_cell = np.linspace(*_PATCH_SPAN, _PATCH_SIDE)
        places = (np.arange(self._size)[:, None] + within_cell).ravel()
        blurred = cv2.blur(straight, _NOISE_BLUR)
        mosaic = sample((blurred,), self._straight_mesh, places, places).astype(np.float32)
        by_cell = mosaic.reshape(self._size, _PATCH_SIDE, self._size, _PATCH_SIDE).swapaxes(1, 2)
        patches = by_cell.reshape(-1, _PATCH_SIDE**2)
        centred: Floats = patches - patches.mean(axis=1, keepdims=True)
        return centred


def _contrast(patches: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(patches, axis=1) + _EPSILON
    return lengths


def _shrink(gray: Gray) -> Gray:
    while max(gray.shape) >= _COARSE_SIDE_LIMIT and min(gray.shape) > 1:
        gray = cv2.resize(gray, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return gray


def _evenly_lit(gray: Gray) -> Gray:
    """A picture with its lighting divided out, which optical flow would mistake for movement."""
    lighting = cv2.blur(gray, _LIGHTING_BLUR)
    return cv2.divide(cv2.GaussianBlur(gray, _NOISE_BLUR, 0), lighting, scale=_PAPER)


def _is_inside(points: Points, gray: Gray, margin: int) -> Bools:
    """Which points lie in a picture, at least `margin` pixels from its edge."""
    height, width = gray.shape
    within = (points >= margin) & (points < (width - margin, height - margin))
    return np.asarray(within.all(axis=-1))
