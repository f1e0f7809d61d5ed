"""The blur stage: the grey picture without its grain."""

from dataclasses import dataclass

import cv2

from pipeline.core.arrays import Gray
from pipeline.core.parameters import slider
from pipeline.core.stage import Stage
from pipeline.core.views import ImageView, View
from pipeline.vision.source import Source


@dataclass(frozen=True)
class BlurParams:
    kernel: int = slider(3, 1, 21, odd=True, unit="px", help="Width of the blur. More hides grain, and thin lines too.")
    median: int = slider(1, 1, 9, odd=True, unit="px", help="Specks up to about half this size are removed first.")


def blur(source: Source, params: BlurParams) -> Gray:
    """Smooth away grain, so that it does not count as ink."""
    without_specks = cv2.medianBlur(source.gray, params.median)
    return cv2.GaussianBlur(without_specks, (params.kernel, params.kernel), 0)


def _views(blurred: Gray, source: Source) -> list[View]:
    return [ImageView("Blurred", blurred, source.frame)]


BLUR = Stage("blur", ("enhance",), blur, _views, BlurParams)
