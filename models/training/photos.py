"""Write the training data cut from real photos: python -m models.training.photos BOARDS FOLDER"""

import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from models.training.generator.board import Sheet
from models.training.generator.camera import Shot, expose
from models.training.samples import Cells, cell_samples, finder_sample, save_cells, save_scenes
from pipeline.core.arrays import Gray, Points, Rgb
from pipeline.core.board import label_rows
from pipeline.core.geometry import as_quad, mesh_corners, scaling, transform
from pipeline.core.parameters import Settings
from pipeline.core.runner import run
from pipeline.files.labels import Case, read_cases
from pipeline.files.pictures import load_picture
from pipeline.games.sudoku.game import SUDOKU
from pipeline.vision.sampling import pyramid

# The sets that allow training, and how many altered copies of each photo's cells are made.
COPIES = {"sudoku-newspaper": 6, "sudoku-filled": 12, "sudoku-handwritten": 24}
_SCENE_COPIES = 3
_ONE_PUZZLE_IN = 6
_LEAST_AGREEMENT = 0.97  # A photo is left out if more of its labelled symbols than this fall on blank crops.


@dataclass(frozen=True, eq=False)
class Photo:
    image: Rgb
    mesh: Points
    sheet: Sheet
    typed: bool | None


def held_out(set_name: str, case: Case) -> bool:
    """Whether a photo's puzzle is kept from training. All photos of a puzzle fall on the same side."""
    board = case["boards"][0]
    # The handwritten set shows a puzzle at several stages of solving, and names its files by the puzzle's date.
    puzzle = case["file"][:5] if set_name == "sudoku-handwritten" else "".join(board.get("givens", board["cells"]))
    return zlib.crc32(puzzle.encode()) % _ONE_PUZZLE_IN == 0


def locate(folder: Path, case: Case) -> Photo | None:
    """Cut a photo with the pipeline, which is told the labelled corners only if it misses them."""
    board, image = case["boards"][0], load_picture(folder / case["file"]).pixels
    cells = label_rows(board["cells"])
    symbols = np.array(cells) != "."
    printed = np.array(label_rows(board.get("givens", board["cells"]))) != "."
    attempts: list[Settings] = [{"projections.box": "3x3"}]
    if "corners" in board:
        attempts.append({**attempts[0], "outline.corners": as_quad(board["corners"])})
    for settings in attempts:
        trace = run(SUDOKU, image, settings, until="cells")
        if trace.failure:
            continue
        cut = trace.steps[-1].outcome.output
        corners = mesh_corners(cut.mesh)
        error = np.linalg.norm(corners - board.get("corners", corners), axis=1).max()
        if (
            error < 0.05 * np.linalg.norm(corners[0] - corners[1])
            and cut.inked[symbols.ravel()].mean() > _LEAST_AGREEMENT
        ):
            entries = frozenset((int(r), int(c)) for r, c in np.argwhere(symbols & ~printed))
            unlabelled = "handwritten" in case["tags"] and "givens" not in board
            return Photo(image, cut.mesh, Sheet(cells, (3, 3), entries), None if unlabelled else False)
    return None


def _altered(photo: Photo, factor: float, rng: np.random.Generator) -> tuple[Rgb, Points]:
    image = cv2.resize(photo.image, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    shot = Shot(
        size=(image.shape[1], image.shape[0]),
        shadow=rng.choice([0, 0.6]) * rng.random(),
        blur=rng.choice([0, 0.9]) * rng.uniform(0.3, 1),
        noise=rng.choice([0, 4]) * rng.random(),
        quality=int(rng.choice([0, 45, 75])),
    )
    return expose(image, shot, rng), transform(scaling(factor, factor), photo.mesh)


def _cells(photo: Photo, copies: int, rng: np.random.Generator) -> Iterator[Cells]:
    yield cell_samples(pyramid(photo.image), photo.mesh, photo.sheet, photo.typed, None)
    pitch = float(np.linalg.norm(photo.mesh[0, 0] - photo.mesh[0, -1])) / 9
    for _ in range(copies):
        image, mesh = _altered(photo, min(1, rng.uniform(28, 60) / pitch), rng)
        yield cell_samples(pyramid(image), mesh, photo.sheet, photo.typed, rng)


def _scenes(photo: Photo, rng: np.random.Generator) -> Iterator[tuple[Gray, Gray]]:
    for _ in range(_SCENE_COPIES):
        image, mesh = _altered(photo, rng.uniform(280, 540) / max(photo.image.shape), rng)
        yield finder_sample(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), [mesh], [photo.sheet.box])


def main(boards: Path, folder: Path) -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng(3)
    # The labels do not say which way these lie.
    turned = {case["file"] for case in read_cases(boards / "sudoku-newspaper") if "rotated" in case["tags"]}
    cells: dict[bool, list[Cells]] = {False: [], True: []}
    scenes: list[tuple[Gray, Gray]] = []
    for name, copies in COPIES.items():
        for case in tqdm(read_cases(boards / name), desc=name, mininterval=10):
            photo = None if case["file"] in turned else locate(boards / name, case)
            if photo is None:
                tqdm.write(f"Left out {name}/{case['file']}")
                continue
            kept_back = held_out(name, case)
            cells[kept_back] += _cells(photo, 0 if kept_back else copies, rng)
            scenes += [] if kept_back else _scenes(photo, rng)
    save_cells(folder / "cells-real.npz", cells[False])
    save_cells(folder / "cells-real-held-out.npz", cells[True])
    save_scenes(folder / "scenes-real.npz", scenes)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
