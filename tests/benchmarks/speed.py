"""How long reading takes, beside a bare OpenCV pass, and how that grows with the picture."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

import pipeline
from pipeline.files.assets import SAMPLE
from tests.benchmarks.common import GRIDLENS, enlarged_sample, present, timed

_CHILD = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)
import pipeline
result = pipeline.read(sys.argv[1])
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(f"{result.status}, {result.ms:.0f} ms, {int(peak) / 1024:.0f} MB")
"""


def bare_pass(path: Path) -> None:
    image = np.asarray(cv2.imread(str(path)))
    blurred = cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (5, 5), 0)
    mask = cv2.adaptiveThreshold(blurred, 255, cv2.ADAPTIVE_THRESH_GAUSSIAN_C, cv2.THRESH_BINARY_INV, 11, 2)
    largest = max(cv2.findContours(mask, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    square = np.array([(0, 0), (450, 0), (450, 450), (0, 450)], np.float32)
    cv2.warpPerspective(image, cv2.getPerspectiveTransform(cv2.boxPoints(cv2.minAreaRect(largest)), square), (450, 450))


def reading(path: Path, game: str = "auto") -> float:
    return pipeline.read(path, game=game).ms


def main(boards: Path) -> None:
    cv2.setNumThreads(1)
    reading(SAMPLE)
    bare_pass(SAMPLE)
    if present(boards):
        paths = sorted((boards / "sudoku-newspaper").glob("*.jpg"))
        bare, auto, named = np.array([(timed(bare_pass, p), reading(p), reading(p, "sudoku")) for p in paths]).T
        print(f"newspaper, mean: {auto.mean():.1f} ms; bare {bare.mean():.1f}; {auto.sum() / bare.sum():.1f} times")
        print(f"newspaper, median: {np.median(auto):.1f} ms with --game auto; {np.median(named):.1f} ms with sudoku")
        for game, pattern in (("minesweeper", "*expert*"), ("beacon", "*.jpg")):
            paths = sorted((boards / game).glob(pattern))
            rounds = [[(timed(bare_pass, p), reading(p), reading(p, game)) for p in paths] for _ in range(3)]
            bare, auto, named = np.median(rounds, axis=0).T
            print(f"{game} {pattern}, worst: {named.max():.0f} ms; with auto {auto.max():.0f}; bare {bare.max():.0f}")

    commands = [*GRIDLENS, "read", str(SAMPLE)], [sys.executable, "-c", "import cv2, onnxruntime, PIL.Image"]
    cold, imports = np.array([[timed(subprocess.check_output, c) for c in commands] for _ in range(15)]).T
    print(
        f"cold start: median {np.median(cold):.0f} ms, from {cold.min():.0f} to {cold.max():.0f}; "
        f"importing the libraries alone {np.median(imports):.0f} ms"
    )
    with TemporaryDirectory() as scratch:
        photo = enlarged_sample(Path(scratch), 12)
        print(f"12 MP: {sorted(reading(photo) for _ in range(3))[1]:.0f} ms; bare {timed(bare_pass, photo):.0f}")
        for megapixels, suffix in (
            (12, ".jpg"),
            (120, ".jpg"),
            (260, ".jpg"),
            (9.5, ".png"),
            (95, ".png"),
            (105, ".png"),
        ):
            command = [sys.executable, "-c", _CHILD, str(enlarged_sample(Path(scratch), megapixels, suffix))]
            print(f"{megapixels} MP {suffix}, under a 2 GB cap: {subprocess.check_output(command, text=True).strip()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
