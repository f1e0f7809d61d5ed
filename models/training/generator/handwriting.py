"""Handwritten symbols, from three sources: pen strokes, scanned digits and handwriting fonts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import cv2
import numpy as np

from models.training.generator.fonts import BUILT_IN, DIGIT_HEIGHT, MASK_HEIGHT, Family, glyph, pick_font
from models.training.generator.paint import smooth_noise
from models.training.generator.strokes import FORMS, draw_with_pen
from pipeline.core.arrays import Gray

SCAN_SIDE = 28  # pixels, as in MNIST
_SCANNED_DIGIT_HEIGHT = 20
_LETTER_ROOM = 2  # pixels on each side of a letter in a longer text


@dataclass(frozen=True, eq=False)
class Hands:
    """Where handwriting comes from."""

    fonts: tuple[Family, ...] = ((BUILT_IN,),)
    scans: Mapping[str, Gray] = field(default_factory=dict)  # for each digit, (count, SCAN_SIDE, SCAN_SIDE)
    forms: Mapping[str, tuple[str, ...]] = field(default_factory=FORMS.copy)  # for each digit, its pen strokes


PLAIN_HANDS = Hands()  # These need nothing installed: digits are pen strokes, and letters the built-in font.


def handwritten(text: str, hands: Hands, rng: np.random.Generator) -> Gray:
    """A mask like those of `glyph`, different each time."""
    if len(text) > 1:
        return np.hstack([_trim_sides(handwritten(letter, hands, rng)) for letter in text])
    source_roll = rng.random()
    if text in hands.scans and source_roll < 0.5:
        return _distort(_pick_scan(hands.scans[text], rng), rng)
    if text in hands.forms and not hands.scans:
        return draw_with_pen(hands.forms[text], rng)
    if text in hands.forms and source_roll < 0.92:
        return _with_uneven_pressure(_distort(draw_with_pen(hands.forms[text], rng), rng), rng)
    return _distort(glyph(pick_font(hands.fonts, rng), text), rng)


def _trim_sides(mask: Gray) -> Gray:
    left, _, width, _ = cv2.boundingRect(mask)
    return mask[:, max(left - _LETTER_ROOM, 0) : left + width + _LETTER_ROOM]


def _pick_scan(scans: Gray, rng: np.random.Generator) -> Gray:
    """One of a digit's scans, brought to the size of a mask."""
    scan = scans[rng.integers(len(scans))]
    side = round(SCAN_SIDE * DIGIT_HEIGHT / _SCANNED_DIGIT_HEIGHT)
    enlarged = cv2.resize(scan, (side, side), interpolation=cv2.INTER_CUBIC)
    is_ballpoint = rng.random() < 0.5  # It is thinner than the scans' pens.
    if is_ballpoint:
        core = cv2.erode(enlarged, np.ones((3, 3), np.uint8))
        enlarged = cv2.addWeighted(enlarged, 0.25, core, 0.9, 0)
    return np.pad(enlarged, (MASK_HEIGHT - side) // 2)


def _with_uneven_pressure(mask: Gray, rng: np.random.Generator) -> Gray:
    """A stroke fades where the pen is lifted a little."""
    height, width = mask.shape
    lifted = np.clip(smooth_noise(rng, (width, height), knots=7), 0, 1)
    pressure = 1 - rng.uniform(0, 0.7) * lifted
    faded: Gray = (mask * pressure).astype(np.uint8)
    return faded


def _distort(mask: Gray, rng: np.random.Generator) -> Gray:
    """Push the strokes about, as another hand would."""
    height, width = mask.shape
    strength = float(rng.uniform(0, 3.6))  # pixels
    knots = int(rng.integers(4, 8))
    push_x = strength * smooth_noise(rng, (width, height), knots)
    push_y = strength * smooth_noise(rng, (width, height), knots)
    ys, xs = np.indices(mask.shape, np.float32)
    return cv2.remap(mask, xs + push_x, ys + push_y, cv2.INTER_LINEAR)
