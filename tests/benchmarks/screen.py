"""`gridlens track --screen` on the real sgt-mines and sgt-solo, which are played in an X server of their own."""

import json
import os
import queue
import shutil
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import cv2
import numpy as np

import pipeline
from pipeline.core.geometry import UNIT_SQUARE, homography, transform
from pipeline.live.screen import Screen, ScreenPart
from tests.benchmarks.common import GRIDLENS, timed

Board = dict[str, Any]  # as in the JSON

_PATH = f"{os.environ['PATH']}{os.pathsep}/usr/games"
_PROGRAMS = ("Xvfb", "xdotool", "sgt-mines", "sgt-solo")
_MOVES = 8
_PATIENCE_SECONDS = 30
_PAUSE_SECONDS = 0.5  # as a player thinks


@contextmanager
def running(*command: str) -> Iterator[subprocess.Popen[str]]:
    environment = {**os.environ, "PATH": _PATH, "NO_AT_BRIDGE": "1", "GSETTINGS_BACKEND": "memory"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def own_display(size: str = "1024x768") -> Iterator[None]:
    with running("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{size}x24") as server:
        assert server.stdout
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        for name in ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
            os.environ.pop(name, None)
        yield


def xdotool(*arguments: object) -> None:
    subprocess.run(["xdotool", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL, timeout=_PATIENCE_SECONDS)


def click(board: Board, row: int, column: int) -> None:
    rows, columns = np.shape(board["cells"])
    to_screen = homography(UNIT_SQUARE * (columns, rows), np.array(board["corners"]))
    x, y = transform(to_screen, np.array([column + 0.5, row + 0.5])).round().astype(int)
    xdotool("mousemove", x, y, "click", "--delay", 0, 1)


class Watcher:
    """The command's output, as it comes."""

    def __init__(self, command: subprocess.Popen[str]) -> None:
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=lambda: [self._lines.put(line) for line in command.stdout or ()], daemon=True).start()

    def wait_for(self, condition: Callable[[Board], object]) -> tuple[Board, float]:
        """The first main board with an answer that meets the condition, and the milliseconds until it came."""
        start = time.perf_counter()
        while time.perf_counter() - start < _PATIENCE_SECONDS:
            line = json.loads(self._lines.get(timeout=_PATIENCE_SECONDS))
            if not line["hint"] and condition(line["boards"][0]):
                return line["boards"][0], 1000 * (time.perf_counter() - start)
        raise TimeoutError(f"It did not follow the game. Its last hint: {line['hint']!r}")


def reading_ms(game: str) -> float:
    """What it takes to read the screen as it is."""
    with Screen(ScreenPart()) as screen:
        image = screen.read()
    return statistics.median(timed(lambda: pipeline.read(image, game=game)) for _ in range(5))


def report(what: str, delays: list[float], game: str) -> None:
    reading = reading_ms(game)
    print(
        f"{what}: followed in {statistics.median(delays):.0f} ms, at worst {max(delays):.0f}; a reading {reading:.0f}"
    )


def mines(watcher: Watcher) -> None:
    """Open the cells that it calls safe."""
    xdotool("mousemove", 150, 170, "click", 1)
    board, _ = watcher.wait_for(lambda board: board.get("safe"))
    delays = []
    while board["safe"] and len(delays) < _MOVES:
        time.sleep(_PAUSE_SECONDS)
        row, column = board["safe"][0]
        click(board, row, column)
        board, delay = watcher.wait_for(partial(_is_opened, row, column))
        assert board["cells"][row][column] != "*", "A cell that was called safe held a mine."
        delays.append(delay)
    report(f"sgt-mines, {len(delays)} safe cells opened", delays, "minesweeper")


def _is_opened(row: int, column: int, board: Board) -> bool:
    """A cell that is only pressed looks like a 0 too, but a real one opens its neighbours."""
    around = np.array(board["cells"])[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    token = board["cells"][row][column]
    return token in "12345678*" or (token == "0" and "e" not in around)


def solo(watcher: Watcher) -> None:
    """Type in its solution, and then start a new game."""
    board, _ = watcher.wait_for(lambda board: board.get("solution"))
    solution = board["solution"]
    delays = []
    for row, column in np.argwhere(np.array(board["cells"]) == ".")[:_MOVES].tolist():
        click(board, row, column)
        time.sleep(_PAUSE_SECONDS)
        xdotool("key", "--delay", 0, solution[row][column])
        board, delay = watcher.wait_for(lambda board, r=row, c=column: board["cells"][r][c] == solution[r][c])
        assert board["solution"] == solution and not board["mistakes"]
        delays.append(delay)
    xdotool("key", "--delay", 0, "n")
    _, delay = watcher.wait_for(lambda board: board["solution"] != solution)
    report(f"sgt-solo, {len(delays)} symbols typed", delays, "sudoku")
    print(f"sgt-solo, a new game: followed in {delay:.0f} ms")


def main() -> None:
    if missing := [program for program in _PROGRAMS if not shutil.which(program, path=_PATH)]:
        print(f"Skipped, for want of {', '.join(missing)}.")
        return
    cv2.setNumThreads(1)
    for play, program, game_id in ((mines, "sgt-mines", "16x16n40#1"), (solo, "sgt-solo", "3x3#1")):
        with own_display(), running(program, game_id) as game:
            xdotool("search", "--sync", "--onlyvisible", "--pid", game.pid)
            with running(*GRIDLENS, "track", "--screen", "--json") as command:
                play(Watcher(command))


if __name__ == "__main__":
    main()
