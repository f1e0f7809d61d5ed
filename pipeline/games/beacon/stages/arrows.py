"""The arrows stage: every tile's arrow, matched at the photo's own scale and angle."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Points
from pipeline.core.geometry import Frame, scaling, transform
from pipeline.core.parameters import slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, Shape, View
from pipeline.games.beacon.stages.water import Balanced, Outlines, Water
from pipeline.vision.matching import Peaks, find_peaks, response_image, squares
from pipeline.vision.sampling import gray_at
from pipeline.vision.source import Source

# An arrowhead with a notched tail that points up, around its centre of mass, in units of its height.
ARROW = np.array([(0, -0.6), (0.39, 0.4), (0, 0.22), (-0.39, 0.4)])
HALO = 0.2  # the width of its white border
ARROW_SHARE = 0.088  # its height, as a share of a tile's side
HEIGHT = 10  # Its height in pixels for matching. A tile is then about 114 wide.
DIRECTIONS = ("up", "right", "down", "left")
_SIDE = 15  # of a template
_SURVEY_SIZE = 1800
_SURVEY_STEP = 6  # degrees
_MOST_BLOBS, _MOST_ARROWS, _LARGEST_IMAGE = 400, 400, 2400
_LEAST_LIKENESS = 0.72


@dataclass(frozen=True)
class ArrowsParams:
    size: float | None = slider(None, 0.1, 8.0, unit="%", help="An arrow's height, as a share of the picture's length.")
    angle: float | None = slider(None, -45.0, 45.0, unit="°", help="How far the tiles are turned clockwise.")
    threshold: float = slider(0.68, 0.3, 1.0, help="The least response that counts as an arrow.")


@dataclass(frozen=True, eq=False)
class Arrows:
    gray: Gray  # the board, turned square and scaled
    frame: Frame
    responses: Floats  # one map for each direction
    peaks: Peaks
    threshold: float


@cache
def template(degrees: float) -> Floats:
    """The arrow turned clockwise, dark on light, fading to nothing beyond its halo."""
    fine = 8
    spin = cv2.getRotationMatrix2D((0, 0), -degrees, HEIGHT * fine)[:, :2]
    shape = cv2.fillPoly(
        np.zeros((_SIDE * fine,) * 2, np.uint8), [(ARROW @ spin.T + _SIDE * fine / 2).astype(np.int32)], 1
    )
    halo = cv2.dilate(shape, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(2 * HALO * HEIGHT * fine),) * 2))
    drawn = cv2.resize(0.7 * halo - 2.0 * shape, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
    return cv2.GaussianBlur(drawn, (3, 3), 0.5)


def arrows(
    outlines: Outlines, water: Water, balanced: Balanced, source: Source, params: ArrowsParams
) -> Outcome[Arrows | None]:
    """Measure the clearest arrows, then match one of that size and angle in all four directions."""
    surveyed = (params.size, params.angle) if params.size and params.angle is not None else _survey(source, water)
    if surveyed is None:
        return Outcome(None, failure="No board: there is no arrow on the water. Set the arrows' size and angle.")
    size, angle = params.size or surveyed[0], surveyed[1] if params.angle is None else params.angle
    region = balanced.frame.to_source(np.vstack(outlines.kept))
    gray, frame = _squared_up(source, region, HEIGHT / (size / 100 * max(source.image.shape[:2])), angle)
    padded = np.pad(gray, _SIDE // 2, mode="edge").astype(np.float32)
    responses = np.stack([cv2.matchTemplate(padded, template(90 * turn), cv2.TM_CCOEFF_NORMED) for turn in range(4)])
    # On plain water or wood, noise alone would correlate now and then.
    lightest, darkest = (f(gray, np.ones((HEIGHT + 1,) * 2, np.uint8)) for f in (cv2.dilate, cv2.erode))
    responses *= np.clip(3.5 * (1 - darkest / np.maximum(lightest, 1).astype(np.float32)) - 0.6, 0, 1)
    found = Arrows(
        gray, frame, responses, find_peaks(responses, params.threshold, HEIGHT, _MOST_ARROWS), params.threshold
    )
    failure = "" if len(found.peaks.scores) else "No board: no arrow matches. Lower the arrows' threshold."
    return Outcome(found, {"size": round(size, 2), "angle": round(angle, 1)}, failure=failure)


def _survey(source: Source, water: Water) -> tuple[float, float] | None:
    """The size and angle of the dark blobs on open water that are most like an arrow."""
    gray = gray_at(source.levels, _SURVEY_SIZE)
    dark = (gray < 0.52 * cv2.dilate(gray, np.ones((35, 35), np.uint8))).astype(np.uint8)
    _, _, boxes, middles = cv2.connectedComponentsWithStats(dark)
    wide, high, areas = boxes[:, 2], boxes[:, 3], boxes[:, 4]
    compact = (
        (areas >= 16)
        & (areas <= 4000)
        & (areas > 0.3 * wide * high)
        & (np.maximum(wide, high) < 1.7 * np.minimum(wide, high))
    )
    blue = cv2.blur(water.opened, (41, 41))
    at = (middles * blue.shape[1] / gray.shape[1]).astype(int).clip(0, np.subtract(blue.shape[::-1], 1))
    blobs = np.flatnonzero(compact & (blue[at[:, 1], at[:, 0]] > 60))
    blobs = blobs[np.argsort(-areas[blobs])[:_MOST_BLOBS]]
    if not len(blobs):
        return None
    heights = np.sqrt(areas[blobs] / cv2.contourArea(ARROW.astype(np.float32))) * 0.9  # Its corners are rounded.
    patches = np.array([_patch(gray, middle, height) for middle, height in zip(middles[blobs], heights, strict=True)])
    angles = np.arange(0, 360, _SURVEY_STEP)
    likeness = _unit(patches) @ _unit(np.array([template(angle) for angle in angles.tolist()])).T
    best = likeness.max(axis=1)
    if best.max() < _LEAST_LIKENESS:
        return None
    # Arrows share one size, which rocks and birds that happen to look like them do not.
    weights = np.maximum(best - _LEAST_LIKENESS, 0) ** 2
    similar = np.abs(np.log(heights[:, None] / heights)) < 0.2
    weights *= similar[(similar @ weights).argmax()]
    quarter = np.exp(4j * np.deg2rad(angles[likeness.argmax(axis=1)])) @ weights
    return 100 * float(np.average(heights, weights=weights + 1e-12)) / _SURVEY_SIZE, float(
        np.angle(quarter, deg=True)
    ) / 4


def _patch(gray: Gray, middle: Points, height: float) -> Floats:
    side = max(round(_SIDE * height / HEIGHT), 3)
    return cv2.resize(
        cv2.getRectSubPix(gray, (side, side), middle.tolist()), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA
    )


def _unit(images: Floats) -> Floats:
    flat = images.reshape(len(images), -1) - images.mean(axis=(1, 2))[:, None]
    units: Floats = flat / np.maximum(np.linalg.norm(flat, axis=1, keepdims=True), 1e-6)
    return units


def _squared_up(source: Source, region: Points, scale: float, angle: float) -> tuple[Gray, Frame]:
    """The water and a tile's width around it, which a mostly white tile may fill."""
    matrix = np.vstack([cv2.getRotationMatrix2D((0, 0), angle, scale), [0, 0, 1]])
    turned, room = transform(matrix, region), 1.1 * HEIGHT / ARROW_SHARE
    size = np.minimum(np.ptp(turned, axis=0) + 2 * room, _LARGEST_IMAGE)
    matrix[:2, 2] = size / 2 - (turned.min(axis=0) + turned.max(axis=0)) / 2
    gray = gray_at(source.levels, max(round(min(scale, 1) * max(source.image.shape[:2])), 1))
    shrunk = scaling(source.image.shape[1] / gray.shape[1], source.image.shape[0] / gray.shape[0])
    warped = cv2.warpAffine(
        gray, (matrix @ shrunk)[:2], size.astype(int).tolist(), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
    )
    return warped, Frame(np.linalg.inv(matrix))


def _views(found: Arrows | None, *_: object) -> list[View]:
    if found is None:
        return []
    peaks = found.peaks
    quarters = np.array([cv2.getRotationMatrix2D((0, 0), -90 * turn, 3 * HEIGHT)[:, :2].T for turn in range(4)])
    marks = Shape(peaks.places[:, None] + ARROW @ quarters[peaks.kinds], closed=True)
    views: list[View] = [ImageView("Arrows", found.gray, found.frame, (marks,))]
    for turn, direction in enumerate(DIRECTIONS):
        kept = Shape(squares(peaks.places[peaks.kinds == turn], 2 * HEIGHT), closed=True)
        image = response_image(found.responses[turn], found.threshold)
        legend = "Bright: over the threshold. Squares: the peaks left after suppression."
        views.append(ImageView(f"Response: {direction}", image, found.frame, (kept,), legend=legend))
    return views


ARROWS = Stage("arrows", ("outlines", "water", "balance", "source"), arrows, _views, ArrowsParams)
