import json
import subprocess
import sys
import time
import weakref
from contextlib import closing

import cv2
import numpy as np
import pytest
from PySide6.QtCore import Qt

import pipeline
from inspector.cli import main
from pipeline.live import tracker
from pipeline.live.recorder import Recorder
from pipeline.live.video import Video
from tests.boards import PUZZLE
from tests.inspector.camera import FakeCamera
from tests.inspector.waiting import CEILING_SECONDS
from tests.pipeline.live.test_tracker import STILL, frames

FRAMES = frames(PUZZLE, [STILL] * 12)


@pytest.fixture
def camera(window, monkeypatch):
    fake = FakeCamera(FRAMES)
    real = cv2.VideoCapture

    def open_capture(target, *more):
        return fake.open() if isinstance(target, int) else real(target, *more)

    monkeypatch.setattr(cv2, "VideoCapture", open_capture)
    monkeypatch.setattr("inspector.features.live.ask_for_camera_permission", lambda _: None)
    yield fake
    fake.unblock()  # before the window closes


@pytest.fixture
def clip(tmp_path):
    with closing(Recorder(tmp_path / "clip.avi", 30)) as recorder:
        for frame in FRAMES:
            recorder.write(frame)
    return recorder.path


def wait_for_solution(qtbot, window):
    def solved():
        shown = window.session.shown
        return bool(shown and shown.subject.live and shown.subject.reading and shown.reading.board.solution)

    qtbot.waitUntil(solved)
    assert window.session.reading.board.solution == PUZZLE.solution


def test_stages_and_sliders_work_while_live_and_space_freezes_with_corrections(qtbot, window, camera):
    window.menus.actions["Camera"].trigger()
    wait_for_solution(qtbot, window)
    window.session.selection.show_stage("threshold")
    window.settings.controls["threshold.offset"].slider.setValue(8)
    qtbot.waitUntil(lambda: window.session.shown.trace.value("threshold.offset") == 8)
    wait_for_solution(qtbot, window)
    row, column = PUZZLE.blanks[0]
    window.session.correct((row, column), token=PUZZLE.solution[row][column])
    recent = window.live.feed.tracking.recent  # Any of them may be the one that is frozen.
    qtbot.waitUntil(lambda: all(frame.corrections for frame in list(recent)))
    qtbot.waitUntil(lambda: window.session.reading.cells[row, column].origin == "corrected")
    qtbot.waitUntil(lambda: "frames/s" in window.live_controls.bar.figures.text())
    qtbot.keyClick(window.result.board, Qt.Key.Key_Space)
    window.settle()
    assert (window.session.subject.name, window.live.feed) == ("Frozen frame", None)
    assert window.session.reading.cells[row, column].origin == "corrected"
    qtbot.waitUntil(lambda: camera.holders == 0)


def test_freezing_takes_the_sharpest_recent_frame(qtbot, window, camera):
    camera.frames = [FRAMES[0], *(cv2.blur(frame, (4, 4)) for frame in FRAMES[1:3])]
    window.live.start(0)
    wait_for_solution(qtbot, window)
    camera.flows.clear()
    for image in camera.frames:  # One by one, since a tracker that is behind skips frames.
        camera.by_hand.put(image)
        qtbot.waitUntil(lambda image=image: np.array_equal(window.live.view.frame.captured.image, image))
    window.live.freeze()
    window.settle()
    assert np.array_equal(window.session.subject.image, FRAMES[0])


def test_frames_keep_coming_while_a_stage_is_stuck(qtbot, window, camera, gate, monkeypatch):
    monkeypatch.setattr(tracker, "search", gate.behind(tracker.search))
    window.live.start(0)
    qtbot.waitUntil(lambda: bool(window.live.view.frame) and window.live.view.frame.captured.index > 15)
    assert window.live.view.frame.tracked.reading is None
    gate.set()
    wait_for_solution(qtbot, window)


def test_frames_are_let_go_without_the_garbage_collector(qtbot, window, camera):
    window.live.start(0)
    wait_for_solution(qtbot, window)
    frame = window.live.view.frame
    shown = window.session.shown
    pictures = [weakref.ref(image) for image in (frame.captured.image, frame.overlaid, shown.subject.image)]
    items = len(window.pane.canvas.scene().items())
    del frame, shown
    qtbot.waitUntil(lambda: all(picture() is None for picture in pictures))
    assert len(window.pane.canvas.scene().items()) == items


def test_a_missing_camera_keeps_the_users_work_and_retry_works(qtbot, window, camera):
    window.session.correct((0, 0), token="1")
    camera.present = False
    window.live.start(0)
    qtbot.waitUntil(lambda: "no camera 0" in window.notice.label.text())
    window.settle()
    assert window.session.reading.cells[0, 0].origin == "corrected"
    camera.present = True
    window.notice.retry.click()
    wait_for_solution(qtbot, window)


