"""Any array of pixels as 8-bit RGB of a workable size."""

import math

import cv2
import numpy as np

from pipeline.core.arrays import Image, Rgb
from pipeline.files.errors import InputError

MOST_KEPT_PIXELS = 26_000_000  # A larger picture is reduced: no board needs more, and memory is bounded.
LONGEST_KEPT_SIDE = 16_000  # OpenCV can't resample an image whose side nears 32,767.
_NUMBER_KINDS = "biuf"  # NumPy's codes for booleans, integers with and without a sign, and floats
_USUAL_WHITES = (1, 255, 4095, 65535)  # of floats, and of 8, 12 and 16 bits
_MOST_EXCESS = 16  # On a scale to 255, a picture with nothing brighter would be black.
_MOST_ALPHA_OF_INK = 128  # With a lower mean alpha, a picture is ink with no paper of its own.
_LIGHT_INK = 170  # Ink of a higher mean level would be lost on white.


def as_rgb(array: Image, white: float | None = None) -> Rgb:
    """8-bit RGB from grey, RGB or RGBA, in any type of number. By default, the values say which level is white."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not _is_picture(array):
        raise InputError(f"An array of {array.dtype} with shape {array.shape} is not a grey, RGB or RGBA picture.")
    array = _reduced(np.ascontiguousarray(_eight_bits(array, white)))
    if array.ndim == 2:
        return cv2.cvtColor(array, cv2.COLOR_GRAY2RGB)
    return _on_paper(array) if array.shape[2] == 4 else array


def reduction_factor(width: int, height: int) -> int:
    """The least whole number by which to divide both sides, for the picture to be within the limits."""
    for_area = math.sqrt(width * height / MOST_KEPT_PIXELS)
    for_length = max(width, height) / LONGEST_KEPT_SIDE
    return math.ceil(max(for_area, for_length, 1))


def exceeds_one(array: Image) -> bool:
    """Whether these are floats whose white is 1, but which sharpening or a highlight has taken beyond it."""
    return array.dtype.kind == "f" and 1 < _brightest(array) <= _MOST_EXCESS


def _is_picture(array: Image) -> bool:
    if array.size == 0 or array.dtype.kind not in _NUMBER_KINDS:
        return False
    is_gray = array.ndim == 2
    is_colour = array.ndim == 3 and array.shape[2] in (3, 4)
    return is_gray or is_colour


def _eight_bits(array: Image, white: float | None) -> Image:
    """The array scaled to uint8. The steps work in place on one copy, since it may be huge."""
    if array.dtype == np.uint8:
        return array
    values = np.nan_to_num(array.astype(np.float32), copy=False, posinf=0, neginf=0)
    values *= 255 / (white or _white_level(array))
    np.clip(values, 0, 255, out=values)
    np.round(values, out=values)
    return values.astype(np.uint8)


def _brightest(array: Image) -> float:
    return float(np.float32(array.max(where=np.isfinite(array), initial=0)))


def _white_level(array: Image) -> float:
    """The type does not say it: a camera's 12 bits come in 16."""
    brightest = _brightest(array)
    if exceeds_one(array):
        return brightest
    for white in _USUAL_WHITES:
        if brightest <= white:
            return white
    return brightest


def _reduced(array: Image) -> Image:
    height, width = array.shape[:2]
    factor = reduction_factor(width, height)
    if factor == 1:
        return array
    size = (max(width // factor, 1), max(height // factor, 1))
    return cv2.resize(array, size, interpolation=cv2.INTER_AREA)


def _on_paper(rgba: Image) -> Rgb:
    """Lay a picture on white, or on black if what it draws is light ink that white would hide."""
    colour = cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB)
    alpha = np.ascontiguousarray(rgba[..., 3])
    opacity = cv2.merge([alpha] * 3)
    on_black = cv2.multiply(colour, opacity, scale=1 / 255)
    if alpha.mean() < _MOST_ALPHA_OF_INK:
        ink_level = np.mean(cv2.mean(colour, mask=alpha)[:3])
        if ink_level > _LIGHT_INK:
            return on_black
    return cv2.add(on_black, 255 - opacity)
