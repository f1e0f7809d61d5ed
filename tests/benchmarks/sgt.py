"""Puzzles and drawings from sgt-solo, which this project did not make."""

import io
import shutil
import subprocess

import numpy as np
from PIL import Image

from pipeline.core.arrays import Rgb
from pipeline.games.sudoku.rules.units import Box, Grid, box_name
from pipeline.games.sudoku.text.parse import parse

SOLO = shutil.which("sgt-solo") or shutil.which("sgt-solo", path="/usr/games")  # None if it is not installed

VARIANTS = ("3x3x", "4j", "5jx", "7j", "9j", "11j", "2x2k", "2x3k", "3x3k", "3x3xk", "6jk")

# Ghostscript, from PostScript on its input to a smoothed PNG of 170 dpi on its output.
_RASTERIZE = ["gs", "-q", "-sDEVICE=png16m", "-r170", "-dTextAlphaBits=4", "-dGraphicsAlphaBits=4", "-o", "-", "-"]


def game_ids(kind: str, count: int) -> list[str]:
    """Puzzles of a kind such as "3x3" or "7jx". They are the same every time."""
    assert SOLO
    return subprocess.check_output([SOLO, "--generate", str(count), f"{kind}#1"], text=True).split()


def generate(box: Box, count: int) -> dict[str, Grid]:
    """Classics, by their game ids."""
    return {game_id: parse(game_id)[0].grid for game_id in game_ids(box_name(box), count)}


def printed(game_id: str) -> Rgb:
    """A page with the puzzle on it, as sgt-solo prints it."""
    assert SOLO
    command = [SOLO, "--print", "1x1", "--scale", "0.8"]
    postscript = subprocess.run(command, input=f"{game_id}\n".encode(), capture_output=True, check=True).stdout
    png = subprocess.check_output(_RASTERIZE, input=postscript)
    return np.asarray(Image.open(io.BytesIO(png)))
