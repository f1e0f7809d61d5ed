"""What the manual of version 0.1.0 offered keeps working. Names are only ever added to these lists."""

import argparse
import json
from pathlib import Path

import pytest

import pipeline
from inspector.cli import evaluate, main, read, solve, track, tune, window
from pipeline.core.settings import validate
from pipeline.files.assets import SAMPLES
from pipeline.registry import GAMES
from tests.folders import labelled_folder

# By game and setting, the limits of each slider and every choice. That version wrote the file from its declarations.
SETTINGS = json.loads((Path(__file__).parent / "stored" / "settings-0.1.0.json").read_text())
READING_FLAGS = "--game beacon --preset p.json --set blur.kernel=5"
FILE_FIELDS = "file page game status message warning ms boards"
BOARD_FIELDS = "cells confidence doubtful repaired corners"


def printed_by(capsys, *arguments):
    main([*map(str, arguments), "--json"])
    return json.loads(capsys.readouterr().out)


def missing(names, holder):
    return [name for name in names.split() if name not in holder]


def test_the_librarys_names():
    names = "Board Cell Game ImageView InputError Outcome Reading Stage place_corrections read slider solve"
    assert missing(names, pipeline.__all__) == []
    assert [name for name in pipeline.__all__ if not hasattr(pipeline, name)] == []


@pytest.mark.parametrize("game", SETTINGS)
def test_every_setting_takes_its_values(game):
    for key, values in SETTINGS[game].items():
        for value in values:
            for games in ([GAMES[game]], list(GAMES.values())):
                assert list(validate(games, {key: value})) == ([] if value == "auto" else [key])


@pytest.mark.parametrize(
    ("command", "line"),
    [
        (window, f"a.jpg --camera 1 {READING_FLAGS}"),
        (read, f"a.jpg b.jpg --json --overlay o --stages s --jobs 2 {READING_FLAGS}"),
        (solve, "- --json"),
        (track, f"a.mp4 --camera 1 --json --out b.mp4 {READING_FLAGS}"),
        (evaluate, f"folder --json --jobs 2 {READING_FLAGS}"),
        (tune, f"folder --out p.json --seconds 9 --jobs 2 {READING_FLAGS}"),
    ],
)
def test_every_command_takes_its_flags(command, line):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    command.add_arguments(parser)
    _, unknown = parser.parse_known_args(line.split())
    assert unknown == []


@pytest.mark.parametrize(
    ("sample", "game", "fields"),
    [
        ("newspaper.jpg", "sudoku", "box givens verdict solution mistakes"),
        ("minesweeper.png", "minesweeper", "safe mines chances contradictions"),
        ("beacon-patrol.jpg", "beacon", "explored turned score rank"),
    ],
)
def test_the_fields_of_a_reading(capsys, sample, game, fields):
    result = printed_by(capsys, "read", SAMPLES / sample, "--game", game)
    assert missing(FILE_FIELDS, result) == []
    assert missing(f"{BOARD_FIELDS} {fields}", result["boards"][0]) == []


def test_the_fields_of_a_solution_and_an_evaluation(capsys, tmp_path):
    (tmp_path / "puzzle.txt").write_text("1... ..2. .3.. ...4")
    assert missing("verdict solution clashes ms", printed_by(capsys, "solve", tmp_path / "puzzle.txt")) == []
    labelled_folder(tmp_path / "set", count=1)
    evaluation = printed_by(capsys, "evaluate", tmp_path / "set", "--jobs", 1)
    assert missing("files right silent flagged cells_percent misses confusions", evaluation) == []
