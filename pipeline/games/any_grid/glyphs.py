"""The glyphs in a grid's cells. Each is cut out as the classifier expects it, whatever its size and its cell's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Mask, Points, Rgb
from pipeline.core.geometry import mesh_shape
from pipeline.vision.crops import SIDE
from pipeline.vision.sampling import sample
from pipeline.vision.source import Source

_HEIGHT = 56  # pixels, of a straightened cell
_SHAPES = 0.4, 8  # the least and the most width of a straightened cell, as a multiple of its height
_SQUARE = 0.75, 1.33
_MARGIN = 0.06  # of a cell's height. The grid's lines lie there.
_RIM = 0.16  # Within this, what runs along a side is a line too.
_ALONG = 0.75  # of the side
_ABOVE_GRAIN = 3  # Only what exceeds this many times the median pixel's contrast is ink.
_DARKEST_GROUND = 120  # Keeps the grain of a black cell from counting as contrast.
_STROKE = 0.45  # A pixel is ink if it has this share of the cell's strongest contrast.
_SPECK = 0.1  # of a cell's height. What is smaller is dirt.
_SMALL = 0.36  # What is lower than this, and off the middle, is a clue's number or a note.
_MIDDLE = 0.15  # of the height, up and down from the middle
_SHARED_WIDTH = 0.4  # Parts that overlap by this share of the narrower one are of one glyph.
_GLYPH_SHARE = 0.58  # of its crop's height, as in training
_WIDEST_DIGIT = 1.05  # of its height
_LIKE_A_NOTE = 1.35  # Beside notes, a glyph is more than this many times as high as they are.
_BAR = 0.35  # of its height. Only a 1 or an I is so narrow.
_SOLID = 0.3  # of its longer side. A glyph that holds a disc of this radius is a blot.


@dataclass(frozen=True, eq=False)
class Glyph:
    """One digit, letter or mark, in its straightened cell."""

    cell: Rgb
    ground: Floats
    mask: Mask

    @property
    def height(self) -> float:
        """As a share of the cell's."""
        return cv2.boundingRect(self.mask)[3] / _HEIGHT

    @property
    def is_a_bar(self) -> bool:
        _, _, width, height = cv2.boundingRect(self.mask)
        return bool(width < _BAR * height)

    @property
    def is_solid(self) -> bool:
        depth = cv2.distanceTransform(np.pad(self.mask, 1), cv2.DIST_L2, 3).max()
        return bool(self.height > _SMALL and depth > _SOLID * max(cv2.boundingRect(self.mask)[2:]))

    def crop(self, turns: int = 0) -> Rgb:
        """Alone on its ground, in the middle, and of the usual size, after these quarter turns clockwise."""
        if turns:
            return replace(self, cell=np.rot90(self.cell, -turns), mask=np.rot90(self.mask, -turns).copy()).crop()
        left, top, width, height = cv2.boundingRect(self.mask)
        is_near = cv2.dilate(self.mask, np.ones((5, 5), np.uint8))
        alone = np.where(is_near[..., None], self.cell, self.ground.astype(np.uint8))
        scale = _GLYPH_SHARE * 2 * SIDE / max(height, 0.8 * width)
        shift = SIDE - scale * np.array([left + (width - 1) / 2, top + (height - 1) / 2])
        matrix = np.column_stack([scale * np.eye(2), shift])
        doubled = cv2.warpAffine(alone, matrix, (2 * SIDE, 2 * SIDE), borderValue=self.ground.tolist())
        return cv2.resize(doubled, (SIDE, SIDE), interpolation=cv2.INTER_AREA)

    def as_digits(self) -> list["Glyph"]:
        """Itself, or if it is too wide for a digit, its parts: it is cut where it is thinnest."""
        left, _, width, height = cv2.boundingRect(self.mask)
        if width < _WIDEST_DIGIT * height or height < _SPECK * 2 * _HEIGHT:
            return [self]
        start, end = left + round(0.3 * width), left + round(0.7 * width)
        is_left = np.arange(self.mask.shape[1]) <= start + self.mask[:, start:end].sum(axis=0).argmin()
        return [digit for side in (is_left, ~is_left) for digit in replace(self, mask=self.mask * side).as_digits()]


