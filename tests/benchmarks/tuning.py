"""`gridlens tune` on 20 degraded photos, judged on 20 others, beside the default settings."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from pipeline.core.arrays import Floats, Rgb
from pipeline.files.labels import TRUTH, read_cases
from pipeline.files.pictures import load_picture
from tests.benchmarks.common import GRIDLENS, present, timed


def speckled(image: Rgb, rng: np.random.Generator) -> Floats:
    """Black and white specks, as from a dirty scanner or a poor sensor."""
    chance = rng.random((*image.shape[:2], 1))
    return np.where(chance < 0.03, 0, np.where(chance > 0.97, 255, image))


def striped(image: Rgb, _rng: np.random.Generator) -> Floats:
    """Moire, as in a photo of a monitor."""
    ys, xs = np.indices(image.shape[:2])
    striped: Floats = (
        image * (0.75 + 0.25 * np.sin((0.8 * xs + 0.6 * ys) * 2 * np.pi * 150 / max(image.shape)))[..., None]
    )
    return striped


KINDS: dict[str, Callable[[Rgb, np.random.Generator], Floats]] = {"specks": speckled, "moire": striped}


def degrade(source: Path, kind: str, halves: tuple[Path, Path]) -> None:
    rng, cases = np.random.default_rng(0), read_cases(source)[::4]
    for half, chosen in zip(halves, (cases[0::2], cases[1::2]), strict=True):
        half.mkdir()
        for case in chosen:
            pixels = np.clip(KINDS[kind](load_picture(source / case["file"]).pixels, rng), 0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(half / case["file"], quality=95)
        (half / TRUTH).write_text("".join(json.dumps(case) + "\n" for case in chosen))


def _misses(folder: Path, *options: str) -> set[str]:
    done = subprocess.run(
        [*GRIDLENS, "evaluate", str(folder), "--json", "--game", "sudoku", *options], capture_output=True
    )
    return {miss["file"] for miss in json.loads(done.stdout)["misses"]}


def main(boards: Path) -> None:
    for kind in KINDS if present(boards) else ():
        with TemporaryDirectory() as scratch:
            seen, unseen, preset = (Path(scratch) / name for name in ("seen", "unseen", "preset.json"))
            degrade(boards / "sudoku-newspaper", kind, (seen, unseen))
            before = _misses(unseen)
            print(f"{kind}: the defaults read {40 - len(before) - len(_misses(seen))} of 40", flush=True)
            ms = timed(subprocess.run, [*GRIDLENS, "tune", str(seen), "--game", "sudoku", "--out", str(preset)])
            after = _misses(unseen, "--preset", str(preset))
            print(
                f"{kind}: after {ms / 1000:.0f} s, {len(before - after)} of the other 20's {len(before)} misses "
                f"mended, {len(after - before)} broken"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
