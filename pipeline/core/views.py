"""What a stage shows, as plain data that the window and the exporters draw."""

from collections.abc import Callable, Iterable, Sequence
from colorsys import rgb_to_hsv
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from typing import Literal, overload

import numpy as np

from pipeline.core.arrays import Bools, Floats, Image, Point, Points, Position
from pipeline.core.geometry import UNIT_SQUARE, ImageFrame
from pipeline.core.parameters import Settings, Span
from pipeline.core.style import Ruling

CHANNEL_NAMES = ("red", "green", "blue")
FULL_RANGE: Span = 0, 255  # of an image's levels
_FEW_UNITS = 10  # A quantity whose span is no wider is written with decimals.

Tone = Literal["chosen", "other", "rejected", "added"]

_PEAK_WIDTH = 6  # pixels to either side, over which a line may wave
_SEEN = 0.25  # of its length
_UNPLACED_MARGIN = 0.2  # as a share of the picture
_PICKED_SIDE = 5  # pixels; the eyedropper takes their median, so that a speck does not count
_HUE_SLACK = 25  # degrees either way
_SLACK_ABOVE = 40  # percent. Below, a range goes down to half, since shadow and glare take colour away.


@dataclass(frozen=True, eq=False)
class Quantity:
    """A number for each pixel of a view, or for each patch of a gallery. They are measured when looked at."""

    name: str
    measure: Callable[[], Floats]
    span: Span = (0, 1)  # of its usual values
    _: KW_ONLY
    unit: str = ""
    setting: str = ""  # the slider or the range, in the same unit, that a stage compares it with
    wraps: bool = False  # whether the ends of its span meet, as those of a hue do

    @cached_property
    def values(self) -> Floats:
        return self.measure()

    def write(self, value: float) -> str:
        low, high = self.span
        decimals = 2 if high - low <= _FEW_UNITS else 0
        return f"{value:z.{decimals}f}{self.unit}"


def channels_of(image: Image, in_colour: bool) -> tuple[Quantity, ...]:
    """The quantities of an image that is its own data."""
    if not in_colour:
        return (Quantity("grey", lambda: image, FULL_RANGE),)
    return tuple(
        Quantity(name, partial(_channel, image, index), FULL_RANGE) for index, name in enumerate(CHANNEL_NAMES)
    )


def shares_of(levels: Image) -> Floats:
    """Levels from 0 to 255 as numbers from 0 to 1."""
    shares: Floats = levels / np.float32(255)
    return shares


def _channel(image: Image, index: int) -> Image:
    return image[..., index]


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


def unplaced_corners(source: Image) -> Points:
    """Corners to begin from where no board was found, well inside the picture."""
    height, width = source.shape[:2]
    corners: Points = (_UNPLACED_MARGIN + (1 - 2 * _UNPLACED_MARGIN) * UNIT_SQUARE) * (width, height)
    return corners


