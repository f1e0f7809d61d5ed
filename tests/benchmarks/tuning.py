"""`gridlens tune` on 20 degraded photos, judged on 20 others, beside the default settings."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from pipeline.core.arrays import Rgb
from pipeline.files.labels import TRUTH, Case, read_cases
from pipeline.files.pictures import load_picture
from tests.benchmarks.common import GRIDLENS, present, timed

Degradation = Callable[[Rgb, np.random.Generator], Rgb]

_ONE_PHOTO_IN = 4  # of the newspaper set is used
_SPECK_SHARE = 0.03  # of the pixels turn black, and as many white
_STRIPES = 150  # across the picture's longer side
_STRIPE_DEPTH = 0.25  # how far the light swings each way


def speckled(image: Rgb, rng: np.random.Generator) -> Rgb:
    """Black and white specks, as from a dirty scanner or a poor sensor."""
    rolls = rng.random(image.shape[:2])
    degraded = image.copy()
    degraded[rolls < _SPECK_SHARE] = 0
    degraded[rolls > 1 - _SPECK_SHARE] = 255
    return degraded


def striped(image: Rgb, _rng: np.random.Generator) -> Rgb:
    """Moire, as in a photo of a monitor."""
    ys, xs = np.indices(image.shape[:2])
    across_stripes = 0.8 * xs + 0.6 * ys  # a distance along a slanting direction
    wave = np.sin(across_stripes * 2 * np.pi * _STRIPES / max(image.shape))
    light = 1 - _STRIPE_DEPTH + _STRIPE_DEPTH * wave
    degraded: Rgb = (image * light[..., None]).astype(np.uint8)
    return degraded


DEGRADATIONS: dict[str, Degradation] = {"specks": speckled, "moire": striped}


def write_degraded(source: Path, cases: list[Case], degrade: Degradation, rng: np.random.Generator, out: Path) -> None:
    """Make a labelled folder of degraded copies."""
    out.mkdir()
    for case in cases:
        pixels = degrade(load_picture(source / case["file"]).pixels, rng)
        Image.fromarray(pixels).save(out / case["file"], quality=95)
    (out / TRUTH).write_text("".join(json.dumps(case) + "\n" for case in cases))


def _misses(folder: Path, *options: str) -> set[str]:
    """The files that `gridlens evaluate` does not get right."""
    command = [*GRIDLENS, "evaluate", str(folder), "--json", "--game", "sudoku", *options]
    output = subprocess.run(command, capture_output=True).stdout
    return {miss["file"] for miss in json.loads(output)["misses"]}


def measure(source: Path, kind: str, scratch: Path) -> None:
    rng = np.random.default_rng(0)
    cases = read_cases(source)[::_ONE_PHOTO_IN]
    tuned_on = scratch / "tuned-on"
    judged_on = scratch / "judged-on"
    write_degraded(source, cases[0::2], DEGRADATIONS[kind], rng, out=tuned_on)
    write_degraded(source, cases[1::2], DEGRADATIONS[kind], rng, out=judged_on)

    missed_before = _misses(judged_on)
    right = len(cases) - len(missed_before) - len(_misses(tuned_on))
    print(f"{kind}: the defaults read {right} of {len(cases)}", flush=True)

    preset = scratch / "preset.json"
    ms = timed(subprocess.run, [*GRIDLENS, "tune", str(tuned_on), "--game", "sudoku", "--out", str(preset)])
    missed_after = _misses(judged_on, "--preset", str(preset))
    mended = missed_before - missed_after
    broken = missed_after - missed_before
    print(
        f"{kind}: after {ms / 1000:.0f} s, {len(mended)} of the other {len(cases) // 2}'s {len(missed_before)} misses "
        f"mended, {len(broken)} broken"
    )


def main(boards: Path) -> None:
    if not present(boards):
        return
    for kind in DEGRADATIONS:
        with TemporaryDirectory() as scratch:
            measure(boards / "sudoku-newspaper", kind, Path(scratch))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
