"""What a stage shows, as plain data that the window and the exporters draw."""

from dataclasses import dataclass, field
from typing import Literal

from pipeline.core.arrays import Floats, Image, Points
from pipeline.core.geometry import Frame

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
class ImageView:
    title: str
    image: Image
    frame: Frame = field(default_factory=Frame)
    shapes: tuple[Shape, ...] = ()
    handle: QuadHandle | None = None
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


View = ImageView | ProjectionView | GalleryView
