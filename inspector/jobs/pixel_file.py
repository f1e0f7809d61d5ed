"""Handing a picture to another process, also one that has no file of its own."""

import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from inspector.state.subject import Subject


class PixelFile:
    """A temporary file with the pixels of one subject at a time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._folder: TemporaryDirectory[str] | None = None

    def holding(self, subject: Subject) -> Path:
        """The path of a file with this subject's pixels. Call this off the GUI thread: it may have to write them."""
        with self._lock:
            if self._folder is None:
                self._folder = TemporaryDirectory(prefix="gridlens-", ignore_cleanup_errors=True)
            path = Path(self._folder.name) / f"{subject.key}.npy"
            if not path.exists():
                for earlier in path.parent.iterdir():
                    earlier.unlink()
                np.save(path, subject.image)
        return path

    def remove(self) -> None:
        if self._folder:
            self._folder.cleanup()
