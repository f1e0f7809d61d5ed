"""The last few seconds of a source that can't go back, kept so that they can be looked at and saved."""

import threading
from collections import deque
from dataclasses import dataclass

import cv2

from pipeline.core.arrays import Image, Rgb
from pipeline.live.tracker import Tracked

RECENT_SECONDS = 10
_MOST_BYTES = 150_000_000  # of the kept frames, with their readings
_BYTES_PER_CELL = 1000  # of a reading, beside its patch
_JPEG = ".jpg", (cv2.IMWRITE_JPEG_QUALITY, 92)  # finer than a webcam's own
_PNG = ".png", (cv2.IMWRITE_PNG_COMPRESSION, 1)


@dataclass(frozen=True, eq=False)
class KeptFrame:
    """A frame, compressed, with what was shown on it."""

    index: int
    seconds: float
    tracked: Tracked
    encoded: Image
    size: int  # in bytes, of what it does not share with the frame before

    @property
    def image(self) -> Rgb:
        image = cv2.imdecode(self.encoded, cv2.IMREAD_COLOR_RGB)
        assert image is not None
        return image


class RecentFrames:
    """The last few seconds, within a limit on memory. One thread may add while another reads."""

    def __init__(self, lossless: bool) -> None:
        self._format = _PNG if lossless else _JPEG
        self._frames: deque[KeptFrame] = deque()
        self._last_image: Rgb | None = None
        self._lock = threading.Lock()
        self.size = 0  # in bytes

    def add(self, index: int, seconds: float, image: Rgb, tracked: Tracked) -> None:
        last = self._frames[-1] if self._frames else None
        size = _size_of_new_readings(tracked, last.tracked if last else None)
        if last and image is self._last_image:
            encoded = last.encoded
        else:
            suffix, options = self._format
            _, encoded = cv2.imencode(suffix, cv2.cvtColor(image, cv2.COLOR_RGB2BGR), options)
            size += encoded.nbytes
        self._last_image = image
        with self._lock:
            self._frames.append(KeptFrame(index, seconds, tracked, encoded, size))
            self.size += size
            while len(self._frames) > 1 and self._holds_too_much():
                self.size -= self._frames.popleft().size

    def _holds_too_much(self) -> bool:
        return self.size > _MOST_BYTES or self._frames[-1].seconds - self._frames[0].seconds > RECENT_SECONDS

    def all(self) -> list[KeptFrame]:
        """The oldest first."""
        with self._lock:
            return list(self._frames)

    def nearest(self, index: int) -> KeptFrame | None:
        return min(self.all(), key=lambda kept: abs(kept.index - index), default=None)


def _size_of_new_readings(tracked: Tracked, before: Tracked | None) -> int:
    size = 0
    for board in tracked.boards:
        size += board.reading.outlines.nbytes
        if before is None or not any(board.reads_as(earlier) for earlier in before.boards):
            size += sum(cell.patch.nbytes + _BYTES_PER_CELL for cell in board.reading.cells.values())
    return size
