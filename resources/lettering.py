"""Text on the samples, in the font that is built into OpenCV and so the same on every machine."""

import cv2

from pipeline.core.arrays import Rgb

USUAL = 0  # leaves the weight to the font
SEMI_BOLD = 600
BOLD = 700


def write(
    picture: Rgb, text: str, at: tuple[int, int], colour: tuple[int, int, int], size: int, weight: int = USUAL
) -> None:
    """`at` is the left end of the first line's baseline."""
    cv2.putText(picture, text, at, colour, cv2.FontFace("sans"), size, weight)
