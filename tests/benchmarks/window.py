"""The real window: its start, a slider's delay, stalls, live video, memory and idling. Linux only."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from inspector.window.app import make_application
from inspector.window.main_window import Window
from models.training.generator.clips import film, hand_held, page_with
from models.training.generator.puzzles import make_puzzle
from pipeline.core.parameters import Slider
from pipeline.files.assets import SAMPLE
from pipeline.live.recorder import Recorder
from tests.benchmarks.common import enlarged_sample, timed
from tests.benchmarks.tracking import SHOT

_START = """
import inspector.cli, os
from inspector.window.app import make_application
from inspector.window.main_window import Window
from pipeline.files.assets import SAMPLE
app, window = make_application(), Window()
window.open_path(SAMPLE)
window.show()
window.session.ran.connect(lambda: (window.repaint(), os._exit(0 if window.session.reading else 1)))
app.exec()
"""
_BARE_START = (
    "from PySide6.QtWidgets import *; import cv2, onnxruntime, pyqtgraph; a = QApplication([]); QLabel().show()"
)
_FRAMES = 5000


def memory(kind: str = "VmRSS") -> float:
    return (
        next(int(line.split()[1]) for line in Path("/proc/self/status").read_text().splitlines() if kind in line) / 1024
    )


def spin(until: Callable[[], object], seconds: float = 60, every: int = 1) -> float:
    """Run the event loop. Returns the longest gap between the ticks of a timer, in milliseconds."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=every), [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if until() or ticks[-1] - ticks[0] > seconds:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return 1000 * max(ticks[index + 1] - ticks[index] for index in range(len(ticks) - 1))


def sliders(window: Window) -> None:
    session, medians = window.session, {}
    assert session.shown
    cold = session.shown.trace.ms

    def move(key: str, value: float) -> tuple[float, float]:
        """Milliseconds until the stage is repainted, and until the whole window is."""
        view, start, times = window.pane.view, time.perf_counter(), []
        session.editor.set(key, value)
        for done in (lambda: window.pane.view is not view or not session.busy, lambda: not session.busy):
            spin(done)
            QApplication.processEvents()  # the repaint
            times.append(1000 * (time.perf_counter() - start))
        return times[0], times[1]

    for key, parameter in session.shown.trace.game.parameters.items():
        if isinstance(parameter, Slider):
            session.selection.show_stage(key.partition(".")[0])
            start = float(str(session.shown.trace.value(key)))
            values = [parameter.nearest(start + steps * parameter.step) for steps in (1, 2, 1, 0, -1, -2, -1, 0, 1)]
            session.editor.begin_drag()
            medians[key] = np.median([move(key, value) for value in values], axis=0)
            session.editor.set(key, None)
            session.editor.end_drag()
            spin(lambda: not session.busy)
    for index, part in enumerate(("stage", "whole window")):
        ms, slowest = max((times[index], key) for key, times in medians.items())
        usual = statistics.median(times[index] for times in medians.values())
        print(f"slider to the repainted {part}, 12 MP: slowest median {ms:.0f} ms ({slowest}), usual {usual:.0f} ms")
    print(f"the first run's stages took {cold:.0f} ms")


def stalls(window: Window, folder: Path) -> None:
    quiet = spin(lambda: False, 2)
    window.sweep.sweep("threshold.window")
    spin(lambda: True)
    print(f"longest stall in a sweep: {spin(lambda: not window.sweep.background.busy):.0f} ms; at rest {quiet:.0f} ms")
    window.sweep.reject()
    folder.mkdir()
    for index in range(2000):
        (folder / f"{index}.jpg").symlink_to(SAMPLE)
    opening = timed(window.open_path, folder)
    spin(lambda: not window.session.busy)
    print(
        f"a folder of 2,000 opens in {opening:.0f} ms; longest stall while it is read: {spin(lambda: False, 8):.0f} ms"
    )
    window.folder.close()


def live(window: Window, clip: Path) -> None:
    with closing(Recorder(clip, 30)) as recorder:
        for frame, _ in film(*page_with(make_puzzle(0).sheet()), hand_held(SHOT, 120)):
            recorder.write(frame)
    window.open_path(clip)
    for frames in (500, _FRAMES // 2 - 500, _FRAMES // 2):
        spin(lambda: False, frames / 30, every=500)
        items = len(window.pane.canvas.scene().items())
        print(f"live, {frames} frames on:{window.live.figures.text()}, {memory():.0f} MB, {items} scene items")


def main() -> None:
    with TemporaryDirectory() as scratch:
        os.environ["GRIDLENS_DATA"] = scratch
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")
        ours, bare = (
            statistics.median(timed(subprocess.check_call, [sys.executable, "-c", s]) for _ in range(3))
            for s in (_START, _BARE_START)
        )
        print(f"start to the solved sample: {ours:.0f} ms; an empty window with the same libraries {bare:.0f} ms")
        photo, _app, window = enlarged_sample(Path(scratch), 12), make_application(), Window()
        window.show()
        empty = memory()
        window.open_path(photo)
        spin(lambda: not window.session.busy)
        spin(lambda: False, 1)
        used = time.process_time()
        spin(lambda: True, every=5000)
        print(f"idle: {1000 * (time.process_time() - used):.0f} ms of CPU in 5 s")
        sliders(window)
        print(f"memory with a 12 MP photo: {memory():.0f} MB, at most {memory('VmHWM'):.0f}; empty {empty:.0f} MB")
        stalls(window, Path(scratch) / "many")
        live(window, Path(scratch) / "clip.mp4")
        window.close()


if __name__ == "__main__":
    main()
