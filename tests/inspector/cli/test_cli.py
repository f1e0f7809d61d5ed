import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from inspector.cli import main
from pipeline.files.pictures import save_picture
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.text.writers import WRITERS
from resources import draw
from tests.boards import PUZZLE
from tests.pipeline.games.sudoku.test_difficulty import PUZZLES
from tests.pipeline.grid.test_own_grid_games import digits, drawn

MAIN = Path(__file__).parents[3] / "main.py"


def lines(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_read_prints_a_line_for_every_file_in_order(picture, tmp_path, capsys):
    assert main(["read", "--json", str(tmp_path / "gone.jpg"), str(picture)]) == 2
    missing, good = lines(capsys)
    assert (missing["status"], missing["boards"], good["status"], good["game"]) == ("error", [], "ok", "sudoku")
    assert good["boards"][0]["solution"] == [list(row) for row in PUZZLE.solution]
    assert {"cells", "confidence", "doubtful", "corners", "box", "givens", "mistakes"} < good["boards"][0].keys()


def test_without_json_a_board_is_readable_and_an_error_is_one_line(picture, tmp_path, capsys):
    main(["read", str(tmp_path / "gone.jpg"), str(picture)])
    printed = capsys.readouterr()
    assert printed.err == f"gridlens: {tmp_path / 'gone.jpg'}: There is no such file or folder.\n"
    assert " ".join(PUZZLE.solution[0][:3]) + " | " in printed.out


def test_exit_statuses(picture, capsys):
    assert main(["read", str(picture)]) == 0
    assert main(["read", str(picture), "--set", "outline.least_grid=1"]) == 1
    assert main(["read", str(picture), "--set", "blur.kernel=2"]) == 2
    assert "odd number from 1 to 21" in capsys.readouterr().err


def test_outputs_overwrite_neither_an_input_nor_each_other(picture, tmp_path):
    other = tmp_path / "plain.solved.png"
    other.write_bytes(picture.read_bytes())
    assert main(["read", str(picture), str(other), "--overlay", str(tmp_path), "--stages", str(tmp_path / "s")]) == 0
    assert other.read_bytes() == picture.read_bytes()
    assert (tmp_path / "plain-2.solved.png").exists()
    assert {path.name[:2] for path in (tmp_path / "s" / "plain").iterdir()} == {f"{n:02}" for n in range(1, 15)}


@pytest.mark.parametrize(("extra", "verdicts", "status"), [("", ["unique"], 0), ("." * 81, ["unique", "several"], 1)])
def test_solve(tmp_path, capsys, extra, verdicts, status):
    (tmp_path / "p.txt").write_text(f"{WRITERS['line'](PUZZLE.givens, Rules.of_box((3, 3)))}\n{extra}")
    assert main(["solve", "--json", str(tmp_path / "p.txt")]) == status
    assert [line["verdict"] for line in lines(capsys)] == verdicts


def test_steps_lead_from_the_givens_to_the_solution(tmp_path, capsys):
    puzzle = PUZZLES["Very hard"].translate(str.maketrans("0123456789", ".ABCDEFGHI"))
    (tmp_path / "p.txt").write_text(f"{puzzle}\n{'.' * 81}")
    assert main(["solve", "--steps", "--json", str(tmp_path / "p.txt")]) == 1
    solved, several = lines(capsys)
    assert (solved["difficulty"], several["difficulty"], several["steps"]) == ("Very hard", None, [])
    grid = [list(puzzle[start : start + 9]) for start in range(0, 81, 9)]
    for step in solved["steps"]:
        assert all(solved["solution"][row][column] != symbol for row, column, symbol in step["remove"])
        for row, column, symbol in step["place"]:
            grid[row][column] = symbol
    assert grid == solved["solution"] and any(step["remove"] for step in solved["steps"])
    main(["solve", "--steps", str(tmp_path / "p.txt")])
    assert f"Step 1. Hidden single: {solved['steps'][0]['message']}\n" in capsys.readouterr().out


def test_solve_numbers_several_puzzles_and_says_what_is_wrong_with_each(tmp_path, capsys):
    (tmp_path / "p.txt").write_text(f"11{'.' * 79}\n{'.' * 81}")
    main(["solve", str(tmp_path / "p.txt")])
    assert capsys.readouterr().out == (
        "Puzzle 1\nGivens clash at row 1, col 1; row 1, col 2.\n\nPuzzle 2\nIt has several solutions.\n\n"
    )


def test_the_stages_are_not_written_into_a_folder_that_holds_an_input(picture, tmp_path):
    (tmp_path / "a").mkdir()
    moved = picture.rename(tmp_path / "a" / "a.png")
    main(["read", str(moved), "--stages", str(tmp_path), "--set", "outline.least_grid=1", "--game", "sudoku"])
    assert list((tmp_path / "a").iterdir()) == [moved]
    assert any((tmp_path / "a-2").iterdir())


def test_an_overlay_that_cannot_be_written_is_an_error_after_the_result(picture, capsys):
    assert main(["read", str(picture), "--overlay", str(picture / "below-a-file")]) == 2
    printed = capsys.readouterr()
    assert ("Solved" in printed.out, "Could not write" in printed.err) == (True, True)


def test_with_no_display_a_picture_that_was_named_is_read_but_the_status_is_an_error(picture, monkeypatch, capsys):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(sys, "platform", "linux")
    assert main([str(picture)]) == 2
    assert "Solved" in capsys.readouterr().out


def test_with_no_display_the_sample_is_solved_in_the_terminal():
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run([sys.executable, MAIN], env=bare, capture_output=True, text=True)
    assert (done.returncode, "no display" in done.stderr) == (0, True)
    assert " ".join(draw.PUZZLE.solution[0][:3]) in done.stdout


def test_reading_imports_no_qt_and_turns_telemetry_off_before_onnxruntime(picture):
    script = f"""
import os, sys
def watch(event, arguments):
    assert not event.startswith("socket."), event
    if event == "import" and arguments[0] == "onnxruntime":
        print("telemetry off:", os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(watch)
from inspector.cli import main
assert main(["read", {str(picture)!r}]) == 0
heavy = "PySide6 av charset_normalizer imagecodecs msgspec mss pypdfium2 tifffile tqdm"
heavy += " pipeline.games.beacon pipeline.games.minesweeper pipeline.grid.game pipeline.live"
assert not set(heavy.split()) & set(sys.modules)
"""
    bare = {key: value for key, value in os.environ.items() if key != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run([sys.executable, "-c", script], env=bare, capture_output=True, text=True, check=True)
    assert "telemetry off: 1" in done.stdout


def test_a_grid_of_no_game_is_offered(tmp_path, capsys):
    save_picture(tmp_path / "a.png", drawn(digits(6, 8)))
    assert main(["read", str(tmp_path / "a.png")]) == 1
    assert capsys.readouterr().out.splitlines()[-1] == "Read it as a 6x8 grid: add --game grid."
