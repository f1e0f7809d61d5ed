"""Photographing a page: its bend, the angle of view, the light and the sensor."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.training.generator.clutter import texture
from models.training.generator.paint import smooth_noise
from pipeline.core.arrays import Floats, Points, Rgb
from pipeline.core.geometry import homography, mesh_from_lines, transform

_KNOTS = 48  # The bend is a smooth field on a grid this fine.


@dataclass(frozen=True)
class Shot:
    """The default is a flat, sharp, upright picture."""

    size: tuple[int, int] = (640, 640)
    fill: float = 0.8  # the board's side, as a share of the picture's shorter one
    angle: float = 0  # degrees
    tilt: float = 0  # how much the near edge outgrows the far one
    shift: tuple[float, float] = (0, 0)  # as a share of the picture
    bend: float = 0  # as a share of the board's side
    shadow: float = 0
    glare: float = 0
    exposure: float = 1
    moire: float = 0
    blur: float = 0  # pixels
    shake: float = 0  # pixels
    noise: float = 0  # grey levels
    quality: int = 0  # of JPEG; 0 leaves it uncompressed


def random_shot(rng: np.random.Generator, size: tuple[int, int], fill: float, cells: int, screenshot: bool) -> Shot:
    room = np.maximum(1 - fill * min(size) / np.array(size), 0.03) / 2
    shift = rng.uniform(-room, room)
    pitch = fill * min(size) / cells
    if screenshot:
        return Shot(size, fill, shift=(shift[0], shift[1]), quality=int(rng.choice([0, 0, 50, 80])))
    exposure = rng.uniform(0.6, 1.1) if rng.random() < 0.85 else rng.uniform(0.2, 0.6)
    return Shot(
        size,
        fill,
        angle=rng.normal(0, 4) if rng.random() < 0.7 else rng.uniform(-45, 45),
        tilt=rng.choice([0.05, 0.15, 0.45]) * rng.random(),
        shift=(0.7 * shift[0], 0.7 * shift[1]),
        bend=rng.choice([0, 0.015, 0.055]) * rng.random(),
        shadow=rng.choice([0.2, 0.4, 0.8]) * rng.random(),
        glare=rng.choice([0, 0, 0, 0.75]) * rng.random(),
        exposure=exposure,
        moire=rng.choice([0] * 7 + [0.16]) * rng.random(),
        blur=pitch * rng.choice([0.015, 0.03, 0.06]) * rng.uniform(0.3, 1),
        shake=pitch * rng.choice([0] * 6 + [0.16]) * rng.random(),
        noise=exposure * rng.choice([2, 4, 10]) * rng.random(),
        quality=int(rng.integers(35, 96)),
    )


@dataclass(frozen=True, eq=False)
class Pose:
    """Where each point of a page lands in the picture."""

    matrix: Floats
    stray: Floats  # in the picture's pixels, on a coarse grid over it
    size: tuple[int, int]

    def to_picture(self, points: Points) -> Points:
        landed = flat = transform(self.matrix, points)
        for _ in range(10):
            knots = (landed / np.subtract(self.size, 1) * (_KNOTS - 1)).astype(np.float32).reshape(1, -1, 2)
            stray = cv2.remap(self.stray, knots[..., 0], knots[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
            landed = flat - stray.reshape(flat.shape)
        return landed

    def project(self, page: Rgb, backdrop: Rgb) -> Rgb:
        width, height = self.size
        knots = mesh_from_lines(np.linspace(0, width - 1, _KNOTS), np.linspace(0, height - 1, _KNOTS))
        coarse = transform(np.linalg.inv(self.matrix), knots + self.stray).astype(np.float32)
        spread = np.diag([(_KNOTS - 1) / (width - 1), (_KNOTS - 1) / (height - 1), 0])[:2]
        dense = cv2.warpAffine(coarse, spread, self.size, None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, 1)
        step = float(np.median(np.linalg.norm(np.diff(coarse, axis=1), axis=-1))) * (_KNOTS - 1) / width
        if step > 1.2:
            page = cv2.GaussianBlur(page, (0, 0), 0.4 * step)
        return cv2.remap(page, dense[..., 0], dense[..., 1], cv2.INTER_LINEAR, backdrop.copy(), cv2.BORDER_TRANSPARENT)


def pose_for(corners: Points, shot: Shot, rng: np.random.Generator) -> Pose:
    """A pose that puts the board with these corners where the shot asks."""
    side, toward = shot.fill * min(shot.size), rng.uniform(0, 2 * np.pi)
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
    axis = np.array([np.cos(toward), np.sin(toward)])
    depth = square @ axis
    tilted = (square - 0.6 * shot.tilt * depth[:, None] * axis) / (1 + shot.tilt * depth[:, None])
    turned = transform(np.vstack([cv2.getRotationMatrix2D((0, 0), shot.angle, side), [0, 0, 1]]), tilted)
    middle = (0.5 + np.array(shot.shift)) * shot.size - 0.5
    knots = int(np.clip(rng.uniform(2, 3.2) * max(shot.size) / side, 3, 9))
    stray = np.dstack([smooth_noise(rng, (_KNOTS, _KNOTS), knots) for _ in range(2)]) * np.float32(shot.bend * side)
    return Pose(homography(corners, turned + middle), stray, shot.size)


def photograph(page: Rgb, pose: Pose, shot: Shot, rng: np.random.Generator) -> Rgb:
    return expose(pose.project(page, texture(rng, shot.size)), shot, rng)


def expose(picture: Rgb, shot: Shot, rng: np.random.Generator) -> Rgb:
    """Light the picture and put it through a lens and a sensor."""
    if shot.shadow or shot.glare or shot.moire or shot.exposure != 1:
        picture = _light(picture, shot, rng)
    if shot.shake >= 2:
        kernel = np.zeros((int(shot.shake) | 1,) * 2, np.float32)
        kernel[len(kernel) // 2] = 1
        spin = cv2.getRotationMatrix2D((len(kernel) // 2,) * 2, rng.uniform(0, 180), 1)
        streak = cv2.warpAffine(kernel, spin, kernel.shape[:2])
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    if shot.blur:
        picture = cv2.GaussianBlur(picture, (0, 0), shot.blur)
    if shot.noise:
        grain = rng.integers(-32, 33, picture.shape[:2], dtype=np.int8)
        picture = cv2.addWeighted(picture, 1, cv2.merge([grain] * 3), shot.noise / 19, 0, dtype=cv2.CV_8U)
    if shot.quality:
        _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, shot.quality])
        picture = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return picture


def _light(picture: Rgb, shot: Shot, rng: np.random.Generator) -> Rgb:
    edge = np.clip(smooth_noise(rng, shot.size, int(rng.integers(2, 6))) * rng.choice([0.6, 3, 30]), -0.5, 0.5) + 0.5
    gain = shot.exposure * (1 - shot.shadow * edge)
    if shot.moire:
        xs, ys = (np.arange(side, dtype=np.float32) * float(rng.uniform(-1.5, 1.5)) for side in shot.size)
        gain *= 1 + shot.moire * np.sin(xs + ys[:, None] + 14 * smooth_noise(rng, shot.size, 3))
    if shot.glare:
        wash = cv2.merge([np.clip(smooth_noise(rng, shot.size, 5) - 0.2, 0, 1) * np.float32(shot.glare)] * 3)
        picture = cv2.add(picture, cv2.multiply(255 - picture, wash, dtype=cv2.CV_8U))
    tinted = cv2.merge([(gain * tint).astype(np.float32) for tint in rng.normal(1, 0.04, 3).tolist()])
    return cv2.multiply(picture, tinted, dtype=cv2.CV_8U)
