"""The warp stage: the board, square and upright."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Gray, Mask
from pipeline.core.geometry import UNIT_SQUARE, Frame, homography, mesh_from_lines
from pipeline.core.parameters import choice, slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, Shape, View
from pipeline.games.sudoku.stages.outline import Outlines
from pipeline.vision.sampling import rectify
from pipeline.vision.source import Source

SIDE = 416
START, END = 24, SIDE - 25  # Where the outline lands. The rest shows a border that lies a little outside it.
_SQUARE = START + UNIT_SQUARE * (END - START)


@dataclass(frozen=True)
class WarpParams:
    turn: int | None = choice(None, (0, 90, 180, 270), unit="°", help="Turns the board clockwise, to stand it upright.")
    mirror: str | None = choice(None, ("no", "yes"), help="Undoes a mirror, such as a front camera's, before turning.")
    smoothing: float = slider(
        0.0, 0.0, 4.0, unit="px", help="Blurs the board before its lines are sought. Hides moire."
    )


@dataclass(frozen=True, eq=False)
class Warp:
    gray: Gray
    known: Mask  # what lies inside the picture
    frame: Frame
    told: bool  # whether the turn was set, by a person or by a guess


def warp(outlines: Outlines, source: Source, params: WarpParams) -> Outcome[Warp]:
    """Undo the perspective and the bend of the page's edges."""
    assert outlines.chosen is not None
    turn, mirrored = params.turn or 0, params.mirror == "yes"
    corners = np.roll(UNIT_SQUARE[[1, 0, 3, 2]] if mirrored else UNIT_SQUARE, turn // 90, axis=0)
    frame = outlines.chosen.frame.after(homography(_SQUARE, corners))
    gray = cv2.cvtColor(rectify(source.levels, frame, SIDE), cv2.COLOR_RGB2GRAY)
    if params.smoothing:
        gray = cv2.GaussianBlur(gray, (0, 0), params.smoothing)
    eighths = np.arange(3.5, SIDE, 8)
    covered = source.covers(frame.to_source(mesh_from_lines(eighths, eighths))).astype(np.uint8) * 255
    known = cv2.resize(covered, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST)
    return Outcome(Warp(gray, known, frame, params.turn is not None), {"turn": turn, "mirror": params.mirror or "no"})


def _views(output: Warp, _outlines: Outlines, _source: Source) -> list[View]:
    return [ImageView("Straightened", output.gray, output.frame, (Shape(_SQUARE[None], "other", closed=True),))]


WARP = Stage("warp", ("outline", "source"), warp, _views, WarpParams)
