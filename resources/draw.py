"""Draw the bundled samples and the icon: python -m resources.draw"""

import textwrap
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from models.training.generator.board import draw_board
from models.training.generator.camera import Shot, expose
from models.training.generator.clips import film, hand_held
from models.training.generator.fonts import BUILT_IN, glyph
from models.training.generator.minefields import play
from models.training.generator.paint import fill, smooth_noise, stamp
from models.training.generator.pose import pose_for
from models.training.generator.puzzles import make_puzzle
from models.training.generator.sheet import Sheet
from models.training.generator.style import Style
from pipeline.core.arrays import Points, Rgb
from pipeline.core.geometry import mesh_corners
from pipeline.files.pictures import encode_picture
from pipeline.games.minesweeper.looks.classic import classic_cell
from pipeline.live.video import Recorder
from resources.beacon_tiles import table_with, wood

RESOURCES = Path(__file__).resolve().parent
NEWSPRINT = Style(cell=72, paper=(232, 227, 214), line_ink=(96, 94, 92), show_through=0.5, smudges=0.03)
PHOTO = Shot((1280, 1040), 0.66, -5, 0.16, (-0.06, 0.03), 0.008, blur=0.9, noise=3)
PUZZLE = make_puzzle(11, given=0.37)
LARGE = make_puzzle(5, (4, 4), "from-0", given=0.5)
MINEFIELD, _ = play(np.random.default_rng(5), (16, 16), mines=40, clicks=5)
TILES = ". o B .", "L o L o", "o B o B", ". o L ."
_PROSE = (
    "Fill the grid so that every row, every column and every box holds each symbol once. No sums are needed, "
    "and no guessing. Start where the most is given, and ask of each symbol where it can still go. A soft pencil "
    "helps, and so does a second cup of tea. "
)


def newspaper(sheet: Sheet, style: Style, rng: np.random.Generator) -> tuple[Rgb, Points]:
    """A page with a heading, a column of text and a framed notice, and the board's corners on it."""
    page = np.full((1010, 1120, 3), style.paper, np.uint8)
    face, ink = cv2.FontFace("sans"), (38, 36, 38)
    fill(page, 70, 60, 1060, 140, (150, 42, 40))
    cv2.putText(page, "SUDOKU", (92, 122), (238, 232, 220), face, 58, 700)
    cv2.putText(page, "The puzzle page", (815, 116), (238, 232, 220), face, 28)
    for index, line in enumerate(textwrap.wrap(_PROSE * 2, 30)[:16]):
        cv2.putText(page, line, (762, 205 + 26 * index), ink, face, 19)
    cv2.rectangle(page, (762, 640), (1056, 832), ink, 3)
    cv2.putText(page, "Tomorrow:\nan even\nharder one", (790, 700), ink, face, 38, 600)
    for index, line in enumerate(textwrap.wrap(_PROSE, 105)):
        cv2.putText(page, line, (70, 885 + 26 * index), ink, face, 19)
    mesh = draw_board(page, (72, 184), sheet, style, rng)
    fibres = 1 + 0.012 * smooth_noise(rng, (1120, 1010), 300) + 0.025 * smooth_noise(rng, (1120, 1010), 9)
    return np.clip(page * fibres[..., None], 0, 255).astype(np.uint8), mesh_corners(mesh)


def photo(sheet: Sheet, style: Style, shot: Shot, seed: int) -> Rgb:
    rng = np.random.default_rng(seed)
    page, corners = newspaper(sheet, style, rng)
    ys, xs = np.indices(shot.size[::-1]) / shot.size[0]
    lamp = 1.03 - 0.3 * ((xs - 0.3) ** 2 + (ys - 0.2) ** 2)
    lit = pose_for(corners, shot, rng).project(page, wood(shot.size, rng)) * lamp[..., None]
    return expose(np.clip(lit, 0, 255).astype(np.uint8), shot, rng)


def speckled() -> Rgb:
    """A photo that fails with the default settings, for the manual's walk."""
    faded = replace(NEWSPRINT, ink=(120, 118, 116), show_through=0, smudges=0)
    picture = photo(make_puzzle(13, given=0.36).sheet(), faded, replace(PHOTO, size=(640, 520), blur=0.6), 4)
    chance = np.random.default_rng(4).random((*picture.shape[:2], 1))
    return np.where(chance < 0.03, 0, np.where(chance > 0.985, 255, picture)).astype(np.uint8)


