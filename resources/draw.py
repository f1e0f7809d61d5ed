"""Draw the bundled samples and the icon: python -m resources.draw"""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from models.training.beacon.tables import table_with, wood
from models.training.generator.camera import Shot
from models.training.generator.clips import film, hand_held
from models.training.generator.minefields import play
from models.training.generator.paint import WHITE, fill
from models.training.generator.puzzles import make_puzzle
from models.training.generator.style import Style
from models.training.generator.variant_puzzles import make_variant
from pipeline.core.arrays import Rgb
from pipeline.files.pictures import encode_picture
from pipeline.games.minesweeper.classic import classic_cell
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.live.recorder import Recorder
from resources.forms import PENCIL, SCAN, answer_sheet, go_diagram
from resources.icon import icon
from resources.lettering import SEMI_BOLD, write
from resources.newspaper import newspaper, newspaper_photo

RESOURCES = Path(__file__).resolve().parent
NEWSPRINT = Style(cell=72, paper=(232, 227, 214), line_ink=(96, 94, 92), show_through=0.5, smudges=0.03)
THICKER_PAPER = replace(NEWSPRINT, show_through=0.2)
PHOTO = Shot((1280, 1040), fill=0.66, angle=-5, tilt=0.16, shift=(-0.06, 0.03), bend=0.008, blur=0.9, noise=3)

# What the samples show.
PUZZLE = make_puzzle(seed=11, given=0.37)
LARGE = make_puzzle(seed=5, box=(4, 4), alphabet="from-0", given=0.5)
KILLER = make_variant(seed=3, rules=Rules.of_box((3, 3)), given=0, killer=True)
REGIONS = (
    "AAAABBBCC",
    "AABBBBCCC",
    "AAABEECCF",
    "DDDBECCFF",
    "DDDEEEFFF",
    "DDDHHEFIF",
    "GGGHHEFII",
    "GGGHHEIII",
    "GGGHHHIII",
)
JIGSAW = make_variant(seed=3, rules=Rules.of_regions("".join(REGIONS)), given=0.33)
MINEFIELD = play(np.random.default_rng(5), (16, 16), mines=40, clicks=5).rows
TILES = (
    ". o B .",
    "L o L o",
    "o B o B",
    ". o L .",
)

_BLACK_SPECKS = 0.03  # shares of the pixels
_WHITE_SPECKS = 0.015
_CLIP_FRAMES = 120  # one whole sway, so that it loops
_FRAMES_PER_SECOND = 30


def started_by_hand() -> Rgb:
    """The puzzle with pencil marks and some entries, one of them wrong."""
    entries = {(row, column): PUZZLE.solution[row][column] for row, column in PUZZLE.blanks[:40:2]}
    row, column = PUZZLE.blanks[21]
    right_value = int(PUZZLE.solution[row][column])
    entries[row, column] = str((right_value + 2) % 9 + 1)
    return newspaper_photo(PUZZLE.sheet(entries), replace(NEWSPRINT, notes=0.2), replace(PHOTO, angle=7), seed=2)


def sixteen_curved() -> Rgb:
    return newspaper_photo(LARGE.sheet(), replace(NEWSPRINT, cell=41), replace(PHOTO, bend=0.03), seed=3)


def speckled() -> Rgb:
    """A photo that is read only by a retry."""
    faded = replace(NEWSPRINT, ink=(120, 118, 116), show_through=0, smudges=0)
    small = replace(PHOTO, size=(640, 520), blur=0.6)
    picture = newspaper_photo(make_puzzle(seed=13, given=0.36).sheet(), faded, small, seed=4)
    rolls = np.random.default_rng(4).random(picture.shape[:2])
    picture[rolls < _BLACK_SPECKS] = 0
    picture[rolls > 1 - _WHITE_SPECKS] = 255
    return picture


def thin_paper() -> Rgb:
    """A photo that needs a person, for the manual's walk."""
    clean = replace(NEWSPRINT, show_through=0, smudges=0)
    front, back = (make_puzzle(seed, given=0.38).sheet() for seed in (14, 15))
    return newspaper_photo(front, clean, PHOTO, seed=7, behind=back)


