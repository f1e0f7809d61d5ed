"""Video of a board, with its true corners in every frame."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from models.training.generator.board import draw_board
from models.training.generator.camera import Shot, expose
from models.training.generator.pose import pose_for
from models.training.generator.scene import blank_page
from models.training.generator.sheet import Sheet
from models.training.generator.style import Style
from pipeline.core.arrays import Points, Rgb
from pipeline.core.geometry import mesh_corners

_PLAIN_BACKDROP = 110  # a grey level
_FRAMES_PER_SWAY = 120  # four seconds

# How far a hand-held camera sways each way, in the units of `Shot`.
_ZOOM_SWAY = 0.12
_TILT_SWAY = 0.1
_SIDEWAYS_SWAY = 0.08
_VERTICAL_SWAY = 0.03


class BoardPicture(NamedTuple):
    """A page or a frame, and where the board's corners are in it."""

    image: Rgb
    corners: Points


def page_with(sheet: Sheet) -> BoardPicture:
    """A plain printed puzzle, to be filmed."""
    style = Style()
    page, at = blank_page(sheet.size, style, margin=2)
    mesh = draw_board(page, at, sheet, style, np.random.default_rng(0))
    return BoardPicture(page, mesh_corners(mesh))


def film(page: Rgb, corners: Points, shots: Iterable[Shot], backdrop: Rgb | None = None) -> Iterator[BoardPicture]:
    """A frame for each shot."""
    exposure_rng = np.random.default_rng(1)
    for shot in shots:
        # Each pose starts from the same seed, so that the page keeps its bend and tilts about one axis.
        pose = pose_for(corners, shot, np.random.default_rng(0))
        width, height = shot.size
        behind = np.full((height, width, 3), _PLAIN_BACKDROP, np.uint8) if backdrop is None else backdrop
        frame = expose(pose.project(page, behind), shot, exposure_rng)
        yield BoardPicture(frame, pose.to_picture(corners))


def hand_held(start: Shot, frames: int, turn: float = 12) -> Iterator[Shot]:
    """A sway that returns to where it began, and turns by up to `turn` degrees each way."""
    start_x, start_y = start.shift
    for phase in np.arange(frames) * 2 * np.pi / _FRAMES_PER_SWAY:
        yield replace(
            start,
            fill=start.fill * (1 + _ZOOM_SWAY * np.sin(phase)),
            angle=start.angle + turn * np.sin(phase),
            tilt=start.tilt + _TILT_SWAY * np.sin(2 * phase),
            shift=(start_x + _SIDEWAYS_SWAY * np.sin(2 * phase), start_y + _VERTICAL_SWAY * np.sin(3 * phase)),
        )
