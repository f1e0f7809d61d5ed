"""What a stage shows, as plain data that the window and the exporters draw."""

from collections.abc import Callable
from colorsys import rgb_to_hsv
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from pipeline.core.arrays import Floats, Image, Point, Points, Position
from pipeline.core.geometry import Frame
from pipeline.core.parameters import Settings

Tone = Literal["chosen", "other", "rejected", "added"]


@dataclass(frozen=True, eq=False)
class Shape:
    """Lines over an image: `paths` is (count, points, 2), in the image's own pixels."""

    paths: Points
    tone: Tone = "chosen"
    closed: bool = False
    label: str = ""


@dataclass(frozen=True, eq=False)
class QuadHandle:
    """Corners, in the source's pixels, that set `setting` when they are dragged."""

    setting: str
    corners: Points


@dataclass(frozen=True, eq=False)
class ColourPick:
    """An eyedropper: a pixel of `colours`, which has the view's size, sets three ranges around itself."""

    hue: str
    saturation: str
    value: str
    colours: Image

    def settings_at(self, point: Point) -> Settings:
        x, y = (max(round(coordinate) - 2, 0) for coordinate in point)
        colour = np.median(self.colours[y : y + 5, x : x + 5].reshape(-1, 3), axis=0) / 255
        hue, saturation, value = (
            round(part * top) for part, top in zip(rgb_to_hsv(*colour), (360, 100, 100), strict=True)
        )
        return {
            self.hue: (hue - 25, hue + 25),
            self.saturation: (saturation // 2, min(saturation + 40, 100)),
            self.value: (value // 2, min(value + 40, 100)),
        }


@dataclass(frozen=True, eq=False)
class ImageView:
    title: str
    image: Image
    frame: Frame = field(default_factory=Frame)
    shapes: tuple[Shape, ...] = ()
    handle: QuadHandle | None = None
    pick: ColourPick | None = None
    legend: str = ""


@dataclass(frozen=True, eq=False)
class Profile:
    """One value for each row or column of an image, and the peaks that were kept."""

    values: Floats
    peaks: Floats


@dataclass(frozen=True, eq=False)
class ProjectionView:
    """An image with its profiles alongside. Dragging the threshold line sets `setting`."""

    title: str
    picture: ImageView
    rows: Profile
    columns: Profile
    threshold: float
    setting: str
    legend: str = "Dots mark the peaks that were kept. Drag either threshold line."


@dataclass(frozen=True, eq=False)
class GalleryView:
    """A patch for each cell, as (rows, columns, height, width), with captions row by row."""

    title: str
    patches: Image
    captions: tuple[str, ...]
    legend: str = ""


@dataclass(frozen=True)
class Move:
    """One step of a search. It replaces the moves that were made at its depth and deeper."""

    depth: int
    position: Position
    token: str
    options: tuple[tuple[Position, str], ...]
    region: tuple[Position, ...]  # the cells of the constraint that it meets
    sentence: str


@dataclass(frozen=True)
class Replay:
    moves: tuple[Move, ...]
    ending: str


@dataclass(frozen=True, eq=False)
class ReplayView:
    """A search on a board. Nothing is recorded until `record` is called."""

    title: str
    start: tuple[tuple[str, ...], ...]
    box: tuple[int, int]
    record: Callable[[], Replay]
    legend: str = "Shaded: the constraint chosen. Italic, and a dot in the plot: a guess."


View = ImageView | ProjectionView | GalleryView | ReplayView
