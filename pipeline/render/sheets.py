"""Any view as one image with lines and labels, which is all that a thumbnail or an export can hold."""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Colour, Image, Ints, Point, Points, Position
from pipeline.core.geometry import UNIT_SQUARE, ImageFrame, cell_at, mesh_from_lines
from pipeline.core.parameters import Span
from pipeline.core.views import (
    FULL_RANGE,
    GalleryView,
    ImageView,
    Profile,
    ProjectionView,
    Quantity,
    ReplayView,
    Shape,
    TableView,
    Tone,
    View,
    channels_of,
)

# In pixels.
TEXT_HEIGHT = 16
_ROW_HEIGHT = 28
_CHARACTER_WIDTH = 10  # of a wide one
_COLUMN_GAP = 24

Caption = tuple[Point, str]  # its centre and its text

TONE_COLOURS: dict[Tone, Colour] = {
    "chosen": (0, 190, 90),
    "other": (30, 140, 255),
    "rejected": (240, 60, 60),
    "added": (255, 150, 0),
}
BACKDROP = 32  # a grey against which both black and white patches show

# A gallery's measures
_GAP_DIVISOR = 10  # The gap around a patch is its width divided by this.
_CAPTION_STRIP = 0.4  # as a share of a patch's height
_CAPTION_HEIGHT = 0.68  # as a share of that strip

# The plot of a search, in pixels
_PLOT_WIDTH = 800
_PLOT_HEIGHT = 400
_PLOT_MARGIN = 10
_PLOT_TOP = 40  # The title stands above this.
_TITLE_Y = 18.0
_TITLE_HEIGHT = 16

# The strips that hold a projection's profiles
_PROFILE_STRIP = 0.22  # as a share of the image's longer side
_INNER_MARGIN = 5  # pixels between the image and a profile's 1
_OUTER_MARGIN = 3  # between its 0 and the same profile binarized, and between that and the sheet's edge
_BINARIZED_HEIGHT = 8


def stretched(image: Image, limits: Span) -> Image:
    """With the first of two levels black and the second white. If the first is the higher, that is a negative."""
    if limits == FULL_RANGE:
        return image
    black, white = limits
    shares = (np.arange(256) - black) / (white - black)
    table = (255 * np.clip(shares, 0, 1)).round().astype(np.uint8)
    rows = np.ascontiguousarray(image).reshape(len(image), -1)  # OpenCV takes no stack of patches.
    return cv2.LUT(rows, table).reshape(image.shape)


class TableLayout(NamedTuple):
    """The picture's size, and each text with its centre."""

    height: int
    width: int
    texts: tuple[tuple[Point, str], ...]


def lay_out_table(view: TableView) -> TableLayout:
    lines = view.as_lines()
    widths = [_CHARACTER_WIDTH * max(map(len, column)) + _COLUMN_GAP for column in zip(*lines, strict=True)]
    middles = [right - width / 2 for right, width in zip(accumulate(widths), widths, strict=True)]
    texts = []
    for index, line in enumerate(lines):
        y = (index + 0.5) * _ROW_HEIGHT
        texts += [((x, y), text) for x, text in zip(middles, line, strict=True) if text]
    return TableLayout(len(lines) * _ROW_HEIGHT, sum(widths), tuple(texts))


