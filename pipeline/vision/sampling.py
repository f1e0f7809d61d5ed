"""Resizing and resampling a picture without losing its thin lines.

A picture is passed as `levels`, its pyramid: the picture itself, then halved again and again.
"""

from collections.abc import Callable

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Image, Points, Rgb
from pipeline.core.geometry import ImageFrame, mesh_from_lines, mesh_shape

_Conversion = Callable[[Image], Image]

_SMALLEST_LEVEL = 200  # pixels on the shorter side; nothing is sampled more coarsely
_LONGEST_STEP = 1.5  # Bilinear sampling skips pixels, and so thin lines, at longer steps.
_MAP_NODES = 25  # A smooth mapping is exact to a fraction of a pixel between this many nodes.


def pyramid(image: Image) -> tuple[Image, ...]:
    levels = [image]
    while min(levels[-1].shape[:2]) >= 2 * _SMALLEST_LEVEL:
        levels.append(_halved(levels[-1]))
    return tuple(levels)


def halved_to_fit(levels: tuple[Image, ...], mesh: Points, pitch: int) -> tuple[Image, ...]:
    """The pyramid, carried on until a mesh can be sampled from it at this many pixels for a cell."""
    side = _mean_cell_side(mesh)
    while side / 2 ** (len(levels) - 1) > _LONGEST_STEP * pitch and min(levels[-1].shape[:2]) > 1:
        levels = (*levels, _halved(levels[-1]))
    return levels


def _halved(image: Image) -> Image:
    height, width = image.shape[:2]
    even_sided = image[: height // 2 * 2, : width // 2 * 2]
    return cv2.resize(even_sided, (width // 2, height // 2), interpolation=cv2.INTER_AREA)


def resized(levels: tuple[Image, ...], long_side: int) -> Image:
    """The picture with a longer side of this length."""
    level = _smallest_level_of_at_least(levels, long_side)
    factor = long_side / max(level.shape[:2])
    height = max(1, round(level.shape[0] * factor))
    width = max(1, round(level.shape[1] * factor))
    interpolation = cv2.INTER_AREA if factor < 1 / _LONGEST_STEP else cv2.INTER_LINEAR
    return cv2.resize(level, (width, height), interpolation=interpolation)


def gray_at(levels: tuple[Rgb, ...], long_side: int) -> Gray:
    """The picture in grey, with a longer side of this length."""
    gray = cv2.cvtColor(_smallest_level_of_at_least(levels, long_side), cv2.COLOR_RGB2GRAY)
    return resized((gray,), long_side)


def _smallest_level_of_at_least(levels: tuple[Image, ...], long_side: int) -> Image:
    for level in reversed(levels):
        if max(level.shape[:2]) >= long_side:
            return level
    return levels[0]


def rectify(levels: tuple[Image, ...], frame: ImageFrame, side: int, convert: _Conversion = np.asarray) -> Image:
    """The square image that has this frame."""
    nodes = np.linspace(0, side - 1, _MAP_NODES)
    mesh = frame.to_source(mesh_from_lines(nodes, nodes))
    positions = np.linspace(0, _MAP_NODES - 1, side)
    return sample(levels, mesh, positions, positions, convert)


def sample(
    levels: tuple[Image, ...], mesh: Points, rows: Floats, columns: Floats, convert: _Conversion = np.asarray
) -> Image:
    """Resample a picture at fractional rows and columns of a mesh, from the level that fits the step.

    That level is converted first, since one channel is resampled more quickly than three.
    """
    step = _mean_cell_side(mesh) * (rows[1] - rows[0])
    halvings = np.ceil(np.log2(max(step, 1e-6) / _LONGEST_STEP))
    level = int(np.clip(halvings, 0, len(levels) - 1))
    nodes = ((mesh + 0.5) / 2**level - 0.5).astype(np.float32)  # Scaled about the first pixel's corner.
    down = _interpolation_matrix(rows, mesh.shape[0])
    across = _interpolation_matrix(columns, mesh.shape[1])
    xs = down @ nodes[..., 0] @ across.T
    ys = down @ nodes[..., 1] @ across.T
    return cv2.remap(convert(levels[level]), xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def places_in(mesh: Points, rows: Floats, columns: Floats) -> Points:
    """The points at fractional rows and columns of a mesh."""
    down = _interpolation_matrix(rows, mesh.shape[0])
    across = _interpolation_matrix(columns, mesh.shape[1])
    return np.stack([down @ mesh[..., axis] @ across.T for axis in (0, 1)], axis=-1)


def in_every_cell(mesh: Points, within_cell: Floats) -> tuple[Floats, Floats]:
    """The fractional rows and columns of a mesh that lie at these shares of each cell's side."""
    rows, columns = mesh_shape(mesh)
    down = np.arange(rows)[:, None] + within_cell
    across = np.arange(columns)[:, None] + within_cell
    return down.ravel(), across.ravel()


def pixel_centres(mesh: Points, pitch: int) -> tuple[Floats, Floats]:
    """The fractional rows and columns of a mesh at which it is straightened, with `pitch` pixels for a cell."""
    rows, columns = mesh_shape(mesh)
    down = (np.arange(rows * pitch) + 0.5) / pitch
    across = (np.arange(columns * pitch) + 0.5) / pitch
    return down, across


def _mean_cell_side(mesh: Points) -> float:
    down, across = mesh[1:] - mesh[:-1], mesh[:, 1:] - mesh[:, :-1]
    height, width = (cv2.mean(np.hypot(steps[..., 0], steps[..., 1]))[0] for steps in (down, across))
    return float((height * width) ** 0.5)


def _interpolation_matrix(positions: Floats, nodes: int) -> Floats:
    """A row of weights for each position, which interpolates linearly between nodes and carries on past the ends."""
    node_before = np.clip(np.floor(positions).astype(int), 0, nodes - 2)
    beyond = positions - node_before
    rows = np.arange(len(positions))
    weights = np.zeros((len(positions), nodes), np.float32)
    weights[rows, node_before] = 1 - beyond
    weights[rows, node_before + 1] = beyond
    return weights
