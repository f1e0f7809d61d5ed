"""The source stage, which every game starts with, and sampling from it at any scale."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Image, Points, Rgb
from pipeline.core.geometry import Frame, mesh_from_lines, scaling
from pipeline.core.stage import Stage
from pipeline.core.views import ImageView, View

WORKING_SIZE = 640  # The long side of the picture in which boards are looked for.
_SMALLEST_LEVEL = 200
_LONGEST_STEP = 1.5  # Bilinear sampling skips pixels, and so thin lines, at longer steps.
_MAP_NODES = 25  # A smooth mapping is exact to a fraction of a pixel between this many nodes.


@dataclass(frozen=True, eq=False)
class Source:
    levels: tuple[Rgb, ...]  # the picture, then halved again and again
    gray: Gray  # at the working size

    @property
    def image(self) -> Rgb:
        return self.levels[0]

    @property
    def frame(self) -> Frame:
        """The frame of any image of the working size."""
        return self.frame_of(self.gray)

    def frame_of(self, resized: Image) -> Frame:
        (height, width), (rows, columns) = self.image.shape[:2], resized.shape[:2]
        return Frame(scaling(width / columns, height / rows))

    def covers(self, points: Points) -> Floats:
        """Whether each point lies in the picture."""
        height, width = self.image.shape[:2]
        return np.asarray(((points >= -0.5) & (points <= (width - 0.5, height - 0.5))).all(axis=-1))


def source(image: Rgb) -> Source:
    """The picture, and a grey copy at a fixed working size so that no setting depends on the camera."""
    levels = pyramid(image)
    return Source(levels, gray_at(levels, WORKING_SIZE))


def pyramid(image: Image) -> tuple[Image, ...]:
    levels = [image]
    while min(levels[-1].shape[:2]) >= 2 * _SMALLEST_LEVEL:
        height, width = levels[-1].shape[:2]
        even = levels[-1][: height // 2 * 2, : width // 2 * 2]
        levels.append(cv2.resize(even, (width // 2, height // 2), interpolation=cv2.INTER_AREA))
    return tuple(levels)


def resized(levels: tuple[Image, ...], long_side: int) -> Image:
    """The picture with a longer side of this length."""
    level = _level_for(levels, long_side)
    factor = long_side / max(level.shape[:2])
    size = max(1, round(level.shape[1] * factor)), max(1, round(level.shape[0] * factor))
    return cv2.resize(level, size, interpolation=cv2.INTER_AREA if factor < 1 / _LONGEST_STEP else cv2.INTER_LINEAR)


def gray_at(levels: tuple[Rgb, ...], long_side: int) -> Gray:
    return resized((cv2.cvtColor(_level_for(levels, long_side), cv2.COLOR_RGB2GRAY),), long_side)


def _level_for(levels: tuple[Image, ...], long_side: int) -> Image:
    return next((level for level in reversed(levels) if max(level.shape[:2]) >= long_side), levels[0])


def sample(levels: tuple[Image, ...], mesh: Points, rows: Floats, columns: Floats) -> Image:
    """Resample a picture at fractional rows and columns of a mesh, from the level that fits the step."""
    down, across = _blend(rows, mesh.shape[0]), _blend(columns, mesh.shape[1])
    cell = np.sqrt(np.prod([np.linalg.norm(np.diff(mesh, axis=axis), axis=-1).mean() for axis in (0, 1)]))
    step = cell * (rows[1] - rows[0])
    index = int(np.clip(np.ceil(np.log2(max(step, 1e-6) / _LONGEST_STEP)), 0, len(levels) - 1))
    nodes = ((mesh + 0.5) / 2**index - 0.5).astype(np.float32)
    xs, ys = (down @ nodes[..., axis] @ across.T for axis in (0, 1))
    return cv2.remap(levels[index], xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def rectify(levels: tuple[Image, ...], frame: Frame, side: int) -> Image:
    """The square image that has this frame."""
    nodes = np.linspace(0, side - 1, _MAP_NODES)
    steps = np.linspace(0, _MAP_NODES - 1, side)
    return sample(levels, frame.to_source(mesh_from_lines(nodes, nodes)), steps, steps)


def _blend(positions: Floats, nodes: int) -> Floats:
    """The matrix that interpolates linearly between nodes, and carries on past the ends."""
    below = np.clip(np.floor(positions).astype(int), 0, nodes - 2)
    weights = np.zeros((len(positions), nodes), np.float32)
    weights[np.arange(len(positions)), below] = 1 - (positions - below)
    weights[np.arange(len(positions)), below + 1] = positions - below
    return weights


def _views(output: Source, _image: Rgb) -> list[View]:
    return [ImageView("Picture", output.image), ImageView("Grey, at the working size", output.gray, output.frame)]


SOURCE = Stage("source", ("image",), source, _views)
