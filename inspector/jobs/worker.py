"""Work off the GUI thread, with one pending slot."""

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal


class Worker(QObject):
    """A new job overwrites the one that waits. The job in hand finishes, and its result is delivered."""

    done = Signal(object)
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._wake = threading.Condition()
        self._pending: Callable[[], Any] | None = None
        self._undelivered = 0
        self._stopped = False
        self._finished.connect(self._deliver)
        self._thread = threading.Thread(target=self._work, name="gridlens worker", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        with self._wake:
            return self._pending is not None or self._undelivered > 0

    def submit(self, job: Callable[[], Any]) -> None:
        with self._wake:
            self._pending = job
            self._wake.notify()

    def stop(self) -> None:
        with self._wake:
            self._stopped, self._pending = True, None
            self._wake.notify()
        self._thread.join()

    def _work(self) -> None:
        while job := self._next_job():
            try:
                self._finished.emit(job(), None)
            except Exception as error:  # noqa: BLE001 (raised again on the GUI thread)
                self._finished.emit(None, error)

    def _next_job(self) -> Callable[[], Any] | None:
        with self._wake:
            self._wake.wait_for(lambda: self._pending or self._stopped)
            job, self._pending = self._pending, None
            self._undelivered += job is not None
            return job

    def _deliver(self, result: Any, error: Exception | None) -> None:
        with self._wake:
            self._undelivered -= 1
        if error:
            raise error
        if not self._stopped:
            self.done.emit(result)
