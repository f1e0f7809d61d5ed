"""Commands that take many files: one never stops the others, and Windows' ways make no difference."""

import json
import sys

import onnxruntime
import pytest

from inspector.cli import main
from pipeline.files.assets import asset
from pipeline.registry import examine
from pipeline.tuning.processes import process_pool
from pipeline.vision.networks import open_session
from tests import odd_files as odd


@pytest.fixture
def folder(tmp_path):
    """Two pictures with no board."""
    folder = tmp_path / "photos [1]"
    folder.mkdir()
    for name in ("a.png", "b.png"):
        (folder / name).write_bytes(odd.encoded("PNG"))
    (folder / "truth.jsonl").write_text('{"file": "a.png", "boards": []}\n{"file": "b.png", "boards": []}\n')
    return folder


@pytest.fixture
def fault_in_the_first(monkeypatch):
    faults = [ZeroDivisionError("odd")]

    def faulty(*arguments, **named):
        if faults:
            raise faults.pop()
        return examine(*arguments, **named)

    for module in ("pipeline.reader", "pipeline.tuning.trials"):
        monkeypatch.setattr(f"{module}.examine", faulty)


def results(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_an_unexpected_error_is_that_files_error(folder, fault_in_the_first, capsys):
    assert main(["read", "--json", "--game", "sudoku", str(folder / "a.png"), str(folder / "b.png")]) == 2
    first, second = results(capsys)
    assert (first["status"], second["status"]) == ("error", "not_found")
    assert "ZeroDivisionError" in first["message"]


def test_an_unexpected_error_does_not_stop_an_evaluation(folder, fault_in_the_first, capsys):
    assert main(["evaluate", "--json", "--game", "sudoku", "--jobs", "1", str(folder)]) == 2
    assert results(capsys)[0]["misses"] == [{"file": "a.png", "status": "error", "wrong_cells": 0}]


KILLER = """
import os, pipeline
def look(image):
    return os._exit(9) if image.shape[0] == 1 else pipeline.Outcome(None, failure="Nothing.")
GAME = pipeline.Game("killer", (pipeline.Stage("look", ("image",), look, lambda *_: []),))
"""


def test_a_worker_that_is_killed_costs_only_its_own_file(folder, capsys):
    (folder / "killer.py").write_text(KILLER)
    (folder / "fatal.png").write_bytes(odd.encoded("PNG", odd.PIXELS[:1]))
    files = [str(folder / name) for name in ("fatal.png", "a.png", "b.png")]
    assert main(["read", "--json", "--jobs", "2", "--game", str(folder / "killer.py"), *files]) == 2
    printed = results(capsys)
    assert [result["status"] for result in printed] == ["error", "not_found", "not_found"]
    assert "was killed" in printed[0]["message"]


@pytest.mark.skipif(sys.platform == "win32", reason="It allows no such name.")
def test_a_files_name_neither_acts_on_the_terminal_nor_forges_a_line(folder, capsys):
    named = (folder / "a.png").rename(folder / "é\x1b[2J\nb.png: Solved")
    main(["read", "--game", "sudoku", str(named), f"{named}.gone"])
    for text in capsys.readouterr():
        assert (text.count("\n"), "é\\x1b[2J\\nb.png" in text) == (1, True)


@pytest.mark.parametrize("setting", ["read.model", "read.examples"])
def test_a_bad_model_or_file_of_examples_is_an_error(picture, capsys, setting):
    options = ["--json", "--game", "sudoku", "--set", f"{setting}={picture}"]
    assert main(["read", str(picture), *options]) == 2
    assert results(capsys)[0]["status"] == "error"
    for command in ["track", "any.mp4"], ["learn", ".", "--out", "any"], ["crops", ".", "--out", "any"]:
        assert main([*command, *options[1:]]) == 2
        assert "can't be used" in capsys.readouterr().err


def test_wildcards_are_expanded_where_the_shell_has_not(folder, capsys):
    main(["read", "--json", "--game", "sudoku", str(folder / "*.png"), str(folder / "*.jpg")])
    expected = [("a.png", "not_found"), ("b.png", "not_found"), ("*.jpg", "error")]
    assert [(result["file"][-5:], result["status"]) for result in results(capsys)] == expected


def test_a_pool_on_windows_has_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr("pipeline.tuning.processes._Pool", lambda workers, *_: workers)
    assert process_pool(128) == 128
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        assert process_pool(128) == 61


def test_telemetry_is_also_switched_off_in_the_way_that_windows_heeds(monkeypatch):
    calls = []
    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: calls.append("off"))
    open_session(asset("models/covers.onnx"))
    assert calls == ["off"]
