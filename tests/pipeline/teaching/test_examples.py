"""Reading with examples."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import pipeline
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from models.training.generator.style import Style
from pipeline.core.runner import run
from pipeline.core.teaching import Example
from pipeline.files.examples import load_examples, save_examples
from pipeline.games.sudoku.game import SUDOKU
from pipeline.grid import classifier as examples_stage
from pipeline.grid.classifier import Classifier, classifier_for
from pipeline.live.frames import VideoFrame
from pipeline.live.tracks import track_of
from pipeline.presets import Preset, load_preset, save_preset
from tests.boards import PUZZLE, plain
from tests.scripts import ARABIC, NO_GUESSES, dejavu, in_script, script_board

NO_RULES = {"solve.most_clashes": 1.0, "solve.plausible": 100.0}


def read(image, examples, **settings):
    return pipeline.read(image, game="sudoku", settings={"read.examples": examples, **settings})


def own_examples(rename=None):
    """Every cell of the plain board, perhaps with one token called by another."""
    cells = run(SUDOKU, plain()).reading.cells.values()
    return [Example("sudoku", (rename or {}).get(cell.token, cell.token), cell.patch) for cell in cells]


def places_of(token, made=PUZZLE):
    return [tuple(place) for place in np.argwhere(np.array(made.givens) == token).tolist()]


@pytest.mark.parametrize("seed", [3, 4, 5])
def test_three_boards_teach_another_script(arabic, seed):
    image, made = script_board(seed)
    result = read(image, arabic)
    board = result.boards[0]
    assert (result.status, board.cells, board.givens, board.solution) == ("ok", made.givens, made.givens, made.solution)


def test_that_script_is_not_read_untaught():
    image, _ = script_board(3)
    assert [board for board in pipeline.read(image, game="sudoku").boards if board.solution] == []


@pytest.mark.parametrize("pose", [np.rot90, lambda image: np.rot90(image, 2), np.fliplr])
def test_examples_say_which_way_up_a_script_lies(arabic, pose):
    image, made = script_board(4)
    assert read(np.ascontiguousarray(pose(image)), arabic).boards[0].cells == made.givens


def test_another_scripts_examples_leave_a_usual_board_as_it_was(arabic):
    assert read(plain(), arabic).boards == pipeline.read(plain()).boards


def test_a_cell_names_the_example_that_decided_it_and_no_other_does(arabic, tmp_path):
    image, made = script_board(3)
    cell = run(SUDOKU, image, {"read.examples": str(arabic), "warp.turn": 0}).reading.cells[places_of("4", made)[0]]
    assert (cell.token, cell.example.token, cell.example.source[1:10]) == ("4", "4", ".png, row")
    save_examples(own_examples(), tmp_path / "known.json")
    cells = run(SUDOKU, plain(), {"read.examples": str(tmp_path / "known.json")}).reading.cells
    assert not any(cell.example for cell in cells.values())


def test_examples_overrule_the_classifier(tmp_path):
    save_examples(own_examples({"5": "6", "6": "5"}), tmp_path / "swapped.json")
    board = read(plain(), tmp_path / "swapped.json").boards[0]
    assert {board.cells[row][column] for row, column in places_of("5")} == {"6"}


def test_a_near_tie_is_a_doubt(tmp_path):
    fives = [example for example in own_examples() if example.token == "5"]
    save_examples([*own_examples(), *(replace(five, token="6") for five in fives)], tmp_path / "tie.json")
    chances = run(SUDOKU, plain(), {"read.examples": str(tmp_path / "tie.json")}).output("read").scores.symbols
    unsure = np.argwhere(chances.max(axis=1).reshape(9, 9) < 0.93).tolist()
    assert [tuple(place) for place in unsure] == places_of("5")


def test_a_symbol_of_the_script_that_was_never_taught_gives_no_silent_misreading(arabic, tmp_path):
    image, made = script_board(4)
    for missing in "457":
        save_examples([example for example in load_examples(arabic) if example.token != missing], tmp_path / "few.json")
        board = read(image, tmp_path / "few.json", **NO_RULES).boards[0]
        assert set(places_of(missing, made)) <= set(board.doubtful)


def test_a_symbol_that_was_never_taught_withholds_the_solution_even_if_nothing_clashes(arabic, tmp_path):
    save_examples([example for example in load_examples(arabic) if example.token != "2"], tmp_path / "few.json")
    made = make_puzzle(3, given=0.7)
    without_twos = replace(made, givens=tuple(tuple(token.replace("2", ".") for token in row) for row in made.givens))
    image = plain_scene(in_script(without_twos.sheet(), ARABIC), Style(font=dejavu())).image
    assert read(image, arabic).boards[0].solution == made.solution
    result = read(image, tmp_path / "few.json")
    assert (result.boards[0].cells, result.boards[0].solution) == (without_twos.givens, None)
    assert result.message.startswith("The examples lack 2,")


def test_examples_never_make_a_partly_hidden_cell_seen(arabic):
    image, made = script_board(4)
    cells = run(SUDOKU, image, {"warp.turn": 0}).output("cells")
    partly_hidden = np.array(made.givens).ravel() == "6"
    scored = classifier_for(str(arabic), "", ()).score(cells, partly_hidden)
    untaught = Classifier().score(cells, partly_hidden)
    assert np.array_equal(scored.disputed, partly_hidden)
    assert np.array_equal(scored.scores.symbols[partly_hidden], untaught.scores.symbols[partly_hidden])


def test_the_cells_of_a_cut_off_board_stay_unseen(arabic):
    made = make_puzzle(4)
    scene = plain_scene(in_script(made.sheet(), ARABIC), Style(font=dejavu()))
    top, below = scene.meshes[0][:2, 0, 1]
    result = read(scene.image[round(top + 0.42 * (below - top)) :], arabic)
    board = result.boards[0]
    assert {(0, column) for column in range(9) if made.givens[0][column] != "."} <= set(board.unseen)
    assert (result.status, board.cells[1:]) == ("check", made.givens[1:])


def test_later_frames_of_a_board_are_read_with_its_examples(arabic):
    image, made = script_board(3)
    trace = run(SUDOKU, image, {"read.examples": str(arabic)})
    assert track_of(trace).score(VideoFrame(image)).rows == made.givens


def test_a_file_is_loaded_once_and_again_when_it_changes(tmp_path, monkeypatch):
    loads = []
    load = examples_stage.examples_for
    monkeypatch.setattr(examples_stage, "examples_for", lambda *arguments: loads.append(1) or load(*arguments))
    settings = {"read.examples": str(tmp_path / "e.json")}
    save_examples(own_examples(), tmp_path / "e.json")
    trace = run(SUDOKU, plain(), settings)
    trace = run(SUDOKU, plain(), {**settings, "cells.margin": 0.05}, trace)
    assert (len(loads), trace.reading.board.cells) == (1, PUZZLE.givens)
    save_examples(own_examples({"5": "6", "6": "5"}), tmp_path / "e.json")
    trace = run(SUDOKU, plain(), trace.settings, trace)
    assert (len(loads), trace.reading.cells[places_of("5")[0]].token) == (2, "6")


@pytest.mark.parametrize(
    ("examples", "words"),
    [
        (None, "There is no such file"),
        ([Example("sudoku", "7", np.zeros((8, 8), np.uint8))], "shape (8, 8), where (32, 32) is expected"),
        ([Example("sudoku", "?", np.zeros((32, 32), np.uint8))], "'?' is no token of sudoku"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(tmp_path, examples, words):
    if examples:
        save_examples(examples, tmp_path / "e.json")
    result = pipeline.read(plain(), game="sudoku", settings={"read.examples": tmp_path / "e.json", **NO_GUESSES})
    assert result.boards == ()
    assert result.message.startswith(f"The examples {tmp_path / 'e.json'} can't be used.")
    assert words in result.message


def test_a_preset_finds_its_examples_from_another_folder_and_after_a_move(arabic, tmp_path, monkeypatch):
    (tmp_path / "old").mkdir()
    shutil.copy(arabic, tmp_path / "old/mine.json")
    monkeypatch.chdir(tmp_path)
    save_preset(tmp_path / "old/preset.json", Preset("sudoku", {"read.examples": "old/mine.json"}))
    (tmp_path / "old").rename(tmp_path / "new")
    monkeypatch.chdir(arabic.parent)
    image, made = script_board(3)
    assert pipeline.read(image, preset=tmp_path / "new/preset.json").boards[0].cells == made.givens


def test_a_preset_names_a_file_elsewhere_in_full_and_an_old_one_still_starts_at_the_working_folder(tmp_path):
    save_preset(tmp_path / "preset.json", Preset("sudoku", {"read.model": "mine.onnx"}))
    assert load_preset(tmp_path / "preset.json").settings["read.model"].endswith("/mine.onnx")
    (tmp_path / "old.json").write_text('{"format": "gridlens-preset", "version": 1, "settings": {"match.skin": "s"}}')
    assert load_preset(tmp_path / "old.json").settings == {"match.skin": "s"}
