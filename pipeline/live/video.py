"""Frames from a video file or a camera."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from pipeline.core.arrays import Image, Rgb
from pipeline.files.errors import InputError, explain
from pipeline.files.pictures import MEGAPIXEL
from pipeline.live.cameras import open_camera

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm")
_USUAL_RATE = 30.0  # frames a second; it stands in for a stated rate outside these two
_LOWEST_RATE = 1
_HIGHEST_RATE = 240
_MOST_FRAME_PIXELS = 36_000_000  # 8K
_GRACE_SECONDS = 1.5  # A camera may fail a read or two as it wakes.
_RETRY_SECONDS = 0.03  # about one frame
_HEAD_BYTES = 16
# Each with its offset in the file. Only plain video containers are opened: a playlist could name a network address.
_SIGNATURES = {
    b"ftyp": 4,  # MP4 and MOV
    b"moov": 4,  # This and the next two begin older MOV files.
    b"mdat": 4,
    b"wide": 4,
    b"RIFF": 0,  # AVI
    b"\x1aE\xdf\xa3": 0,  # MKV and WebM
}


class Video:
    """A file, by its path, or a camera, by its number."""

    def __init__(self, target: Path | int) -> None:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        self.is_camera = isinstance(target, int)
        if isinstance(target, int):
            self._capture = open_camera(target)
            self.length = 0  # in frames; 0 if it is not known
        else:
            self._capture = _open_file(target)
            self.length = max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if _LOWEST_RATE <= rate <= _HIGHEST_RATE else _USUAL_RATE
        self._last_bgr: Image | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._capture.release()

    def __iter__(self) -> Iterator[Rgb]:
        while (frame := self.read()) is not None:
            yield frame

    def seek(self, index: int) -> None:
        self._capture.set(cv2.CAP_PROP_POS_FRAMES, index)

    def read(self) -> Rgb | None:
        """The next frame, or None at a file's end."""
        succeeded, bgr = self._capture.read()
        if not succeeded:
            if self.is_camera:
                bgr = self._wait_for_new_frame()
            elif self._last_bgr is None:
                raise InputError("The video holds no frame that can be decoded.")
            else:
                return None
        self._last_bgr = bgr
        return cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)

    def _wait_for_new_frame(self) -> Image:
        """The same frame again will not do: after it is unplugged, a camera may go on "succeeding" with its last."""
        deadline = time.monotonic() + _GRACE_SECONDS
        while time.monotonic() < deadline:
            succeeded, bgr = self._capture.read()
            if succeeded and not self._is_repeat(bgr):
                return bgr
            time.sleep(_RETRY_SECONDS)
        if self._last_bgr is None:
            raise InputError("The camera gives no picture. Another program may be using it.")
        raise InputError("The camera has stopped. It may have been unplugged.")

    def _is_repeat(self, bgr: Image) -> bool:
        return self._last_bgr is not None and np.array_equal(bgr, self._last_bgr)


def _open_file(path: Path) -> cv2.VideoCapture:
    _check_signature(path)
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    if not capture.isOpened():
        raise InputError("The video is damaged, or its codec is unknown.")
    pixels = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    if pixels > _MOST_FRAME_PIXELS:
        raise InputError(f"The video's frames are over the limit of {_MOST_FRAME_PIXELS // MEGAPIXEL} MP.")
    return capture


def _check_signature(path: Path) -> None:
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise InputError(explain(error)) from None
    if not head:
        raise InputError("The file is empty.")
    if not any(head.startswith(signature, offset) for signature, offset in _SIGNATURES.items()):
        raise InputError("It is not an MP4, MOV, AVI, MKV or WebM video.")
