"""Frames from a video file."""

import os
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Rgb
from pipeline.core.sentences import count_of
from pipeline.files.errors import InputError
from pipeline.files.pictures import MEGAPIXEL
from pipeline.live.containers import is_cut_short
from pipeline.live.sources import FrameSource, believable_rate, silence_opencv

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm")
_MOST_FRAME_PIXELS = 36_000_000  # 8K
_MOST_BAD_IN_A_ROW = 300  # A read fails alike at a damaged frame and at the end, where trying again costs nothing.
_NEAR = 30  # frames. To decode so many is about as quick as to jump.
_SAME_TIME_MS = 0.5
_UNDECODED = -1  # the format in which OpenCV hands over packets


def for_opencv(path: Path) -> str:
    """OpenCV crashes on a name that is not UTF-8, unless it is given as bytes, which its type hints leave out."""
    return os.fsencode(path.resolve())  # type: ignore[return-value]


class Video(FrameSource):
    """A frame that can't be decoded is left out, but keeps its number."""

    def __init__(self, path: Path) -> None:
        silence_opencv()
        self._path = path
        self._is_cut_short = is_cut_short(path)
        self._capture = self._open()
        super().__init__(believable_rate(self._capture.get(cv2.CAP_PROP_FPS)))
        self.length = max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        self._bad_frames: set[int] = set()
        self._has_given_a_frame = False

    @property
    def seconds(self) -> float:
        return self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000

    @property
    def warning(self) -> str:
        sentences = []
        if self._is_cut_short:
            sentences.append("The file is cut short, so the end of the video is missing.")
        if self._bad_frames:
            frames = count_of(len(self._bad_frames), "frame")
            sentences.append(f"{frames} could not be decoded, starting at frame {min(self._bad_frames)}.")
        return " ".join(sentences)

    def count_frames(self) -> None:
        """Make `length` exact, by going through the file without decoding it. Its header may have no count."""
        self.length = len(self._times_ms) or self.length

    def read(self) -> Rgb | None:
        for bad_so_far in range(_MOST_BAD_IN_A_ROW):
            succeeded, bgr = self._capture.read()
            if succeeded:
                first_tried = self.index + 1
                self.index = first_tried + bad_so_far
                self._bad_frames.update(range(first_tried, self.index))
                self._has_given_a_frame = True
                return cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)
        if not self._has_given_a_frame:
            raise InputError("The video holds no frame that can be decoded.")
        self._capture.release()
        return None

    def seek(self, index: int) -> None:
        """Make this the frame that is read next."""
        before = index - 1
        is_just_ahead = 0 <= before - self.index <= _NEAR and self._capture.isOpened()
        if not is_just_ahead:
            self._jump_to_or_before(before)
        while self.index < before:
            self._capture.grab()
            self.index += 1

    def close(self) -> None:
        self._capture.release()

    def _jump_to_or_before(self, index: int) -> None:
        """OpenCV takes the rate to be constant, and may land anywhere. The frame's own time says where it did."""
        aim = index
        shortfall = _NEAR
        while aim > 0 and self._capture.isOpened():
            self._capture.set(cv2.CAP_PROP_POS_FRAMES, aim)
            landed = self._grab_and_identify()
            if landed is None:
                break
            if landed <= index:
                self.index = landed
                return
            aim -= shortfall
            shortfall *= 2
        self._capture.release()
        self._capture = self._open()
        self.index = -1

    def _grab_and_identify(self) -> int | None:
        """The next frame's number, if there is a frame and its time is that of no other."""
        if not self._capture.grab():
            return None
        at_that_time = np.flatnonzero(np.abs(self._times_ms - 1000 * self.seconds) < _SAME_TIME_MS)
        return int(at_that_time[0]) if len(at_that_time) == 1 else None

    @cached_property
    def _times_ms(self) -> Floats:
        """When each frame is shown. Those before the start are there only for decoding others."""
        packets = cv2.VideoCapture(for_opencv(self._path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, _UNDECODED])
        times = []
        while packets.grab():
            times.append(packets.get(cv2.CAP_PROP_POS_MSEC))
        packets.release()
        return np.sort([time for time in times if time >= 0])

    def _open(self) -> cv2.VideoCapture:
        capture = cv2.VideoCapture(for_opencv(self._path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        if not capture.isOpened():
            if self._is_cut_short:
                raise InputError("The video is damaged: its file is cut short, and what is left can't be played.")
            raise InputError("The video is damaged, or its codec is unknown.")
        pixels = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        if pixels > _MOST_FRAME_PIXELS:
            raise InputError(f"The video's frames are over the limit of {_MOST_FRAME_PIXELS // MEGAPIXEL} MP.")
        return capture
