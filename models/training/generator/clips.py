"""Video of a board, with its true corners in every frame."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from models.training.generator.board import draw_board
from models.training.generator.camera import Shot, expose, pose_for
from models.training.generator.scene import blank_page
from models.training.generator.sheet import Sheet
from models.training.generator.style import Style
from pipeline.core.arrays import Points, Rgb
from pipeline.core.geometry import mesh_corners


def page_with(sheet: Sheet) -> tuple[Rgb, Points]:
    page, at = blank_page(len(sheet.cells), Style(), margin=2)
    return page, mesh_corners(draw_board(page, at, sheet, Style(), np.random.default_rng(0)))


def film(
    page: Rgb, corners: Points, shots: Iterable[Shot], backdrop: Rgb | None = None
) -> Iterator[tuple[Rgb, Points]]:
    """The page keeps its bend and tilts about one axis; only the sensor's noise is new in each frame."""
    noise = np.random.default_rng(1)
    for shot in shots:
        pose = pose_for(corners, shot, np.random.default_rng(0))
        behind = np.full((shot.size[1], shot.size[0], 3), 110, np.uint8) if backdrop is None else backdrop
        yield expose(pose.project(page, behind), shot, noise), pose.to_picture(corners)


def hand_held(start: Shot, frames: int, turn: float = 12) -> Iterator[Shot]:
    """A sway that ends where it began, with a period of four seconds."""
    for phase in np.arange(frames) * 2 * np.pi / 120:
        yield replace(
            start,
            fill=start.fill * (1 + 0.12 * np.sin(phase)),
            angle=start.angle + turn * np.sin(phase),
            tilt=start.tilt + 0.1 * np.sin(2 * phase),
            shift=(start.shift[0] + 0.08 * np.sin(2 * phase), start.shift[1] + 0.03 * np.sin(3 * phase)),
        )