@dataclass(frozen=True, eq=False)
class ColourPick:
    """An eyedropper: a pixel of `colours`, which has the view's size, sets three ranges around itself."""

    hue: str
    saturation: str
    value: str
    colours: Image

    def settings_at(self, point: Point) -> Settings:
        left, top = (max(round(coordinate) - _PICKED_SIDE // 2, 0) for coordinate in point)
        picked = self.colours[top : top + _PICKED_SIDE, left : left + _PICKED_SIDE]
        hue, saturation, value = rgb_to_hsv(*np.median(picked, axis=(0, 1)) / 255)
        degrees = round(360 * hue)
        return {
            self.hue: (degrees - _HUE_SLACK, degrees + _HUE_SLACK),
            self.saturation: _percent_range(saturation),
            self.value: _percent_range(value),
        }


def _percent_range(share: float) -> Span:
    percent = round(100 * share)
    return percent // 2, min(percent + _SLACK_ABOVE, 100)


@dataclass(frozen=True, eq=False)
class ImageView:
    """An image with lines over it. `frame` says where it lies in the source."""

    title: str
    image: Image
    frame: ImageFrame = field(default_factory=ImageFrame)
    shapes: tuple[Shape, ...] = ()
    handle: QuadHandle | None = None
    pick: ColourPick | None = None
    legend: str = ""
    _: KW_ONLY
    quantities: tuple[Quantity, ...] = ()  # if the image is not its own data


@dataclass(frozen=True, eq=False)
class Profile:
    """One value for each row or column of an image, and the peaks that were kept."""

    values: Floats
    peaks: Floats
    repaired: Floats | None = None  # the values with what was not measured, but drawn in

    @property
    def assumed(self) -> Floats:
        """The peaks that stand on no measurement of their own."""
        if self.repaired is None:
            return self.peaks[:0]
        places = self.peaks.round().astype(int)[:, None] + np.arange(-_PEAK_WIDTH, _PEAK_WIDTH + 1)
        assumed: Floats = self.peaks[self.values.take(places, mode="clip").max(axis=1) < _SEEN]
        return assumed

    def binarized(self, threshold: float) -> Bools:
        return self.values >= threshold


@dataclass(frozen=True, eq=False)
class ProjectionView:
    """An image with profiles from 0 to 1 alongside. Dragging the threshold line sets `setting`."""

    title: str
    picture: ImageView
    rows: Profile
    columns: Profile
    _: KW_ONLY
    measure: str  # what the profiles' values are
    summary: str  # what follows from them
    legend: str = ""
    threshold: float | None = None
    setting: str = ""


@dataclass(frozen=True, eq=False)
class GalleryView:
    """A patch for each cell, as (rows, columns, height, width), with captions row by row."""

    title: str
    patches: Image
    captions: tuple[str, ...]
    legend: str = ""
    _: KW_ONLY
    limits: Span = FULL_RANGE  # the levels that are drawn black and white
    quantities: tuple[Quantity, ...] = ()  # besides the patches' own levels; each as (rows, columns)
    of_cells: bool = True  # False for patches that are not the board's, such as templates


@dataclass(frozen=True)
class Move:
    """One step of a search. It replaces the moves that were made at its depth and deeper."""

    depth: int
    position: Position | None  # None for a choice that writes in no cell
    token: str
    options: tuple[tuple[Position | None, str], ...]
    region: tuple[Position, ...]  # the cells of the constraint that it meets
    sentence: str


@dataclass(frozen=True)
class Replay:
    """The moves of a search, and a sentence on how it ended."""

    moves: tuple[Move, ...]
    ending: str


@dataclass(frozen=True, eq=False)
class ReplayView:
    """A search on a board. Nothing is recorded until `record` is called."""

    title: str
    start: tuple[tuple[str, ...], ...]
    ruling: Ruling
    record: Callable[[], Replay]
    legend: str = "Shaded: the cells that this step is about. Italic, and a dot in the plot: a guess."


@dataclass(frozen=True)
class TableRow:
    """One rival, or one cell."""

    texts: tuple[str, ...]
    chosen: bool = False
    settings: Settings = field(default_factory=dict)  # that pin it
    position: Position | None = None  # of the cell that it is about
    alarming: bool = field(default=False, kw_only=True)


@dataclass(frozen=True, eq=False)
class TableView:
    """The rivals in a decision, with their scores."""

    title: str
    headings: tuple[str, ...]
    rows: tuple[TableRow, ...]
    legend: str = ""

    def as_lines(self) -> list[tuple[str, ...]]:
        """The headings and then the rows, with one more column that marks the chosen one."""
        return [(*self.headings, ""), *((*row.texts, "in use" if row.chosen else "") for row in self.rows)]


View = ImageView | ProjectionView | GalleryView | ReplayView | TableView


@dataclass(frozen=True)
class Deferred:
    """Stands for a view that takes time to build. `build` is given the title."""

    title: str
    build: Callable[[str], View]


class LazyViews(Sequence[View]):
    """A sequence of views like any other. Getting an item builds it, once; its title is known without that."""

    def __init__(self, items: Iterable[View | Deferred] = (), thumbnail: int = 0) -> None:
        self.thumbnail = thumbnail  # the index of the view that stands for them all
        self._items = tuple(items)
        self._built = {index: item for index, item in enumerate(self._items) if not isinstance(item, Deferred)}

    @property
    def titles(self) -> list[str]:
        return [item.title for item in self._items]

    def followed_by(self, more: Iterable[View | Deferred]) -> "LazyViews":
        own = [self._built.get(index, item) for index, item in enumerate(self._items)]
        return LazyViews([*own, *more], self.thumbnail)

    def is_built(self, index: int) -> bool:
        return index in self._built

    def built(self) -> list[View]:
        """The views that are built already."""
        return [self[index] for index in range(len(self)) if self.is_built(index)]

    def nearest_index(self, index: int) -> int:
        """How many views a stage has can differ from run to run. For an index beyond them, the last will do."""
        return min(index, len(self) - 1)

    def nearest(self, index: int) -> View | None:
        """The view at the nearest index, if there is any."""
        return self[self.nearest_index(index)] if self else None

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> View: ...

    @overload
    def __getitem__(self, index: slice) -> list[View]: ...

    def __getitem__(self, index: int | slice) -> View | list[View]:
        indexes = range(len(self))  # Indexing it resolves slices and negative numbers.
        if isinstance(index, slice):
            return [self._view_at(each) for each in indexes[index]]
        return self._view_at(indexes[index])

    def _view_at(self, index: int) -> View:
        item = self._items[index]
        if isinstance(item, Deferred) and not self.is_built(index):
            self._built.setdefault(index, item.build(item.title))  # If two threads build it, both get the first.
        return self._built[index]
