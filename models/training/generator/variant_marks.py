"""Drawing a variant's rules: tints and hatching below the board's lines; borders, diagonals and cages above them."""

from typing import NamedTuple

import cv2
import numpy as np

from models.training.generator.fonts import DIGIT_HEIGHT, SIDE_ROOM, glyph
from models.training.generator.paint import SUBPIXEL_BITS, Colour, fill, ink_in, stamp
from models.training.generator.sheet import Sheet
from models.training.generator.style import Style
from models.training.generator.variants import Cage, cage_numbers, diagonal_cells, region_numbers, window_cells
from pipeline.core.arrays import Bools, Gray, Ints, Points, Rgb, positions_where

_HATCH_OPACITY = 0.5  # Symbols must stand out from it.
_STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))  # to a cell's neighbours, in rows and columns


class _Segment(NamedTuple):
    """A straight line between two points (x, y), in cells from the board's top left corner."""

    start: Points
    end: Points


def tint_variant(board: Rgb, sheet: Sheet, style: Style) -> None:
    """Colour the cells of `board`, which is the part of a page within the board's border."""
    variant = sheet.variant
    look = style.variant
    if variant.regions and look.regions != "bold":
        _tint_patches(board, region_numbers(variant.regions), style)
    if variant.cages and look.cages == "coloured":
        _tint_patches(board, cage_numbers(variant.cages, sheet.size), style)
    if variant.windows and look.windows == "shaded":
        _tint(board, window_cells(sheet.size, sheet.box), look.shade, style)
    if variant.windows and look.windows == "hatched":
        _hatch(board, window_cells(sheet.size, sheet.box), style)
    if variant.diagonals and look.diagonals == "shaded":
        _tint(board, diagonal_cells(sheet.size), look.shade, style)


def mark_variant(board: Rgb, sheet: Sheet, style: Style) -> None:
    """Draw the lines and sums on `board`, which is the part of a page within the board's border."""
    variant = sheet.variant
    if variant.regions and style.variant.regions != "coloured":
        _draw_region_borders(board, region_numbers(variant.regions), style)
    if variant.diagonals and style.variant.diagonals != "shaded":
        _draw_diagonals(board, sheet.size, style)
    if variant.cages:
        _draw_cages(board, variant.cages, sheet.size, style)


def _tint(board: Rgb, cells: Bools, colour: Colour, style: Style) -> None:
    for row, column in positions_where(cells):
        left = column * style.cell
        top = row * style.cell
        fill(board, left, top, left + style.cell, top + style.cell, colour)


def _tint_patches(board: Rgb, numbers: Ints, style: Style) -> None:
    """Each patch takes the next tint that none of its neighbours has, if there is one."""
    tints = style.variant.tints
    chosen = np.full(numbers.shape, -1)
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    for number in range(numbers.max() + 1):
        patch = numbers == number
        with_neighbours = cv2.dilate(patch.astype(np.uint8), cross) > 0
        in_turn = np.roll(np.arange(len(tints)), -number).tolist()
        free = [index for index in in_turn if index not in chosen[with_neighbours]]
        index = (free or in_turn)[0]
        chosen[patch] = index
        _tint(board, patch, tints[index], style)


def _hatch(board: Rgb, cells: Bools, style: Style) -> None:
    size = len(cells)
    starts = np.arange(0, 2 * size, style.variant.hatch_pitch)
    strokes = [_Segment(np.array([x, 0]), np.array([0, x])) for x in starts]
    inside = cells.repeat(style.cell, axis=0).repeat(style.cell, axis=1)
    hatching = np.where(inside, _mask_of(strokes, size, style), 0)
    ink_in(board, hatching, style.variant.ink, _HATCH_OPACITY)


