import json

import pytest
from PIL import Image

import pipeline
from inspector.cli import main
from pipeline.presets import load_preset
from tests.folders import labelled_folder, write_cases


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_evaluate_counts_right_silent_and_confused(tmp_path, capsys, jobs):
    cases = labelled_folder(folder := tmp_path / "set")
    rows = cases[1]["boards"][0]["cells"]
    true = next(token for token in rows[0].split() if token != ".")
    before = rows[0]
    rows[0] = before.replace(true, ".")
    Image.new("L", (60, 60)).save(folder / "blank.png")
    write_cases(folder, [*cases, {"file": "blank.png", "boards": []}])
    assert main(["evaluate", str(folder), "--json", "--jobs", jobs]) == 1
    figures = json.loads(capsys.readouterr().out)
    assert (figures["files"], figures["right"], figures["silent"]) == (4, 3, 1)
    assert figures["misses"] == [{"file": "1.png", "status": "ok", "wrong_cells": 1}]
    assert figures["confusions"] == [{"labelled": ".", "read": true, "count": 1}]
    cell = [0, next(column for column, token in enumerate(before.split()) if token == true)]
    assert figures["differences"] == [{"file": "1.png", "board": 0, "cell": cell, "labelled": ".", "read": true}]


def test_a_damaged_truth_file_is_named_with_its_line(tmp_path, capsys):
    (tmp_path / "truth.jsonl").write_text('{"file": "a", "boards": []}\n{"file": 3}\n')
    assert main(["evaluate", str(tmp_path)]) == 2
    assert "line 2" in capsys.readouterr().err


def test_read_keeps_its_order_over_several_processes(tmp_path, capsys):
    cases = labelled_folder(tmp_path / "set")
    assert main(["read", "--json", "--jobs", "2", *(str(tmp_path / "set" / case["file"]) for case in cases)]) == 0
    read = [
        [" ".join(row) for row in json.loads(line)["boards"][0]["cells"]]
        for line in capsys.readouterr().out.splitlines()
    ]
    assert read == [case["boards"][0]["cells"] for case in cases]


def test_tune_mends_a_folder_and_writes_a_preset_that_runs(tmp_path):
    labelled_folder(folder := tmp_path / "set", 1)
    options = [str(folder), "--game", "sudoku", "--jobs", "1", "--set", "cells.least_ink=1"]
    assert main(["evaluate", *options]) == 1
    assert main(["tune", *options, "--out", str(tmp_path / "p.json")]) == 0
    assert list(load_preset(tmp_path / "p.json").settings) == ["cells.least_ink"]
    assert pipeline.read(folder / "0.png", preset=tmp_path / "p.json").status == "ok"
    assert main(["tune", *options, "--out", str(folder / "truth.jsonl")]) == 2
