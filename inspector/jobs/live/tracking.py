"""Following the board through the captured frames, and drawing its answers on them."""

import queue
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import cv2

from inspector.jobs.live.capture import Capture, Captured
from inspector.jobs.live.slot import POLL_SECONDS, Slot
from pipeline.core.arrays import Rgb
from pipeline.core.corrections import Correction
from pipeline.core.parameters import Settings
from pipeline.live.tracked import placed
from pipeline.live.tracker import Tracked, Tracker
from pipeline.render.overlay import draw_overlay

_RECENT_FRAMES = 8  # about a quarter of a second, in which a hand is likely to have been still once
_MOST_REPEATS = 30  # of a paused frame: enough for the tracker to find a board and come to trust it
_SHARPNESS_SCALE = 0.5  # At full size, the sensor's noise would pass for detail.


@dataclass(frozen=True, eq=False)
class LiveFrame:
    """A frame with all that the tracker made of it."""

    captured: Captured
    tracked: Tracked
    overlaid: Rgb
    corrections: tuple[Correction, ...]  # at their places in this frame


class Tracking:
    """Fills `frames` from a capture. `notify` is called, on the tracking thread, when there is one to take."""

    def __init__(self, capture: Capture, settings: Settings, notify: Callable[[], None]) -> None:
        self.frames: Slot[LiveFrame] = Slot()
        self.recent: deque[LiveFrame] = deque(maxlen=_RECENT_FRAMES)
        self.concealed = False  # whether the answers are left off the overlay
        self._capture = capture
        self._notify = notify
        self._changes: queue.SimpleQueue[Callable[[Tracker], None]] = queue.SimpleQueue()
        self._reader = ThreadPoolExecutor(1)  # The tracker reads boards there, so that no frame waits for it.
        self._tracker = Tracker(settings, self._reader)
        self._latest: Captured | None = None
        self._repeats = 0  # of the latest frame
        self._caught_up = self._mark_end_of_queue()

    def change(self, change: Callable[[Tracker], None]) -> None:
        """Have the tracker's own thread do something to it."""
        self._changes.put(change)

    def sharpest(self) -> LiveFrame | None:
        """The sharpest of the last few frames, preferring those with a board. In a pause, the one on screen."""
        frames = list(self.recent)
        if self._capture.paused:
            frames = frames[-1:]
        with_a_board = [frame for frame in frames if frame.tracked.reading]
        return max(with_a_board or frames, key=_sharpness, default=None)

    def run(self, stopped: threading.Event) -> None:
        while not stopped.is_set():
            self.advance(self._capture.frames.take(POLL_SECONDS))

    def close(self, wait: bool) -> None:
        self._reader.shutdown(wait=wait, cancel_futures=True)

    def advance(self, fresh: Captured | None) -> None:
        """Track a new frame. Without one, a paused frame is tracked again for a while, so that its reading arrives."""
        while not self._changes.empty():
            change = self._changes.get()
            change(self._tracker)
            self._repeats = 0
        if fresh:
            self._latest = fresh
            self._repeats = 0
            self._track(fresh)
        elif self._latest and self._capture.paused and self._repeats < _MOST_REPEATS:
            self._repeat(self._latest)

    def _repeat(self, captured: Captured) -> None:
        """Repeats count only while the reader keeps up, so a slow machine gets as many readings as a fast one."""
        reader_kept_up = self._caught_up.done()
        self._track(captured)
        if reader_kept_up:
            self._repeats += 1
            self._caught_up = self._mark_end_of_queue()

    def _mark_end_of_queue(self) -> Future[None]:
        """A future that is done once the reader has finished all that it has now."""
        return self._reader.submit(lambda: None)

    def _track(self, captured: Captured) -> None:
        tracked = self._tracker.feed(captured.image)
        if tracked.reading is None:
            frame = LiveFrame(captured, tracked, captured.image, corrections=())
        else:
            reading = tracked.reading.without_answers() if self.concealed else tracked.reading
            overlaid = draw_overlay(captured.image, reading)
            frame = LiveFrame(captured, tracked, overlaid, placed(self._tracker.edits, reading.outlines))
        self.recent.append(frame)
        was_empty = self.frames.put(frame)
        if was_empty:  # Otherwise the last notification has yet to be acted on.
            self._notify()


def _sharpness(frame: LiveFrame) -> float:
    """The spread of the Laplacian, which blur flattens."""
    gray = cv2.cvtColor(frame.captured.image, cv2.COLOR_RGB2GRAY)
    small = cv2.resize(gray, None, fx=_SHARPNESS_SCALE, fy=_SHARPNESS_SCALE, interpolation=cv2.INTER_AREA)
    _, deviation = cv2.meanStdDev(cv2.Laplacian(small, cv2.CV_16S))
    return float(deviation[0, 0])
