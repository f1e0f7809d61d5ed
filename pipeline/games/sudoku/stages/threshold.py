"""The blur and threshold stages: which pixels may be a grid's lines."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Gray, Mask
from pipeline.core.geometry import Frame
from pipeline.core.parameters import choice, slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, View
from pipeline.vision.finder import PAD, find_grids
from pipeline.vision.outlines import parted
from pipeline.vision.sampling import gray_at, resized
from pipeline.vision.source import WORKING_SIZE, Source

DARK, LIGHT, LEARNED = "dark", "light", "learned"
FINDER_SIZE = 448  # About the size at which the line finder was trained.


@dataclass(frozen=True)
class BlurParams:
    kernel: int = slider(3, 1, 21, odd=True, unit="px", help="Width of the blur. More hides grain, and thin lines too.")
    median: int = slider(1, 1, 9, odd=True, unit="px", help="Specks up to about half this size are removed first.")


def blur(source: Source, params: BlurParams) -> Gray:
    """Smooth away grain, so that it does not count as ink."""
    return cv2.GaussianBlur(cv2.medianBlur(source.gray, params.median), (params.kernel, params.kernel), 0)


@dataclass(frozen=True)
class ThresholdParams:
    method: str | None = choice(
        None, (DARK, LIGHT, LEARNED), help="Look for dark lines, for light lines, or with the learned line finder."
    )
    window: int = slider(
        21, 3, 99, odd=True, unit="px", help="Dark or light: the area that each pixel is compared with."
    )
    offset: float = slider(5.0, 0.0, 40.0, help="Dark or light: how much ink must differ from that area.")
    closing: int = slider(3, 1, 15, odd=True, unit="px", help="Gaps in lines narrower than this are filled.")
    finder_size: int | None = slider(
        None, 192, 1024, unit="px", help="Learned only: the picture's size for the finder. More suits small cells."
    )
    certainty: float = slider(0.5, 0.05, 0.95, help="Learned only: how sure the finder must be of a line or a board.")


@dataclass(frozen=True, eq=False)
class Ink:
    method: str
    raw: Gray  # before the closing, or before the finder's certainty is applied
    lines: Mask
    regions: Mask  # whose outer contours may be boards
    frame: Frame
    cores: Mask | None = None  # the finder's regions, freed of show-through and of neighbours that touch


def threshold(blurred: Gray, source: Source, params: ThresholdParams) -> Outcome[Ink]:
    """Separate ink from paper locally, so that a shadow does not count as ink."""
    method, size = params.method or DARK, params.finder_size or FINDER_SIZE
    kernel = np.ones((params.closing, params.closing), np.uint8)
    if method == LEARNED:
        gray = resized((blurred,), size) if size <= WORKING_SIZE else gray_at(source.levels, size)
        maps = find_grids(gray)
        lines, inside = (cv2.threshold(m, 255 * params.certainty, 255, 0)[1] for m in (maps.lines, maps.inside))
        # Opening parts two boards that touch at a point.
        regions = cv2.morphologyEx(inside, cv2.MORPH_OPEN, np.ones((9, 9), np.uint8))
        frame = source.frame_of(gray).after(np.array([[1, 0, -PAD], [0, 1, -PAD], [0, 0, 1]]))
        lines = cv2.morphologyEx(lines, cv2.MORPH_CLOSE, kernel)
        surest = cv2.threshold(maps.inside, 255 * (1 - (1 - params.certainty) / 4), 255, 0)[1]
        ink = Ink(method, maps.lines, lines, regions, frame, parted(surest, lines))
    else:
        gray = blurred if method == DARK else 255 - blurred
        raw = cv2.adaptiveThreshold(
            gray, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, params.window, params.offset
        )
        closed = cv2.morphologyEx(raw, cv2.MORPH_CLOSE, kernel)
        ink = Ink(method, raw, closed, closed, source.frame)
    return Outcome(ink, {"method": method, "finder_size": size})


def _blur_views(blurred: Gray, source: Source) -> list[View]:
    return [ImageView("Blurred", blurred, source.frame)]


def _threshold_views(ink: Ink, _blurred: Gray, _source: Source) -> list[View]:
    if ink.cores is not None:
        images = {"Lines found": ink.lines, "The finder's certainty": ink.raw, "Boards found": ink.regions}
        images["Boards parted"] = ink.cores
    else:
        images = {"Ink, with gaps closed": ink.lines, "Ink, before closing": ink.raw}
    return [ImageView(title, image, ink.frame) for title, image in images.items()]


BLUR = Stage("blur", ("source",), blur, _blur_views, BlurParams)
THRESHOLD = Stage("threshold", ("blur", "source"), threshold, _threshold_views, ThresholdParams)
