"""Write the generated training data: python -m models.training.generate (cells | scenes) FOLDER"""

import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from tqdm import trange

from models.training.generator.scene import close_up, random_scene
from models.training.samples import Cells, cell_samples, finder_sample, save_cells, save_scenes
from models.training.sources import materials
from pipeline.core.arrays import Gray
from pipeline.vision.sampling import pyramid

CLOSE_UPS, HELD_OUT_CLOSE_UPS, SCENES = 27_000, 1_000, 7_000


def cells(count: int, held_out: bool) -> Iterator[Cells]:
    fonts, hands = materials(held_out)
    for index in trange(count, desc="cells", mininterval=10):
        rng = np.random.default_rng([1, held_out, index])
        scene = close_up(rng, fonts, hands)
        yield cell_samples(pyramid(scene.image), scene.meshes[0], scene.sheets[0], scene.style.screen, rng)


def scenes(count: int) -> Iterator[tuple[Gray, Gray]]:
    fonts, hands = materials(held_out=False)
    for index in trange(count, desc="scenes", mininterval=10):
        rng = np.random.default_rng([2, index])
        scene = random_scene(rng, fonts, hands, long_side=int(rng.integers(380, 500)))
        yield finder_sample(cv2.cvtColor(scene.image, cv2.COLOR_RGB2GRAY), scene.meshes, [s.box for s in scene.sheets])


def main(kind: str, folder: Path) -> None:
    cv2.setNumThreads(1)
    folder.mkdir(parents=True, exist_ok=True)
    if kind == "cells":
        save_cells(folder / "cells-generated-held-out.npz", cells(HELD_OUT_CLOSE_UPS, held_out=True))
        save_cells(folder / "cells-generated.npz", cells(CLOSE_UPS, held_out=False))
    else:
        save_scenes(folder / "scenes-generated.npz", scenes(SCENES))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
