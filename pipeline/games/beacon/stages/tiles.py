"""The tiles stage: what stands on each tile."""

from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Floats, Mask, Rgb
from pipeline.core.parameters import Span, slider, span
from pipeline.core.stage import Stage
from pipeline.core.views import GalleryView, View
from pipeline.games.beacon.stages.lattice import CLEAR_ARROW, Tiling
from pipeline.games.beacon.stages.water import Balanced
from pipeline.vision.colour import hsv_mask
from pipeline.vision.crops import cut
from pipeline.vision.networks import sigmoid, softmax
from pipeline.vision.source import Source

NO_TILE, KINDS, TURNS = ".", "oBL", ("", ">", "v", "<")
TOKENS = (NO_TILE, *(kind + turn for turn in TURNS for kind in KINDS))
_SIDE = 96
_MARGIN = 0.07  # Between loosely laid tiles, a brown table could pass for red.
_SHARPNESS = 11  # How quickly, with the logarithm of the red area, one kind gives way to the next.
_CHANCE_RESPONSE = CLEAR_ARROW - 0.08  # Less says nothing.
_TURNS_ARE_RARE = 2.5
_ARROW_SPREAD = 0.03  # A lead of this much in response makes a direction e times likelier.


@dataclass(frozen=True)
class TilesParams:
    hue: Span = span((-25, 22), -90, 450, unit="°", help="The hue of buoys and lighthouses. It wraps.")
    saturation: Span = span((42, 100), 0, 100, unit="%", help="How strong their colour is.")
    value: Span = span((24, 100), 0, 100, unit="%", help="How bright they are.")
    buoy: float = slider(0.2, 0.02, 2.0, unit="%", help="A tile with this share of red has a buoy.")
    lighthouse: float = slider(2.2, 0.3, 8.0, unit="%", help="A tile with this share of red has a lighthouse.")


@dataclass(frozen=True, eq=False)
class Tiles:
    """The arrays start with the board's shape."""

    crops: Rgb
    red: Mask
    chances: Floats  # of each token


def tiles(tiling: Tiling, balanced: Balanced, source: Source, params: TilesParams) -> Tiles:
    """Cut out each tile and measure its red: none is plain, a little is a buoy, much is a lighthouse."""
    shape = (*tiling.present.shape, _SIDE, _SIDE)
    crops = balanced.applied_to(cut(source.levels, tiling.mesh, _MARGIN, _SIDE).reshape(-1, _SIDE, 3))
    red = hsv_mask(crops, params.hue, params.saturation, params.value).reshape(shape) * tiling.present[..., None, None]
    size = np.log(100 * (red > 0).mean(axis=(2, 3)) + 1e-3)
    some, much = (
        sigmoid(_SHARPNESS / 2 * (size - np.log(params.buoy))),
        sigmoid(_SHARPNESS * (size - np.log(params.lighthouse))),
    )
    kinds = np.stack([1 - some, some * (1 - much), some * much], axis=-1)
    turns = softmax(np.maximum(tiling.arrows, _CHANCE_RESPONSE) / _ARROW_SPREAD + (_TURNS_ARE_RARE, 0, 0, 0))
    # Where the artwork and the arrow leave it open whether there is a tile, the place is doubtful.
    evidence = sigmoid(20 * (tiling.artwork - 0.5) + 15 * np.maximum(tiling.arrows.max(axis=2) - _CHANCE_RESPONSE, 0))
    there = np.where(tiling.present, np.maximum(evidence, 0.6), np.minimum(evidence, 0.4))[..., None]
    standing = (turns[..., None] * kinds[..., None, :]).reshape(*shape[:2], -1)
    return Tiles(crops.reshape(*shape, 3), red, np.concatenate([1 - there, there * standing], axis=-1))


def _views(found: Tiles, *_: object) -> list[View]:
    chances = found.chances.reshape(-1, len(TOKENS))
    captions = tuple(f"{TOKENS[row.argmax()]}  {row.max():.0%}" for row in chances)
    shares = tuple(f"{share:.2%}" if share else "" for share in (found.red > 0).mean(axis=(2, 3)).ravel())
    return [
        GalleryView("Tiles", found.crops, captions, "o plain, B buoy, L lighthouse; > v < if it is turned."),
        GalleryView("Red", found.red, shares, "Under each tile: its share of red."),
    ]


TILES = Stage("tiles", ("lattice", "balance", "source"), tiles, _views, TilesParams)
