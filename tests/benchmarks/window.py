"""The real window: its start, a slider's delay, stalls, live video, memory and idling. Linux only."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from inspector.window.app import make_application
from inspector.window.main_window import Window
from models.training.generator.clips import film, hand_held, page_with
from models.training.generator.puzzles import make_puzzle
from pipeline.core.parameters import Slider
from pipeline.files.assets import SAMPLE
from pipeline.live.recorder import Recorder
from tests.benchmarks.common import enlarged_sample, memory_mb, timed
from tests.benchmarks.tracking import SHOT

_START_TO_SOLVED = """
import gc, inspector.cli, os
gc.disable()  # as the command does
from inspector.window.app import make_application
from inspector.window.main_window import Window
from pipeline.files.assets import SAMPLE

def paint_and_leave():
    if window.session.current is None:  # The search goes on.
        return
    window.repaint()
    os._exit(0 if window.session.reading else 1)

application = make_application()
window = Window()
window.features.open_path(SAMPLE)
window.show()
window.session.ran.connect(paint_and_leave)
application.exec()
"""
_START_EMPTY = """
from PySide6.QtWidgets import *
import cv2, onnxruntime, pyqtgraph

application = QApplication([])
QLabel().show()
"""
_STARTS = 3  # of which the median is taken
_DRAG = (1, 2, 1, 0, -1, -2, -1, 0, 1)  # the places that a slider is moved to, in steps from its start
_IDLE_SECONDS = 5
_FOLDER_SIZE = 2000
_FRAMES_PER_SECOND = 30
_CLIP_FRAMES = 120  # one whole sway, so that it loops
_LIVE_STRETCHES = (500, 2000, 2500)  # frames from one report to the next


class _Delay(NamedTuple):
    """Milliseconds from a slider's move to a repaint."""

    stage: float
    whole_window: float


