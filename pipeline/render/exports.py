"""Writing pictures of a run."""

import re
from pathlib import Path

from pipeline.core.arrays import Image
from pipeline.core.runner import Trace
from pipeline.files.atomic import write_atomically
from pipeline.files.pictures import encode_picture
from pipeline.render.raster import rasterize
from pipeline.render.sheets import flatten


def save_picture(path: Path, pixels: Image) -> None:
    write_atomically(path, encode_picture(pixels, path.suffix))


def save_stages(folder: Path, trace: Trace) -> None:
    """A picture for each view, with names that sort in the order of the stages."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, step in enumerate(trace.steps, start=1):
        for view in step.views():
            title = re.sub(r"\W+", "-", view.title.lower())
            save_picture(folder / f"{number:02}-{step.stage.name}-{title}.png", rasterize(flatten(view)))
