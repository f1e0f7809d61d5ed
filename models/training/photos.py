"""Write the training data cut from real photos: python -m models.training.photos BOARDS FOLDER"""

import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from models.training.finder_samples import FinderSample, finder_sample, save_finder_samples
from models.training.generator.camera import Shot, expose
from models.training.generator.sheet import EMPTY, Sheet
from models.training.samples import Cells, Entries, cell_samples, save_cells
from pipeline.core.arrays import Points, Rgb, positions_where
from pipeline.core.board import label_rows
from pipeline.core.geometry import as_quad, mesh_corners, scaling, transform
from pipeline.core.parameters import Settings
from pipeline.core.runner import run
from pipeline.files.labels import Case, read_cases
from pipeline.files.pictures import load_picture
from pipeline.games.sudoku.game import SUDOKU
from pipeline.vision.sampling import pyramid

# The sets that allow training, and how many degraded copies of each photo's cells are made.
COPIES = {"sudoku-newspaper": 6, "sudoku-filled": 12, "sudoku-handwritten": 24}
_SCENE_COPIES = 3
_BOX = (3, 3)  # of every board in these sets
_SEED = 3
_ONE_PUZZLE_IN = 6  # is held out
_DATE_LENGTH = 5  # characters at the start of a file's name in the handwritten set

# A photo is left out unless the pipeline cuts it as its label says.
_MOST_CORNER_ERROR = 0.05  # as a share of the board's side
_LEAST_INKED_SHARE = 0.97  # of the crops that are labelled with a symbol


@dataclass(frozen=True, eq=False)
class Photo:
    """A labelled photo whose board has been found."""

    image: Rgb
    mesh: Points
    sheet: Sheet
    entries: Entries


def held_out(set_name: str, case: Case) -> bool:
    """Whether a photo's puzzle is kept from training. All photos of a puzzle fall on the same side."""
    if set_name == "sudoku-handwritten":
        # It shows a puzzle at several stages of solving, and names its files by the puzzle's date.
        puzzle = case["file"][:_DATE_LENGTH]
    else:
        board = case["boards"][0]
        puzzle = "".join(board.get("givens", board["cells"]))
    return zlib.crc32(puzzle.encode()) % _ONE_PUZZLE_IN == 0


def locate(folder: Path, case: Case) -> Photo | None:
    """Find a photo's mesh with the pipeline, which is given the labelled corners only if it misses them."""
    image = load_picture(folder / case["file"]).pixels
    sheet = _labelled_sheet(case)
    has_symbol = np.array(sheet.cells).ravel() != EMPTY
    for settings in _settings_to_try(case):
        trace = run(SUDOKU, image, settings, until="cells")
        if trace.failure:
            continue
        crops = trace.steps[-1].outcome.output
        symbols_are_inked = crops.inked[has_symbol].mean() > _LEAST_INKED_SHARE
        if symbols_are_inked and _has_labelled_corners(crops.mesh, case):
            return Photo(image, crops.mesh, sheet, _kind_of_entries(case))
    return None


def _labelled_sheet(case: Case) -> Sheet:
    board = case["boards"][0]
    cells = label_rows(board["cells"])
    givens = label_rows(board.get("givens", board["cells"]))
    is_entry = (np.array(cells) != EMPTY) & (np.array(givens) == EMPTY)
    return Sheet(cells, _BOX, frozenset(positions_where(is_entry)))


def _kind_of_entries(case: Case) -> Entries:
    if "handwritten" in case["tags"] and "givens" not in case["boards"][0]:
        return Entries.UNLABELLED
    return Entries.BY_HAND


def _settings_to_try(case: Case) -> Iterator[Settings]:
    known_box = {"projections.box": f"{_BOX[0]}x{_BOX[1]}"}
    yield known_box
    board = case["boards"][0]
    if "corners" in board:
        yield {**known_box, "outline.corners": as_quad(board["corners"])}


def _has_labelled_corners(mesh: Points, case: Case) -> bool:
    """Whether a mesh lies where the label says, if it says."""
    board = case["boards"][0]
    if "corners" not in board:
        return True
    corners = mesh_corners(mesh)
    side = np.linalg.norm(corners[0] - corners[1])
    worst_error = np.linalg.norm(corners - board["corners"], axis=1).max()
    return bool(worst_error < _MOST_CORNER_ERROR * side)


def _degraded(photo: Photo, scale: float, rng: np.random.Generator) -> Photo:
    """A resized copy, as a worse camera might have taken it."""
    image = cv2.resize(photo.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    shot = Shot(
        size=(image.shape[1], image.shape[0]),
        shadow=rng.choice([0, 0.6]) * rng.random(),
        blur=rng.choice([0, 0.9]) * rng.uniform(0.3, 1),
        noise=rng.choice([0, 4]) * rng.random(),
        quality=int(rng.choice([0, 45, 75])),
    )
    return replace(photo, image=expose(image, shot, rng), mesh=transform(scaling(scale, scale), photo.mesh))


def _cells(photo: Photo, rng: np.random.Generator | None = None) -> Cells:
    return cell_samples(pyramid(photo.image), photo.mesh, photo.sheet, photo.entries, rng)


def _degraded_cells(photo: Photo, copies: int, rng: np.random.Generator) -> Iterator[Cells]:
    board_side = float(np.linalg.norm(photo.mesh[0, 0] - photo.mesh[0, -1]))
    pitch = board_side / photo.sheet.size
    for _ in range(copies):
        wanted_pitch = rng.uniform(28, 60)
        copy = _degraded(photo, min(1, wanted_pitch / pitch), rng)
        yield _cells(copy, rng)


def _degraded_scenes(photo: Photo, rng: np.random.Generator) -> Iterator[FinderSample]:
    for _ in range(_SCENE_COPIES):
        long_side = rng.uniform(280, 540)
        copy = _degraded(photo, long_side / max(photo.image.shape), rng)
        yield finder_sample(copy.image, [copy.mesh], [copy.sheet.box])


def _turned_files(boards: Path) -> set[str]:
    """Photos that lie sideways, and their filled twins of the same name. The labels do not say which way."""
    return {case["file"] for case in read_cases(boards / "sudoku-newspaper") if "rotated" in case["tags"]}


def main(boards: Path, folder: Path) -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng(_SEED)
    turned_files = _turned_files(boards)
    training_cells: list[Cells] = []
    held_out_cells: list[Cells] = []
    scenes: list[FinderSample] = []
    for set_name, copies in COPIES.items():
        for case in tqdm(read_cases(boards / set_name), desc=set_name, mininterval=10):
            photo = None if case["file"] in turned_files else locate(boards / set_name, case)
            if photo is None:
                tqdm.write(f"Left out {set_name}/{case['file']}")
            elif held_out(set_name, case):
                held_out_cells.append(_cells(photo))
            else:
                training_cells.append(_cells(photo))
                training_cells.extend(_degraded_cells(photo, copies, rng))
                scenes.extend(_degraded_scenes(photo, rng))
    save_cells(folder / "cells-real.npz", training_cells)
    save_cells(folder / "cells-real-held-out.npz", held_out_cells)
    save_finder_samples(folder / "scenes-real.npz", scenes)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
