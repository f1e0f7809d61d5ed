"""Drawing one Minesweeper cell in a made-up skin: first its tile, then what stands on it."""

import string

import cv2
import numpy as np

from models.training.generator.clutter import texture
from models.training.generator.fonts import BUILT_IN, glyph
from models.training.generator.mine_icons import RED, draw_cross, draw_flag, draw_line, draw_mine
from models.training.generator.mine_skins import PIXEL_FONT, SIDE, Skin
from models.training.generator.paint import BLACK, WHITE, Colour, as_scalar, mix, stamp
from pipeline.core.arrays import Floats, Gray, Rgb
from pipeline.games.minesweeper.looks.classic import NUMBER_COLOURS, blocky
from pipeline.games.minesweeper.tokens import FLAG, MINE, QUESTION, TOKENS, UNOPENED, WRONG_FLAG

_MIDDLE = (SIDE / 2, SIDE / 2)
_PINK = (255, 200, 200)
_YELLOW = (250, 205, 70)
_NOT_NUMBERS = "ACDEFHKLMNRUVWY9"  # These look like none of 1 to 8.

# Mean levels of a tile's face.
_LIGHT_FACE = 128
_TOO_DARK_FOR_BLACK = 85
_TOO_DARK_FOR_A_BLACK_MINE = 45  # Games keep their mines black on darker tiles than their flags.
_LEAST_CONTRAST = 45  # between a number and its tile

_LEAST_BEVEL = 3  # pixels
_WIDEST_LINE = 3
_PIXEL_FONT_SIDE = 58  # of a classic cell whose number is about as high as a glyph's
_LEAST_PIXEL_FONT_HEIGHT = 0.56  # as a share of a cell


def draw_cell(token: str, skin: Skin) -> Rgb:
    """Any token that is not Minesweeper's gives something that no skin would show."""
    rng = np.random.default_rng(skin.seed)
    if token == WRONG_FLAG:
        return _wrong_flag(skin, rng)
    is_covered = token in UNOPENED
    face = _random_face(token, skin.hidden if is_covered else skin.opened, skin, rng)
    cell = _tile(face, is_covered, skin, rng)
    ink = _contrasting_ink(face, rng)
    if token == FLAG:
        draw_flag(cell, ink, rng)
    elif token == MINE:
        draw_mine(cell, _mine_colour(face, ink, rng), rng)
    elif token == QUESTION:
        _draw_question(cell, skin, face, ink, rng)
    elif token in NUMBER_COLOURS:
        usual_colour = _varied(NUMBER_COLOURS[token], rng)
        _draw_symbol(cell, token, skin, face, usual_colour if skin.ink is None else skin.ink, rng)
    elif token not in TOKENS:
        _draw_something_else(cell, skin, ink, rng)
    return cell


def _wrong_flag(skin: Skin, rng: np.random.Generator) -> Rgb:
    """Games show it as a crossed mine, a crossed flag, or a flag on red."""
    is_flag = rng.random() < 0.5
    is_on_red = is_flag and rng.random() < 0.35
    face = skin.hidden if is_flag else skin.opened
    if is_on_red:
        face = mix(RED, _PINK, rng.uniform(0.55, 0.8))
    cell = _tile(face, is_flag, skin, rng)
    ink = _contrasting_ink(face, rng)
    if is_flag:
        draw_flag(cell, ink, rng)
    else:
        draw_mine(cell, _mine_colour(face, ink, rng), rng)
    if not is_on_red:
        draw_cross(cell, ink, rng)
    return cell


def _random_face(token: str, usual_face: Colour, skin: Skin, rng: np.random.Generator) -> Colour:
    """Some games colour the tile under the mine that went off, under flags, or under numbers."""
    if token == MINE and rng.random() < 0.2:
        return mix(RED, _PINK, rng.uniform(0, 0.6))
    if token == FLAG and skin.border != "bevel" and rng.random() < 0.25:
        return mix(_YELLOW, usual_face, rng.uniform(0, 0.3))
    if token in NUMBER_COLOURS and rng.random() < 0.2:
        return mix(usual_face, rng.uniform(120, 255, 3), 0.6)
    return usual_face


def _tile(face: Colour, is_covered: bool, skin: Skin, rng: np.random.Generator) -> Rgb:
    cell = np.full((SIDE, SIDE, 3), np.asarray(face).astype(np.uint8))
    if skin.border == "bevel" and is_covered:
        _draw_bevel(cell, face, max(skin.border_width, _LEAST_BEVEL))
    elif skin.border == "gap":
        cell[:] = skin.border_colour
        _draw_rounded_square(cell, face, gap=skin.border_width)
    elif skin.border != "none":
        width = min(skin.border_width, _WIDEST_LINE)
        cell[:width] = skin.border_colour
        cell[:, :width] = skin.border_colour
    return _glossy(cell, rng) if skin.glossy else cell


def _draw_bevel(cell: Rgb, face: Colour, width: int) -> None:
    on_rim = np.ones((SIDE, SIDE), bool)
    on_rim[width:-width, width:-width] = False
    rows, columns = np.indices((SIDE, SIDE))
    faces_the_light = rows + columns < SIDE
    cell[on_rim & faces_the_light] = mix(face, WHITE, 0.85)
    cell[on_rim & ~faces_the_light] = mix(face, BLACK, 0.35)


