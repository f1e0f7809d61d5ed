"""Examples, skins, crops and a person's own model, on a game whose flags look like question marks."""

import base64
import json

import numpy as np
import pytest
from PIL import Image

import pipeline
from inspector.cli import main
from models.training.generator.mine_skins import Skin
from models.training.generator.minefields import draw_minefield
from pipeline.core.teaching import Example
from pipeline.files.examples import load_examples, save_examples
from tests.folders import write_cases
from tests.networks import nearest_mean, save_linear_model
from tests.pipeline.games.minesweeper.test_minesweeper import ROWS, text_of, trace_of

UPSIDE_DOWN = ROWS[::-1]


def odd(rows, flag="?"):
    return draw_minefield([row.replace("b", flag) for row in rows], Skin(), 24)


def channels_first(file):
    return np.array(Image.open(file)).transpose(2, 0, 1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A labelled picture in `set`, with what `learn` and `crops` made of it."""
    folder = tmp_path_factory.mktemp("mines")
    (folder / "set").mkdir()
    Image.fromarray(odd(ROWS)).save(folder / "set" / "0.png")
    write_cases(folder / "set", [{"file": "0.png", "boards": [{"cells": [" ".join(row) for row in ROWS]}]}])
    for command, out in (("learn", "examples.json"), ("crops", "crops")):
        assert main([command, str(folder / "set"), "--out", str(folder / out), "--jobs", "1"]) == 0
    return folder


@pytest.mark.parametrize("setting", ["read.examples", "match.skin"])
def test_learned_examples_and_a_released_skin_serve_either_setting(folder, setting):
    flag = next(example for example in load_examples(folder / "examples.json") if example.token == "b")
    template = {"token": "b", "rgb": base64.b64encode(flag.crop.tobytes()).decode()}
    skin = {"format": "gridlens-skin", "version": 1, "side": 24, "templates": [template]}
    (folder / "skin.json").write_text(json.dumps(skin))
    for name, source in (("examples.json", "0.png"), ("skin.json", "")):
        reading = trace_of(odd(UPSIDE_DOWN), {setting: str(folder / name)}).reading
        assert (reading.status, str(reading.board).split()) == ("ok", UPSIDE_DOWN)
        flags = [cell for cell in reading.cells.values() if cell.token == "b"]
        assert {cell.example.source[:5] for cell in flags} == {source}


@pytest.mark.parametrize("off_by", [(0, 1), (-1, 2), (3, 1)])
def test_an_example_that_was_cut_a_little_off_still_names_its_own_cells_and_no_others(tmp_path, off_by):
    """Version 0.1.0 laid its lattice up to a tenth of a cell from where it lies now, and so cut its skins there."""
    image = odd(ROWS)
    row, column = divmod("".join(ROWS).index("b"), len(ROWS[0]))
    left, top = np.round(trace_of(image).reading.outlines[row, column, 0] + 0.5).astype(int) + off_by
    save_examples([Example("minesweeper", "b", image[top : top + 24, left : left + 24])], tmp_path / "skin.json")
    assert str(trace_of(image, {"match.skin": str(tmp_path / "skin.json")}).reading.board).split() == ROWS


def test_cells_that_are_unlike_any_games_can_be_taught(tmp_path):
    image = draw_minefield([row.replace("e", "A") for row in ROWS], Skin(), 24)
    refused = trace_of(image)
    assert "unlike any" in refused.failure
    crop = refused.output("cells").crops["".join(ROWS).index("e")]
    save_examples([Example("minesweeper", "e", crop)], tmp_path / "examples.json")
    assert str(trace_of(image, {"read.examples": str(tmp_path / "examples.json")}).reading.board).split() == ROWS


def test_a_model_trained_on_the_crops_reads_another_board(folder):
    names = sorted(path.name for path in (folder / "crops").iterdir())
    assert {"1", "empty", "hidden", "flag"} < set(names)
    crops = [[channels_first(file) for file in (folder / "crops" / name).iterdir()] for name in names]
    model = save_linear_model(folder / "m.onnx", *nearest_mean(crops), shape=("N", 3, 24, 24), tokens=names)
    assert text_of(pipeline.read(odd(UPSIDE_DOWN), game="minesweeper", settings={"read.model": model})) == UPSIDE_DOWN


def test_a_model_for_other_crops_is_told_what_would_fit(tmp_path):
    model = save_linear_model(tmp_path / "m.onnx", np.zeros((3 * 32 * 32, 14)), np.zeros(14), shape=("N", 3, 32, 32))
    result = pipeline.read(odd(ROWS), game="minesweeper", settings={"read.model": model})
    assert "shape (N, 3, 24, 24), but" in result.message
