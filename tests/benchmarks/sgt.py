"""Puzzles and drawings from sgt-solo, which this project did not make."""

import io
import re
import shutil
import subprocess

import numpy as np
from PIL import Image

from pipeline.core.arrays import Rgb
from pipeline.games.sudoku.rules.units import Box, Grid

SOLO = shutil.which("sgt-solo") or shutil.which("sgt-solo", path="/usr/games")


def generate(box: Box, count: int) -> dict[str, Grid]:
    """Puzzles by their game identifiers, in which a letter is a run of blanks."""
    assert SOLO
    names = subprocess.check_output([SOLO, "--generate", str(count), f"{box[0]}x{box[1]}#1"], text=True).split()
    parts = ([re.findall(r"\d+|[a-z]", name.partition(":")[2]), name] for name in names)
    return {
        str(name): tuple(v for p in runs for v in ([int(p)] if p.isdigit() else [0] * (ord(p) - 96)))
        for runs, name in parts
    }


def printed(name: str) -> Rgb:
    assert SOLO
    script = subprocess.run(
        [SOLO, "--print", "1x1", "--scale", "0.8"], input=f"{name}\n".encode(), capture_output=True, check=True
    )
    command = ["gs", "-q", "-sDEVICE=png16m", "-r170", "-dTextAlphaBits=4", "-dGraphicsAlphaBits=4", "-o", "-", "-"]
    return np.asarray(Image.open(io.BytesIO(subprocess.check_output(command, input=script.stdout))))
