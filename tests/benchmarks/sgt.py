"""Puzzles and drawings from sgt-solo, which this project did not make."""

import io
import re
import shutil
import subprocess

import numpy as np
from PIL import Image

from pipeline.core.arrays import Rgb
from pipeline.games.sudoku.rules.units import Box, Grid, box_name

SOLO = shutil.which("sgt-solo") or shutil.which("sgt-solo", path="/usr/games")  # None if it is not installed

# Ghostscript, from PostScript on its input to a smoothed PNG of 170 dpi on its output.
_RASTERIZE = ["gs", "-q", "-sDEVICE=png16m", "-r170", "-dTextAlphaBits=4", "-dGraphicsAlphaBits=4", "-o", "-", "-"]


def generate(box: Box, count: int) -> dict[str, Grid]:
    """Puzzles by their game identifiers. They are the same every time."""
    assert SOLO
    box_and_seed = f"{box_name(box)}#1"
    game_ids = subprocess.check_output([SOLO, "--generate", str(count), box_and_seed], text=True).split()
    return {game_id: _grid_of(game_id) for game_id in game_ids}


def printed(game_id: str) -> Rgb:
    """A page with the puzzle on it, as sgt-solo prints it."""
    assert SOLO
    command = [SOLO, "--print", "1x1", "--scale", "0.8"]
    postscript = subprocess.run(command, input=f"{game_id}\n".encode(), capture_output=True, check=True).stdout
    png = subprocess.check_output(_RASTERIZE, input=postscript)
    return np.asarray(Image.open(io.BytesIO(png)))


def _grid_of(game_id: str) -> Grid:
    """After the colon, as in "2x2:a3_1c2...", a number is a given, and a letter a run of blanks: a is 1, b is 2."""
    _, _, description = game_id.partition(":")
    values = []
    for part in re.findall(r"\d+|[a-z]", description):
        if part.isdigit():
            values.append(int(part))
        else:
            blanks = ord(part) - ord("a") + 1
            values += [0] * blanks
    return tuple(values)
