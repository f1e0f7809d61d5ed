"""Minesweeper cells in made-up skins."""

import string
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from models.training.generator.clutter import texture
from models.training.generator.fonts import BUILT_IN, Family, glyph, pick_font
from models.training.generator.paint import Colour, mix, stamp
from pipeline.core.arrays import Floats, Rgb
from pipeline.games.minesweeper.looks.classic import NUMBER_COLOURS, blocky
from pipeline.games.minesweeper.tokens import FLAG, HIDDEN, MINE, QUESTION, TOKENS, UNOPENED, WRONG_FLAG

SIDE = 48
_MIDDLE = (SIDE / 2, SIDE / 2)
_RED = (225, 20, 20)


@dataclass(frozen=True, eq=False)
class Skin:
    """The default is a flat, modern one."""

    border: Literal["bevel", "gap", "line", "none"] = "gap"
    hidden: Colour = (90, 160, 235)
    opened: Colour = (240, 240, 240)
    rule: Colour = (50, 52, 58)
    width: int = 3
    font: str = BUILT_IN  # empty for heavy pixels
    height: float = 0.55
    weight: int = 2
    ink: Colour | None = None  # for every number; None gives each its usual colour
    glossy: bool = False
    seed: int = 0  # for the shape of its flag and mine


def random_skin(fonts: tuple[Family, ...], rng: np.random.Generator) -> Skin:
    border: Literal["bevel", "gap", "line", "none"] = ("bevel", "bevel", "gap", "line", "none")[rng.integers(5)]
    level = rng.uniform(170, 255) if rng.random() < 0.75 else rng.uniform(20, 110)
    opened = np.clip(level + rng.normal(0, rng.choice([0, 0, 10, 35]), 3), 0, 255)
    if border == "bevel":
        hidden = np.clip(
            opened + rng.choice([0, 12]) if rng.random() < 0.7 else np.full(3, rng.uniform(70, 220)), 0, 235
        )
    else:
        hidden = (
            rng.uniform(30, 245, 3) if rng.random() < 0.65 else mix(opened, (120, 120, 120), rng.uniform(0.25, 0.8))
        )
    contrary = np.full(3, 255.0 * (level < 128))
    return Skin(
        border,
        hidden,
        opened,
        rule=mix(opened, np.full(3, 255.0 * (rng.random() < 0.25)), rng.uniform(0.12, 1)),
        width=int(rng.integers(2, 8)),
        font="" if rng.random() < 0.2 else pick_font(fonts, rng),
        height=rng.uniform(0.3, 0.78),
        weight=int(rng.choice([1, 1, 2, 3, 4])),
        ink=None if level > 128 and rng.random() < 0.55 else mix(contrary, rng.uniform(0, 255, 3), rng.uniform(0, 0.6)),
        glossy=rng.random() < 0.3,
        seed=int(rng.integers(1 << 30)),
    )


def draw_cell(token: str, skin: Skin) -> Rgb:
    """Any token that is not Minesweeper's gives something that no skin would show."""
    rng = np.random.default_rng(skin.seed)
    covered = token in UNOPENED or (token == WRONG_FLAG and rng.random() < 0.5)
    face = skin.hidden if covered else skin.opened
    tinted = token == WRONG_FLAG and covered and rng.random() < 0.35  # a flag on red, with no cross
    if tinted or (token == MINE and rng.random() < 0.2):
        face = mix(_RED, (255, 200, 200), rng.uniform(0.55, 0.8) if tinted else rng.uniform(0, 0.6))
    elif token == FLAG and skin.border != "bevel" and rng.random() < 0.25:
        face = mix((250, 205, 70), face, rng.uniform(0, 0.3))
    elif token in NUMBER_COLOURS and rng.random() < 0.2:
        face = mix(face, rng.uniform(120, 255, 3), 0.6)
    cell = _shaded(_tile(face, covered, skin), rng) if skin.glossy else _tile(face, covered, skin)
    dark = np.full(3, rng.uniform(0, 50) if np.mean(face) > 85 else rng.uniform(190, 255))
    if token == FLAG or (token == WRONG_FLAG and covered):
        _flag(cell, dark, rng)
    elif token in (MINE, WRONG_FLAG):
        _mine(cell, dark if np.mean(face) < 45 else np.full(3, rng.uniform(0, 60)), rng)
    elif token == QUESTION and rng.random() < 0.45:  # a flag with a small question mark
        _flag(cell, dark, rng, plain=True)
        mark = cv2.dilate(glyph(skin.font or BUILT_IN, "?"), np.ones((int(rng.integers(3, 7)),) * 2))
        stamp(cell, mark, rng.uniform(28, 37, 2), rng.uniform(9, 16), dark)
    elif token == QUESTION or token in NUMBER_COLOURS:
        usual = np.add(NUMBER_COLOURS.get(token, dark), rng.normal(0, rng.choice([0, 30, 60]), 3))
        ink = np.clip(usual if skin.ink is None or token == QUESTION else skin.ink, 0, 255)
        _symbol(cell, token, skin, _legible(ink, face), rng)
    elif token not in TOKENS:
        _other(cell, skin, dark, rng)
    if token == WRONG_FLAG and not tinted:
        reach, colour = rng.uniform(0.28, 0.46), _RED if rng.random() < 0.8 else dark
        for way in (reach, -reach):
            _line(cell, (0.5 - reach, 0.5 - way), (0.5 + reach, 0.5 + way), colour, int(rng.integers(3, 6)))
    return cell


