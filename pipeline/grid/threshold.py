"""The threshold stage: which pixels may be a grid's lines."""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from pipeline.core.arrays import Gray, Ints, Mask
from pipeline.core.geometry import ImageFrame
from pipeline.core.parameters import Idle, choice, slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, Quantity, View, shares_of
from pipeline.vision.contours import parted
from pipeline.vision.finder import PAD, find_grids
from pipeline.vision.sampling import resized
from pipeline.vision.source import Source

DARK = "dark"
LIGHT = "light"
LEARNED = "learned"

_FINDER_SIZE = 448  # About the size at which the line finder was trained.
_NARROWEST_NECK = 9  # pixels. Two boards that touch at a point are parted where their region is narrower.
_SURER_FOR_CORES = 4  # A core is allowed this many times less doubt than a region.
_USUAL_DIFFERENCES = -40, 80  # grey levels, between a pixel and the area around it
_WITHOUT_PAD = np.array([[1, 0, -PAD], [0, 1, -PAD], [0, 0, 1]])  # from the finder's maps to its input

_UNDER_THE_FINDER = Idle(
    "threshold", lambda ink: ink.method == LEARNED, "the learned finder is in use. Moving one sets Method to dark"
)
_DRAWN = "This is the learned finder's drawing, and not the ink: it also draws lines that it only expects."
_DARK_LINES = {"threshold.method": DARK}
_THE_FINDER = {"threshold.method": LEARNED}
_WITHOUT_THE_FINDER = Idle("threshold", lambda ink: ink.method != LEARNED, "Method is not learned")


@dataclass(frozen=True)
class BlurParams:
    kernel: int = slider(3, 1, 21, odd=True, unit="px", help="Width of the blur. More hides grain, and thin lines too.")
    median: int = slider(1, 1, 9, odd=True, unit="px", help="Specks up to about half this size are removed first.")


def blur(source: Source, params: BlurParams) -> Gray:
    """Smooth away grain, so that it does not count as ink."""
    without_specks = cv2.medianBlur(source.gray, params.median)
    return cv2.GaussianBlur(without_specks, (params.kernel, params.kernel), 0)


def _blur_views(blurred: Gray, source: Source) -> list[View]:
    return [ImageView("Blurred", blurred, source.frame)]


BLUR = Stage("blur", ("enhance",), blur, _blur_views, BlurParams)


@dataclass(frozen=True)
class ThresholdParams:
    method: str | None = choice(
        None,
        (DARK, LIGHT, LEARNED),
        help="Look for dark lines, for light lines, or with the learned line finder.",
        general=True,
    )
    window: int = slider(
        21,
        3,
        99,
        odd=True,
        unit="px",
        help="Dark or light: the area that each pixel is compared with.",
        idle=_UNDER_THE_FINDER,
        needs=_DARK_LINES,
    )
    offset: float = slider(
        5.0,
        0.0,
        40.0,
        help="Dark or light: how much ink must differ from that area.",
        idle=_UNDER_THE_FINDER,
        needs=_DARK_LINES,
    )
    closing: int = slider(
        3,
        1,
        15,
        odd=True,
        unit="px",
        help="Gaps in lines narrower than this are filled.",
        seen_in=("Ink, with gaps closed", "Lines found"),
    )
    finder_size: int | None = slider(
        None,
        192,
        1024,
        unit="px",
        help="Learned only: the picture's size for the finder. More suits small cells.",
        idle=_WITHOUT_THE_FINDER,
        needs=_THE_FINDER,
        general=True,
    )
    certainty: float = slider(
        0.5,
        0.05,
        0.95,
        help="Learned only: how sure the finder must be of a line or a board.",
        idle=_WITHOUT_THE_FINDER,
        needs=_THE_FINDER,
        seen_in=("Lines found", "Boards found", "Boards parted"),
    )
    complete: str = choice(
        "yes",
        ("yes", "no"),
        help="Learned only: an outline that is cut off is rejected for a whole one, which the box lines imply.",
        idle=_WITHOUT_THE_FINDER,
        needs=_THE_FINDER,
    )


