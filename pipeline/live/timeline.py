"""What happened on each frame: a few figures to plot and, for a source that can't go back, the frames themselves."""

import threading
from collections import deque
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Image, Rgb
from pipeline.core.trust import assess
from pipeline.live.tracker import Tracked

RECENT_SECONDS = 10
_MOST_BYTES = 150_000_000  # of the kept frames, with their readings
_BYTES_PER_CELL = 1000  # of a reading, beside its patch
_JPEG = ".jpg", (cv2.IMWRITE_JPEG_QUALITY, 92)  # finer than a webcam's own
_PNG = ".png", (cv2.IMWRITE_PNG_COMPRESSION, 1)
_SHARPNESS_SCALE = 0.5  # At full size, the sensor's noise would pass for detail.


class State(IntEnum):
    """How far the main board had come."""

    NO_BOARD = 0
    NO_ANSWER = 1
    TO_CHECK = 2  # It has an answer, and concerns.
    OK = 3


class Figures(NamedTuple):
    """Those of one frame. They are also the columns of `Timeline.table`."""

    state: float
    sharpness: float
    doubt: float  # the cells that are doubtful or unseen
    ms: float  # that tracking it took
    seconds: float  # its time on the source's clock


def figures_of(image: Rgb, tracked: Tracked, ms: float, seconds: float) -> Figures:
    reading = tracked.reading
    if reading is None:
        return Figures(State.NO_BOARD, sharpness_of(image), 0, ms, seconds)
    trust = assess(reading)
    state = State.OK if trust.status == "ok" else State.TO_CHECK
    doubt = len({*reading.board.doubtful, *reading.board.unseen})
    return Figures(state if trust.allows_answer else State.NO_ANSWER, sharpness_of(image), doubt, ms, seconds)


def sharpness_of(image: Rgb) -> float:
    """The spread of the Laplacian, which blur flattens."""
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    if min(gray.shape) * _SHARPNESS_SCALE >= 1:
        gray = cv2.resize(gray, None, fx=_SHARPNESS_SCALE, fy=_SHARPNESS_SCALE, interpolation=cv2.INTER_AREA)
    _, deviation = cv2.meanStdDev(cv2.Laplacian(gray, cv2.CV_16S))
    return float(deviation[0, 0])


class Timeline:
    """The figures of the last `length` frames, which for a file is all. One thread may add while another reads."""

    def __init__(self, length: int) -> None:
        self._rows = np.full((max(length, 1), len(Figures._fields)), np.nan, np.float32)  # a ring
        self._end = len(self._rows)
        self._lock = threading.Lock()

    @property
    def span(self) -> range:
        """The frames that it has room for."""
        end = self._end
        return range(end - len(self._rows), end)

    def add(self, index: int, figures: Figures) -> None:
        with self._lock:
            coming_round = np.arange(self._end, index + 1)
            self._rows[coming_round % len(self._rows)] = np.nan
            self._end = max(self._end, index + 1)
            if index in self.span:
                self._rows[index % len(self._rows)] = figures

    def at(self, index: int) -> Figures | None:
        """None for a frame that was not tracked."""
        with self._lock:
            row = self._rows[index % len(self._rows)]
            return Figures(*row.tolist()) if index in self.span and not np.isnan(row).any() else None

    def table(self) -> Floats:
        """A row for each frame of the span, with NaN for those that were not tracked."""
        with self._lock:
            return np.roll(self._rows, -self.span.start, axis=0)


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
