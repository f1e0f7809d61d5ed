"""The edges stage: the straight lines of a screenshot, whatever its skin."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Rgb
from pipeline.core.geometry import Frame
from pipeline.core.parameters import slider
from pipeline.core.stage import Stage
from pipeline.core.views import ImageView, View
from pipeline.vision.periodic.edges import EdgeMaps, find_edges
from pipeline.vision.source import Source

_LARGEST_SCREEN = 4200  # pixels; a larger picture is halved first


@dataclass(frozen=True)
class EdgesParams:
    """What counts as an edge."""

    contrast: float = slider(3.0, 1.0, 60.0, help="A step of this many grey levels counts as a full edge.")
    length: int = slider(7, 1, 31, odd=True, unit="px", help="Shorter edges, such as those of text, are removed.")


@dataclass(frozen=True, eq=False)
class Edges:
    """The edges, and where their pixels lie in the source."""

    maps: EdgeMaps
    frame: Frame


def edges(source: Source, params: EdgesParams) -> Edges:
    """Find sharp, straight edges, at the screenshot's own size."""
    image = _at_screen_size(source)
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    return Edges(find_edges(gray, params.contrast, params.length), source.frame_of(image))


def _at_screen_size(source: Source) -> Rgb:
    for level in source.levels:
        if max(level.shape) <= _LARGEST_SCREEN:
            return level
    return source.levels[-1]


def _views(found: Edges, _source: Source) -> list[View]:
    both_ways = np.maximum(found.maps.upright, found.maps.level.T)
    return [ImageView("Edges", both_ways, found.frame)]


EDGES = Stage("edges", ("source",), edges, _views, EdgesParams)
