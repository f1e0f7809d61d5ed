"""Any view as one image with lines and labels, which is all that a thumbnail or an export can hold."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Image, Point, Points, Position, Rgb
from pipeline.core.geometry import UNIT_SQUARE, Frame, cell_at, mesh_from_lines
from pipeline.core.views import GalleryView, ImageView, ProjectionView, ReplayView, Shape, Tone, View

TONE_COLOURS: dict[Tone, tuple[int, int, int]] = {
    "chosen": (0, 190, 90),
    "other": (30, 140, 255),
    "rejected": (240, 60, 60),
    "added": (255, 150, 0),
}
_BACKDROP = 32
_PLOT = 0.22  # A profile's height, as a share of its image.
_LEAST_EXPORT, _MOST_EXPORT = 800, 1600


@dataclass(frozen=True, eq=False)
class Sheet:
    """It locates cells through `frame`, or else, in a gallery, through `tiles`."""

    image: Image
    shapes: tuple[Shape, ...] = ()
    frame: Frame | None = None
    tiles: Points | None = None  # (rows, columns, 4, 2)
    captions: tuple[tuple[Point, str], ...] = ()  # by their centres
    caption_height: float = 0

    def outline_of(self, position: Position, outlines: Points | None) -> Points | None:
        """Where a cell lies here, given the cells' outlines in the source."""
        quads = outlines if self.tiles is None else self.tiles
        if quads is None or position[0] >= quads.shape[0] or position[1] >= quads.shape[1]:
            return None
        quad: Points = quads[position]
        return self.frame.from_source(quad) if self.frame else quad

    def to_source(self, point: Point) -> Point | None:
        if self.frame is None:
            return None
        x, y = self.frame.to_source(np.array([point]))[0]
        return float(x), float(y)

    def cell_at(self, point: Point, outlines: Points | None) -> Position | None:
        quads = outlines if self.tiles is None else self.tiles
        return None if quads is None else cell_at(quads, self.to_source(point) or point)


def flatten(view: View) -> Sheet:
    if isinstance(view, ImageView):
        return Sheet(view.image, view.shapes, view.frame)
    if isinstance(view, ReplayView):
        return _depth_plot(view)
    return _gallery(view) if isinstance(view, GalleryView) else _projection(view)


def _gallery(view: GalleryView) -> Sheet:
    rows, columns, height, width, *depth = view.patches.shape
    gap, below = max(width // 10, 1), round(0.4 * height) * any(view.captions)
    padding = [(0, 0), (0, 0), (gap, gap + below), (gap + below // 2, gap + below // 2), *[(0, 0)] * len(depth)]
    padded = np.pad(view.patches, padding, constant_values=_BACKDROP)
    tall, wide = padded.shape[2:4]
    image = padded.swapaxes(1, 2).reshape(rows * tall, columns * wide, *depth)
    origins = mesh_from_lines(np.arange(columns) * wide, np.arange(rows) * tall) - 0.5
    middles = (origins + np.array([wide / 2, gap + height + below / 2 + 1])).reshape(-1, 2).tolist()
    captions = tuple(((x, y), text) for (x, y), text in zip(middles, view.captions, strict=True) if text)
    tiles = origins[:, :, None] + UNIT_SQUARE * (wide, tall)
    return Sheet(image, tiles=tiles, captions=captions, caption_height=0.68 * below)


def _depth_plot(view: ReplayView) -> Sheet:
    depths = np.array([0, *(move.depth + 1 for move in view.record().moves)])
    curve = np.column_stack([np.linspace(10, 790, len(depths)), 390 - 350 * depths / max(depths.max(), 1)])
    caption = (400.0, 18.0), f"Depth of the search over {len(depths) - 1} steps"
    blank = np.full((400, 800), _BACKDROP, np.uint8)
    return Sheet(blank, (Shape(curve[None], "other"),), captions=(caption,), caption_height=16)


def _projection(view: ProjectionView) -> Sheet:
    image = view.picture.image
    room = round(_PLOT * max(image.shape[:2]))
    shapes = []
    for profile, edge, axes in ((view.columns, image.shape[0], [0, 1]), (view.rows, image.shape[1], [1, 0])):
        along, base, reach = np.arange(len(profile.values)), edge + room - 3, room - 8
        curve = np.column_stack([along, base - reach * profile.values])
        level = np.array([[0, base - reach * view.threshold], [along[-1], base - reach * view.threshold]])
        shapes += [Shape(curve[None, :, axes], "other"), Shape(level[None, :, axes], "added")]
    padded = np.pad(image, [(0, room), (0, room), *[(0, 0)] * (image.ndim - 2)], constant_values=_BACKDROP)
    return Sheet(padded, (*view.picture.shapes, *shapes), view.picture.frame)


def rasterize(sheet: Sheet, most: int | None = None) -> Rgb:
    """The sheet as a picture, at most this long. One with lines or labels is resized so that they are legible."""
    image = sheet.image if sheet.image.ndim == 3 else cv2.cvtColor(sheet.image, cv2.COLOR_GRAY2RGB)
    longest, scale = max(image.shape[:2]), 1.0
    if sheet.shapes or sheet.captions:
        scale = max(np.clip(longest, _LEAST_EXPORT, _MOST_EXPORT) / longest, 14 / (sheet.caption_height or np.inf))
    scale = min(scale, (most or np.inf) / longest)
    size = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    canvas = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    for shape in sheet.shapes:
        paths = np.clip((shape.paths + 0.5) * scale, -1e5, 1e5).astype(np.int32, order="C")
        cv2.polylines(canvas, list(paths), shape.closed, TONE_COLOURS[shape.tone], 1 + (max(size) > 500), cv2.LINE_AA)
        if shape.label and max(size) > 500:
            _write(canvas, shape.label, paths[0].mean(axis=0), 16, TONE_COLOURS[shape.tone])
    for middle, text in sheet.captions if sheet.caption_height * scale >= 6 else ():
        _write(canvas, text, np.add(middle, 0.5) * scale, round(sheet.caption_height * scale), (235, 235, 235))
    return canvas


def _write(canvas: Rgb, text: str, middle: Points, height: int, colour: tuple[int, int, int]) -> None:
    face = cv2.FontFace("sans")
    _, _, width, _ = cv2.getTextSize((0, 0), text, (0, 0), face, height)
    x, y = int(middle[0] - width / 2), int(middle[1] + 0.35 * height)
    cv2.rectangle(canvas, (x - 2, y - height + 2), (x + width + 2, y + height // 5), (_BACKDROP,) * 3, -1)
    cv2.putText(canvas, text, (x, y), colour, face, height)
