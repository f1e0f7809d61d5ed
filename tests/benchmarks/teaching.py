"""What three confirmed pictures teach: fonts that training left out, and other scripts' digits."""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from models.training.generator import fonts
from models.training.generator.camera import Shot
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from models.training.generator.style import Style
from pipeline.core.parameters import Settings
from pipeline.core.teaching import EXAMPLES_SETTING
from pipeline.files.examples import save_examples
from pipeline.teaching.learning import learn
from pipeline.tuning.evaluation import Judgement
from pipeline.tuning.trials import Trial, try_out
from tests.scripts import folder_of, in_script

_CONFIRMED = 3
_OTHERS = 12
_WITHOUT_THE_RULES = {"solve.most_clashes": 1.0, "solve.plausible": 100.0}
_SCRIPTS = {  # the font, and the script's zero
    "Arabic": ("**/DejaVuSans.ttf", "\u0660"),
    "Persian": ("**/DejaVuSans.ttf", "\u06f0"),
    "Lao": ("**/DejaVuSans.ttf", "\u0ed0"),
    "Devanagari": ("**/FreeSerif.ttf", "\u0966"),
    "Bengali": ("**/FreeSerif.ttf", "\u09e6"),
    "Thai": ("**/FreeSerif.ttf", "\u0e50"),
}


def measure(name: str, font: str, zero: str, settings: Settings) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "pictures")
        cases = folder_of(folder, [_photo(font, zero, seed) for seed in range(_CONFIRMED + _OTHERS)])
        trials = [Trial(folder / case["file"], "sudoku", settings, case) for case in cases]
        start = time.process_time()
        learned = learn(trials[:_CONFIRMED])
        seconds = time.process_time() - start
        save_examples(learned.examples, folder / "examples.json")

        taught = {**settings, EXAMPLES_SETTING: str(folder / "examples.json")}
        before = [try_out(trial).judgement for trial in trials[_CONFIRMED:]]
        after = [try_out(replace(trial, settings=taught)).judgement for trial in trials[_CONFIRMED:]]
    print(f"{name}: before, {_figures(before)}; after, {_figures(after)}; learned in {seconds:.1f} s", flush=True)


def _photo(font: str, zero: str, seed: int):
    """Each has its own puzzle, size of type, angle, light and focus."""
    rng = np.random.default_rng(seed)
    made = make_puzzle(100 + seed)
    style = Style(font=font, height=rng.uniform(0.45, 0.62))
    shot = Shot(
        size=(560, 560),
        fill=rng.uniform(0.6, 0.8),
        angle=rng.normal(0, 4),
        tilt=rng.uniform(0, 0.15),
        bend=rng.uniform(0, 0.015),
        shadow=rng.uniform(0, 0.4),
        blur=rng.uniform(0.5, 1.3),
        noise=rng.uniform(1, 5),
        quality=int(rng.integers(50, 90)),
    )
    return plain_scene(in_script(made.sheet(), zero), style, shot, seed).image, made


def _figures(judgements: list[Judgement]) -> str:
    """A refused picture has no cells to count."""
    read = [judgement for judgement in judgements if judgement.status != "not_found"]
    wrong_cells = sum(judgement.wrong_cells for judgement in read)
    right = sum(judgement.right for judgement in read)
    silent = sum(not judgement.right and judgement.status == "ok" for judgement in read)
    flagged = sum(judgement.right and judgement.status == "check" for judgement in read)
    refused = len(judgements) - len(read)
    return f"{right} right ({flagged} flagged), {silent} silent, {refused} refused, {wrong_cells} wrong cells"


def main(_boards: str) -> None:
    print(f"{_CONFIRMED} pictures are confirmed, and {_OTHERS} others are read.")
    for family in fonts.families(fonts.HELD_OUT_ODD):
        plainest = min(family, key=lambda file: ("Regular" not in file, len(file)))
        measure(f"{Path(plainest).stem}, without the rules", plainest, "0", _WITHOUT_THE_RULES)
    for script, (pattern, zero) in _SCRIPTS.items():
        measure(script, fonts.families((pattern,))[0][0], zero, {})


if __name__ == "__main__":
    main(*sys.argv[1:])
