"""Frames from video files and cameras, and video files from frames."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from pipeline.core.arrays import Rgb
from pipeline.files.atomic import replacing
from pipeline.files.errors import InputError, explain

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm")
_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
_USUAL_RATE = 30.0
_MOST_FRAME_PIXELS = 36_000_000  # 8K
_CAMERA_SIZE = 1280, 720
_GRACE_SECONDS = 1.5  # A camera may fail a read or two as it wakes.
# Only plain video containers: a playlist could name a network address.
_SIGNATURES = ((4, b"ftyp"), (4, b"moov"), (4, b"mdat"), (4, b"wide"), (0, b"RIFF"), (0, b"\x1aE\xdf\xa3"))


def list_cameras() -> dict[int, str]:
    """Names by number. Empty also where the system can't list them."""
    names: dict[int, str] = {}
    for device in cv2.videoio_registry.enumerateDevices(cv2.CAP_ANY):
        names.setdefault(device.cam_idx, device.cam_name)
    return names


def ask_for_camera_permission(number: int) -> None:
    """macOS can show its prompt only for a camera that is opened on the main thread."""
    if sys.platform == "darwin":
        cv2.VideoCapture(number).release()


class Video:
    """A file, by its path, or a camera, by its number."""

    def __init__(self, target: Path | int) -> None:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        self.is_camera = isinstance(target, int)
        self._capture = _open_camera(target) if isinstance(target, int) else _open_file(target)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if 1 <= rate <= 240 else _USUAL_RATE
        self.length = 0 if self.is_camera else max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        self._last: Rgb | None = None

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
        fine, frame = self._capture.read()
        if not fine and self.is_camera:
            frame = self._recover()
        elif not fine:
            if self._last is None:
                raise InputError("The video holds no frame that can be decoded.")
            return None
        self._last = frame
        return cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)

    def _recover(self) -> Rgb:
        """After it is unplugged, a camera may go on "succeeding" with its last frame."""
        deadline = time.monotonic() + _GRACE_SECONDS
        while time.monotonic() < deadline:
            fine, frame = self._capture.read()
            if fine and (self._last is None or not np.array_equal(frame, self._last)):
                return frame
            time.sleep(0.03)
        if self._last is None:
            raise InputError("The camera gives no picture. Another program may be using it.")
        raise InputError("The camera has stopped. It may have been unplugged.")


def _open_camera(number: int) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(number)
    if not capture.isOpened():
        capture.release()
        if name := list_cameras().get(number):
            raise InputError(f"{name} is busy, or access to it was refused. Close other programs or allow access.")
        raise InputError(f"There is no camera {number}, or access to it was refused.")
    # Uncompressed, many webcams manage only ten frames a second at this size. V4L2 would queue four.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, _CAMERA_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _CAMERA_SIZE[1])
    capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)
    return capture


def _open_file(path: Path) -> cv2.VideoCapture:
    try:
        with path.open("rb") as file:
            head = file.read(16)
    except OSError as error:
        raise InputError(explain(error)) from None
    if not any(head.startswith(signature, at) for at, signature in _SIGNATURES):
        raise InputError("It is not an MP4, MOV, AVI, MKV or WebM video." if head else "The file is empty.")
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    if not capture.isOpened():
        raise InputError("The video is damaged, or its codec is unknown.")
    if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > _MOST_FRAME_PIXELS:
        raise InputError(f"The video's frames are over the limit of {_MOST_FRAME_PIXELS // 10**6} MP.")
    return capture


class Recorder:
    """Writes a video, which takes its name when it is closed. Every frame is given the size of the first."""

    def __init__(self, path: Path, rate: float) -> None:
        if path.suffix.lower() not in _CODECS:
            raise InputError(f"A video's name must end in one of {', '.join(_CODECS)}.")
        self.path, self._rate = path, rate
        self._writer: cv2.VideoWriter | None = None
        self._size, self._frames = (0, 0), 0
        self._stack = ExitStack()

    def write(self, frame: Rgb) -> None:
        if self._writer is None:
            self._size = frame.shape[1] // 2 * 2, frame.shape[0] // 2 * 2
            self._temporary = self._stack.enter_context(replacing(self.path))
            self._temporary.touch()  # so that a refusal comes with its reason
            codec = cv2.VideoWriter.fourcc(*_CODECS[self.path.suffix.lower()])
            self._writer = cv2.VideoWriter(str(self._temporary), codec, self._rate, self._size)
        self._writer.write(cv2.cvtColor(cv2.resize(frame, self._size), cv2.COLOR_RGB2BGR))
        self._frames += 1

    def close(self) -> None:
        with self._stack:
            if self._writer:
                self._writer.release()
                # OpenCV reports no failed write, so the file is checked before it replaces anything.
                if cv2.VideoCapture(str(self._temporary)).get(cv2.CAP_PROP_FRAME_COUNT) < 0.9 * self._frames:
                    raise InputError("The video could not be written. The disk may be full.")
        self._writer = None
