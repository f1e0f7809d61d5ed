"""Video files from frames."""

from contextlib import ExitStack
from pathlib import Path

import cv2

from pipeline.core.arrays import Rgb
from pipeline.files.atomic import replacing
from pipeline.files.errors import InputError
from pipeline.live.video import for_opencv

_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
_RATE_DIGITS = 2  # With more, a high rate needs a finer clock than MPEG-4 has, and nothing is written.
_LEAST_SHARE_COUNTED = 0.9  # Some containers' count of frames is only an estimate, from their duration.


class Recorder:
    """Writes a video, which takes its name when it is closed. Every frame is given the size of the first."""

    def __init__(self, path: Path, rate: float) -> None:
        if path.suffix.lower() not in _CODECS:
            raise InputError(f"A video's name must end in one of {', '.join(_CODECS)}.")
        self.path = path
        self._rate = round(rate, _RATE_DIGITS)
        self._writer: cv2.VideoWriter | None = None  # until the first frame
        self._size = (0, 0)
        self._frames = 0
        self._replacement = ExitStack()  # Leaving it gives the temporary file its name, or after an error removes it.

    def write(self, frame: Rgb) -> None:
        if self._writer is None:
            self._writer = self._start(frame)
        resized = cv2.resize(frame, self._size)
        self._writer.write(cv2.cvtColor(resized, cv2.COLOR_RGB2BGR))
        self._frames += 1

    def close(self) -> None:
        with self._replacement:
            if self._writer:
                self._writer.release()
                self._check_file()
        self._writer = None

    def _start(self, first_frame: Rgb) -> cv2.VideoWriter:
        height, width = first_frame.shape[:2]
        self._size = (width - width % 2, height - height % 2)  # The codecs need even sides.
        self._temporary = self._replacement.enter_context(replacing(self.path))
        self._temporary.touch()  # so that a refusal comes with its reason
        codec = cv2.VideoWriter.fourcc(*_CODECS[self.path.suffix.lower()])
        return cv2.VideoWriter(for_opencv(self._temporary), codec, self._rate, self._size)

    def _check_file(self) -> None:
        """OpenCV reports no failed write, so the frames are counted before the file replaces anything."""
        counted = cv2.VideoCapture(for_opencv(self._temporary)).get(cv2.CAP_PROP_FRAME_COUNT)
        if counted < _LEAST_SHARE_COUNTED * self._frames:
            raise InputError("The video could not be written. The disk may be full.")
