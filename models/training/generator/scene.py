"""Whole pictures with known answers."""

import string
from dataclasses import dataclass

import cv2
import numpy as np

from models.training.generator.board import Sheet, draw_board
from models.training.generator.camera import Shot, photograph, pose_for, random_shot
from models.training.generator.clutter import clutter
from models.training.generator.fonts import Family
from models.training.generator.handwriting import Hands
from models.training.generator.paint import fill, mix
from models.training.generator.style import Style, random_style
from pipeline.core.arrays import Points, Rgb
from pipeline.core.geometry import mesh_corners

_BOXES = {(3, 3): 48, (2, 2): 5, (2, 3): 6, (3, 2): 2, (2, 4): 2, (4, 2): 1, (2, 5): 2, (3, 4): 4, (4, 3): 2,
          (2, 7): 1, (3, 5): 1, (4, 4): 10, (4, 5): 1, (5, 5): 3}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Scene:
    """The first board is the one in view. Any others may be cut off."""

    image: Rgb
    sheets: tuple[Sheet, ...]
    meshes: tuple[Points, ...]
    style: Style


def blank_page(cells: int, style: Style, margin: float) -> tuple[Rgb, tuple[int, int]]:
    """A page with `margin` cells of room around a board, and where the board goes."""
    room = round(margin * style.cell)
    page = np.empty((cells * style.cell + 2 * room,) * 2 + (3,), np.uint8)
    page[:] = np.tile(np.asarray(style.paper, np.uint8), (len(page), 1))
    return page, (room, room)


def plain_scene(sheet: Sheet, style: Style | None = None, shot: Shot | None = None, seed: int = 0) -> Scene:
    """One board on an otherwise empty page."""
    rng, style, shot = np.random.default_rng(seed), style or Style(), shot or Shot()
    page, at = blank_page(len(sheet.cells), style, margin=2)
    mesh = draw_board(page, at, sheet, style, rng)
    pose = pose_for(mesh_corners(mesh), shot, rng)
    return Scene(photograph(page, pose, shot, rng), (sheet,), (pose.to_picture(mesh),), style)


def random_box(rng: np.random.Generator) -> tuple[int, int]:
    weights = np.array(list(_BOXES.values()))
    return list(_BOXES)[rng.choice(len(weights), p=weights / weights.sum())]


def random_sheet(rng: np.random.Generator, box: tuple[int, int], printed: float, written: float) -> Sheet:
    """Symbols in no order, so that a model can learn nothing but their shapes."""
    size = box[0] * box[1]
    numbers, letters = [str(n) for n in range(1, size + 1)], list(string.ascii_uppercase)
    mixed = [*string.digits, *letters][int(rng.integers(2)) :][:size]
    alphabets = [numbers, mixed, letters[:size], rng.permutation(letters).tolist()[:size]]
    alphabet = alphabets[rng.choice(4, p=[0.5, 0.35, 0.1, 0.05] if size > 9 else [0.9, 0.02, 0.02, 0.06])]
    if rng.random() < 0.3:
        alphabet = [symbol.lower() for symbol in alphabet]
    kind = rng.random((size, size))
    cells = np.where(kind < printed + written, rng.choice(alphabet, (size, size)), ".")
    entries = frozenset((int(r), int(c)) for r, c in np.argwhere((kind >= printed) & (kind < printed + written)))
    return Sheet(tuple(map(tuple, cells.tolist())), box, entries)