class PatchGrid(NamedTuple):
    """How a gallery's patches lie on its sheet, in pixels."""

    tile_width: int
    tile_height: int
    left: int  # of a patch within its tile
    top: int

    def locate(self, xs: Ints, ys: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        """The row and column of some pixels' tiles, and their y and x from the corner of its patch."""
        rows, down = np.divmod(ys, self.tile_height)
        columns, across = np.divmod(xs, self.tile_width)
        return rows, columns, down - self.top, across - self.left


@dataclass(frozen=True, eq=False)
class Sheet:
    """An image with shapes and captions over it. It locates cells through `frame`, or in a gallery through `tiles`."""

    image: Image
    shapes: tuple[Shape, ...] = ()
    frame: ImageFrame | None = None
    tiles: Points | None = None  # each cell's outline on this sheet: (rows, columns, 4, 2)
    captions: tuple[Caption, ...] = ()
    caption_height: float = 0
    quantities: tuple[Quantity, ...] = ()
    patches: PatchGrid | None = None  # of a gallery

    def varies_by_pixel(self, quantity: Quantity) -> bool:
        """Whether it has a value for each pixel, and not one for a whole patch."""
        return self.patches is None or quantity.values.ndim > 2

    def outline_of(self, position: Position, outlines: Points | None) -> Points | None:
        """Where a cell lies here, given the cells' outlines in the source."""
        quads = outlines if self.frame else self.tiles
        if quads is None:
            return None
        row, column = position
        rows, columns = quads.shape[:2]
        if row >= rows or column >= columns:
            return None
        quad: Points = quads[position]
        return self.frame.from_source(quad) if self.frame else quad

    def to_source(self, point: Point) -> Point | None:
        if self.frame is None:
            return None
        x, y = self.frame.to_source(np.array([point]))[0]
        return float(x), float(y)

    def cell_at(self, point: Point, outlines: Points | None) -> Position | None:
        """The cell under a point of this sheet, given the cells' outlines in the source."""
        quads = outlines if self.frame else self.tiles
        if quads is None:
            return None
        return cell_at(quads, self.to_source(point) or point)


def flatten(view: View) -> Sheet:
    match view:
        case ImageView():
            quantities = view.quantities or channels_of(view.image, in_colour=view.image.ndim == 3)
            return Sheet(view.image, view.shapes, view.frame, quantities=quantities)
        case GalleryView():
            return _gallery(view)
        case ProjectionView():
            return _projection(view)
        case ReplayView():
            return _depth_plot(view)
        case TableView():
            height, width, texts = lay_out_table(view)
            return Sheet(np.full((height, width), BACKDROP, np.uint8), captions=texts, caption_height=TEXT_HEIGHT)


def flatten_small(view: View) -> Sheet:
    """For a size at which no caption could be read, so that a gallery's patches have all the room."""
    if isinstance(view, GalleryView):
        return _gallery(replace(view, captions=("",) * len(view.captions)))
    return flatten(view)


def _gallery(view: GalleryView) -> Sheet:
    """The patches side by side. Each has a tile, which holds it, a gap around it and its caption below."""
    rows, columns, patch_height, patch_width = view.patches.shape[:4]
    gap = max(patch_width // _GAP_DIVISOR, 1)
    strip = round(_CAPTION_STRIP * patch_height) if any(view.captions) else 0
    side_gap = gap + strip // 2  # which keeps a tile square
    tile_width = patch_width + 2 * side_gap
    tile_height = patch_height + 2 * gap + strip

    channels = view.patches.shape[4:]
    tiles = np.full((rows, columns, tile_height, tile_width, *channels), BACKDROP, view.patches.dtype)
    tiles[:, :, gap : gap + patch_height, side_gap : side_gap + patch_width] = stretched(view.patches, view.limits)
    image = tiles.swapaxes(1, 2).reshape(rows * tile_height, columns * tile_width, *channels)

    # A tile's corner is half a pixel before the centre of its first pixel.
    corners = mesh_from_lines(np.arange(columns) * tile_width, np.arange(rows) * tile_height) - 0.5
    outlines = corners[:, :, None] + UNIT_SQUARE * (tile_width, tile_height)
    caption_offset = np.array([tile_width / 2, gap + patch_height + strip / 2 + 1])
    centres = (corners + caption_offset).reshape(-1, 2).tolist()
    captions = []
    for (x, y), text in zip(centres, view.captions, strict=True):
        if text:
            captions.append(((x, y), text))
    return Sheet(
        image,
        tiles=outlines if view.of_cells else None,
        captions=tuple(captions),
        caption_height=_CAPTION_HEIGHT * strip,
        quantities=(*view.quantities, *channels_of(view.patches, in_colour=bool(channels))),
        patches=PatchGrid(tile_width, tile_height, side_gap, gap),
    )


def _depth_plot(view: ReplayView) -> Sheet:
    """How deep the search was after each step."""
    moves = view.record().moves
    depths = np.array([0] + [move.depth + 1 for move in moves])
    bottom = _PLOT_HEIGHT - _PLOT_MARGIN
    xs = np.linspace(_PLOT_MARGIN, _PLOT_WIDTH - _PLOT_MARGIN, len(depths))
    ys = bottom - (bottom - _PLOT_TOP) * depths / max(depths.max(), 1)
    curve = Shape(np.column_stack([xs, ys])[None], "other")
    title = ((_PLOT_WIDTH / 2, _TITLE_Y), f"Depth of the search over {len(moves)} steps")
    blank = np.full((_PLOT_HEIGHT, _PLOT_WIDTH), BACKDROP, np.uint8)
    return Sheet(blank, (curve,), captions=(title,), caption_height=_TITLE_HEIGHT)


def _projection(view: ProjectionView) -> Sheet:
    """The image, with its columns' profile below it and its rows' to its right."""
    image = view.picture.image
    height, width = image.shape[:2]
    strip = round(_PROFILE_STRIP * max(height, width))
    padded = np.full((height + strip, width + strip, *image.shape[2:]), BACKDROP, image.dtype)
    padded[:height, :width] = image

    below = _profile_below(view.columns, view.threshold, height, strip)
    beside = [_transposed(shape) for shape in _profile_below(view.rows, view.threshold, width, strip)]
    return Sheet(padded, (*view.picture.shapes, *below, *beside), view.picture.frame)


def _profile_below(profile: Profile, threshold: float | None, top: int, strip: int) -> list[Shape]:
    """A profile's curve, its threshold's line and its binarized form, in a level strip that begins at `top`."""
    foot = top + strip - _OUTER_MARGIN
    baseline = foot - _BINARIZED_HEIGHT - _OUTER_MARGIN
    scale = baseline - top - _INNER_MARGIN
    xs = np.arange(len(profile.values))
    curve = Shape(np.column_stack([xs, baseline - scale * profile.values])[None], "other")
    if threshold is None:
        return [curve]
    threshold_y = baseline - scale * threshold
    line = np.array([[0, threshold_y], [xs[-1], threshold_y]])
    binarized = np.column_stack([xs, foot - _BINARIZED_HEIGHT * profile.binarized(threshold)])
    shapes = [curve, Shape(line[None], "added"), Shape(binarized[None].astype(float), "chosen")]
    if profile.repaired is not None:
        shapes.insert(0, Shape(np.column_stack([xs, baseline - scale * profile.repaired])[None], "added"))
    return shapes


def _transposed(shape: Shape) -> Shape:
    """A shape with x and y exchanged."""
    return Shape(np.flip(shape.paths, axis=-1).copy(), shape.tone)
