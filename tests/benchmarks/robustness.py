"""Accuracy beyond the sets as they come: altered pictures, what training left out, and others' drawings."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import pipeline
from models.training.generator import fonts
from models.training.generator.camera import Shot
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from models.training.generator.style import Style, random_style
from models.training.photos import COPIES, held_out
from pipeline.core.arrays import Rgb
from pipeline.files.labels import Case, read_cases
from pipeline.files.pictures import load_picture
from pipeline.games.sudoku.rules.alphabets import spell, usual_alphabets
from pipeline.tuning.evaluation import Judgement, judge, summarize
from pipeline.tuning.processes import mapper, usable_cores
from tests.benchmarks import sgt
from tests.benchmarks.common import present, saved_again


def turned(degrees: float, image: Rgb) -> Rgb:
    return np.asarray(Image.fromarray(image).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="gray"))


def zoomed(factor: float, image: Rgb) -> Rgb:
    return np.asarray(Image.fromarray(image).resize((round(image.shape[1] * factor), round(image.shape[0] * factor))))


def lit(gains: tuple[float, float, float], image: Rgb) -> Rgb:
    return cv2.transform(image, np.diag(gains))


CHANGES: dict[str, Callable[[Rgb], Rgb]] = {
    "as it is": np.asarray,
    "quarter turn": partial(turned, 90),
    "20 degrees": partial(turned, 20),
    "12 degrees": partial(turned, 12),
    "JPEG 75": saved_again,
    "warmer": partial(lit, (1.1, 1, 0.8)),
    "dimmer": partial(lit, (0.5, 0.5, 0.5)),
    **{f"{factor:.0%}": partial(zoomed, factor) for factor in (0.5, 0.75, 1.25, 1.5, 2)},
}
_PLAN = {
    "sudoku": ("as it is", "quarter turn", "20 degrees", "JPEG 75"),
    "minesweeper": ("as it is", "75%", "125%", "150%", "200%"),
    "beacon": ("as it is", "50%", "quarter turn", "12 degrees", "warmer", "dimmer"),
}


def _judge(folder: Path, change: str, case: Case) -> Judgement:
    image = CHANGES[change](load_picture(folder / case["file"]).pixels)
    return judge(case, pipeline.read(image, game=folder.name.split("-")[0]))


def _line(judgements: list[Judgement]) -> str:
    figures = summarize(judgements)
    return f"{figures.right}/{figures.files} right, {figures.silent} silent, {figures.flagged} flagged"


def altered(boards: Path) -> None:
    with mapper(usable_cores()) as each:
        for folder in sorted(folder for folder in boards.iterdir() if "video" not in folder.name):
            cases = read_cases(folder)
            if folder.name == "minesweeper":
                cases = [case for case in cases if {"skin:classic", "skin:minesweeper-online"} & set(case["tags"])]
            for change in _PLAN[folder.name.split("-")[0]]:
                judgements = list(each(partial(_judge, folder, change), cases))
                print(f"{folder.name}, {change}: {_line(judgements)}", flush=True)
                if folder.name in COPIES and change == "as it is":
                    unseen = [j for j, case in zip(judgements, cases, strict=True) if held_out(folder.name, case)]
                    print(f"{folder.name}, puzzles left out of training: {_line(unseen)}")


def in_fonts(which: str, patterns: tuple[str, ...]) -> None:
    families, judgements = fonts.families(patterns), []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        made = make_puzzle(
            seed, *[((3, 3), "numbers"), ((3, 3), "numbers"), ((2, 3), "numbers"), ((4, 4), "from-0")][seed % 4], 0.5
        )
        shot = Shot((900, 800), 0.75, rng.normal(0, 8), 0.2 * rng.random(), shadow=0.4, blur=0.9, noise=3, quality=80)
        image = plain_scene(made.sheet(), random_style(families, rng, 48), shot, seed).image
        judgements.append(
            judge({"file": "", "boards": [{"box": made.box, "cells": made.givens}]}, pipeline.read(image))
        )
    print(f"generated boards in fonts {which}: {_line(judgements)}")


def planted_mistakes() -> None:
    rng, planted, kept = np.random.default_rng(1), 0, 0
    for seed in range(120):
        made = make_puzzle(seed)
        cells = [made.blanks[index] for index in rng.permutation(len(made.blanks))[: rng.integers(10, 49)]]
        wrong = {
            (r, c): str((int(made.solution[r][c]) + rng.integers(8)) % 9 + 1) for r, c in cells[: rng.integers(1, 4)]
        }
        sheet = made.sheet({(r, c): made.solution[r][c] for r, c in cells} | wrong)
        style = replace(Style(), entry_ink=[(40, 60, 150), (110, 110, 110)][seed % 2])
        result = pipeline.read(
            plain_scene(sheet, style, Shot(angle=4, tilt=0.1, shadow=0.3, blur=0.8, noise=3), seed).image
        )
        planted += len(wrong)
        kept += sum(board.cells[r][c] == token for board in result.boards[:1] for (r, c), token in wrong.items())
    print(f"wrong entries planted in generated boards: {kept} of {planted} reported as written")


def drawn_by_sgt() -> None:
    judgements = []
    for box in ((2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3), (2, 5), (3, 4), (4, 3), (3, 5), (4, 4), (4, 5), (5, 5)):
        for name, grid in sgt.generate(box, 2).items():
            label = {"box": box, "cells": spell(grid, usual_alphabets(box[0] * box[1])["from-1"])}
            judgements.append(judge({"file": name[:3], "boards": [label]}, pipeline.read(sgt.printed(name))))
    print(f"printed by sgt-solo, 4x4 to 25x25: {_line(judgements)}", *(j.file for j in judgements if not j.right))


if __name__ == "__main__":
    cv2.setNumThreads(1)
    in_fonts("left out of training", fonts.HELD_OUT)
    in_fonts("trained on", tuple(pattern for pattern in fonts.PRINT if "liberation" in pattern))
    planted_mistakes()
    if sgt.SOLO:
        drawn_by_sgt()
    if present(Path(sys.argv[1])):
        altered(Path(sys.argv[1]))
