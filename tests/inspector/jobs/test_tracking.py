import time
from pathlib import Path

from inspector.jobs.live.capture import Capture, Captured
from inspector.jobs.live.tracking import Tracking
from pipeline.live import tracker
from tests.boards import PUZZLE
from tests.pipeline.live.test_tracker import STILL, frames


def test_a_paused_frame_is_read_however_slow_the_reader_is_and_then_left_alone(gate, monkeypatch):
    monkeypatch.setattr(tracker, "search", gate.behind(tracker.search))
    capture = Capture(Path("never opened.mp4"))
    capture.paused = True
    tracking = Tracking(capture, {}, notify=lambda: None)
    tracking.advance(Captured(frames(PUZZLE, [STILL])[0], index=0, time=0))
    for _ in range(50):
        tracking.advance(None)
    gate.set()
    while tracking.frames.take():
        time.sleep(0.005)  # Spinning would only slow the reader.
        tracking.advance(None)
    tracking.close(wait=True)
    assert tracking.recent[-1].tracked.reading.board.solution == PUZZLE.solution
    assert tracking.recent[-1].tracked.hint == ""
