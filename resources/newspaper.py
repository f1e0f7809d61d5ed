"""A newspaper's puzzle page, and photos of it on a table."""

import textwrap
from dataclasses import replace

import cv2
import numpy as np

from models.training.beacon.tables import wood
from models.training.generator.board import draw_board
from models.training.generator.camera import Shot, expose
from models.training.generator.clips import BoardPicture
from models.training.generator.paint import fill, smooth_noise
from models.training.generator.pose import pose_for
from models.training.generator.sheet import Sheet
from models.training.generator.style import Style
from pipeline.core.arrays import Floats, Rgb
from pipeline.core.geometry import mesh_corners
from resources.lettering import BOLD, SEMI_BOLD, write

# The layout, in pixels.
_WIDTH = 1120
_HEIGHT = 1010
_LEFT_MARGIN = 70
_COLUMN_LEFT = 762  # of the column beside the board
_BOARD_CORNER = (72, 184)
_TEXT_SIZE = 19
_LINE_SPACING = 26
_SHOWING = 0.48  # of the ink on the back of thin paper

_INK = (38, 36, 38)
_BANNER = (150, 42, 40)
_BANNER_INK = (238, 232, 220)
_PROSE = (
    "Fill the grid so that every row, every column and every box holds each symbol once. No sums are needed, "
    "and no guessing. Start where the most is given, and ask of each symbol where it can still go. A soft pencil "
    "helps, and so does a second cup of tea. "
)


def newspaper(sheet: Sheet, style: Style, rng: np.random.Generator) -> BoardPicture:
    """A flat page with a board, a heading, some text and a framed notice."""
    page = np.full((_HEIGHT, _WIDTH, 3), style.paper, np.uint8)
    _draw_heading(page)
    _draw_lines_of_text(page, textwrap.wrap(_PROSE * 2, width=30)[:16], left=_COLUMN_LEFT, first_baseline=205)
    _draw_notice(page)
    _draw_lines_of_text(page, textwrap.wrap(_PROSE, width=105), left=_LEFT_MARGIN, first_baseline=885)
    mesh = draw_board(page, _BOARD_CORNER, sheet, style, rng)

    fibres = 0.012 * smooth_noise(rng, (_WIDTH, _HEIGHT), knots=300)
    blotches = 0.025 * smooth_noise(rng, (_WIDTH, _HEIGHT), knots=9)
    return BoardPicture(_shaded(page, 1 + fibres + blotches), mesh_corners(mesh))


def newspaper_photo(sheet: Sheet, style: Style, shot: Shot, seed: int, behind: Sheet | None = None) -> Rgb:
    """A puzzle that is printed `behind` this one shows through."""
    rng = np.random.default_rng(seed)
    page, corners = newspaper(sheet, style, rng)
    if behind:
        back = np.full_like(page, 255)
        draw_board(back, _BOARD_CORNER, behind, replace(style, paper=(255, 255, 255)), rng)
        mirrored = np.roll(back[:, ::-1, 0], round(corners[:2, 0].sum()) - _WIDTH, axis=1)
        page = _shaded(page, 1 - _SHOWING * cv2.GaussianBlur(1 - mirrored / 255, (0, 0), 1))
    pose = pose_for(corners, shot, rng)
    on_table = pose.project(page, wood(shot.size, rng))
    return expose(_shaded(on_table, _lamplight(shot.size)), shot, rng)


def _draw_heading(page: Rgb) -> None:
    fill(page, left=_LEFT_MARGIN, top=60, right=1060, bottom=140, colour=_BANNER)
    write(page, "SUDOKU", (92, 122), _BANNER_INK, size=58, weight=BOLD)
    write(page, "The puzzle page", (815, 116), _BANNER_INK, size=28)


def _draw_lines_of_text(page: Rgb, lines: list[str], left: int, first_baseline: int) -> None:
    for index, line in enumerate(lines):
        write(page, line, (left, first_baseline + _LINE_SPACING * index), _INK, _TEXT_SIZE)


def _draw_notice(page: Rgb) -> None:
    cv2.rectangle(page, (_COLUMN_LEFT, 640), (1056, 832), _INK, thickness=3)
    write(page, "Tomorrow:\nan even\nharder one", (790, 700), _INK, size=38, weight=SEMI_BOLD)


def _lamplight(size: tuple[int, int]) -> Floats:
    """The light from a lamp above the upper left of the picture."""
    width, height = size
    ys, xs = np.indices((height, width)) / width
    squared_distance = (xs - 0.3) ** 2 + (ys - 0.2) ** 2
    light: Floats = 1.03 - 0.3 * squared_distance
    return light


def _shaded(picture: Rgb, light: Floats) -> Rgb:
    shaded: Rgb = np.clip(picture * light[..., None], 0, 255).astype(np.uint8)
    return shaded
