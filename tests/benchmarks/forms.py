"""A taught form's time beside plain SIFT, and the memory that many sheets take."""

import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

import pipeline
from pipeline.core.arrays import Rgb
from pipeline.files.labels import Case, read_cases
from pipeline.files.pictures import load_picture, save_picture
from pipeline.teaching.learning import learn
from pipeline.tuning.trials import Trial
from resources.forms import PHOTO, answer_sheet, survey
from tests.benchmarks.common import present, timed

_ROUNDS = 3
_SHEETS = 10, 1000
_READ = """import sys
from inspector.cli import main
from tests.benchmarks.common import memory_mb
main(["read", *sys.argv[1:]])
print(memory_mb("VmHWM"))"""


class PlainSift:
    """4,000 features on a copy 1,600 px long, a ratio test of 0.8 and a homography. It reads no cell."""

    def __init__(self, lesson: Rgb) -> None:
        self._sift = cv2.SIFT.create(4000)
        self._points, self._descriptors = self._features(lesson)

    def _features(self, image: Rgb) -> tuple[np.ndarray, np.ndarray]:
        scale = 1600 / max(image.shape)
        gray = cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), None, fx=scale, fy=scale)
        points, descriptors = self._sift.detectAndCompute(gray, None)
        return np.array([point.pt for point in points]), descriptors

    def align(self, image: Rgb) -> None:
        points, descriptors = self._features(image)
        nearest = cv2.BFMatcher().knnMatch(self._descriptors, descriptors, 2)
        good = [one for one, other in nearest if one.distance < 0.8 * other.distance]
        on_page, in_picture = self._points[[one.queryIdx for one in good]], points[[one.trainIdx for one in good]]
        cv2.findHomography(on_page, in_picture, cv2.USAC_MAGSAC)


def compare(name: str, folder: Path, cases: list[Case], examples: Path) -> None:
    """The first case is the lesson. Both sides get decoded pixels, and take turns."""
    lesson, *others = cases
    learn([Trial(folder / lesson["file"], "grid", {}, lesson)]).save(examples)
    plain = PlainSift(load_picture(folder / lesson["file"]).pixels)

    def read(image: Rgb) -> None:
        assert pipeline.read(image, game="grid", settings={"read.examples": examples}).boards

    times = []
    for case in others:
        image = load_picture(folder / case["file"]).pixels
        times.append(np.min([(timed(read, image), timed(plain.align, image)) for _ in range(_ROUNDS)], axis=0))
    ours, sift = np.mean(times, axis=0)
    print(f"{name}: {ours:.0f} ms a sheet, plain SIFT {sift:.0f} ms, ratio {ours / sift:.2f}")


def drawn(folder: Path, name: str) -> list[Case]:
    form, stroke = (survey(), "cross") if name == "survey" else (answer_sheet(), "fill")
    cases = []
    for seed, angle in enumerate((3, -20, 90, 175)):
        page = form.filled(form.answers(seed), stroke).shot(replace(PHOTO, angle=angle, fill=0.7), seed)
        save_picture(folder / f"{name}-{seed}.jpg", page.image)
        cases.append({"file": f"{name}-{seed}.jpg", "boards": page.labels})
    return cases


def peak_mb(files: list[Path], examples: Path) -> float:
    """The process reports its own, since getrusage would count its parent's too."""
    table = examples.with_suffix(".csv")
    options = "--game", "grid", "--set", f"read.examples={examples}", "--csv", str(table)
    done = subprocess.run([sys.executable, "-c", _READ, *map(str, files), *options], capture_output=True, check=True)
    assert len(table.read_text().splitlines()) == 1 + len(files)
    return float(done.stdout.split()[-1])


def main(boards: Path) -> None:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        examples = folder / "examples.json"
        sheets = drawn(folder, "sheet")
        compare("drawn survey", folder, drawn(folder, "survey"), examples)
        compare("drawn answer sheet", folder, sheets, examples)
        for count in _SHEETS:
            files = [folder / sheets[number % len(sheets)]["file"] for number in range(count)]
            print(f"{count} sheets: {peak_mb(files, examples):.0f} MB at most")
        if present(forms := boards.parent / "grids/forms"):
            styles = defaultdict(list)
            for case in sorted(read_cases(forms), key=lambda case: "lesson" not in case["tags"]):
                styles[case["style"]].append(case)
            for style, cases in styles.items():
                compare(style, forms, cases, examples)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