def run_until(done: Callable[[], bool], seconds: float = 60, tick_ms: int = 1) -> float:
    """Run the event loop, for `seconds` at most. Returns the longest gap between a timer's ticks, in milliseconds."""
    loop = QEventLoop()
    ticks = [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if done() or ticks[-1] - ticks[0] > seconds:
            loop.quit()

    timer = QTimer(interval=tick_ms)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return 1000 * max(later - earlier for earlier, later in pairwise(ticks))


def run_for(seconds: float, tick_ms: int = 1) -> float:
    return run_until(lambda: False, seconds, tick_ms)


def run_one_tick(tick_ms: int = 1) -> None:
    run_until(lambda: True, tick_ms=tick_ms)


def finish_run(window: Window) -> None:
    run_until(lambda: not window.session.busy)


def start_up() -> None:
    ours = _median_ms_of_script(_START_TO_SOLVED)
    bare = _median_ms_of_script(_START_EMPTY)
    print(f"start to the solved sample: {ours:.0f} ms; an empty window with the same libraries {bare:.0f} ms")


def _median_ms_of_script(script: str) -> float:
    return statistics.median(timed(subprocess.check_call, [sys.executable, "-c", script]) for _ in range(_STARTS))


def idle() -> None:
    run_for(seconds=1)  # What follows a run settles first.
    used_before = time.process_time()
    run_one_tick(1000 * _IDLE_SECONDS)  # More ticks would use the CPU themselves.
    print(f"idle: {1000 * (time.process_time() - used_before):.0f} ms of CPU in {_IDLE_SECONDS} s")


def sliders(window: Window) -> None:
    assert window.session.shown
    first_trace = window.session.shown.trace
    delays = {}
    for key, parameter in first_trace.game.parameters.items():
        if isinstance(parameter, Slider):
            delays[key] = _drag(window, key, parameter)
    _report_delays("stage", {key: delay.stage for key, delay in delays.items()})
    _report_delays("whole window", {key: delay.whole_window for key, delay in delays.items()})
    print(f"the first run's stages took {first_trace.ms:.0f} ms")


def _drag(window: Window, key: str, slider: Slider) -> _Delay:
    """Move a slider to and fro with its stage on show, and set it back. Returns the median delay."""
    session = window.session
    assert session.shown
    stage, _, _ = key.partition(".")
    session.selection.show_stage(stage)
    start = float(str(session.shown.trace.value(key)))
    session.editor.begin_drag()
    delays = [_move(window, key, slider.nearest(start + steps * slider.step)) for steps in _DRAG]
    session.editor.change(settings={})
    session.editor.end_drag()
    finish_run(window)
    return _Delay(
        stage=statistics.median(delay.stage for delay in delays),
        whole_window=statistics.median(delay.whole_window for delay in delays),
    )


def _move(window: Window, key: str, value: float) -> _Delay:
    old_view = window.features.view
    start = time.perf_counter()

    def ms_until_repainted(ready: Callable[[], bool]) -> float:
        run_until(ready)
        QApplication.processEvents()  # the repaint
        return 1000 * (time.perf_counter() - start)

    window.session.editor.set(key, value)
    return _Delay(
        stage=ms_until_repainted(lambda: window.features.view is not old_view or not window.session.busy),
        whole_window=ms_until_repainted(lambda: not window.session.busy),
    )


def _report_delays(part: str, ms_by_slider: dict[str, float]) -> None:
    slowest = max(ms_by_slider, key=lambda key: ms_by_slider[key])
    worst = ms_by_slider[slowest]
    usual = statistics.median(ms_by_slider.values())
    print(f"slider to the repainted {part}, 12 MP: slowest median {worst:.0f} ms ({slowest}), usual {usual:.0f} ms")


def sweep(window: Window) -> None:
    at_rest = run_for(seconds=2)
    window.features.tuning.sweep.sweep("threshold.window")
    run_one_tick()
    stall = run_until(lambda: not window.jobs.running)
    print(f"longest stall in a sweep: {stall:.0f} ms; at rest {at_rest:.0f} ms")
    window.features.tuning.sweep.reject()


def large_folder(window: Window, folder: Path) -> None:
    folder.mkdir()
    for index in range(_FOLDER_SIZE):
        (folder / f"{index}.jpg").symlink_to(SAMPLE)
    opening = timed(window.features.open_path, folder)
    finish_run(window)
    stall = run_for(seconds=8)
    print(f"a folder of {_FOLDER_SIZE:,} opens in {opening:.0f} ms; longest stall while it is read: {stall:.0f} ms")
    window.session.folder.close()


def live(window: Window, clip: Path) -> None:
    """Play a clip round and round, to see whether memory or the canvas's items pile up."""
    page, corners = page_with(make_puzzle(0).sheet())
    with closing(Recorder(clip, _FRAMES_PER_SECOND)) as recorder:
        for frame in film(page, corners, hand_held(SHOT, _CLIP_FRAMES)):
            recorder.write(frame.image)
    window.features.open_path(clip)
    for frames in _LIVE_STRETCHES:
        run_for(seconds=frames / _FRAMES_PER_SECOND, tick_ms=500)
        items = len(window.features.stages.pane.canvas.scene().items())
        figures = window.features.live.bar.figures.text()
        print(f"live, {frames} frames on:{figures}, {memory_mb():.0f} MB, {items} scene items")


def measure_open_window(scratch: Path) -> None:
    photo = enlarged_sample(scratch, megapixels=12)
    _application = make_application()
    window = Window()
    window.show()
    when_empty = memory_mb()
    window.features.open_path(photo)
    finish_run(window)
    idle()
    sliders(window)
    peak = memory_mb("VmHWM")
    print(f"memory with a 12 MP photo: {memory_mb():.0f} MB, at most {peak:.0f}; empty {when_empty:.0f} MB")
    sweep(window)
    large_folder(window, scratch / "many")
    live(window, scratch / "clip.mp4")
    window.close()


def main() -> None:
    with TemporaryDirectory() as scratch:
        os.environ["GRIDLENS_DATA"] = scratch
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")
        start_up()
        measure_open_window(Path(scratch))


if __name__ == "__main__":
    main()
