"""Searching frames for boards: when it is worth it, and without holding up the frames that follow."""

from collections.abc import Sequence
from concurrent.futures import Executor, Future
from contextvars import copy_context
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Points
from pipeline.core.findings import Findings
from pipeline.core.game import Game
from pipeline.core.geometry import scaling, transform
from pipeline.core.parameters import Settings
from pipeline.core.search import MOST_RUNS
from pipeline.live.frames import VideoFrame
from pipeline.registry import examine

_RUNS = 4  # of a search while the picture moves: the next frame is a better try than a fifth guess
_MOST_FRAMES_SINCE = 16  # that are kept during a search. Of a longer one, they are spread evenly.

# Telling whether something new has come into view.
_THUMBNAIL_WIDTH = 160
_SMOOTHING = (3, 3)
_SURROUNDINGS = (7, 7)
_LEAST_DETAIL = 6  # grey levels from its surroundings, at a pixel that could be part of a board
_SLACK = np.ones((3, 3), np.uint8)  # What is off the board's plane moves a little differently, and is not new for that.
_LEAST_CHANGE = 8  # grey levels
_NEW_SHARE = 0.003  # of the frame: about the detail in a small board's last row


class Urgency(IntEnum):
    """How many frames may pass from one search to the next."""

    AT_ONCE = 1
    SOON = 3
    FOR_NEWCOMERS = 8
    AT_LEISURE = 90


class Report(NamedTuple):
    """What a search found, and some of the frames that have gone by since."""

    findings: Findings
    frames_since: list[VideoFrame]


class Scout:
    """Makes one search at a time. With an executor it is made there, and otherwise at once."""

    def __init__(self, executor: Executor | None) -> None:
        self._executor = executor
        self._search: Future[Findings] | None = None
        self._frames_waited = 0
        self._searched: VideoFrame | None = None
        self._searched_fully = False
        self._frames_since: list[VideoFrame] = []
        self._frames_apart = 1
        self._motion: Floats = np.eye(3)  # of the scene, since the frame that was searched

    @property
    def busy(self) -> bool:
        return self._search is not None

    def start_over(self) -> None:
        """Forget the last search and the one in hand, since the same frame would now be read differently."""
        if self._search:
            self._search.cancel()  # or a slider's drag would queue one for each value
        self._search = None
        self._searched = None

    def note(self, frame: VideoFrame, motion: Floats) -> None:
        """Take note of every frame. `motion` is the scene's since the frame before, as far as it is known."""
        self._motion = motion @ self._motion
        self._frames_waited += 1
        if self.busy and self._frames_waited % self._frames_apart == 0:
            self._frames_since.append(frame)
        if len(self._frames_since) >= _MOST_FRAMES_SINCE:
            self._frames_since = self._frames_since[1::2]
            self._frames_apart *= 2

    def start(self, frame: VideoFrame, is_still: bool, games: Sequence[Game], settings: Settings) -> None:
        """A frame that stands still gets all the runs that a picture gets, since there is no next one to try."""
        self._searched = frame
        self._searched_fully = is_still
        self._frames_waited = 0
        self._frames_since = []
        self._frames_apart = 1
        self._motion = np.eye(3)
        search = partial(examine, frame.image, games, settings, most_runs=MOST_RUNS if is_still else _RUNS)
        if self._executor:
            self._search = self._executor.submit(copy_context().run, search)  # with whatever watches long searches
        else:
            self._search = Future()
            self._search.set_result(search())

    def collect(self) -> Report | None:
        """None unless a search has just ended."""
        if self._search is None or not self._search.done():
            return None
        report = Report(self._search.result(), self._frames_since)
        self._search = None
        self._frames_since = []
        return report

    def is_due(self, frame: VideoFrame, urgency: Urgency, known: Sequence[Points]) -> bool:
        """`known` are the corners of the boards in which a search has nothing more to find."""
        if self.busy:
            return False
        if self._searched is None:
            return True
        if frame.equals(self._searched):
            return not self._searched_fully and urgency <= Urgency.SOON
        if self._frames_waited >= urgency:
            return True
        time_to_look_round = self._frames_waited % Urgency.FOR_NEWCOMERS == 0
        return time_to_look_round and _shows_something_new(frame, self._searched, self._motion, known)


def _shows_something_new(frame: VideoFrame, searched: VideoFrame, motion: Floats, known: Sequence[Points]) -> bool:
    """Whether, beside the known boards, it has detail that the searched frame did not have there."""
    if frame.image.shape != searched.image.shape:
        return True
    now = _thumbnail(frame)
    shrinking = scaling(now.shape[1] / frame.image.shape[1], now.shape[0] / frame.image.shape[0])
    in_thumbnail = shrinking @ motion @ np.linalg.inv(shrinking)
    before = cv2.warpPerspective(_thumbnail(searched), in_thumbnail, now.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    has_detail = cv2.absdiff(now, cv2.blur(now, _SURROUNDINGS)) > _LEAST_DETAIL
    darker = cv2.subtract(cv2.erode(before, _SLACK), now)
    lighter = cv2.subtract(now, cv2.dilate(before, _SLACK))
    has_changed = np.maximum(darker, lighter) > _LEAST_CHANGE
    is_new = (has_detail & has_changed).astype(np.uint8)
    for corners in known:
        cv2.fillConvexPoly(is_new, transform(shrinking, corners).round().astype(np.int32), (0,))
    return bool(is_new.mean() > _NEW_SHARE)


def _thumbnail(frame: VideoFrame) -> Gray:
    height, width = frame.small.shape
    size = _THUMBNAIL_WIDTH, max(round(height * _THUMBNAIL_WIDTH / width), 1)
    return cv2.blur(cv2.resize(frame.small, size, interpolation=cv2.INTER_AREA), _SMOOTHING)
