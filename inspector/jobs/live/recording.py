"""Recording what is captured."""

import queue
import threading

from pipeline.core.arrays import Rgb
from pipeline.files.errors import InputError, explain
from pipeline.live.recorder import Recorder


class Recording:
    """The recorder, if there is one, shared by the thread that writes and the one that starts and finishes it."""

    def __init__(self) -> None:
        self.recorder: Recorder | None = None
        self.notices: queue.SimpleQueue[str] = queue.SimpleQueue()  # what went wrong, for the user
        self._lock = threading.Lock()

    def start(self, recorder: Recorder) -> None:
        self.finish()
        with self._lock:
            self.recorder = recorder

    def write(self, image: Rgb) -> None:
        with self._lock:
            if self.recorder is None:
                return
            try:
                self.recorder.write(image)
            except OSError as error:
                self.notices.put(f"Could not record. {explain(error)}")
                self.recorder = None

    def finish(self) -> None:
        with self._lock:
            recorder = self.recorder
            self.recorder = None
        if recorder is None:
            return
        try:
            recorder.close()
        except (OSError, InputError) as error:
            self.notices.put(f"Could not save {recorder.path.name}. {error}")
