"""Taking frames from a camera or a video file."""

import threading
import time
from dataclasses import dataclass
from pathlib import Path

from inspector.jobs.live.recording import Recording
from inspector.jobs.live.slot import POLL_SECONDS, Slot
from pipeline.core.arrays import Rgb
from pipeline.live.video import Video

_MOST_LAG_SECONDS = 0.1  # A file that falls further behind than this does not hurry to catch up.
_USUAL_RATE = 30.0  # frames a second, until the source is open and says


@dataclass(frozen=True, eq=False)
class Captured:
    """A frame as it came from its source."""

    image: Rgb
    index: int
    time: float  # by the monotonic clock


class Capture:
    """Fills `frames` from a source. A file is played at its own rate, round and round."""

    def __init__(self, target: Path | int) -> None:
        self.target = target  # a file, or a camera's number
        self.frames: Slot[Captured] = Slot()
        self.recording = Recording()
        self.paused = False
        self.length = 0  # in frames; a camera has none
        self.rate = _USUAL_RATE
        self._seeks: Slot[int] = Slot()

    def seek(self, index: int) -> None:
        """Go on from this frame of a file. If it is paused, take just that one."""
        self._seeks.put(index)

    def run(self, stopped: threading.Event) -> None:
        with Video(self.target) as video:
            self.length = video.length
            self.rate = video.rate
            self._play(video, stopped)

    def _play(self, video: Video, stopped: threading.Event) -> None:
        """Pass on frames until stopped, obeying seeks and pauses. A file keeps to its own rate, and loops."""
        index = 0
        due = time.monotonic()
        while not stopped.is_set():
            wanted = self._seeks.take(POLL_SECONDS if self.paused else 0)
            if wanted is None and self.paused:
                continue
            if wanted is not None and wanted != index:
                index = wanted
                video.seek(index)
            image = video.read()
            if image is None:  # the end of a file
                index = 0
                video.seek(index)
                continue
            if not video.is_camera and not self.paused:
                due = max(due + 1 / video.rate, time.monotonic() - _MOST_LAG_SECONDS)
                stopped.wait(due - time.monotonic())
            self.frames.put(Captured(image, index, time.monotonic()))
            self.recording.write(image)
            index += 1
