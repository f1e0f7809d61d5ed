"""What happened on each frame, as a few figures to plot."""

import threading
from enum import IntEnum
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Rgb
from pipeline.core.trust import assess
from pipeline.live.tracker import Tracked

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
