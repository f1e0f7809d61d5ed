"""The warp stage: the board, straight and upright, in a square whatever its shape."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Gray
from pipeline.core.geometry import UNIT_SQUARE, ImageFrame, homography, mesh_from_lines
from pipeline.core.parameters import choice, slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, Shape, View
from pipeline.grid.outline import Outlines
from pipeline.vision.source import Source

SIDE = 416  # of the straightened image, in pixels; about 15 for each cell of the largest board
START = 24  # The outline's first row and column in it. The margin shows a border that lies a little outside.
END = SIDE - 1 - START  # And its last.
SPAN = END - START

_SQUARE = START + UNIT_SQUARE * SPAN
_MIRRORED_SQUARE = UNIT_SQUARE[[1, 0, 3, 2]]
_FEW_NODES = 7  # each way. Mostly all of the board is in the picture, which these show.
_BLOCK = 8  # pixels. Whether the picture reaches there is worked out once for each block, which is quicker.


@dataclass(frozen=True)
class WarpParams:
    turn: int | None = choice(None, (0, 90, 180, 270), unit="°", help="Turns the board clockwise, to stand it upright.")
    mirror: str | None = choice(None, ("no", "yes"), help="Undoes a mirror, such as a front camera's, before turning.")
    smoothing: float = slider(
        0.0, 0.0, 4.0, unit="px", help="Blurs the board before its lines are sought. Hides moire."
    )


@dataclass(frozen=True, eq=False)
class Warp:
    """The straightened board."""

    gray: Gray
    known: Bools  # what lies inside the picture
    frame: ImageFrame
    turn_is_set: bool  # by a person or by a guess
    outlines: Outlines  # of which it is the chosen one
    turn: int = 0
    mirrored: bool = False

    @property
    def size(self) -> int | None:
        """If the outline was made from the board's cells, which show it."""
        return self.outlines.chosen.size if self.outlines.chosen else None


def warp(outlines: Outlines, source: Source, params: WarpParams) -> Outcome[Warp]:
    """Undo the perspective and the bend of the page's edges."""
    assert outlines.chosen is not None
    turn = params.turn or 0
    mirror = params.mirror or "no"
    unturned = _MIRRORED_SQUARE if mirror == "yes" else UNIT_SQUARE
    corners = np.roll(unturned, turn // 90, axis=0)
    frame = outlines.chosen.frame.after(homography(_SQUARE, corners))

    gray = source.straightened(frame, SIDE)
    if params.smoothing:
        gray = cv2.GaussianBlur(gray, (0, 0), params.smoothing)
    turn_is_set = params.turn is not None
    output = Warp(gray, _known(frame, source), frame, turn_is_set, outlines, turn, mirrored=mirror == "yes")
    return Outcome(output, {"turn": turn, "mirror": mirror})


def _known(frame: ImageFrame, source: Source) -> Bools:
    middles = np.arange((_BLOCK - 1) / 2, SIDE, _BLOCK)
    few = np.linspace(0, SIDE - 1, _FEW_NODES)
    if source.covers(frame.to_source(mesh_from_lines(few, few))).all():
        return np.ones((SIDE, SIDE), bool)
    blocks = source.covers(frame.to_source(mesh_from_lines(middles, middles)))
    return blocks.repeat(_BLOCK, axis=1).repeat(_BLOCK, axis=0)


def _views(output: Warp, _outlines: Outlines, _source: Source) -> list[View]:
    outline = Shape(_SQUARE[None], "other", closed=True)
    legend = "" if output.known.all() else "Black: outside the picture. Later stages see its edge drawn out there."
    return [ImageView("Straightened", output.gray * output.known, output.frame, (outline,), legend=legend)]


WARP = Stage("warp", ("outline", "enhance"), warp, _views, WarpParams)