def random_scene(rng: np.random.Generator, fonts: tuple[Family, ...], hands: Hands, long_side: int) -> Scene:
    """A board among clutter and other boards, for learning where boards are."""
    box = random_box(rng)
    cells = box[0] * box[1]
    size = long_side, round(long_side * rng.choice([0.6, 0.75, 0.75, 1]))
    share = max(rng.triangular(0.25, 0.85, 1.04), min(9.5 * cells / size[1], 0.98))
    style = random_style(fonts, rng, cell=int(np.clip(1.5 * share * size[1] / cells, 20, 60)))
    screenshot = rng.random() < (0.75 if style.screen else 0.08)
    if screenshot and rng.random() < 0.15:
        size, share = (size[1], size[1]), rng.uniform(0.985, 1.005)
    crowded = rng.random() < 0.22
    page, at = blank_page(cells, style, cells + 3 if crowded else cells * rng.uniform(0.6 if screenshot else 0.06, 0.9))
    if style.screen and rng.random() < 0.5:
        page[:] = np.clip(mix(style.paper, rng.uniform(0, 255, 3), rng.random()), 0, 255)
    sheets = [random_sheet(rng, box, rng.uniform(0.2, 0.5), rng.choice([0, 0, 0.2, 0.7]))]
    neighbours = _surround(page, at[0], cells, style, rng, crowded)
    sheets += [random_sheet(rng, box, 0.35, 0) for _ in neighbours]
    meshes = [draw_board(page, p, s, style, rng, hands) for p, s in zip([at, *neighbours], sheets, strict=True)]
    corners = mesh_corners(meshes[0])
    if not screenshot and rng.random() < 0.12:  # a thumb or a coin on the edge
        spot = mix(corners[0], corners[rng.choice([1, 3])], rng.choice([0, rng.random()])).astype(int).tolist()
        radius = int(cells * style.cell * rng.uniform(0.04, 0.1))
        cv2.circle(page, spot, radius, rng.uniform(60, 220, 3).tolist(), -1)
    shot = random_shot(rng, size, share, cells, screenshot)
    pose = pose_for(corners, shot, rng)
    return Scene(photograph(page, pose, shot, rng), tuple(sheets), tuple(map(pose.to_picture, meshes)), style)


def close_up(rng: np.random.Generator, fonts: tuple[Family, ...], hands: Hands) -> Scene:
    """A small, full board that fills the picture, for learning symbols in many styles."""
    box = (5, 5) if rng.random() < 0.13 else random_box(rng)  # Only the largest boards have every symbol.
    style = random_style(fonts, rng, cell=int(rng.integers(36, 56)))
    whole = random_sheet(rng, box, *[(0.7, 0), (0.35, 0.4), (0.15, 0.7), (0.5, 0.05)][rng.integers(4)])
    side = min(6, len(whole.cells))
    sheet = Sheet(tuple(row[:side] for row in whole.cells[:side]), box, whole.entries)
    page, at = blank_page(side, style, margin=1)
    mesh = draw_board(page, at, sheet, style, rng, hands)
    pixels = round(side * rng.triangular(16, 38, 56) / 0.7)
    shot = random_shot(rng, (pixels, pixels), 0.7, side, rng.random() < (0.75 if style.screen else 0.08))
    pose = pose_for(mesh_corners(mesh), shot, rng)
    return Scene(photograph(page, pose, shot, rng), (sheet,), (pose.to_picture(mesh),), style)


def _surround(
    page: Rgb, start: int, cells: int, style: Style, rng: np.random.Generator, crowded: bool
) -> list[tuple[int, int]]:
    """Clutter the four sides of a board. Returns the places left free for other boards."""
    end, neighbours = start + cells * style.cell, []
    if not crowded and rng.random() < 0.25:  # a frame around the board, often with room for a heading
        gap, top = (style.cell * rng.uniform(0.2, high) for high in (0.8, 2))
        for inset, colour in ((0, style.box_ink), (2, mix(style.paper, style.ink, rng.choice([0, 0.2])))):
            fill(page, start - gap + inset, start - top + inset, end + gap - inset, end + gap - inset, colour)
    for across, down in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        kind, gap = rng.random(), int(style.cell * rng.choice([0, 0.15, 0.4, 0.8, 1.5]))
        if crowded and kind < 0.45:
            step = end - start + int(style.cell * rng.uniform(0.6, 2.5))
            neighbours.append((start + across * step, start + down * step))
        elif kind < 0.8:
            band = slice(0, max(start - gap, 0)) if across + down < 0 else slice(end + gap, None)
            beside = slice(start, end) if rng.random() < 0.6 or across else slice(None)
            clutter(page[beside, band] if across else page[band, beside], style, rng)
    return neighbours