def started() -> Sheet:
    """The puzzle with some entries, one of them wrong."""
    entries = {(r, c): PUZZLE.solution[r][c] for r, c in PUZZLE.blanks[:40:2]}
    row, column = PUZZLE.blanks[21]
    return PUZZLE.sheet(entries | {(row, column): str((int(PUZZLE.solution[row][column]) + 2) % 9 + 1)})


def minesweeper() -> Rgb:
    """A game in a window, in the built-in skin at a fractional zoom."""
    cells = np.vstack([np.hstack([classic_cell(token) for token in row]) for row in MINEFIELD])
    window = np.pad(cells, ((52, 10), (10, 10), (0, 0)), constant_values=192)
    window = cv2.resize(window, None, fx=1.75, fy=1.75, interpolation=cv2.INTER_NEAREST)
    fill(window, 0, 0, window.shape[1], 32, (40, 70, 130))
    cv2.putText(window, "Mines", (12, 23), (255, 255, 255), cv2.FontFace("sans"), 18, 600)
    for left, text in ((18, "040"), (window.shape[1] - 88, "097")):
        fill(window, left, 42, left + 70, 80, (20, 20, 20))
        cv2.putText(window, text, (left + 8, 72), (240, 40, 40), cv2.FontFace("sans"), 29, 600)
    return window


def icon() -> Rgb:
    canvas = np.zeros((512, 512, 4), np.uint8)
    cv2.rectangle(canvas, (90, 90), (422, 422), (28, 60, 110, 255), -1)
    cv2.rectangle(canvas, (90, 90), (422, 422), (28, 60, 110, 255), 130, cv2.LINE_AA)
    for place in (180, 332):
        cv2.line(canvas, (place, 60), (place, 452), (120, 160, 215, 255), 14, cv2.LINE_AA)
        cv2.line(canvas, (60, place), (452, place), (120, 160, 215, 255), 14, cv2.LINE_AA)
    cv2.line(canvas, (320, 320), (430, 430), (255, 190, 60, 255), 52, cv2.LINE_AA)
    cv2.circle(canvas, (236, 236), 140, (255, 190, 60, 255), -1, cv2.LINE_AA)
    cv2.circle(canvas, (236, 236), 112, (255, 255, 255, 255), -1, cv2.LINE_AA)
    stamp(canvas, cv2.dilate(glyph(BUILT_IN, "9"), np.ones((3, 3))), (236, 236), 130, (17, 120, 60, 255))
    return cv2.resize(canvas, (128, 128), interpolation=cv2.INTER_AREA)


def clip(path: Path) -> None:
    rng, start = np.random.default_rng(4), Shot((560, 420), 0.7, tilt=0.1, blur=0.6)
    page, corners = newspaper(make_puzzle(12, given=0.38).sheet(), NEWSPRINT, rng)
    with closing(Recorder(path, 30)) as recorder:
        for frame, _ in film(page, corners, hand_held(start, 120), wood(start.size, rng)):
            recorder.write(frame)


def main() -> None:
    clip(RESOURCES / "samples/live-clip.mp4")
    pictures = {
        "icon.png": icon(),
        "samples/newspaper.jpg": photo(PUZZLE.sheet(), NEWSPRINT, PHOTO, 1),
        "samples/started-by-hand.jpg": photo(started(), replace(NEWSPRINT, notes=0.2), replace(PHOTO, angle=7), 2),
        "samples/sixteen-curved.jpg": photo(LARGE.sheet(), replace(NEWSPRINT, cell=41), replace(PHOTO, bend=0.03), 3),
        "samples/speckled.jpg": speckled(),
        "samples/minesweeper.png": minesweeper(),
        "samples/beacon-patrol.jpg": table_with(
            TILES, Shot((1300, 1040), 0.78, 8, 0.12, shadow=0.2, blur=0.6, noise=2)
        ),
    }
    for name, picture in pictures.items():
        (RESOURCES / name).write_bytes(encode_picture(picture, Path(name).suffix))


if __name__ == "__main__":
    main()
