"""Reading boxes as marked or not, by the ink that was added to the blank page."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Rgb
from pipeline.vision.crops import SIDE

BLANK = "."
MARKED = "X"  # unless the lessons name it
UNTAUGHT_MARK = 0.12, 0.4  # the area and darkness to expect if the lessons have none

_WIDEST_MARK = np.ones((SIDE + 7, SIDE + 7), np.uint8)  # Anything wider is shadow.
_PRINT_SLACK = np.ones((3, 3), np.uint8)  # The print may lie this far from where the page has it.
_NUDGES = list(product((0, -2, 2), repeat=2))  # Each box takes the one at which its print fits best.
_PRINT_STRENGTHS = 0.5, 1.8  # beside the page's
_GRAIN = 0.06  # of black. Paper varies by this much.
_INSIDE = slice(3, -3)  # A neighbour's mark and a table's lines reach into the rest.
_OF_WHAT_SHOWS = 0.6, 4  # A mark has between these times the ink that shows beside the print.
_CLEAR_PRINT = 0.03  # of a black box. Where a box has this much,
_SOME_PRINT = 0.4  # it is covered if less than this share of it shows.
_STROKE_PIXELS = 24
_UNMARKED_SHARE = 0.3  # of the boxes, at least
_CLEAR_OF_GRAIN = 6  # A mark has this many times the ink by which unmarked boxes differ,
_LEAST_AREA = 0.08  # and at least this share of the area of the lessons' marks.
_FAINTEST_USUAL = 0.38  # A sheet's usual mark is taken to be at least this strong, beside the lessons'.
_FEWEST_FOR_USUAL = 3  # With fewer marks, the lessons' usual one counts too.
_HEAVIEST = 2.3  # times the usual area. More is a mark that was struck out, or a blot.
_SLOPE = 16  # With the usual doubt, a strength within 0.16 of the limit is doubtful.
_UNLIKE = 0.7  # the chance that a blot is a mark


@dataclass(frozen=True, eq=False)
class AddedInk:
    """What was written in a grid's boxes. The first axes of each array are its rows and columns."""

    patches: Floats  # from 0 to 1, which is black
    area: Floats  # how much of it there is, as a share of a black box
    darkness: Floats  # of its strongest stroke
    lacks_print: Bools  # Something lies over it.


def added_ink(crops: Rgb, blanks: Gray) -> AddedInk:
    """`blanks` are the same cells of the page, whose paper is white."""
    gray = cv2.blur(cv2.cvtColor(_side_by_side(crops), cv2.COLOR_RGB2GRAY), (3, 3))
    paper = cv2.morphologyEx(np.pad(gray, SIDE, "edge"), cv2.MORPH_CLOSE, _WIDEST_MARK)[SIDE:-SIDE, SIDE:-SIDE]
    dark = _apart(1 - (gray + np.float32(1)) / (paper + np.float32(1)))
    exact = cv2.blur(255 - _side_by_side(blanks), (3, 3))
    printed = cv2.dilate(exact, _PRINT_SLACK) / np.float32(255)
    expected = _print_strength(dark, _apart(printed)) * printed + _GRAIN
    nudged = np.array([np.maximum(dark - _apart(np.roll(expected, step, (0, 1))), 0) for step in _NUDGES])
    best = nudged[..., _INSIDE, _INSIDE].sum(axis=(3, 4)).argmin(axis=0)
    patches = nudged[best, *np.indices(best.shape)]
    pixels = np.sort(patches[..., _INSIDE, _INSIDE].reshape(*patches.shape[:2], -1), axis=-1)
    least, most = (times * pixels.mean(axis=-1) for times in _OF_WHAT_SHOWS)
    own, blank = _amounts(dark, _apart(exact) / np.float32(255))
    area = (own - blank).clip(least, most)  # Print that is a little out of place shows too, but only a mark adds ink.
    lacks_print = (blank > _CLEAR_PRINT) & (own < _SOME_PRINT * blank)
    return AddedInk(patches, area, pixels[..., -_STROKE_PIXELS:].mean(axis=-1), lacks_print)


def _amounts(dark: Floats, printed: Floats) -> tuple[Floats, Floats]:
    """The ink in each box, and what its print alone would have on this sheet."""
    own, blank = ((each[..., _INSIDE, _INSIDE] - _GRAIN).clip(0).mean(axis=(2, 3)) for each in (dark, printed))
    return own, blank * np.clip(np.quantile(own / (blank + 1e-3), _UNMARKED_SHARE), *_PRINT_STRENGTHS)


def _print_strength(dark: Floats, printed: Floats) -> float:
    """How many times the page's print must be taken to hide this sheet's, in its unmarked boxes."""
    ratios = np.where(printed > printed.max() / 3, dark / (printed + _GRAIN), 0)[..., _INSIDE, _INSIDE]
    in_each = np.sort(ratios.reshape(*dark.shape[:2], -1), axis=-1)[..., -_STROKE_PIXELS]
    return float(np.clip(np.quantile(in_each, _UNMARKED_SHARE), *_PRINT_STRENGTHS))


def mark_strengths(ink: AddedInk, taught: tuple[float, float]) -> tuple[Floats, Bools]:
    """Each box's ink beside the sheet's usual mark, which has 1; and which boxes have far too much.

    The sheet is its own reference, since each person has a pen and a way of marking.
    """
    low, middle = np.quantile(ink.area, (_UNMARKED_SHARE / 2, _UNMARKED_SHARE))
    grain = min(_CLEAR_OF_GRAIN * (middle - low) + middle, taught[0] / 2)
    candidates = ink.area > max(grain, _LEAST_AREA * taught[0])
    if candidates.any():  # Smudges may outnumber the marks.
        candidates &= ink.darkness > np.quantile(ink.darkness[candidates], 0.8) / 2
    marks = np.column_stack([ink.area[candidates], ink.darkness[candidates]])
    witnesses = np.vstack([marks, *[taught] * max(_FEWEST_FOR_USUAL - len(marks), 0)])
    area, darkness = np.median(witnesses, axis=0)
    area, darkness = np.array([area, darkness]) * max(_FAINTEST_USUAL / np.sqrt(area * darkness / np.prod(taught)), 1)
    own = (ink.area - min(middle, area / 4)).clip(0) / area
    strengths = np.sqrt(own.clip(max=1.2) * (ink.darkness / darkness).clip(max=1.2))
    return strengths, own > _HEAVIEST


def mark_chances(strengths: Floats, too_heavy: Bools, limit: float) -> Floats:
    """Of being blank, and of being marked."""
    marked = np.where(too_heavy, _UNLIKE, 1 / (1 + np.exp(_SLOPE * (limit - strengths))))
    return np.stack([1 - marked, marked], axis=-1)


def _side_by_side(crops: Rgb) -> Rgb:
    rows, columns = crops.shape[:2]
    return crops.swapaxes(1, 2).reshape(rows * SIDE, columns * SIDE, *crops.shape[4:])


def _apart(sheet: Floats) -> Floats:
    return sheet.reshape(len(sheet) // SIDE, SIDE, -1, SIDE).swapaxes(1, 2)
