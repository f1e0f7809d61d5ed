"""Our own drawing of tiles like Beacon Patrol's, on a table. Places on a tile are shares of its side."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from models.training.generator.camera import Shot, expose
from models.training.generator.paint import SUBPIXEL_BITS, Colour, as_scalar, smooth_noise
from models.training.generator.pose import pose_for
from pipeline.core.arrays import Points, Rgb
from pipeline.core.geometry import UNIT_SQUARE
from pipeline.games.beacon.finding.arrow import ARROW, ARROW_PLACES, ARROW_SHARE, HALO
from pipeline.games.beacon.rules import NO_TILE, TURNS

_SIDE = 240  # pixels from one tile to the next
_GAP = 3  # pixels of that are left free, so that tiles can lie a little out of line

_BLUE = (92, 146, 205)
_WHITE = (238, 235, 228)
_INK = (34, 30, 30)
_RED = (186, 62, 44)
_OAK = (158, 112, 70)

_PLAIN = "o"
_BUOY = "B"
_LIGHTHOUSE = "L"

_WAVES = 7  # on each tile
_ISLAND_MIDDLE = np.array([0.45, 0.62])
_ROCKS_PER_AREA = 150
_BUOY_SHAPE = np.array([(-0.015, 0), (0.015, 0), (0.035, 0.13), (-0.035, 0.13)])  # from its top
_ROOF_SHAPE = np.array([(0.39, 0.22), (0.45, 0.14), (0.51, 0.22)])


class _Storey(NamedTuple):
    """A band of a lighthouse."""

    top: float
    bottom: float
    colour: Colour


_STOREYS = (
    _Storey(0.3, 0.44, _RED),
    _Storey(0.44, 0.54, _WHITE),
    _Storey(0.54, 0.72, _RED),
    _Storey(0.22, 0.3, _WHITE),
)


def wood(size: tuple[int, int], rng: np.random.Generator) -> Rgb:
    """A table top, whose grain is noise that is stretched far more along it than across."""
    _, height = size
    grain = cv2.resize(rng.normal(size=(height // 3, 7)), size, interpolation=cv2.INTER_CUBIC)
    shade = 1 + 0.07 * grain + 0.1 * smooth_noise(rng, size, knots=5)
    return np.clip(shade[..., None] * _OAK, 0, 255).astype(np.uint8)


def table_with(rows: Sequence[str], shot: Shot, seed: int = 0, land: float = 0.3) -> Rgb:
    """A photo of a game. `rows` hold the board's tokens. `land` is the largest radius of an island, in tiles."""
    rng = np.random.default_rng(seed)
    tokens = [row.split() for row in rows]
    board_side = max(len(tokens), len(tokens[0])) * _SIDE
    margin = board_side
    table_side = board_side + 2 * margin
    table = wood((table_side, table_side), rng)
    for row, column in np.ndindex(len(tokens), len(tokens[0])):
        token = tokens[row][column]
        if token == NO_TILE:
            continue
        top, left = margin + np.array([row, column]) * _SIDE + rng.integers(0, _GAP, 2)
        tile = _turned_tile(token, land, rng)
        table[top : top + len(tile), left : left + len(tile)] = tile

    pose = pose_for(margin + UNIT_SQUARE * board_side, shot, rng)
    return expose(pose.project(table, wood(shot.size, rng)), shot, rng)


def _turned_tile(token: str, land: float, rng: np.random.Generator) -> Rgb:
    """A token is a tile's kind, and then the way in which it is turned."""
    clockwise_turns = TURNS.index(token[1:])
    tile = np.rot90(_upright_tile(token[0], land, rng), -clockwise_turns)
    without_gap = slice(1, 1 + _SIDE - _GAP)
    return tile[without_gap, without_gap]


def _upright_tile(kind: str, land: float, rng: np.random.Generator) -> Rgb:
    tile = np.full((_SIDE, _SIDE, 3), _BLUE, np.uint8)
    _draw_waves(tile, rng)
    has_island = kind == _LIGHTHOUSE or (kind == _PLAIN and rng.random() < 0.6)
    if has_island:
        _draw_island(tile, land, rng)
    if kind == _LIGHTHOUSE:
        _draw_lighthouse(tile)
    elif kind == _BUOY:
        _draw_shape(tile, rng.uniform(0.3, 0.6, 2) + _BUOY_SHAPE, _RED)
    arrow = 0.5 + ARROW_PLACES[0] + ARROW * ARROW_SHARE
    _draw_shape(tile, arrow, _INK, outline=_WHITE, outline_width=HALO * ARROW_SHARE)
    return tile


def _draw_waves(tile: Rgb, rng: np.random.Generator) -> None:
    along = np.linspace(0, 1, 12)
    for x, y in rng.uniform(0.08, 0.75, (_WAVES, 2)):
        wave = np.column_stack([x + 0.17 * along, y + 0.1 + 0.012 * np.sin(9 * along)])
        cv2.polylines(tile, [(wave * _SIDE).astype(np.int32)], False, _WHITE, thickness=3, lineType=cv2.LINE_AA)


def _draw_island(tile: Rgb, land: float, rng: np.random.Generator) -> None:
    """An ellipse with three bulges, strewn with rocks."""
    angles = np.linspace(0, 2 * np.pi, 60)
    ellipse = np.column_stack([np.cos(angles), 0.85 * np.sin(angles)])
    mean_radius = land * rng.uniform(0.8, 1)
    bulges = 0.12 * np.sin(3 * angles + rng.uniform(0, 6))
    radii = mean_radius * (1 + bulges)
    _draw_shape(tile, _ISLAND_MIDDLE + ellipse * radii[:, None], _WHITE)

    rock_count = round(_ROCKS_PER_AREA * land**2)
    rocks = _ISLAND_MIDDLE + rng.uniform(-0.5, 0.5, (rock_count, 2)) * land
    for middle in (rocks * _SIDE).astype(int).tolist():
        cv2.ellipse(
            tile,
            middle,
            axes=(4, 2),
            angle=120,
            startAngle=0,
            endAngle=360,
            color=_INK,
            thickness=cv2.FILLED,
            lineType=cv2.LINE_AA,
        )


def _draw_lighthouse(tile: Rgb) -> None:
    for storey in _STOREYS:
        top_left, top_right = _tower_edges(storey.top)
        bottom_left, bottom_right = _tower_edges(storey.bottom)
        _draw_shape(tile, np.array([top_left, top_right, bottom_right, bottom_left]), storey.colour)
    _draw_shape(tile, _ROOF_SHAPE, _RED)


def _tower_edges(y: float) -> Points:
    """The left and right of a lighthouse, which widens toward its foot."""
    middle_x = _ISLAND_MIDDLE[0]
    half_width = 0.02 + 0.1 * y
    return np.array([(middle_x - half_width, y), (middle_x + half_width, y)])


def _draw_shape(
    tile: Rgb, corners: Points, colour: Colour, outline: Colour = _INK, outline_width: float = 0.012
) -> None:
    paths = [(corners * _SIDE * 2**SUBPIXEL_BITS).astype(np.int32)]
    thickness = round(2 * outline_width * _SIDE)  # The filling covers its inner half.
    cv2.polylines(tile, paths, True, as_scalar(outline), thickness, cv2.LINE_AA, SUBPIXEL_BITS)
    cv2.fillPoly(tile, paths, as_scalar(colour), cv2.LINE_AA, SUBPIXEL_BITS)