def minesweeper() -> Rgb:
    """A game in a window, in the built-in skin at a fractional zoom."""
    cells = np.vstack([np.hstack([classic_cell(token) for token in row]) for row in MINEFIELD])
    margins = ((52, 10), (10, 10), (0, 0))  # The top one holds the title and the counters.
    window = np.pad(cells, margins, constant_values=192)
    window = cv2.resize(window, None, fx=1.75, fy=1.75, interpolation=cv2.INTER_NEAREST)
    width = window.shape[1]
    fill(window, left=0, top=0, right=width, bottom=32, colour=(40, 70, 130))
    write(window, "Mines", (12, 23), WHITE, size=18, weight=SEMI_BOLD)
    _draw_counter(window, "040", left=18)
    _draw_counter(window, "097", left=width - 88)
    return window


def _draw_counter(window: Rgb, digits: str, left: int) -> None:
    fill(window, left=left, top=42, right=left + 70, bottom=80, colour=(20, 20, 20))
    write(window, digits, (left + 8, 72), colour=(240, 40, 40), size=29, weight=SEMI_BOLD)


def beacon_patrol() -> Rgb:
    shot = Shot((1300, 1040), fill=0.78, angle=8, tilt=0.12, shadow=0.2, blur=0.6, noise=2)
    return table_with(TILES, shot).image


def record_clip(path: Path) -> None:
    rng = np.random.default_rng(4)
    start = Shot((560, 420), fill=0.7, tilt=0.1, blur=0.6)
    page, corners = newspaper(make_puzzle(seed=12, given=0.38).sheet(), NEWSPRINT, rng)
    table = wood(start.size, rng)
    with closing(Recorder(path, _FRAMES_PER_SECOND)) as recorder:
        for frame in film(page, corners, hand_held(start, _CLIP_FRAMES), table):
            recorder.write(frame.image)


def write_answer_sheets(path: Path) -> None:
    """Three people's. The second lies upside down, and the third has a half-erased mark and a double one."""
    form = answer_sheet()
    answers = [form.answers(seed) for seed in range(3)]
    answers[2][1][3, :2] = True
    erased = {(0, 6, int(answers[2][0][6].argmin())): 0.45}
    pages = [
        form.filled(answers[0]).shot(SCAN),
        form.filled(answers[1], ink=PENCIL).shot(replace(SCAN, angle=181), seed=1),
        form.filled(answers[2], faint=erased).shot(replace(SCAN, angle=-1), seed=2),
    ]
    first, *others = (Image.fromarray(page.image) for page in pages)
    first.save(path, save_all=True, append_images=others, resolution=120, creationDate=None, modDate=None)


def main() -> None:
    write_answer_sheets(RESOURCES / "samples/answer-sheets.pdf")
    record_clip(RESOURCES / "samples/live-clip.mp4")
    pictures = {
        "icon.png": icon(),
        "samples/newspaper.jpg": newspaper_photo(PUZZLE.sheet(), NEWSPRINT, PHOTO, seed=1),
        "samples/started-by-hand.jpg": started_by_hand(),
        "samples/sixteen-curved.jpg": sixteen_curved(),
        "samples/killer.jpg": newspaper_photo(KILLER.sheet(), THICKER_PAPER, replace(PHOTO, angle=3), seed=5),
        "samples/jigsaw.jpg": newspaper_photo(JIGSAW.sheet(), NEWSPRINT, replace(PHOTO, angle=-3), seed=6),
        "samples/go-diagram.png": go_diagram(seed=5).image,
        "samples/speckled.jpg": speckled(),
        "samples/thin-paper.jpg": thin_paper(),
        "samples/minesweeper.png": minesweeper(),
        "samples/beacon-patrol.jpg": beacon_patrol(),
    }
    for name, picture in pictures.items():
        path = RESOURCES / name
        path.write_bytes(encode_picture(picture, path.suffix))


if __name__ == "__main__":
    main()