def draw_minefield(rows: Sequence[Sequence[str]], skin: Skin) -> Rgb:
    cells = {token: draw_cell(token, skin) for token in {token for row in rows for token in row}}
    field = np.vstack([np.hstack([cells[token] for token in row]) for row in rows])
    if skin.border == "none":  # a chequer tells the cells apart
        chequer = np.kron(np.indices((len(rows), len(rows[0]))).sum(axis=0) % 2, np.ones((SIDE, SIDE)))
        field = (field * (1 - 0.05 * chequer[..., None])).astype(np.uint8)
    return field


def play(rng: np.random.Generator, shape: tuple[int, int], mines: int, clicks: int) -> tuple[list[str], Floats]:
    """A game after some safe clicks, with flags on half of the mines beside the opened cells; and its mines."""
    mined = (rng.permutation(shape[0] * shape[1]) < mines).reshape(shape)
    ring = np.ones((3, 3), np.uint8)
    counts = cv2.filter2D(mined.astype(np.uint8), -1, ring, borderType=cv2.BORDER_CONSTANT)
    regions, labels = cv2.connectedComponents((counts == 0).astype(np.uint8))
    opened = cv2.dilate(np.isin(labels, rng.permutation(regions - 1)[:clicks] + 1).astype(np.uint8), ring)
    flagged = mined & (cv2.dilate(opened, ring) > 0) & (rng.random(shape) < 0.5)
    return ["".join(row) for row in np.where(opened, counts.astype(str), np.where(flagged, FLAG, HIDDEN))], mined


def _tile(face: Colour, covered: bool, skin: Skin) -> Rgb:
    cell = np.full((SIDE, SIDE, 3), np.asarray(face).astype(np.uint8))
    if skin.border == "bevel" and covered:
        rows, columns = np.indices((SIDE, SIDE))
        rim = np.minimum(np.minimum(rows, columns), SIDE - 1 - np.maximum(rows, columns)) < max(skin.width, 3)
        cell[rim & (rows + columns < SIDE)] = mix(face, (255, 255, 255), 0.85)
        cell[rim & (rows + columns >= SIDE)] = mix(face, (0, 0, 0), 0.35)
    elif skin.border == "gap":
        cell[:], radius = skin.rule, skin.width + 2
        inset = (skin.width + 1) // 2 + radius
        for thickness in (2 * radius, -1):
            cv2.rectangle(cell, (inset,) * 2, (SIDE - 1 - inset,) * 2, _scalar(face), thickness, cv2.LINE_AA)
    elif skin.border != "none":
        cell[: min(skin.width, 3)] = cell[:, : min(skin.width, 3)] = skin.rule
    return cell


def _legible(ink: Floats, face: Colour) -> Floats:
    return ink if abs(np.mean(ink) - np.mean(face)) > 45 else mix(ink, np.full(3, 255 * (np.mean(face) < 128)), 0.5)


def _shaded(cell: Rgb, rng: np.random.Generator) -> Rgb:
    """A tile lit from one side, and darker or lighter toward its rim."""
    ys, xs = np.indices((SIDE, SIDE)) / SIDE - 0.5
    rim = (2 * np.maximum(np.abs(xs), np.abs(ys))) ** rng.uniform(2, 8)
    light = rng.normal(0, 18) * xs + rng.normal(0, 30) * ys + rng.normal(-10, 30) * rim
    shaded: Rgb = np.clip(cell + light[..., None], 0, 255).astype(np.uint8)
    return shaded


def _scalar(colour: Colour) -> list[float]:
    return [float(value) for value in colour]


def _line(cell: Rgb, start: Sequence[float], end: Sequence[float], colour: Colour, width: int) -> None:
    ends = [(round(x * SIDE), round(y * SIDE)) for x, y in (start, end)]
    cv2.line(cell, ends[0], ends[1], _scalar(colour), width, cv2.LINE_AA)


def _symbol(cell: Rgb, text: str, skin: Skin, colour: Colour, rng: np.random.Generator) -> None:
    if not skin.font:
        stamp(cell, cv2.resize(blocky(text), (58, 58), interpolation=0), _MIDDLE, SIDE * max(skin.height, 0.56), colour)
        return
    mask = cv2.dilate(glyph(skin.font, text), np.ones((skin.weight,) * 2))
    if rng.random() < 0.25 and skin.weight > 1:  # as a bitmap font
        coarse = cv2.resize(mask, None, fx=0.27, fy=0.27, interpolation=cv2.INTER_AREA)
        mask = cv2.resize(((coarse > 90) * 255).astype(np.uint8), mask.shape[::-1], interpolation=cv2.INTER_NEAREST)
    stamp(cell, mask, _MIDDLE, skin.height * SIDE, colour, squeeze=rng.uniform(0.9, 1.3))


