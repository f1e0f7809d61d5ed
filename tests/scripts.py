"""Labelled folders of boards in other scripts and fonts."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from PIL import Image

from models.training.generator import fonts
from models.training.generator.camera import Shot
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from models.training.generator.style import Style
from tests.folders import write_cases

# Each script's zero. DejaVu Sans has them all.
ARABIC = "\u0660"
LAO = "\u0ed0"

# Spares a board that can't be read yet the search's guesses, which take ten times as long.
NO_GUESSES = {"threshold.method": "dark", "projections.box": "3x3", "enhance.unshake": "no"}


def dejavu():
    return fonts.families(("**/DejaVuSans.ttf",))[0][0]


def in_script(sheet, zero):
    digits = {str(value): chr(ord(zero) + value) for value in range(10)}
    return replace(sheet, cells=tuple(tuple(digits.get(token, token) for token in row) for row in sheet.cells))


@cache
def script_board(seed, zero=ARABIC, box=(3, 3)):
    """A picture and its puzzle. Each seed has a size of type and a shot of its own."""
    made = make_puzzle(seed, box)
    style = Style(font=dejavu(), height=0.48 + 0.04 * (seed % 4))
    shot = Shot((480, 480), angle=seed % 5 - 2, tilt=0.03 * (seed % 3), blur=0.6, noise=2)
    return plain_scene(in_script(made.sheet(), zero), style, shot, seed).image, made


def folder_of(folder: Path, boards):
    """Save pairs of a picture and its puzzle as 0.png, 1.png and so on, with their truth.jsonl."""
    folder.mkdir(parents=True)
    cases = []
    for index, (image, made) in enumerate(boards):
        Image.fromarray(image).save(folder / f"{index}.png", compress_level=1)
        label = {"box": made.box, "cells": [" ".join(row) for row in made.givens]}
        cases.append({"file": f"{index}.png", "boards": [label]})
    write_cases(folder, cases)
    return cases
