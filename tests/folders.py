import json

from PIL import Image

from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from pipeline.files.labels import line_of, write_case
from pipeline.tuning.relabelling import relabel


def labelled_folder(folder, count=3):
    """Pictures 0.png, 1.png and so on, with their truth.jsonl."""
    folder.mkdir()
    cases = []
    for index in range(count):
        made = make_puzzle(20 + index)
        Image.fromarray(plain_scene(made.sheet()).image).save(folder / f"{index}.png", compress_level=1)
        cases.append(
            {"file": f"{index}.png", "boards": [{"box": [3, 3], "cells": [" ".join(row) for row in made.givens]}]}
        )
    write_cases(folder, cases)
    return cases


def write_cases(folder, cases):
    (folder / "truth.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))


def confirm(picture, *boards):
    """Labels a picture as the window does, but without its questions."""
    line = line_of(picture)
    case = relabel(picture.name, line.case if line else None, boards).case
    write_case(picture, case)
    return case
