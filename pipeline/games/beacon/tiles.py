"""The tiles stage: what stands on each tile."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Ints, Mask, Points, Rgb, positions_where
from pipeline.core.parameters import Span, slider, span
from pipeline.core.stage import Stage
from pipeline.core.views import GalleryView, View
from pipeline.games.beacon.confidence import Redness, chances_of, direction_terms, kind_terms
from pipeline.games.beacon.faces import FACES
from pipeline.games.beacon.marks import has_odd_marks
from pipeline.games.beacon.rules import BUOY, KINDS, LIGHTHOUSE, PLAIN, TOKENS, Tokens
from pipeline.games.beacon.surfaces import PITCH
from pipeline.games.beacon.tabletop import VisibleBoard
from pipeline.games.beacon.water import Balanced
from pipeline.vision.colour import hsv_mask
from pipeline.vision.crops import cut
from pipeline.vision.source import Source

_SIDE = 96  # of a crop, in pixels
_MARGIN = 0.07  # Between loosely laid tiles, a brown table could pass for red.
_FAINT = 0.65  # Blur, glare and shade can leave red with only this share of the saturation and value that it needs.
_WIDER_THAN_INK = np.ones((3, 3), np.uint8)  # In warm light, black lines are faintly red too.
_BLENDED = np.ones((3, 3), np.uint8)  # A cover's colour reaches a little beyond it.

_NEARBY = 0.27  # of a crop's side, within which sheen and shadow are measured
_WHITE = 235
_USUAL_INK = 0.25  # of the paper's light. What a dark line has beyond this is sheen.
_MOST_SHEEN = 0.7  # of the paper's light. Where there is no ink, there seems to be more.
_MOST_GAIN = 3.5  # More would turn noise into colour.
_EXTREME = 0.1  # This share of a crop's samples is passed over at each end, so that a speck does not count.
_SAMPLING_STEP = 6  # pixels
_INK_STEP = 2  # pixels. Lines are thin.
_INK_SAMPLES = 12  # So many of a crop's darkest samples lie on its arrow or another black line.
_LEAST_TINT = (0.85, 0.95, 0.9)  # The red, green and blue of a light, as multiples of its grey,
_MOST_TINT = (1.05, 1.05, 1.5)  # from a little warmer than the photo's white to daylight under a lamp.


@dataclass(frozen=True)
class TilesParams:
    """What counts as red, and how much of it each kind of tile has."""

    hue: Span = span(
        (-25, 22), -90, 450, unit="°", help="The hue of buoys and lighthouses. It wraps.", seen_in=("Red",)
    )
    saturation: Span = span((42, 100), 0, 100, unit="%", help="How strong their colour is.", seen_in=("Red",))
    value: Span = span((24, 100), 0, 100, unit="%", help="How bright they are.", seen_in=("Red",))
    buoy: float = slider(0.2, 0.02, 2.0, unit="%", help="A tile with this share of red has a buoy.", seen_in=("Tiles",))
    lighthouse: float = slider(
        2.2, 0.3, 8.0, unit="%", help="A tile with this share of red has a lighthouse.", seen_in=("Tiles",)
    )


@dataclass(frozen=True, eq=False)
class Tiles:
    """What was seen at each place. The arrays start with the board's shape."""

    crops: Rgb
    red: Mask
    tokens: Tokens
    chances: Floats  # of each token


@dataclass(frozen=True, eq=False)
class Red:
    """The red of each place on a mesh. The arrays start with its shape."""

    crops: Rgb
    mask: Mask
    measures: Redness


def tiles(visible: VisibleBoard, balanced: Balanced, source: Source, params: TilesParams) -> Tiles:
    """Cut out each tile and measure its red: none is plain, a little is a buoy, much is a lighthouse."""
    laid = visible.extent.laid
    red = measure_red(visible.mesh, visible.ignored, balanced, source, params)
    kinds = chances_of("kind", kind_terms(red.measures, visible.known, visible.blur))
    by_red = _kinds(red.measures)
    for place in positions_where(laid & ~visible.extent.hidden):
        if has_odd_marks(red.crops[place], red.mask[place], KINDS[by_red[place]]):
            kinds[place] = (kinds[place] + 1 / len(KINDS)) / 2  # Its red may as well mislead as not.
    directions = chances_of("direction", direction_terms(visible.arrows, visible.blur))
    as_tile = 1 + directions.argmax(axis=2) * len(KINDS) + by_red
    return Tiles(
        crops=red.crops,
        red=np.where(laid[..., None, None], red.mask, 0),
        tokens=np.array(TOKENS)[np.where(laid, as_tile, 0)],
        chances=_token_chances(visible.tile_chances, directions, kinds),
    )


def measure_red(mesh: Points, ignored: Bools, balanced: Balanced, source: Source, params: TilesParams) -> Red:
    """`ignored` is a mask of the straightened places."""
    shape = (len(mesh) - 1, len(mesh[0]) - 1, _SIDE, _SIDE)
    crops = cut(source.levels, mesh, _MARGIN, _SIDE)
    crops = balanced.applied_to(crops.reshape(-1, _SIDE, 3)).reshape(crops.shape)
    strip = restored(crops).reshape(-1, _SIDE, 3)  # one above another, as one image
    counted = ~_as_crops(cv2.dilate(ignored.astype(np.uint8) * 255, _BLENDED))
    red = hsv_mask(strip, params.hue, params.saturation, params.value).reshape(shape) & counted
    faint = hsv_mask(strip, params.hue, _lowered(params.saturation), _lowered(params.value))
    faint = cv2.morphologyEx(faint, cv2.MORPH_OPEN, _WIDER_THAN_INK).reshape(shape) & counted
    percent = 100 * _shares(red)
    darkest, lightest = levels_of(crops)
    measures = Redness(
        of_buoy=percent / params.buoy,
        of_lighthouse=percent / params.lighthouse,
        faint_of_buoy=100 * _shares(faint) / params.buoy,
        darkest=darkest.reshape(percent.shape),
        lightest=lightest.reshape(percent.shape),
    )
    return Red(crops.reshape(*shape, 3), red, measures)