@dataclass(frozen=True, eq=False)
class CellContent:
    """What one cell holds."""

    ground: Floats  # its colour
    contrast: float  # of its glyphs, as a share of the lighter of ink and ground
    glyphs: tuple[Glyph, ...]  # from left to right
    is_square: bool  # like a puzzle's, which may hold notes. A table's text may be small, and stand anywhere.


def contents_of(source: Source, mesh: Points, faintest: float) -> Iterator[CellContent]:
    """Row by row. Ink with less contrast than `faintest` is left out."""
    rows, columns = mesh_shape(mesh)
    for row, column in np.ndindex(rows, columns):
        corners = mesh[row : row + 2, column : column + 2]
        height, width = (np.linalg.norm(np.diff(corners, axis=axis), axis=2).mean() + 1 for axis in (0, 1))
        shape = float(np.clip(width / height, *_SHAPES))
        margin = _MARGIN / max(shape, 1)
        down = np.linspace(_MARGIN, 1 - _MARGIN, round(_HEIGHT * (1 - 2 * _MARGIN)))
        across = np.linspace(margin, 1 - margin, round(_HEIGHT * shape * (1 - 2 * margin)))
        yield _content(sample(source.levels, corners, down, across), _SQUARE[0] < shape < _SQUARE[1], faintest)


def _content(cell: Rgb, is_square: bool, faintest: float) -> CellContent:
    ground = np.median(cell[::3, ::3].reshape(-1, 3), axis=0)
    strength = np.linalg.norm(cv2.GaussianBlur(cell, (0, 0), 0.6) - ground.astype(np.float32), axis=2)
    grain = _ABOVE_GRAIN * float(np.quantile(strength[::3, ::3], 0.4))
    strength = _without_lines(strength)
    peak = float(np.partition(strength, -12, axis=None)[-12])
    contrast = (peak - grain) / (max(float(np.linalg.norm(ground)), peak) + _DARKEST_GROUND)
    if contrast < faintest:
        return CellContent(ground, 0, (), is_square)
    masks = _glyph_masks(strength > _STROKE * peak, may_hold_notes=is_square)
    return CellContent(ground, contrast, tuple(Glyph(cell, ground, mask) for mask in masks), is_square)


def _without_lines(strength: Floats) -> Floats:
    """Take out what runs along the cell's sides, and what runs straight from one side to the other."""
    rim = round(_RIM * _HEIGHT)
    for view in (strength, strength.T):
        thick = cv2.dilate(np.ascontiguousarray(view), np.ones((3, 1), np.uint8))
        lines = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones((1, round(_ALONG * view.shape[1]) | 1), np.uint8))
        lines[rim:-rim] = thick[rim:-rim].min(axis=1, keepdims=True)
        view[:] = np.maximum(view - lines, 0)
    return strength


def _glyph_masks(ink: Mask, may_hold_notes: bool) -> list[Mask]:
    """The connected parts of the ink, with those that stand over each other joined."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    lefts, tops, widths, heights, _ = boxes.T
    rim = round(_RIM * _HEIGHT)
    is_inside = np.isin(np.arange(count), labels[rim:-rim, rim:-rim])
    is_part = is_inside & (np.maximum(widths, heights) >= _SPECK * _HEIGHT) & (np.arange(count) > 0)
    is_note = (heights < _SMALL * _HEIGHT) & (np.abs(tops + heights / 2 - len(ink) / 2) > _MIDDLE * _HEIGHT)
    is_note &= may_hold_notes
    if heights[is_part].max(initial=0) < _LIKE_A_NOTE * heights[is_part & is_note].max(initial=0):
        return []
    groups: list[tuple[int, int, list[int]]] = []
    for label in sorted(np.flatnonzero(is_part & ~is_note).tolist(), key=lefts.__getitem__):
        left, width = int(lefts[label]), int(widths[label])
        start, end, members = groups[-1] if groups else (0, 0, [])
        if min(end, left + width) - left > _SHARED_WIDTH * min(width, end - start):
            groups[-1] = start, max(end, left + width), [*members, label]
        else:
            groups.append((left, left + width, [label]))
    return [np.isin(labels, members).astype(np.uint8) for _, _, members in groups]
