"""Handwritten symbols: pen strokes in several national styles, scanned digits and handwriting fonts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import cv2
import numpy as np

from models.training.generator.fonts import BUILT_IN, DIGIT_HEIGHT, Family, glyph, pick_font
from models.training.generator.paint import smooth_noise
from pipeline.core.arrays import Gray, Points

# Each form is points "xy" on a 10 by 10 grid, y downward. A smooth curve runs through each run of points;
# "|" starts a new run, so repeating a point makes a corner.
_FORMS = {
    "0": ("50 12 16 49 87 83 50 31", "60 22 16 59 96 82 40"),
    "1": ("50 59", "60 49", "23 60|60 59", "05 60|60 69", "22 50|50 59|19 89", "13 50|50 49|09 48 99", "31 50|50 59"),
    "2": ("12 40 71 64 19|19 99", "11 40 82 56 19|19 48 99", "12 50 82 57 19 07 37 69 98", "10 70|70 19|19 99",
          "23 21 50 72 46 09|09 58 98", "21 50 73 48 19 16 47 89"),
    "3": ("11 40 71 63 34|34 75 87 59 18", "10 80|80 34|34 75 87 59 18", "21 50 72 44|44 85 77 39 09",
          "10 50 72 24|24 65 77 49 19"),
    "4": ("60 06|06 96|60 69", "20 15|15 95|70 79", "40 16|16 96|63 69", "10 14 35 74|70 69", "50 06|06 95|64 59",
          "30 05 26 86|72 59", "69 60|60 05|05 95"),
    "5": ("80 20|20 14|14 53 86 68 39 08", "30 24|24 54 77 49 18|30 90", "90 31 23 54 77 49 18",
          "20 14|14 64 87 59 19|21 80", "30 24|24 65 67 29|41 90"),
    "6": ("70 32 16 39 78 75 45 17", "60 23 17 49 87 65 37 39", "81 50 22 16 49 87 64 25", "50 24 28 59 87 66 28"),
    "7": ("10 80|80 39", "10 80|80 49|25 85", "12 10|10 80|80 54 49", "01 40 80|80 39|15 94", "12 10|10 80|80 59|35 95",
          "11 51 80|80 65 59|35 85"),
    "8": ("71 40 12 44 77 49 17 44 71", "50 21 33 54 73 71 50|54 26 28 59 88 76 54", "70 30 22 55 68 39 17 45 91",
          "80 41 33 66 58 29 27 54 81 60"),
    "9": ("71 40 12 24 54 71|71 69", "71 40 12 24 54 81|81 86 59 18", "80 40 13 34 72 80|80 49",
          "72 50 21 13 45 73|71 76 68 39 17", "61 30 12 34 63 71|71 75 79"),
}  # fmt: skip
_CANVAS = 2 * DIGIT_HEIGHT
_SUBPIXEL = 4  # bits of fraction for cv2's drawing


@dataclass(frozen=True, eq=False)
class Hands:
    """Where handwriting comes from, besides the pen strokes."""

    fonts: tuple[Family, ...] = ((BUILT_IN,),)
    scans: Mapping[str, Gray] = field(default_factory=dict)  # 28 px digits, by symbol


def handwritten(text: str, hands: Hands, rng: np.random.Generator) -> Gray:
    """A mask like those of `glyph`, different each time."""
    if len(text) > 1:
        parts = [_trim(handwritten(letter, hands, rng)) for letter in text]
        return np.hstack(parts)
    source = rng.random()
    if text in hands.scans and source < 0.55:
        return _distort(_scan(hands.scans[text][rng.integers(len(hands.scans[text]))], rng), rng)
    if text in _FORMS and (source < 0.92 or not hands.scans):
        return _pen(_FORMS[text][rng.integers(len(_FORMS[text]))], rng)
    return _distort(glyph(pick_font(hands.fonts, rng), text), rng)


def _distort(mask: Gray, rng: np.random.Generator) -> Gray:
    """Push the strokes about, as another hand would."""
    height, width = mask.shape
    xs, ys = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    strength, knots = float(rng.uniform(0, 3.6)), int(rng.integers(4, 8))
    across, down = (strength * smooth_noise(rng, (width, height), knots) for _ in range(2))
    return cv2.remap(mask, xs + across, ys + down, cv2.INTER_LINEAR)


def _trim(mask: Gray) -> Gray:
    left, _, width, _ = cv2.boundingRect(mask)
    return mask[:, max(left - 2, 0) : left + width + 2]


def _scan(digit: Gray, rng: np.random.Generator) -> Gray:
    side = round(28 * DIGIT_HEIGHT / 20)  # The digit itself is 20 px high.
    large = cv2.resize(digit, (side, side), interpolation=cv2.INTER_CUBIC)
    if rng.random() < 0.5:  # A ballpoint is thinner than the scans' pens.
        large = cv2.addWeighted(large, 0.25, cv2.erode(large, np.ones((3, 3), np.uint8)), 0.9, 0)
    return np.pad(large, (_CANVAS - side) // 2)


def _pen(form: str, rng: np.random.Generator) -> Gray:
    shake = rng.normal(0, rng.uniform(0.15, 0.5), (10, 10, 2))  # By grid point, so that corners stay joined.
    scale = np.array([rng.uniform(0.5, 0.9), 1]) * DIGIT_HEIGHT / 9
    mask, width = np.zeros((_CANVAS, _CANVAS), np.uint8), int(rng.choice([1, 2, 2, 3, 3, 4]))
    for run in form.split("|"):
        knots = np.array([[int(x), int(y)] for x, y in map(tuple, run.split())])
        points = (knots - 4.5 + shake[knots[:, 0], knots[:, 1]]) * scale + _CANVAS / 2
        path = (_spline(points) * 2**_SUBPIXEL).astype(np.int32)
        cv2.polylines(mask, [path], False, int(rng.integers(190, 256)), width, cv2.LINE_AA, _SUBPIXEL)
    return mask


def _spline(knots: Points) -> Points:
    """A Catmull-Rom curve through the knots."""
    t = np.linspace(0, 1, 6)[:, None, None]
    padded = np.vstack([knots[:1], knots, knots[-1:]])
    a, b, c, d = padded[:-3], padded[1:-2], padded[2:-1], padded[3:]
    curve: Points = b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
    return curve.swapaxes(0, 1).reshape(-1, 2)
