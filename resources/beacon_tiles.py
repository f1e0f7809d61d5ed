"""Our own drawing of tiles like Beacon Patrol's, on a table."""

from collections.abc import Sequence

import cv2
import numpy as np

from models.training.generator.camera import Shot, expose
from models.training.generator.paint import Colour, smooth_noise
from models.training.generator.pose import pose_for
from pipeline.core.arrays import Points, Rgb
from pipeline.core.geometry import UNIT_SQUARE
from pipeline.games.beacon.stages.arrows import ARROW, ARROW_SHARE, HALO
from pipeline.games.beacon.stages.lattice import ARROW_PLACES
from pipeline.games.beacon.stages.tiles import NO_TILE, TURNS

_SIDE = 240
_BLUE, _WHITE, _INK, _RED = (92, 146, 205), (238, 235, 228), (34, 30, 30), (186, 62, 44)


def wood(size: tuple[int, int], rng: np.random.Generator) -> Rgb:
    grain = cv2.resize(rng.normal(size=(size[1] // 3, 7)), size, interpolation=cv2.INTER_CUBIC)
    shade = 1 + 0.07 * grain + 0.1 * smooth_noise(rng, size, 5)
    return np.clip(shade[..., None] * (158, 112, 70), 0, 255).astype(np.uint8)


def table_with(rows: Sequence[str], shot: Shot, seed: int = 0, land: float = 0.3) -> Rgb:
    """`rows` hold the board's tokens. `land` is the largest radius of an island, in tiles."""
    rng, tokens = np.random.default_rng(seed), [row.split() for row in rows]
    side = max(len(tokens), len(tokens[0])) * _SIDE
    table = wood((3 * side, 3 * side), rng)
    for row, column in np.ndindex(len(tokens), len(tokens[0])):
        if (token := tokens[row][column]) != NO_TILE:
            top, left = side + np.array([row, column]) * _SIDE + rng.integers(0, 3, 2)
            tile = np.rot90(_tile(token[0], land, rng), -TURNS.index(token[1:]))
            table[top : top + _SIDE - 3, left : left + _SIDE - 3] = tile[1:-2, 1:-2]
    return expose(pose_for(side + UNIT_SQUARE * side, shot, rng).project(table, wood(shot.size, rng)), shot, rng)


def _shape(tile: Rgb, points: Points, colour: Colour, edge: Colour = _INK, width: float = 0.012) -> None:
    path = [(points * _SIDE * 16).astype(np.int32)]
    cv2.polylines(tile, path, True, list(map(float, edge)), round(2 * width * _SIDE), cv2.LINE_AA, 4)
    cv2.fillPoly(tile, path, list(map(float, colour)), cv2.LINE_AA, 4)


def _tile(kind: str, land: float, rng: np.random.Generator) -> Rgb:
    tile = np.full((_SIDE, _SIDE, 3), _BLUE, np.uint8)
    along = np.linspace(0, 1, 12)
    for x, y in rng.uniform(0.08, 0.75, (7, 2)):
        wave = np.column_stack([x + 0.17 * along, y + 0.1 + 0.012 * np.sin(9 * along)])
        cv2.polylines(tile, [(wave * _SIDE).astype(np.int32)], False, _WHITE, 3, cv2.LINE_AA)
    if kind == "L" or (kind == "o" and rng.random() < 0.6):
        angles = np.linspace(0, 2 * np.pi, 60)
        radius = land * rng.uniform(0.8, 1) * (1 + 0.12 * np.sin(3 * angles + rng.uniform(0, 6)))
        _shape(
            tile,
            np.array([0.45, 0.62]) + np.column_stack([np.cos(angles), 0.85 * np.sin(angles)]) * radius[:, None],
            _WHITE,
        )
        for rock in np.array([0.45, 0.62]) + rng.uniform(-0.5, 0.5, (round(150 * land**2), 2)) * land:
            cv2.ellipse(tile, (rock * _SIDE).astype(int).tolist(), (4, 2), 120, 0, 360, _INK, -1, cv2.LINE_AA)
    if kind == "L":
        for top, bottom, colour in ((0.3, 0.44, _RED), (0.44, 0.54, _WHITE), (0.54, 0.72, _RED), (0.22, 0.3, _WHITE)):
            near, far = 0.02 + 0.1 * top, 0.02 + 0.1 * bottom
            _shape(
                tile,
                np.array([(0.45 - near, top), (0.45 + near, top), (0.45 + far, bottom), (0.45 - far, bottom)]),
                colour,
            )
        _shape(tile, np.array([(0.39, 0.22), (0.45, 0.14), (0.51, 0.22)]), _RED)
    elif kind == "B":
        _shape(
            tile, rng.uniform(0.3, 0.6, 2) + np.array([(-0.015, 0), (0.015, 0), (0.035, 0.13), (-0.035, 0.13)]), _RED
        )
    _shape(tile, 0.5 + ARROW_PLACES[0] + ARROW * ARROW_SHARE, _INK, _WHITE, HALO * ARROW_SHARE)
    return tile
