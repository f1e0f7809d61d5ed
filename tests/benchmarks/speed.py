"""How long reading takes, beside a bare OpenCV pass, and how that grows with the picture."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cv2
import numpy as np

import pipeline
from pipeline.core.arrays import Floats
from pipeline.core.geometry import UNIT_SQUARE
from pipeline.files.assets import SAMPLE
from pipeline.files.labels import read_cases
from tests.benchmarks.common import GRIDLENS, enlarged_sample, present, timed

_ROUNDS = 3  # of a measurement whose median is taken
_COLD_STARTS = 15
_WARPED_SIDE = 450  # pixels, in the bare pass
_MEGAPIXELS_BY_SUFFIX = {".jpg": (12, 120, 260), ".png": (9.5, 95, 105)}

_IMPORT_LIBRARIES = "import cv2, onnxruntime, PIL.Image"
_READ_UNDER_MEMORY_CAP = """
import resource, sys
cap = 2 * 10**9
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
import pipeline
result = pipeline.read(sys.argv[1])
peak_line = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
peak_kb = int(peak_line.split()[1])
print(f"{result.status}, {result.ms:.0f} ms, {peak_kb / 1024:.0f} MB")
"""


class _Times(NamedTuple):
    """Milliseconds for each picture of a set."""

    bare: Floats
    auto: Floats  # with the game left for the pipeline to find
    named: Floats  # with the game given


def bare_pass(path: Path) -> None:
    """The baseline: what a tutorial does to find and straighten a board, without reading it."""
    image = np.asarray(cv2.imread(str(path)))
    blurred = cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (5, 5), 0)
    mask = cv2.adaptiveThreshold(blurred, 255, cv2.ADAPTIVE_THRESH_GAUSSIAN_C, cv2.THRESH_BINARY_INV, 11, 2)
    contours, _ = cv2.findContours(mask, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    corners = cv2.boxPoints(cv2.minAreaRect(max(contours, key=cv2.contourArea)))
    square = (UNIT_SQUARE * _WARPED_SIDE).astype(np.float32)
    cv2.warpPerspective(image, cv2.getPerspectiveTransform(corners, square), (_WARPED_SIDE, _WARPED_SIDE))


def reading_ms(path: Path, game: str = "auto") -> float:
    return pipeline.read(path, game=game).ms


def _median_times(paths: list[Path], game: str, rounds: int) -> _Times:
    times = np.zeros((rounds, len(paths), len(_Times._fields)))
    for round_index in range(rounds):
        for index, path in enumerate(paths):
            times[round_index, index] = timed(bare_pass, path), reading_ms(path), reading_ms(path, game)
    bare, auto, named = np.median(times, axis=0).T
    return _Times(bare, auto, named)


def newspapers(boards: Path) -> None:
    paths = sorted((boards / "sudoku-newspaper").glob("*.jpg"))
    bare, auto, named = _median_times(paths, "sudoku", rounds=1)
    print(f"newspaper, mean: {auto.mean():.1f} ms; bare {bare.mean():.1f}; {auto.sum() / bare.sum():.1f} times")
    print(f"newspaper, median: {np.median(auto):.1f} ms with --game auto; {np.median(named):.1f} ms with sudoku")


def slowest_picture(boards: Path, game: str, pattern: str) -> None:
    paths = sorted((boards / game).glob(pattern))
    bare, auto, named = _median_times(paths, game, _ROUNDS)
    print(f"{game} {pattern}, worst: {named.max():.0f} ms; with auto {auto.max():.0f}; bare {bare.max():.0f}")
    print(f"{game} {pattern}, in all: finding the game takes {auto.sum() / named.sum():.2f} times as long as naming it")


def finding_minesweeper(boards: Path) -> None:
    folders = sorted(boards.glob("minesweeper*"))
    paths = [folder / case["file"] for folder in folders for case in read_cases(folder)]
    _, auto, named = _median_times(paths, "minesweeper", _ROUNDS)
    in_all = auto.sum() / named.sum()
    at_worst = (auto / named).max()
    print(f"{len(paths)} Minesweepers: finding the game takes {in_all:.2f} times as long, and {at_worst:.1f} at worst")


def cold_start() -> None:
    whole_runs = []
    imports_alone = []
    for _ in range(_COLD_STARTS):
        whole_runs.append(timed(subprocess.check_output, [*GRIDLENS, "read", str(SAMPLE)]))
        imports_alone.append(timed(subprocess.check_output, [sys.executable, "-c", _IMPORT_LIBRARIES]))
    print(
        f"cold start: median {np.median(whole_runs):.0f} ms, from {min(whole_runs):.0f} to {max(whole_runs):.0f}; "
        f"importing the libraries alone {np.median(imports_alone):.0f} ms"
    )


def large_pictures(scratch: Path) -> None:
    photo = enlarged_sample(scratch, megapixels=12)
    ms = np.median([reading_ms(photo) for _ in range(_ROUNDS)])
    print(f"12 MP: {ms:.0f} ms; bare {timed(bare_pass, photo):.0f}")
    for suffix, sizes in _MEGAPIXELS_BY_SUFFIX.items():
        for megapixels in sizes:
            path = enlarged_sample(scratch, megapixels, suffix)
            outcome = subprocess.check_output([sys.executable, "-c", _READ_UNDER_MEMORY_CAP, str(path)], text=True)
            print(f"{megapixels} MP {suffix}, under a 2 GB cap: {outcome.strip()}")


def main(boards: Path) -> None:
    cv2.setNumThreads(1)
    reading_ms(SAMPLE)  # The first of each loads what it needs, so it is not measured.
    bare_pass(SAMPLE)
    if present(boards):
        newspapers(boards)
        slowest_picture(boards, "minesweeper", "*expert*")
        finding_minesweeper(boards)
        slowest_picture(boards, "beacon", "*.jpg")
    cold_start()
    with TemporaryDirectory() as scratch:
        large_pictures(Path(scratch))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
