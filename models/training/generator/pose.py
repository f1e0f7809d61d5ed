"""Where a page lies in a picture: a perspective, and a smooth bend on top of it."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.training.generator.camera import Shot
from models.training.generator.paint import smooth_noise
from pipeline.core.arrays import Floats, Points, Rgb
from pipeline.core.geometry import UNIT_SQUARE, homography, mesh_from_lines, transform

_KNOTS = 48  # along each side of the coarse grid that holds the bend
_INVERSION_ROUNDS = 10  # A bend is gentle, so these bring a point to well within a pixel.
_FORESHORTENING = 0.6  # how much shorter a board looks along its slope, for each unit of tilt
_ALIASING_STEP = 1.2  # With more pixels of the page than this to one of the picture, the page is blurred first.
_BLUR_PER_STEP = 0.4


@dataclass(frozen=True, eq=False)
class Pose:
    """Where each point of a page lands in the picture.

    The picture's point p shows what `matrix` alone would put at p + bend(p).
    """

    matrix: Floats  # from the page to the picture, were the page flat
    bend: Floats  # (_KNOTS, _KNOTS, 2) offsets in pixels, spread evenly over the picture
    size: tuple[int, int]  # of the picture

    def to_picture(self, points: Points) -> Points:
        """The bend is known by where a point lands, so that is guessed, and the guess improved in rounds."""
        flat = transform(self.matrix, points)
        landed = flat
        for _ in range(_INVERSION_ROUNDS):
            landed = flat - self._bend_at(landed)
        return landed

    def project(self, page: Rgb, backdrop: Rgb) -> Rgb:
        """The picture of a page that lies on a backdrop."""
        width, height = self.size
        knots = mesh_from_lines(np.linspace(0, width - 1, _KNOTS), np.linspace(0, height - 1, _KNOTS))
        knots_on_page = transform(np.linalg.inv(self.matrix), knots + self.bend).astype(np.float32)
        sources = self._for_every_pixel(knots_on_page)

        knot_spacings = np.linalg.norm(np.diff(knots_on_page, axis=1), axis=-1)
        page_pixels_per_pixel = float(np.median(knot_spacings)) * (_KNOTS - 1) / width
        if page_pixels_per_pixel > _ALIASING_STEP:
            page = cv2.GaussianBlur(page, (0, 0), _BLUR_PER_STEP * page_pixels_per_pixel)
        picture = backdrop.copy()
        return cv2.remap(page, sources[..., 0], sources[..., 1], cv2.INTER_LINEAR, picture, cv2.BORDER_TRANSPARENT)

    def _bend_at(self, points: Points) -> Floats:
        in_knots = points / np.subtract(self.size, 1) * (_KNOTS - 1)
        row = in_knots.astype(np.float32).reshape(1, -1, 2)
        offsets = cv2.remap(self.bend, row[..., 0], row[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return offsets.reshape(points.shape)

    def _for_every_pixel(self, at_knots: Floats) -> Floats:
        """Interpolate between the knots. Unlike cv2.resize, this puts the outer ones on the outer pixels."""
        width, height = self.size
        pixel_to_knot = np.array([[(_KNOTS - 1) / (width - 1), 0, 0], [0, (_KNOTS - 1) / (height - 1), 0]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(at_knots, pixel_to_knot, self.size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def pose_for(corners: Points, shot: Shot, rng: np.random.Generator) -> Pose:
    """A pose that puts the board with these corners on the page where the shot asks."""
    board_side = shot.fill * min(shot.size)
    tilted = _tilted_square(shot.tilt, slope_angle=rng.uniform(0, 2 * np.pi))
    turn_and_scale = np.vstack([cv2.getRotationMatrix2D((0, 0), shot.angle, board_side), [0, 0, 1]])
    middle = (0.5 + np.array(shot.shift)) * shot.size - 0.5
    corners_in_picture = transform(turn_and_scale, tilted) + middle
    return Pose(homography(corners, corners_in_picture), _random_bend(shot, board_side, rng), shot.size)


def _tilted_square(tilt: float, slope_angle: float) -> Points:
    """The corners of a unit square about the origin, in perspective, as it slopes away in one direction."""
    square = UNIT_SQUARE - 0.5
    downhill = np.array([np.cos(slope_angle), np.sin(slope_angle)])
    depth = (square @ downhill)[:, None]
    foreshortened = square - _FORESHORTENING * tilt * depth * downhill
    tilted: Points = foreshortened / (1 + tilt * depth)
    return tilted


def _random_bend(shot: Shot, board_side: float, rng: np.random.Generator) -> Floats:
    turns_across_board = rng.uniform(2, 3.2)
    turns = int(np.clip(turns_across_board * max(shot.size) / board_side, 3, 9))
    bend_x = smooth_noise(rng, (_KNOTS, _KNOTS), turns)
    bend_y = smooth_noise(rng, (_KNOTS, _KNOTS), turns)
    bend: Floats = np.dstack([bend_x, bend_y]) * np.float32(shot.bend * board_side)
    return bend
