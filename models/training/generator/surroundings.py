"""Laying out the page around a board: a frame, clutter, places for other boards, and things that lie on its edge."""

import cv2
import numpy as np

from models.training.generator.clutter import clutter
from models.training.generator.paint import fill, mix
from models.training.generator.style import Style
from pipeline.core.arrays import Points, Rgb

_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))  # left, right, above and below, as steps in x and y
_FRAME_WIDTH = 2  # pixels


def surround(
    page: Rgb, at: tuple[int, int], cells: int, style: Style, is_crowded: bool, rng: np.random.Generator
) -> list[tuple[int, int]]:
    """Clutter the four sides of the board that will stand at `at`, in the middle of a square page.

    Returns the top left corners of the places left free for other boards, which only a crowded page has.
    """
    board_side = cells * style.cell
    board = slice(at[0], at[0] + board_side)  # its columns of pixels, and also its rows
    is_framed = not is_crowded and rng.random() < 0.25
    if is_framed:
        _draw_frame(page, board, style, rng)

    free_places = []
    for step_x, step_y in _SIDES:
        kind_roll = rng.random()
        gap = int(style.cell * rng.choice([0, 0.15, 0.4, 0.8, 1.5]))
        if is_crowded and kind_roll < 0.45:
            distance = board_side + int(style.cell * rng.uniform(0.6, 2.5))
            free_places.append((at[0] + step_x * distance, at[1] + step_y * distance))
        elif kind_roll < 0.8:
            clutter(_margin(page, board, step_x, step_y, gap, rng), style, rng)
    return free_places


def cover_an_edge(page: Rgb, corners: Points, board_side: int, rng: np.random.Generator) -> None:
    """Lay a disc like a thumb or a coin on the board's top left corner, or on one of the edges that meet there."""
    next_corner = corners[rng.choice([1, 3])]
    way_along = rng.choice([0, rng.random()])
    middle = mix(corners[0], next_corner, way_along).astype(int)
    radius = int(board_side * rng.uniform(0.04, 0.1))
    colour = rng.uniform(60, 220, 3)
    cv2.circle(page, middle.tolist(), radius, colour.tolist(), cv2.FILLED)


def _draw_frame(page: Rgb, board: slice, style: Style, rng: np.random.Generator) -> None:
    """A frame round the board, often with room for a heading."""
    gap = style.cell * rng.uniform(0.2, 0.8)
    headroom = style.cell * rng.uniform(0.2, 2)
    ground = mix(style.paper, style.ink, rng.choice([0, 0.2]))
    left = board.start - gap
    top = board.start - headroom
    right = bottom = board.stop + gap
    fill(page, left, top, right, bottom, style.box_ink)
    fill(page, left + _FRAME_WIDTH, top + _FRAME_WIDTH, right - _FRAME_WIDTH, bottom - _FRAME_WIDTH, ground)


def _margin(page: Rgb, board: slice, step_x: int, step_y: int, gap: int, rng: np.random.Generator) -> Rgb:
    """The part of the page on one side of the board, from `gap` pixels away to the page's edge."""
    is_before_board = step_x < 0 or step_y < 0
    beyond = slice(0, max(board.start - gap, 0)) if is_before_board else slice(board.stop + gap, None)
    is_as_wide_as_board = rng.random() < 0.6
    if step_x != 0:
        return page[board, beyond]
    return page[beyond, board] if is_as_wide_as_board else page[beyond, :]