def _as_crops(mask: Mask) -> Mask:
    """A mask of the straightened places, cut as the crops are."""
    within_place = (PITCH * np.linspace(_MARGIN, 1 - _MARGIN, _SIDE)).astype(int)
    by_place = mask.reshape(len(mask) // PITCH, PITCH, -1, PITCH).swapaxes(1, 2)
    return by_place.take(within_place, axis=3).take(within_place, axis=2)


def _lowered(levels: Span) -> Span:
    low, high = levels
    return _FAINT * low, high


def _shares(masks: Mask) -> Floats:
    shares: Floats = np.count_nonzero(masks, axis=(2, 3)) / _SIDE**2
    return shares


def _kinds(red: Redness) -> Ints:
    """As indexes of KINDS."""
    kinds = np.full(red.of_buoy.shape, KINDS.index(PLAIN))
    kinds[red.of_buoy >= 1] = KINDS.index(BUOY)
    kinds[(red.of_buoy >= 1) & (red.of_lighthouse >= 1)] = KINDS.index(LIGHTHOUSE)
    return kinds


def _token_chances(tile: Floats, directions: Floats, kinds: Floats) -> Floats:
    """In the order of TOKENS: no tile, and then each kind in each direction."""
    rows, columns = tile.shape
    if_tile = (directions[..., :, None] * kinds[..., None, :]).reshape(rows, columns, -1)
    there = tile[..., None]
    return np.concatenate([1 - there, there * if_tile], axis=-1)


def _views(found: Tiles, visible: VisibleBoard, *_: object) -> list[View]:
    unseen = visible.extent.visibility().unseen
    captions = []
    for position, token in np.ndenumerate(found.tokens):
        chance = found.chances[position][TOKENS.index(token)]
        captions.append("unseen" if unseen[position] else f"{FACES[token].name}  {chance:.0%}")
    shares = tuple(f"{share:.2%}" if share else "" for share in _shares(found.red).ravel())
    return [
        GalleryView("Tiles", found.crops, tuple(captions), "Under each tile: what it was read as, and how surely."),
        GalleryView("Red", found.red, shares, "Under each tile: its share of red."),
    ]


TILES = Stage("tiles", ("visibility", "balance", "source"), tiles, _views, TilesParams)


def restored(crops: Rgb) -> Rgb:
    """White-balanced crops, (count, side, side, 3), as they would look in even light.

    Black ink and white paper lie beside all of a tile's red. Sheen adds the same light to all three, and a shadow
    scales them alike, so the darkest and the lightest pixel nearby tell how much of each there is.
    """
    side = crops.shape[1]
    strip = crops.reshape(-1, side, 3)
    grays = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY).reshape(-1, side, side)
    nearby = np.ones((round(_NEARBY * side),) * 2, np.uint8)
    paper = np.vstack([cv2.dilate(gray, nearby) for gray in grays]).astype(np.float32)
    ink = np.vstack([cv2.erode(gray, nearby) for gray in grays])
    sheen = np.clip((ink - _USUAL_INK * paper) / (1 - _USUAL_INK), 0, _MOST_SHEEN * paper)
    gain = _WHITE / np.maximum(paper - sheen, _WHITE / _MOST_GAIN)
    tints = np.repeat(_tints_of_ink(crops, grays), side, axis=0)  # for each row of the strip
    channels = [
        cv2.multiply(channel - sheen * tint[:, None], gain, dtype=cv2.CV_8U)
        for channel, tint in zip(cv2.split(strip), tints.T, strict=True)
    ]
    return cv2.merge(channels).reshape(crops.shape)


def _tints_of_ink(crops: Rgb, grays: Gray) -> Floats:
    """For each crop, its darkest pixels' channels as multiples of their grey: the colour of any sheen on it.

    Daylight's sheen is blue in a photo that is balanced for a warm lamp. In a blurred crop the darkest pixels may
    be water or a buoy, so the colour is held to those that light has.
    """
    samples = crops[:, ::_INK_STEP, ::_INK_STEP].reshape(len(crops), -1, 3)
    sample_grays = grays[:, ::_INK_STEP, ::_INK_STEP].reshape(len(crops), -1)
    darkest = np.argpartition(sample_grays, _INK_SAMPLES, axis=1)[:, :_INK_SAMPLES]
    colours = np.take_along_axis(samples, darkest[..., None], axis=1).mean(axis=1)
    levels = np.take_along_axis(sample_grays, darkest, axis=1).mean(axis=1, keepdims=True)
    tints: Floats = (colours + 1) / (levels + 1)
    return np.clip(tints, _LEAST_TINT, _MOST_TINT).astype(np.float32)


def levels_of(crops: Rgb) -> tuple[Floats, Floats]:
    """The darkest and the lightest level in any channel of each crop, as shares of white."""
    samples = crops[:, ::_SAMPLING_STEP, ::_SAMPLING_STEP].reshape(len(crops), -1)
    darkest, lightest = np.quantile(samples, (_EXTREME, 1 - _EXTREME), axis=1) / _WHITE
    return darkest, lightest