def _flag(cell: Rgb, dark: Floats, rng: np.random.Generator, plain: bool = False) -> None:
    plain = plain or rng.random() < 0.25  # a small one in one colour, with no foot
    half, way = (rng.uniform(0.17, 0.3), 1) if plain else (rng.uniform(0.2, 0.4), rng.choice([-1, 1]))
    pole, reach, drop = (
        0.5 - way * half * rng.uniform(0.1, 0.8),
        half * rng.uniform(0.9, 1.5),
        half * rng.uniform(0.8, 1.4),
    )
    cloth = (_RED, _RED, dark, rng.uniform(0, 255, 3))[rng.integers(4)]
    stick = (dark, dark, dark, cloth, (245, 245, 245))[rng.integers(5)]
    cloth, stick = (dark, dark) if plain else (cloth, stick)
    top = 0.5 - half
    fly = [(pole + way * reach, top + drop * share) for share in ([0.5], [0.5], [0.3], [1], [0, 1])[rng.integers(5)]]
    _line(cell, (pole, top), (pole, 0.5 + half), stick, int(rng.integers(1, 5)))
    if not plain and rng.random() < 0.7:
        wide, high = half * rng.uniform(0.4, 1), half * rng.uniform(0.2, 0.55)
        middle = pole if rng.random() < 0.5 else 0.5
        foot = np.array([(middle - wide, 0.5 + half), (middle + wide, 0.5 + half), (pole, 0.5 + half - high)])
        cv2.fillPoly(cell, [(foot * SIDE).astype(np.int32)], _scalar(stick), cv2.LINE_AA)
        _line(cell, foot[0], foot[1], stick, int(rng.integers(1, 6)))
    outline = np.array([(pole, top), *fly, (pole, top + drop)])
    cv2.fillPoly(cell, [(outline * SIDE).astype(np.int32)], _scalar(cloth), cv2.LINE_AA)


def _mine(cell: Rgb, dark: Floats, rng: np.random.Generator) -> None:
    radius, spikes, kind = rng.uniform(0.19, 0.35), int(rng.choice([4, 8, 8, 6])), rng.random()
    middle = np.array([0.5, 0.5]) + (kind > 0.55) * rng.uniform((-0.06, 0), (0.02, 0.08))
    if kind < 0.55:
        reach, width = min(radius + rng.uniform(0.06, 0.16), 0.46), int(rng.integers(2, 6))
        for angle in np.arange(spikes) * 2 * np.pi / spikes:
            _line(cell, middle.tolist(), middle + reach * np.array([np.cos(angle), np.sin(angle)]), dark, width)
    elif kind < 0.88:  # a bomb with its fuse
        angle = rng.uniform(-2.2, -0.6)
        toward = np.array([np.cos(angle), np.sin(angle)])
        _line(cell, middle.tolist(), middle + (radius + 0.08) * toward, dark, int(rng.integers(4, 9)))
        spark = middle + (radius + 0.14) * toward + (rng.normal(0, 0.04), 0)
        _line(cell, spark, spark, (255, rng.uniform(120, 240), 60), int(rng.integers(2, 7)))
    centre = (middle * SIDE).astype(int)
    body = dark if kind < 0.95 else rng.uniform(0, 160, 3)
    cv2.circle(cell, centre.tolist(), int(radius * SIDE), _scalar(body), -1, cv2.LINE_AA)
    if rng.random() < 0.75:
        shine = (centre - 0.35 * radius * SIDE).astype(int).tolist()
        cv2.circle(cell, shine, int(rng.integers(2, 5)), [float(rng.uniform(110, 255))] * 3, -1, cv2.LINE_AA)


def _other(cell: Rgb, skin: Skin, dark: Floats, rng: np.random.Generator) -> None:
    kind, font = rng.random(), skin.font or BUILT_IN
    if kind < 0.5:
        stamp(cell, glyph(font, str(rng.choice(list("ACDEFHKLMNRUVWY9")))), _MIDDLE, skin.height * SIDE, dark)
    elif kind < 0.8:
        for _ in range(rng.integers(1, 4)):
            word = "".join(rng.choice(list(string.ascii_lowercase + string.digits), rng.integers(2, 8)))
            stamp(cell, glyph(font, word), rng.uniform(6, SIDE - 6, 2), rng.uniform(9, 22), dark)
    else:
        cell[:] = texture(rng, (SIDE, SIDE))
        for _ in range(3):
            _line(cell, rng.random(2).tolist(), rng.random(2).tolist(), rng.uniform(0, 255, 3), int(rng.integers(1, 9)))
