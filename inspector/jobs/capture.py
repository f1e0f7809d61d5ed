"""The threads of live video: one takes frames, one tracks them. Each hands on only its newest. No Qt."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import cv2

from pipeline.core.arrays import Rgb
from pipeline.core.corrections import Correction
from pipeline.core.parameters import Settings
from pipeline.files.errors import InputError, explain
from pipeline.live.tracked import placed
from pipeline.live.tracker import Tracked, Tracker
from pipeline.live.video import Recorder, Video
from pipeline.render.overlay import draw_overlay

T = TypeVar("T")
_FREEZE_AMONG = 8  # frames
_RELEASE_SECONDS = 1.0  # A driver can block for ten. After this long its thread is left to finish alone.


class Slot(Generic[T]):
    """Holds one item. A new one replaces it."""

    def __init__(self) -> None:
        self._filled = threading.Condition()
        self._item: T | None = None

    def put(self, item: T) -> bool:
        """Returns whether it was empty."""
        with self._filled:
            empty, self._item = self._item is None, item
            self._filled.notify()
        return empty

    def take(self, timeout: float = 0) -> T | None:
        with self._filled:
            self._filled.wait_for(lambda: self._item is not None, timeout)
            item, self._item = self._item, None
        return item


@dataclass(frozen=True, eq=False)
class Captured:
    image: Rgb
    index: int
    time: float


@dataclass(frozen=True, eq=False)
class LiveFrame:
    captured: Captured
    tracked: Tracked
    overlaid: Rgb
    corrections: tuple[Correction, ...]


class Feed:
    """`notify` is called, from another thread, when `frames` or `notices` has something new."""

    def __init__(self, target: Path | int, settings: Settings, notify: Callable[[], None]) -> None:
        self.target, self._notify = target, notify
        self.frames: Slot[LiveFrame] = Slot()
        self.notices: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.failure: Exception | None = None
        self.length, self.rate = 0, 30.0
        self.paused = self.concealed = False
        self.recorder: Recorder | None = None
        self._recent: deque[LiveFrame] = deque(maxlen=_FREEZE_AMONG)
        self._captured: Slot[Captured] = Slot()
        self._seeks: Slot[int] = Slot()
        self._orders: queue.SimpleQueue[Callable[[Tracker], None]] = queue.SimpleQueue()
        self._recording, self._stopped = threading.Lock(), threading.Event()
        self._reader = ThreadPoolExecutor(1)
        self._tracker = Tracker(settings, self._reader)
        self._threads = [
            threading.Thread(target=self._guard, args=(f,), daemon=True) for f in (self._capture, self._track)
        ]
        for thread in self._threads:
            thread.start()

    def stop(self, wait: bool = False) -> None:
        """With `wait`, gives the camera a moment to be released, as is wanted before quitting."""
        self._stopped.set()
        self._threads[1].join()
        self._reader.shutdown(wait=wait, cancel_futures=True)
        self.record(None)
        self._threads[0].join(_RELEASE_SECONDS if wait else 0.1)

    def seek(self, index: int) -> None:
        self._seeks.put(index)

    def order(self, change: Callable[[Tracker], None]) -> None:
        """Have the tracker's own thread do something to it."""
        self._orders.put(change)

    def record(self, recorder: Recorder | None) -> None:
        """Finish any recording, and start this one."""
        with self._recording:
            finished, self.recorder = self.recorder, recorder
        if finished:
            try:
                finished.close()
            except (OSError, InputError) as error:
                self.notices.put(f"Could not save {finished.path.name}. {error}")

    def sharpest(self) -> LiveFrame | None:
        """Of the last few frames, or the one on screen if it is paused. One that shows a board is preferred."""
        recent = list(self._recent)[-1 if self.paused else 0 :]
        return max(recent, key=lambda f: (bool(f.tracked.reading), _sharpness(f.captured.image)), default=None)

    def _guard(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:  # noqa: BLE001 (the window reports it)
            self.failure = error
            if not self._stopped.is_set():
                self._notify()

    def _capture(self) -> None:
        with Video(self.target) as video:
            self.length, self.rate = video.length, video.rate
            index, due = 0, time.monotonic()
            while not self._stopped.is_set():
                wanted = self._seeks.take(0.03 if self.paused else 0)
                if wanted is None and self.paused:
                    continue
                if wanted is not None and wanted != index:
                    video.seek(index := wanted)
                if (image := video.read()) is None:
                    video.seek(index := 0)  # A file plays round and round.
                    continue
                if not video.is_camera and not self.paused:
                    due = max(due + 1 / video.rate, time.monotonic() - 0.1)
                    self._stopped.wait(due - time.monotonic())
                self._captured.put(Captured(image, index, time.monotonic()))
                self._write(image)
                index += 1

    def _write(self, image: Rgb) -> None:
        with self._recording:
            try:
                if self.recorder:
                    self.recorder.write(image)
            except OSError as error:
                self.notices.put(f"Could not record. {explain(error)}")
                self.recorder = None

    def _track(self) -> None:
        captured, repeats = None, 0
        while not self._stopped.is_set():
            fresh = self._captured.take(0.03)
            while not self._orders.empty():
                self._orders.get()(self._tracker)
                repeats = 0
            captured, repeats = (fresh, 0) if fresh else (captured, repeats + 1)
            # A paused frame is fed again for a while, so that its reading arrives.
            if captured and (fresh or (self.paused and repeats < self.rate)):
                tracked = self._tracker.feed(captured.image)
                reading = tracked.reading.without_answers() if tracked.reading and self.concealed else tracked.reading
                overlaid = draw_overlay(captured.image, reading) if reading else captured.image
                edits = placed(self._tracker.edits, reading.outlines) if reading else ()
                self._recent.append(frame := LiveFrame(captured, tracked, overlaid, edits))
                if self.frames.put(frame):
                    self._notify()


def _sharpness(image: Rgb) -> float:
    gray = cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return float(cv2.meanStdDev(cv2.Laplacian(gray, cv2.CV_16S))[1][0, 0])
