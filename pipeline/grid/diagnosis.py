"""Measuring a picture and its board, and naming what is wrong with them.

Nothing is measured until a reading is in trouble, or someone looks at the numbers.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pipeline.core.arrays import Floats, Gray, Points
from pipeline.core.concerns import Defect
from pipeline.core.geometry import BEND_NODES, UNIT_SQUARE, area, homography, mesh_corners, mesh_from_lines, transform
from pipeline.core.stage import Stage
from pipeline.core.views import Deferred, ImageView, LazyViews, Shape, TableRow, TableView
from pipeline.grid.outline import CLEAR_GRID, Outlines
from pipeline.vision.source import Source

_USUAL_CELLS = 9  # along a board whose cells could not be counted
_LONGEST_SIDE = 720  # pixels of the board, or of the picture, as it is measured. Finer grain does no harm.
_STROKE_WINDOW = np.ones((15, 15), np.uint8)
_NEIGHBOURS = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)
_SPECK = 60  # grey levels by which a speck stands out from all its neighbours
_FINEST_DETAIL = np.outer([1, -2, 1], [1, -2, 1]).astype(np.float32) / 6  # It passes white noise unchanged.
_MEDIAN_TO_SIGMA = 1.48
_WIDE_WINDOW = 31, 31
_TILE = 32  # pixels; stripes are sought in tiles of this side,
_TILES = 13  # of which this many lie along the board
_FEWEST_STRIPES = 2.2  # in a tile. An edge or a shadow is strongest at a lower frequency.
_PURE = 0.09  # Stripes put this share of a tile's power into one frequency. Print and grain spread theirs.
_STRIPED_SHARE = 0.4  # of the quiet tiles
_CREDIBLE_SHARE = 0.08  # of the picture. A smaller shape with no clear grid may be anything.
_SHARP_EDGE = 2.7  # pixels; the width that a perfectly sharp edge is measured to have
_LEAST_BLUR = 3  # pixels. Fine print that is sharp can measure this much, which is much of a small cell.
_EVEN_GROUND = 0.5  # Where this share of the pixels have one level, the picture was drawn and not taken.
_BARE = 4  # grey levels of contrast
_QUIET_SHARE = 0.2  # of any page is free of print


class Measure(NamedTuple):
    """A number, the limit of its usual range, and the defect that lies beyond."""

    name: str
    unit: str
    limit: float
    grave: float  # Beyond this, the defect alone can spoil a reading.
    kind: str
    finding: str
    remedy: str

    @property
    def defect(self) -> Defect:
        return Defect(self.kind, f"{self.finding}. {self.remedy}.")

    @property
    def usual(self) -> str:
        return f"{self.limit:g} or more" if self.grave < self.limit else f"up to {self.limit:g}"

    def is_beyond(self, bound: float, value: float) -> bool:
        return value < bound if self.grave < self.limit else value > bound


# A cause comes before what follows from it: a dark picture is also faint and grainy.
# fmt: off
MEASURES = {
    "specks": Measure("Specks", "% of the pixels", 0.7, 1, "noisy",
                      "The picture is full of specks", "Scan or take it again"),
    "exposure": Measure("Exposure", "of 255", 90, 65, "dark",
                        "The picture is too dark", "Add light"),
    "contrast": Measure("Contrast", "grey levels", 22, 18, "faded",
                        "The print is faint", "Avoid glare, or expose it less"),
    "cell": Measure("A cell's side", "px", 16, 15, "small",
                    "The board is too small", "Move closer, or use a larger picture"),
    "moire": Measure("Moire", "% of the light", 3, 8, "moire",
                     "Stripes run over the picture", "Take a screenshot, or move the camera"),
    "slant": Measure("Slant", "near side to far", 1.4, 1.7, "steep",
                     "The board is seen at a steep angle", "Face it squarely"),
    "bend": Measure("Bend", "of a cell", 0.2, 0.4, "curled",
                    "The page is curled", "Press it flat"),
    "blur": Measure("Blur", "% of a cell", 9, 9.5, "blurred",
                    "The picture is blurred", "Let the camera focus, and hold still"),
    "noise": Measure("Noise", "% of the contrast", 12, 15, "noisy",
                     "The picture is grainy", "Add light, or move closer"),
}
# fmt: on


@dataclass(frozen=True, eq=False)
class Measurements:
    """Of the board if its place is known, and otherwise of the whole picture."""

    source: Source
    mesh: Points | None = None  # the nodes of its bend
    shape: tuple[int, int] | None = None  # of the board, if its cells were counted

    @cached_property
    def values(self) -> dict[str, float]:
        """By the keys of MEASURES, and "edge" for the blur in pixels. Without a board, some are missing."""
        height, width = self.source.image.shape[:2]
        corners = UNIT_SQUARE * (width, height) if self.mesh is None else mesh_corners(self.mesh)
        rows, columns = self.shape or (_USUAL_CELLS, _USUAL_CELLS)
        cell = (area(corners) / (rows * columns)) ** 0.5
        gray, scale = _part_of(self.source, corners)
        values = _of_the_light(gray)
        if scale < 1 and (values["specks"] or values["moire"]) and (middle := _drawn_middle(self.source)) is not None:
            values |= {
                key: value for key, value in _of_the_light(middle).items() if key in ("specks", "moire", "noise")
            }
        values["edge"] = values["blur"] / scale
        values["blur"] = 100 * values["edge"] / max(cell, 1)
        values["cell"] = cell
        return values if self.mesh is None else values | _of_the_shape(self.mesh, rows, columns)

    @property
    def defects(self) -> list[Defect]:
        """The grave ones first."""
        by_kind: dict[str, Defect] = {}
        for key in sorted(self._unusual, key=self._is_grave, reverse=True):
            by_kind.setdefault(MEASURES[key].kind, MEASURES[key].defect)
        return list(by_kind.values())

    @property
    def _unusual(self) -> list[str]:
        """A bare picture is neither faded nor blurred: it has nothing on it."""
        values = self.values
        keys = ("exposure", "cell") if values["contrast"] < _BARE else [key for key in MEASURES if key in values]
        unusual = [key for key in keys if MEASURES[key].is_beyond(MEASURES[key].limit, values[key])]
        return [key for key in unusual if key != "blur" or values["edge"] > _LEAST_BLUR]

    def _is_grave(self, key: str) -> bool:
        return MEASURES[key].is_beyond(MEASURES[key].grave, self.values[key])

    def table(self, title: str) -> TableView:
        rows = []
        for key, measure in MEASURES.items():
            value = f"{round(self.values[key], 2):.3g} {measure.unit}" if key in self.values else "needs a board"
            is_unusual = key in self._unusual
            verdict = f"! {measure.kind}" if is_unusual else ""
            rows.append(TableRow((measure.name, value, measure.usual, verdict), alarming=is_unusual))
        sentences = [defect.message for defect in self.defects[:1]]
        sentences.append(f"Measured on {'the whole picture' if self.mesh is None else 'the board'}, as it was taken.")
        if self.shape is None:
            sentences.append(f"Its cells were not counted, so {_USUAL_CELLS} each way are assumed.")
        return TableView(title, ("Measure", "Value", "Usual", "Defect"), tuple(rows), " ".join(sentences))


def _part_of(source: Source, corners: Points) -> tuple[Gray, float]:
    """The box around some corners, in grey, and its scale. Only halving leaves grain and stripes as they are."""
    level = 0
    while np.ptp(corners, axis=0).max() / 2**level > _LONGEST_SIDE * 1.5 and level + 1 < len(source.levels):
        level += 1
    image = source.levels[level]
    left, top = (corners.min(axis=0) / 2**level).astype(int).clip(0, np.array(image.shape[1::-1]) - 1)
    right, bottom = (corners.max(axis=0) / 2**level).astype(int).clip(0)
    return cv2.cvtColor(image[top : max(bottom, top + 1), left : max(right, left + 1)], cv2.COLOR_RGB2GRAY), 0.5**level


def _drawn_middle(source: Source) -> Gray | None:
    """The middle of a screenshot or a PDF, at its own size. Reduced, its text would pass for specks or stripes."""
    top, left = (max(side - _LONGEST_SIDE, 0) // 2 for side in source.image.shape[:2])
    gray = cv2.cvtColor(source.image[top : top + _LONGEST_SIDE, left : left + _LONGEST_SIDE], cv2.COLOR_RGB2GRAY)
    return gray if np.bincount(gray.ravel()).max() > _EVEN_GROUND * gray.size else None


def _of_the_light(gray: Gray) -> dict[str, float]:
    """The blur is in pixels."""
    levels = gray.astype(np.float32)
    smooth = cv2.GaussianBlur(levels, (0, 0), 1)
    strokes = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, _STROKE_WINDOW)
    contrast = _quantile(strokes, 0.9)
    noise = _MEDIAN_TO_SIGMA * _quantile(np.abs(cv2.filter2D(levels, -1, _FINEST_DETAIL)), 0.5)

    pits = cv2.subtract(cv2.erode(gray, _NEIGHBOURS), gray)
    peaks = cv2.subtract(gray, cv2.dilate(gray, _NEIGHBOURS))
    is_speck = cv2.max(pits, peaks) > _SPECK  # So are dotted lines, but not all over.
    slopes = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)) / 8
    steepest = _quantile(cv2.dilate(slopes, _STROKE_WINDOW), 0.9)
    return {
        "exposure": _quantile(smooth, 0.998),
        "contrast": contrast,
        "noise": 100 * noise / max(contrast, 1),
        "specks": 100 * _quantile(cv2.blur(is_speck.astype(np.float32), _WIDE_WINDOW), _QUIET_SHARE),
        "moire": 100 * _stripes(levels),
        "blur": max((contrast / max(steepest, 1e-3)) ** 2 - _SHARP_EDGE**2, 0) ** 0.5,
    }


def _stripes(levels: Floats) -> float:
    """The depth of the stripes in the tiles that are free of print, as a share of their light."""
    if min(levels.shape) < _TILE:
        return 0
    tops, lefts = (np.linspace(0, side - _TILE, _TILES).astype(int) for side in levels.shape)
    tiles = sliding_window_view(levels, (_TILE, _TILE))[tops[:, None], lefts].reshape(-1, _TILE, _TILE)
    quiet = tiles[np.argsort(tiles.std(axis=(1, 2)))[: round(_QUIET_SHARE * len(tiles))]]
    ripples = quiet / quiet.mean(axis=(1, 2), keepdims=True).clip(1) - 1
    window = np.outer(np.hanning(_TILE), np.hanning(_TILE))
    depths = 2 * np.abs(np.fft.rfft2(ripples * window)).reshape(len(quiet), -1) / window.sum()
    stripes = _TILE * np.hypot(np.fft.fftfreq(_TILE)[:, None], np.fft.rfftfreq(_TILE)).ravel()
    deepest = depths.max(axis=1)
    is_striped = (stripes[depths.argmax(axis=1)] > _FEWEST_STRIPES) & (deepest**2 > _PURE * (depths**2).sum(axis=1))
    return float(np.quantile(deepest * is_striped, 1 - _STRIPED_SHARE))


def _quantile(image: Floats, share: float) -> float:
    return float(np.quantile(image[::3, ::3], share))


def _of_the_shape(mesh: Points, rows: int, columns: int) -> dict[str, float]:
    """A page bends two opposite edges. Where only one strays, something has stuck to the outline."""
    corners = mesh_corners(mesh)
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    flat = mesh_from_lines(np.linspace(0, 1, mesh.shape[1]), np.linspace(0, 1, mesh.shape[0]))
    strays = (transform(homography(corners, UNIT_SQUARE), mesh) - flat) * (columns, rows)
    return {
        "slant": float(max(top / bottom, bottom / top, left / right, right / left)),
        "bend": float(max(np.ptp(strays[[0, -1], :, 1], axis=1).min(), np.ptp(strays[:, [0, -1], 0], axis=0).min())),
    }


def measure(outlines: Outlines, source: Source) -> Measurements:
    """Measure the board's light, sharpness and shape. What is unusual decides which retries come first."""
    board = outlines.likeliest
    if board is None:
        return Measurements(source)
    height, width = source.image.shape[:2]
    is_large = area(board.corners) > _CREDIBLE_SHARE * width * height
    if not (is_large or outlines.by_hand or board.grid_score > CLEAR_GRID):
        return Measurements(source)
    return Measurements(
        source, board.frame.to_source(BEND_NODES), board.shape if board.grid_score > CLEAR_GRID else None
    )


def diagnose(outputs: Mapping[str, Any]) -> list[Defect]:
    """From a run on the grid's stages, however far it came."""
    if measurements := outputs.get("measure"):
        return list(measurements.defects)
    return measure(outputs.get("outline") or Outlines((), None, by_hand=False, squares=()), outputs["source"]).defects


def _views(measurements: Measurements, *_inputs: object) -> LazyViews:
    source, mesh = measurements.source, measurements.mesh
    shapes = () if mesh is None else (Shape(mesh), Shape(mesh.swapaxes(0, 1)))
    legend = "Slant and bend are those of this outline." if shapes else "No board was clear, so all was measured."
    place = ImageView("Where", source.image, shapes=shapes, legend=legend)
    return LazyViews([Deferred("Measures", measurements.table), place], thumbnail=1)


MEASURE = Stage("measure", ("outline", "source"), measure, _views)