@dataclass(frozen=True, eq=False)
class Ink:
    """Where lines and boards may be. All of its images have the same frame."""

    method: str
    raw: Gray  # before the closing, or before the finder's certainty is applied
    lines: Mask
    regions: Mask  # whose outer contours may be boards
    frame: ImageFrame
    cores: Mask | None = None  # the finder's regions, freed of show-through and of neighbours that touch
    box_lines: Gray | None = None  # the finder's certainty of a line between boxes, if cut-off boards are completed
    window: int = 0  # of the local mean, if that was used


def threshold(blurred: Gray, source: Source, params: ThresholdParams) -> Outcome[Ink]:
    """Separate ink from paper, also in a shadow."""
    method = params.method or DARK
    finder_size = params.finder_size or _FINDER_SIZE
    if method == LEARNED:
        ink = _by_finder(blurred, source, finder_size, params)
    else:
        ink = _by_local_mean(blurred, source, method, params)
    return Outcome(ink, {"method": method, "finder_size": finder_size})


def _by_local_mean(blurred: Gray, source: Source, method: str, params: ThresholdParams) -> Ink:
    dark_on_light = blurred if method == DARK else 255 - blurred
    raw = cv2.adaptiveThreshold(
        dark_on_light, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, params.window, params.offset
    )
    closed = _close_gaps(raw, params.closing)
    return Ink(method, raw, lines=closed, regions=closed, frame=source.frame, window=params.window)


def _by_finder(blurred: Gray, source: Source, size: int, params: ThresholdParams) -> Ink:
    # Beyond the working size, only the picture itself has the detail.
    gray = resized((blurred,), size) if size <= max(blurred.shape) else source.to_gray(resized(source.levels, size))
    maps = find_grids(gray)
    lines = _close_gaps(_above(maps.lines, params.certainty), params.closing)
    neck = np.ones((_NARROWEST_NECK, _NARROWEST_NECK), np.uint8)
    regions = cv2.morphologyEx(_above(maps.inside, params.certainty), cv2.MORPH_OPEN, neck)
    core_certainty = 1 - (1 - params.certainty) / _SURER_FOR_CORES
    cores = parted(_above(maps.inside, core_certainty), lines)
    frame = source.frame_of(gray).after(_WITHOUT_PAD)
    box_lines = maps.box_lines if params.complete == "yes" else None
    return Ink(LEARNED, maps.lines, lines, regions, frame, cores, box_lines)


def _above(probabilities: Gray, certainty: float) -> Mask:
    _, mask = cv2.threshold(probabilities, 255 * certainty, 255, cv2.THRESH_BINARY)
    return mask


def _close_gaps(mask: Mask, width: int) -> Mask:
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((width, width), np.uint8))


def _difference_from_area(blurred: Gray, ink: Ink) -> Ints:
    """What `adaptiveThreshold` compares with the offset: how much darker each pixel is than its area, or lighter."""
    dark_on_light = blurred if ink.method == DARK else 255 - blurred
    mean = cv2.blur(dark_on_light, (ink.window, ink.window), borderType=cv2.BORDER_REPLICATE)
    difference: Ints = mean.astype(np.int16) - dark_on_light
    return difference


def _views(ink: Ink, blurred: Gray, _source: Source) -> list[View]:
    if ink.cores is None:
        name = "darker by" if ink.method == DARK else "lighter by"
        measure = partial(_difference_from_area, blurred, ink)
        difference = Quantity(name, measure, _USUAL_DIFFERENCES, setting="threshold.offset")
        return [
            ImageView("Ink, with gaps closed", ink.lines, ink.frame, quantities=(difference,)),
            ImageView("Ink, before closing", ink.raw, ink.frame, quantities=(difference,)),
        ]
    certainty = Quantity("certainty", partial(shares_of, ink.raw), setting="threshold.certainty")
    return [
        ImageView("Lines found", ink.lines, ink.frame, legend=_DRAWN, quantities=(certainty,)),
        ImageView("The finder's certainty", ink.raw, ink.frame, quantities=(certainty,)),
        ImageView("Boards found", ink.regions, ink.frame),
        ImageView("Boards parted", ink.cores, ink.frame),
    ]


THRESHOLD = Stage("threshold", ("blur", "enhance"), threshold, _views, ThresholdParams)
