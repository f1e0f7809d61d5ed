"""Changes to a picture after which it should still be read."""

import io
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from PIL import Image

from pipeline.core.arrays import Rgb


def turned(image: Rgb, degrees: float) -> Rgb:
    return np.asarray(Image.fromarray(image).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="gray"))


def zoomed(image: Rgb, factor: float) -> Rgb:
    height, width = image.shape[:2]
    return np.asarray(Image.fromarray(image).resize((round(width * factor), round(height * factor))))


def lit(image: Rgb, gains: tuple[float, float, float]) -> Rgb:
    """With a gain for each of red, green and blue."""
    return cv2.transform(image, np.diag(gains))


def saved_again(image: Rgb, quality: int) -> Rgb:
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, "JPEG", quality=quality)
    return np.asarray(Image.open(buffer))


UNALTERED = "as it is"
ALTERATIONS: dict[str, Callable[[Rgb], Rgb]] = {
    UNALTERED: np.asarray,
    "quarter turn": partial(turned, degrees=90),
    "20 degrees": partial(turned, degrees=20),
    "12 degrees": partial(turned, degrees=12),
    "JPEG 75": partial(saved_again, quality=75),
    "warmer": partial(lit, gains=(1.1, 1, 0.8)),
    "dimmer": partial(lit, gains=(0.5, 0.5, 0.5)),
    "50%": partial(zoomed, factor=0.5),
    "75%": partial(zoomed, factor=0.75),
    "125%": partial(zoomed, factor=1.25),
    "150%": partial(zoomed, factor=1.5),
    "200%": partial(zoomed, factor=2),
}