def _draw_rounded_square(cell: Rgb, face: Colour, gap: int) -> None:
    """A smaller square with a thick outline, which OpenCV rounds at the corners."""
    radius = gap + 2
    near = (gap + 1) // 2 + radius
    far = SIDE - 1 - near
    cv2.rectangle(cell, (near, near), (far, far), as_scalar(face), 2 * radius, cv2.LINE_AA)
    cv2.rectangle(cell, (near, near), (far, far), as_scalar(face), cv2.FILLED, cv2.LINE_AA)


def _glossy(cell: Rgb, rng: np.random.Generator) -> Rgb:
    """A tile lit from one side, and darker or lighter toward its rim."""
    ys, xs = np.indices((SIDE, SIDE)) / SIDE - 0.5
    toward_rim = 2 * np.maximum(np.abs(xs), np.abs(ys))  # from 0 in the middle to 1
    rim = toward_rim ** rng.uniform(2, 8)
    light = rng.normal(0, 18) * xs + rng.normal(0, 30) * ys + rng.normal(-10, 30) * rim
    glossy: Rgb = np.clip(cell + light[..., None], 0, 255).astype(np.uint8)
    return glossy


def _contrasting_ink(face: Colour, rng: np.random.Generator) -> Floats:
    level = rng.uniform(0, 50) if np.mean(face) > _TOO_DARK_FOR_BLACK else rng.uniform(190, 255)
    return np.full(3, level)


def _mine_colour(face: Colour, ink: Floats, rng: np.random.Generator) -> Floats:
    if np.mean(face) < _TOO_DARK_FOR_A_BLACK_MINE:
        return ink
    return np.full(3, rng.uniform(0, 60))


def _varied(colour: Colour, rng: np.random.Generator) -> Floats:
    spread = rng.choice([0, 30, 60])
    varied: Floats = np.add(colour, rng.normal(0, spread, 3))
    return varied


def _legible(colour: Colour, face: Colour) -> Floats:
    ink: Floats = np.clip(colour, 0, 255)
    if abs(np.mean(ink) - np.mean(face)) > _LEAST_CONTRAST:
        return ink
    return mix(ink, WHITE if np.mean(face) < _LIGHT_FACE else BLACK, 0.5)


def _draw_question(cell: Rgb, skin: Skin, face: Colour, ink: Floats, rng: np.random.Generator) -> None:
    is_beside_flag = rng.random() < 0.45
    if not is_beside_flag:
        _draw_symbol(cell, QUESTION, skin, face, _varied(ink, rng), rng)
        return
    draw_flag(cell, ink, rng, plain=True)
    mask = _bolder(glyph(_outline_font(skin), QUESTION), weight=int(rng.integers(3, 7)))
    in_lower_right = rng.uniform(28, 37, 2)
    stamp(cell, mask, in_lower_right, height=rng.uniform(9, 16), colour=ink)


def _draw_symbol(cell: Rgb, text: str, skin: Skin, face: Colour, colour: Colour, rng: np.random.Generator) -> None:
    ink = _legible(colour, face)
    if skin.font == PIXEL_FONT:
        mask = cv2.resize(blocky(text), (_PIXEL_FONT_SIDE, _PIXEL_FONT_SIDE), interpolation=cv2.INTER_NEAREST)
        stamp(cell, mask, _MIDDLE, SIDE * max(skin.height, _LEAST_PIXEL_FONT_HEIGHT), ink)
        return
    mask = _bolder(glyph(skin.font, text), skin.weight)
    is_bitmap_font = rng.random() < 0.25
    if is_bitmap_font and skin.weight > 1:  # Thinner strokes would break up.
        mask = _pixelated(mask)
    stamp(cell, mask, _MIDDLE, skin.height * SIDE, ink, squeeze=rng.uniform(0.9, 1.3))


def _outline_font(skin: Skin) -> str:
    """A font that has every character, in any size."""
    return BUILT_IN if skin.font == PIXEL_FONT else skin.font


def _bolder(mask: Gray, weight: int) -> Gray:
    return cv2.dilate(mask, np.ones((weight, weight)))


def _pixelated(mask: Gray) -> Gray:
    height, width = mask.shape
    coarse = cv2.resize(mask, None, fx=0.27, fy=0.27, interpolation=cv2.INTER_AREA)  # A digit is then 10 pixels high.
    _, black_or_white = cv2.threshold(coarse, 90, 255, cv2.THRESH_BINARY)
    return cv2.resize(black_or_white, (width, height), interpolation=cv2.INTER_NEAREST)


def _draw_something_else(cell: Rgb, skin: Skin, ink: Floats, rng: np.random.Generator) -> None:
    """A letter, scraps of text, or a part of a picture."""
    font = _outline_font(skin)
    kind_roll = rng.random()
    if kind_roll < 0.5:
        letter = str(rng.choice(list(_NOT_NUMBERS)))
        stamp(cell, glyph(font, letter), _MIDDLE, skin.height * SIDE, ink)
    elif kind_roll < 0.8:
        for _ in range(rng.integers(1, 4)):
            length = rng.integers(2, 8)
            word = "".join(rng.choice(list(string.ascii_lowercase + string.digits), length))
            place = rng.uniform(6, SIDE - 6, 2)
            stamp(cell, glyph(font, word), place, height=rng.uniform(9, 22), colour=ink)
    else:
        cell[:] = texture(rng, (SIDE, SIDE))
        for _ in range(3):
            start = rng.random(2)
            end = rng.random(2)
            draw_line(cell, start, end, colour=rng.uniform(0, 255, 3), width=int(rng.integers(1, 9)))
