"""Grids of many kinds with known cells, for the game `grid`. A seed decides the shape, the look and the camera."""

import string
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

WORDS = ["Find", "the", "words", "across", "and", "down", "Every", "row", "holds", "one", "answer", "Monday", "Rules"]
LIGHT = [("#fff", "#000", "#000"), ("#fdf6e3", "#234", "#bbb"), ("#eee", "#14a", "#777")]  # paper, ink and lines
DARK = [("#111", "#eee", "#555"), ("#1d2433", "#fc6", "#89a")]


@dataclass
class Kind:
    tokens: list[str]
    ruling: str = "lines"  # or "none", "tiles", "chequered" or "inner"
    widths: tuple[float, float] = (1, 1)  # of a cell, as multiples of its height
    sizes: tuple[int, int] = (5, 15)
    uneven: bool = False
    has_dark_theme: bool = True


LETTERS = list(string.ascii_uppercase)
KINDS = {
    "word_search": Kind(LETTERS),
    "unruled_letters": Kind(LETTERS, "none", (0.9, 1.3)),
    "unruled_numbers": Kind([str(number) for number in range(1, 76)], "none", (1.2, 1.6), (4, 9)),
    "binary": Kind(list("01...")),
    "borderless": Kind(list("123456789......"), "inner", sizes=(4, 9)),
    "tiles": Kind(["2", "4", "8", "16", "32", "64", ".", "."], "tiles", sizes=(4, 6)),
    "crossword": Kind([*LETTERS, *"#" * 9, *"." * 20], has_dark_theme=False),
    "nonogram": Kind(list("##X.."), has_dark_theme=False),
    "crosses": Kind(list("X..."), widths=(1, 2.2), sizes=(4, 12)),
    "table": Kind([*map(str, range(0, 400, 7)), *"." * 10], widths=(1.6, 3), sizes=(3, 8), uneven=True),
    "chequered": Kind(list("123456789........."), "chequered", sizes=(6, 10)),
}


def drawn_grid(name, seed, photo=False, font_file=None):
    """A page with a heading and text beside the grid, and the grid's cells."""
    kind = KINDS[name]
    rng = np.random.default_rng([seed, *name.encode()])
    rows, columns = rng.integers(*kind.sizes, 2, endpoint=True)
    cells = rng.choice(kind.tokens, (rows, columns))
    themes = LIGHT + DARK if kind.has_dark_theme and not photo else LIGHT
    paper, ink, line = themes[rng.integers(len(themes))]
    height = int(rng.uniform(480, 640) / max(rows, columns, 7))
    widths = height * rng.uniform(*kind.widths, columns if kind.uneven else 1) * np.ones(columns)
    xs = (60 + np.cumsum([0, *widths])).round()
    ys = 100 + height * np.arange(rows + 1)
    page = Image.new("RGB", (int(xs[-1]) + 190, int(ys[-1]) + 90), paper)
    pen = ImageDraw.Draw(page)

    def font(size):
        return ImageFont.truetype(font_file, size) if font_file else ImageFont.load_default(size)

    pen.text((60, 25), "Puzzle of the day", ink, font(30))
    pen.text((60, ys[-1] + 35), " ".join(rng.choice(WORDS, 6)), ink, font(16))
    for y in range(100, int(ys[-1]), 23):
        pen.text((xs[-1] + 35, y), " ".join(rng.choice(WORDS, 2)), ink, font(15))

    shade = tuple(int(level) for level in np.array(page.getpixel((0, 0))) * 0.8 + 22)
    size = height * rng.uniform(0.5, 0.72)
    for row, column in np.ndindex(rows, columns):
        box = np.array([xs[column], ys[row], xs[column + 1], ys[row + 1]])
        middle = (box[:2] + box[2:]) / 2
        token = cells[row, column]
        if kind.ruling == "tiles":
            pen.rounded_rectangle((box + 0.05 * height * np.array([1, 1, -1, -1])).tolist(), 0.08 * height, shade)
        if token == "#" or (kind.ruling == "chequered" and (row + column) % 2):
            pen.rectangle(box.tolist(), ink if token == "#" else shade)
        if token == "X" and "A" not in kind.tokens:
            for stroke in ([[-1, -1], [1, 1]], [[1, -1], [-1, 1]]):
                ends = middle + height * (0.27 * np.array(stroke) + rng.normal(0, 0.04, (2, 2)))
                pen.line(ends.ravel().tolist(), ink, max(2, height // 20))
        elif token not in ".#":
            pen.text(middle.tolist(), token, ink, font(size), "mm")
        if name == "crossword" and token != "#" and rng.random() < 0.3:
            pen.text((box[0] + 3, box[1] + 1), str(row * 3 + column), ink, font(height * 0.24))
    drawn = {"lines": slice(None), "inner": slice(1, -1)}.get(kind.ruling, slice(0))
    weight = int(rng.integers(1, 4))
    for x in xs[drawn]:
        pen.line([x, ys[0], x, ys[-1]], line, weight)
    for y in ys[drawn]:
        pen.line([xs[0], y, xs[-1], y], line, weight)
    picture = np.array(page)
    return photographed(picture, rng) if photo else picture, tuple(map(tuple, cells.tolist()))


def drawn_go(seed, photo=False):
    """A wooden board in the middle of a game, and its crossings."""
    rng = np.random.default_rng(seed)
    size = rng.choice([9, 13, 19])
    share = rng.uniform(0.05, 0.3)
    stones = rng.choice(list("BW."), (size, size), p=[share, share, 1 - 2 * share])
    pitch = 700 // size
    places = 100 + pitch * np.arange(size)
    page = Image.new("RGB", (int(places[-1]) + 100,) * 2, "white")
    pen = ImageDraw.Draw(page)
    margin = pitch * rng.uniform(0.6, 1.1)
    pen.rectangle([places[0] - margin] * 2 + [places[-1] + margin] * 2, "#dcb35c")
    for place in places:
        pen.line([place, places[0], place, places[-1]], "black", 2)
        pen.line([places[0], place, places[-1], place], "black", 2)
    for row, column in np.argwhere(stones != "."):
        pen.circle(
            (places[column], places[row]), 0.48 * pitch, "black" if stones[row, column] == "B" else "white", "black"
        )
    return photographed(np.array(page), rng) if photo else np.array(page), stones


def photographed(page, rng):
    """On a desk, at a slant, in uneven light."""
    height, width = page.shape[:2]
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    angle = np.radians(rng.uniform(-18, 18))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    seen = (corners + rng.uniform(-0.1, 0.1, (4, 2)) * min(width, height)) @ turn * 1.2
    seen += 30 - seen.min(axis=0)
    size = (seen.max(axis=0) + 30).astype(int).tolist()
    matrix = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    photo = cv2.GaussianBlur(cv2.warpPerspective(page, matrix, size, borderValue=(110, 80, 60)), (0, 0), 1.0)
    light = np.linspace(*rng.uniform(0.55, 0.95, 2), size[0])[:, None]
    return (photo * light + rng.normal(0, 3, (*photo.shape[:2], 1))).clip(0, 255).astype(np.uint8)
