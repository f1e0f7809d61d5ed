"""Starting and stopping the threads of live video."""

import threading
from collections.abc import Callable
from pathlib import Path

from inspector.jobs.live.capture import Capture
from inspector.jobs.live.tracking import Tracking
from pipeline.core.parameters import Settings

# A camera's driver can block for ten seconds. After this long its thread is left to finish alone.
RELEASE_SECONDS = 0.1
RELEASE_SECONDS_AT_EXIT = 1.0


class Feed:
    """A capture and its tracking, each on a thread.

    `notify` is called, from one of them, when `tracking.frames` has a frame or there is a `failure`.
    """

    def __init__(self, target: Path | int, settings: Settings, notify: Callable[[], None]) -> None:
        self.capture = Capture(target)
        self.tracking = Tracking(self.capture, settings, notify)
        self.failure: Exception | None = None
        self._notify = notify
        self._stopped = threading.Event()
        self._capture_thread = self._start(self.capture.run)
        self._tracking_thread = self._start(self.tracking.run)

    def stop(self, exiting: bool = False) -> None:
        """Stop both threads. At the program's exit, wait longer for the work in hand and the camera's release."""
        self._stopped.set()
        self._tracking_thread.join()
        self.tracking.close(wait=exiting)
        self.capture.recording.finish()
        self._capture_thread.join(RELEASE_SECONDS_AT_EXIT if exiting else RELEASE_SECONDS)

    def _start(self, work: Callable[[threading.Event], None]) -> threading.Thread:
        thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        thread.start()
        return thread

    def _run(self, work: Callable[[threading.Event], None]) -> None:
        try:
            work(self._stopped)
        except Exception as error:  # noqa: BLE001 (the window reports it)
            self.failure = error
            if not self._stopped.is_set():
                self._notify()