def _draw_region_borders(board: Rgb, numbers: Ints, style: Style) -> None:
    reach = max(style.box_width * style.cell, 1) / 2
    for canvas, regions in ((board, numbers), (board.swapaxes(0, 1), numbers.T)):
        for row, column in positions_where(regions[:-1] != regions[1:]):
            y = (row + 1) * style.cell
            left = column * style.cell
            fill(canvas, left - reach, y - reach, left + style.cell + reach, y + reach, style.box_ink)


def _draw_diagonals(board: Rgb, size: int, style: Style) -> None:
    falling = _Segment(np.array([0, 0]), np.array([size, size]))
    rising = _Segment(np.array([0, size]), np.array([size, 0]))
    segments = [falling, rising]
    if style.variant.diagonals == "dashed":
        segments = _dashed(segments, style)
    ink_in(board, _mask_of(segments, size, style), style.variant.ink)


def _draw_cages(board: Rgb, cages: tuple[Cage, ...], size: int, style: Style) -> None:
    look = style.variant
    segments = []
    if look.cages != "coloured":
        segments = [segment for cage in cages for segment in _outline(cage, look.cage_inset)]
    if look.cages == "dashed":
        segments = _dashed(segments, style)
    outlines = _mask_of(segments, size, style)

    height = look.sum_height * style.cell
    ink = style.ink if look.sum_ink is None else look.sum_ink
    clearance = look.sum_clearance * style.cell
    for cage in cages:
        row, column = min(cage.cells)
        left = (column + look.sum_inset) * style.cell
        top = (row + look.sum_inset) * style.cell
        digits = glyph(look.sum_font or style.font, f"{cage.sum}{look.sum_sign}")
        width = look.sum_squeeze * (digits.shape[1] - 2 * SIDE_ROOM) * height / DIGIT_HEIGHT
        room = (left - clearance, top - clearance, left + width + clearance, top + height + clearance)
        if look.sum_label is not None:
            fill(board, *room, look.sum_label)
        stamp(board, digits, (left + width / 2, top + height / 2), height, ink, squeeze=look.sum_squeeze)
        fill(outlines, *room, (0,))
    ink_in(board, outlines, look.ink)


def _outline(cage: Cage, inset: float) -> list[_Segment]:
    """A segment inside each side of a cell that faces out of the cage, long enough to meet the next one."""
    members = set(cage.cells)

    def is_member(cell: Ints) -> bool:
        return tuple(cell.tolist()) in members

    def reach(cell: Ints, outward: Ints, along: Ints) -> float:
        if not is_member(cell + along):
            return 0.5 - inset  # an outer corner
        if is_member(cell + along + outward):
            return 0.5 + inset  # an inner corner
        return 0.5

    segments = []
    for cell in np.array(cage.cells):
        for outward in np.array(_STEPS):
            if is_member(cell + outward):
                continue
            along = np.abs(outward[::-1])
            middle = cell + 0.5 + outward * (0.5 - inset)
            start = middle - along * reach(cell, outward, -along)
            end = middle + along * reach(cell, outward, along)
            segments.append(_Segment(start[::-1], end[::-1]))
    return segments


def _dashed(segments: list[_Segment], style: Style) -> list[_Segment]:
    look = style.variant
    dashes = []
    for start, end in segments:
        length = float(np.linalg.norm(end - start))
        direction = (end - start) / length
        for offset in np.arange(0, length, look.dash + look.gap):
            dashes.append(_Segment(start + direction * offset, start + direction * min(offset + look.dash, length)))
    return dashes


def _mask_of(segments: list[_Segment], size: int, style: Style) -> Gray:
    """The ink of some lines. One that is finer than a pixel is drawn paler instead."""
    width = style.variant.width * style.cell
    mask = np.zeros((size * style.cell, size * style.cell), np.uint8)
    in_pixels = np.array(segments).reshape(-1, 2, 2) * style.cell - 0.5
    paths = list((in_pixels * 2**SUBPIXEL_BITS).astype(np.int32))
    cv2.polylines(mask, paths, False, 255 * min(width, 1), max(int(width), 1), cv2.LINE_AA, SUBPIXEL_BITS)
    return mask
