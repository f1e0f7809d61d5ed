"""Drawing the tile of one Minesweeper cell: its face, and its bevel, gap or lines."""

from functools import cache

import cv2
import numpy as np

from models.training.generator.mine_skins import SIDE, Skin
from models.training.generator.paint import BLACK, WHITE, Colour, mix
from pipeline.core.arrays import Floats, Rgb

_LEAST_BEVEL = 2  # pixels
_WIDEST_LINE = 4
_YS, _XS = np.indices((SIDE, SIDE), np.float32) - (SIDE - 1) / 2  # from the middle
_FROM_THE_RIM = SIDE / 2 - np.maximum(np.abs(_XS), np.abs(_YS))


def draw_tile(face: Colour, is_covered: bool, skin: Skin) -> Rgb:
    """All of a skin's covered tiles have one shape, and all of its opened ones another."""
    rng = np.random.default_rng([skin.seed, is_covered])
    tile = np.full((SIDE, SIDE, 3), face, np.float32)
    if skin.border in ("none", "merged") or (skin.bare and not is_covered):
        return _as_bytes(tile)
    if skin.glossy:
        tile += _gloss(rng)[..., None]
    if skin.border == "gap":
        tile = _rounded(tile, face, skin, rng)
    elif skin.border == "bevel" and is_covered:
        tile = _bevelled(tile, face, max(skin.border_width, _LEAST_BEVEL), rng)
        if rng.random() < 0.3:
            _draw_lines(tile, skin)
    else:
        _draw_lines(tile, skin)
    return _as_bytes(tile)


def highlighted(cell: Rgb, rng: np.random.Generator) -> Rgb:
    """A cell as games show it under the pointer, or to point out a mistake: lighter, darker, tinted or outlined."""
    colour = (WHITE, WHITE, BLACK, rng.uniform(0, 255, 3), (255, 90, 90))[rng.integers(5)]
    if rng.random() < 0.25:
        inset = rng.uniform(0, 4)
        on_outline = (inset < _FROM_THE_RIM) & (inset + rng.uniform(1, 4) > _FROM_THE_RIM)
        share = cv2.resize(on_outline.astype(np.float32), cell.shape[:2], interpolation=cv2.INTER_AREA)
        return _as_bytes(_blend(cell, colour, share))
    return _as_bytes(mix(cell, colour, rng.uniform(0.08, 0.35)))


@cache
def rounded_square(gap: int, radius: int) -> Floats:
    """How much of each pixel a tile covers, if there is this gap between it and the next."""
    half_side = (SIDE - gap) / 2
    radius = min(radius, int(half_side))
    beyond_x = np.abs(_XS) - half_side + radius
    beyond_y = np.abs(_YS) - half_side + radius
    outside = np.hypot(np.maximum(beyond_x, 0), np.maximum(beyond_y, 0))
    inside = np.minimum(np.maximum(beyond_x, beyond_y), 0)
    coverage: Floats = np.clip(0.5 + radius - outside - inside, 0, 1)
    return coverage


def _rounded(tile: Floats, face: Colour, skin: Skin, rng: np.random.Generator) -> Floats:
    """A tile on the border's colour. Some have an outline, or a thick lower edge like a key."""
    shape = rounded_square(skin.border_width, skin.rounding)
    edge_colour = mix(face, BLACK if rng.random() < 0.7 else WHITE, rng.uniform(0.15, 0.7))
    edge_roll = rng.random()
    if edge_roll < 0.2:
        within_outline = rounded_square(skin.border_width + int(rng.integers(2, 7)), skin.rounding)
        tile = _blend(tile, edge_colour, 1 - within_outline)
    elif edge_roll < 0.35:
        thickness = int(rng.integers(2, 6))
        lifted = np.pad(shape[thickness:], ((0, thickness), (0, 0)))
        tile = _blend(tile, edge_colour, 1 - lifted)
    return _blend(tile, skin.border_colour, 1 - shape)


def _bevelled(tile: Floats, face: Colour, width: int, rng: np.random.Generator) -> Floats:
    """Lit from the top left. The bevel may fade into the face."""
    on_rim = (width > _FROM_THE_RIM).astype(np.float32)
    if rng.random() < 0.3:
        on_rim = cv2.GaussianBlur(on_rim, (0, 0), rng.uniform(0.5, 2.5))
    faces_the_light = _XS + _YS < 0
    tile = _blend(tile, mix(face, WHITE, min(rng.uniform(0.3, 1.3), 1)), on_rim * faces_the_light)
    return _blend(tile, mix(face, BLACK, rng.uniform(0.15, 0.6)), on_rim * ~faces_the_light)


def _draw_lines(tile: Floats, skin: Skin) -> None:
    """Most games draw the top and left ones."""
    rng = np.random.default_rng(skin.seed)
    width = min(skin.border_width, _WIDEST_LINE)
    on_line = np.zeros(SIDE, bool)
    on_line[:width] = True
    on_line = np.roll(on_line, -int(rng.choice([0, 0, width // 2, width])))
    tile[on_line] = skin.border_colour
    tile[:, on_line] = skin.border_colour


def _gloss(rng: np.random.Generator) -> Floats:
    """The light on a tile that is lit from one side, and is darker or lighter toward its rim."""
    toward_rim = 1 - 2 * _FROM_THE_RIM / SIDE  # from 0 in the middle to 1
    rim = toward_rim ** rng.uniform(2, 8)
    light: Floats = (rng.normal(0, 18) * _XS + rng.normal(0, 30) * _YS) / SIDE + rng.normal(-10, 30) * rim
    return light


def _blend(tile: Floats, colour: Colour, share: Floats) -> Floats:
    blended: Floats = tile + (np.asarray(colour, np.float32) - tile) * share[..., None]
    return blended


def _as_bytes(tile: Floats) -> Rgb:
    rounded: Rgb = np.clip(tile + 0.5, 0, 255).astype(np.uint8)
    return rounded