def test_an_unplugged_camera_is_reported_though_it_repeats_its_last_frame(qtbot, window, camera):
    window.live.start(0)
    wait_for_solution(qtbot, window)
    camera.unplug()
    qtbot.waitUntil(lambda: "unplugged" in window.notice.label.text())
    window.settle()
    assert window.notice.retry.isVisible()
    assert window.session.subject.name == "Frozen frame"
    camera.plug_in()
    window.notice.retry.click()
    wait_for_solution(qtbot, window)


def assert_it_is_reported_and_can_be_cancelled(qtbot, window, camera, words):
    qtbot.waitUntil(lambda: words in window.notice.label.text())
    window.menus.actions["Stop"].trigger()
    window.settle()
    assert window.session.shown.subject.name == "plain.png"
    camera.unblock()
    qtbot.waitUntil(lambda: camera.holders == 0)


def test_a_camera_that_blocks_as_it_opens(qtbot, window, camera, monkeypatch):
    monkeypatch.setattr("inspector.jobs.watchdog.SILENCE_MS", 0)
    camera.opens.clear()
    window.live.start(0)
    assert_it_is_reported_and_can_be_cancelled(qtbot, window, camera, "slow to open")


def test_a_camera_that_blocks_later(qtbot, window, camera, monkeypatch):
    window.live.start(0)
    wait_for_solution(qtbot, window)
    monkeypatch.setattr("inspector.jobs.watchdog.SILENCE_MS", 0)
    camera.flows.clear()
    camera.by_hand.put(FRAMES[0])  # The silence counts from this last frame.
    assert_it_is_reported_and_can_be_cancelled(qtbot, window, camera, "stopped sending")


def test_quitting_releases_the_camera_and_finishes_a_recording(qtbot, window, camera, answer_dialogs, tmp_path):
    camera.flows.clear()
    window.live.start(0)
    answer_dialogs(tmp_path / "kept.mp4")
    window.menus.actions["Record"].trigger()
    camera.flows.set()
    wait_for_solution(qtbot, window)
    window.close()
    assert camera.holders == 0
    with Video(tmp_path / "kept.mp4") as video:
        assert pipeline.read(video.read()).boards[0].cells == PUZZLE.givens


def test_a_file_can_be_paused_stepped_scrubbed_and_mirrored(qtbot, window, clip):
    window.open_path(clip)
    wait_for_solution(qtbot, window)
    live = window.live
    actions = window.menus.actions
    actions["Pause"].trigger()
    paused_at = time.monotonic()
    live.feed.capture.seek(2)  # Frames that were on their way still arrive, and move the scrubber. This one is last.
    qtbot.waitUntil(lambda: live.view.frame.captured.index == 2 and live.view.frame.captured.time >= paused_at)
    window.live_controls.bar.scrubber.setValue(5)
    qtbot.waitUntil(lambda: live.view.frame.captured.index == 5)
    actions["Step"].trigger()
    qtbot.waitUntil(lambda: live.view.frame.captured.index == 6 and not live.view.hint)
    before = live.view.grab().toImage().flipped(Qt.Orientation.Horizontal)
    actions["Mirror"].trigger()
    after = live.view.grab().toImage()
    assert np.abs(np.array(before.constBits(), int) - np.array(after.constBits(), int)).mean() < 2


def test_track_prints_every_frame_and_writes_the_overlay(clip, tmp_path, capsys):
    assert main(["track", "--json", str(clip), "--out", str(tmp_path / "out.mp4")]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line["frame"] for line in lines] == list(range(12))
    assert lines[-1]["boards"][0]["solution"] == [list(row) for row in PUZZLE.solution]
    with Video(tmp_path / "out.mp4") as video:
        assert pipeline.read(list(video)[-1]).boards[0].cells == PUZZLE.solution


def test_track_refuses_what_it_cannot_do(clip, picture, capsys):
    assert main(["track", str(clip), "--out", str(clip)]) == main(["track", str(picture)]) == 2
    errors = capsys.readouterr().err
    assert "not overwritten" in errors and "not an MP4" in errors


def test_quitting_during_capture_or_a_run_exits_cleanly(clip, picture):
    script = f"""
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from inspector.window.main_window import Window
from inspector.jobs.live import feed
import gc
gc.disable()
feed.RELEASE_SECONDS_AT_EXIT = {CEILING_SECONDS}
app = QApplication([])
for turn in range(20):
    window = Window()
    window.open_path(Path({str(clip)!r} if turn % 2 else {str(picture)!r}))
    window.show()
    QTimer.singleShot(5 * turn, window.close)
    app.exec()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)
