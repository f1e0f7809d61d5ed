"""The tiles stage: what stands on each tile."""

from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Floats, Mask, Rgb
from pipeline.core.parameters import Span, slider, span
from pipeline.core.stage import Stage
from pipeline.core.views import GalleryView, View
from pipeline.games.beacon.finding.evidence import CLEAR_ARROW
from pipeline.games.beacon.rules import TOKENS
from pipeline.games.beacon.stages.balance import Balanced
from pipeline.games.beacon.stages.lattice import Places, Tiling
from pipeline.vision.colour import hsv_mask
from pipeline.vision.crops import cut
from pipeline.vision.networks import sigmoid, softmax
from pipeline.vision.source import Source

_SIDE = 96  # of a crop, in pixels
_MARGIN = 0.07  # Between loosely laid tiles, a brown table could pass for red.

# A tile's kind: how quickly, with the logarithm of the red area, one gives way to the next.
_BUOY_SHARPNESS = 5.5
_LIGHTHOUSE_SHARPNESS = 11
_LEAST_RED = 1e-3  # percent; keeps the logarithm finite

# Its direction.
_CHANCE_RESPONSE = CLEAR_ARROW - 0.08  # Less says nothing.
_ARROW_SPREAD = 0.03  # A lead of this much in response makes a direction e times likelier.
_DIRECTION_PRIOR = (2.5, 0, 0, 0)  # as logits; turned tiles are rare

# Whether it is there at all.
_UNDECIDED_ARTWORK = 0.5
_ARTWORK_SHARPNESS = 20  # logits for a whole place of artwork
_ARROW_SHARPNESS = 15  # and for a whole unit of response
# The lattice stage has decided that. The evidence can cast doubt on it, but not overturn it.
_LEAST_IF_PRESENT = 0.6
_MOST_IF_ABSENT = 0.4


@dataclass(frozen=True)
class TilesParams:
    """What counts as red, and how much of it each kind of tile has."""

    hue: Span = span((-25, 22), -90, 450, unit="°", help="The hue of buoys and lighthouses. It wraps.")
    saturation: Span = span((42, 100), 0, 100, unit="%", help="How strong their colour is.")
    value: Span = span((24, 100), 0, 100, unit="%", help="How bright they are.")
    buoy: float = slider(0.2, 0.02, 2.0, unit="%", help="A tile with this share of red has a buoy.")
    lighthouse: float = slider(2.2, 0.3, 8.0, unit="%", help="A tile with this share of red has a lighthouse.")


@dataclass(frozen=True, eq=False)
class Tiles:
    """What was seen at each place. The arrays start with the board's shape."""

    crops: Rgb
    red: Mask
    chances: Floats  # of each token


def tiles(tiling: Tiling, balanced: Balanced, source: Source, params: TilesParams) -> Tiles:
    """Cut out each tile and measure its red: none is plain, a little is a buoy, much is a lighthouse."""
    places = tiling.places
    rows, columns = places.present.shape
    crops = cut(source.levels, places.mesh, _MARGIN, _SIDE)
    strip = balanced.applied_to(crops.reshape(-1, _SIDE, 3))  # one above another, as one image
    red = hsv_mask(strip, params.hue, params.saturation, params.value).reshape(rows, columns, _SIDE, _SIDE)
    red[~places.present] = 0
    chances = _token_chances(_chance_of_tile(places), _direction_chances(places), _kind_chances(red, params))
    return Tiles(strip.reshape(rows, columns, _SIDE, _SIDE, 3), red, chances)


def _red_shares(red: Mask) -> Floats:
    shares: Floats = (red > 0).mean(axis=(2, 3))
    return shares


def _kind_chances(red: Mask, params: TilesParams) -> Floats:
    """Of plain, buoy and lighthouse, along the last axis."""
    log_percent = np.log(100 * _red_shares(red) + _LEAST_RED)
    some_red = sigmoid(_BUOY_SHARPNESS * (log_percent - np.log(params.buoy)))
    much_red = sigmoid(_LIGHTHOUSE_SHARPNESS * (log_percent - np.log(params.lighthouse)))
    plain = 1 - some_red
    buoy = some_red * (1 - much_red)
    lighthouse = some_red * much_red
    return np.stack([plain, buoy, lighthouse], axis=-1)


def _direction_chances(places: Places) -> Floats:
    logits = np.maximum(places.arrows, _CHANCE_RESPONSE) / _ARROW_SPREAD
    return softmax(logits + _DIRECTION_PRIOR)


def _chance_of_tile(places: Places) -> Floats:
    """Where the artwork and the arrow leave it open whether there is a tile, the place is doubtful."""
    by_artwork = _ARTWORK_SHARPNESS * (places.artwork - _UNDECIDED_ARTWORK)
    by_arrow = _ARROW_SHARPNESS * np.maximum(places.arrows.max(axis=2) - _CHANCE_RESPONSE, 0)
    chance = sigmoid(by_artwork + by_arrow)
    return np.where(places.present, np.maximum(chance, _LEAST_IF_PRESENT), np.minimum(chance, _MOST_IF_ABSENT))


def _token_chances(tile: Floats, directions: Floats, kinds: Floats) -> Floats:
    """In the order of TOKENS: no tile, and then each kind in each direction."""
    rows, columns = tile.shape
    if_tile = (directions[..., :, None] * kinds[..., None, :]).reshape(rows, columns, -1)
    there = tile[..., None]
    return np.concatenate([1 - there, there * if_tile], axis=-1)


def _views(found: Tiles, *_: object) -> list[View]:
    by_place = found.chances.reshape(-1, len(TOKENS))
    captions = tuple(f"{TOKENS[chances.argmax()]}  {chances.max():.0%}" for chances in by_place)
    shares = tuple(f"{share:.2%}" if share else "" for share in _red_shares(found.red).ravel())
    return [
        GalleryView("Tiles", found.crops, captions, "o plain, B buoy, L lighthouse; > v < if it is turned."),
        GalleryView("Red", found.red, shares, "Under each tile: its share of red."),
    ]


TILES = Stage("tiles", ("lattice", "balance", "source"), tiles, _views, TilesParams)
