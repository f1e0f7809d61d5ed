"""Work off the GUI thread, of which only the newest matters."""

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

Job = Callable[[], Any]


class Worker(QObject):
    """A thread for jobs. A new job replaces the one that waits; the job in hand finishes, and is delivered."""

    done = Signal(object)  # a job's result, on the GUI thread
    _finished = Signal(object, object)  # its result or its exception, from the worker's thread

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._changed = threading.Condition()
        self._waiting: Job | None = None
        self._undelivered = 0  # jobs that have begun, and whose results have not reached the GUI thread
        self._stopped = False
        self._finished.connect(self._deliver)
        self._thread = threading.Thread(target=self._work, name="gridlens worker", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        with self._changed:
            return self._waiting is not None or self._undelivered > 0

    def submit(self, job: Job) -> None:
        with self._changed:
            self._waiting = job
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._waiting = None
            self._changed.notify()
        self._thread.join()

    def _work(self) -> None:
        while job := self._next_job():
            try:
                self._finished.emit(job(), None)
            except Exception as error:  # noqa: BLE001 (raised again on the GUI thread)
                self._finished.emit(None, error)

    def _next_job(self) -> Job | None:
        """Wait for the next job. None means that the worker was stopped."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._stopped)
            job = self._waiting
            self._waiting = None
            if job:
                self._undelivered += 1
            return job

    def _deliver(self, result: Any, error: Exception | None) -> None:
        with self._changed:
            self._undelivered -= 1
        if error:
            raise error
        if not self._stopped:
            self.done.emit(result)
