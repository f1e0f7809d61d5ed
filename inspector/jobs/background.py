"""Long work for the window, in a process of its own, so that it never slows a drag."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from inspector.state.subject import Subject
from pipeline.tuning.processes import Mapper, abandon, process_pool

Errand = Callable[[Mapper[Any]], Iterable[Any]]


class Background(QObject):
    """Runs one errand at a time. An errand is a generator that is given a `map` into the process."""

    yielded = Signal(object)
    finished = Signal()
    _report = Signal(int, str, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = False
        self._turn = 0  # An errand stops, and its results are dropped, once this has moved on.
        self._pool: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()
        self._threads: list[threading.Thread] = []
        self._scratch: TemporaryDirectory[str] | None = None
        self._report.connect(self._deliver)

    def start(self, errand: Errand) -> None:
        self.cancel()
        self.busy = True
        thread = threading.Thread(target=self._run, args=(errand, self._turn), daemon=True)
        self._threads = [*(old for old in self._threads if old.is_alive()), thread]
        thread.start()

    def cancel(self) -> None:
        self._turn, self.busy = self._turn + 1, False

    def close(self) -> None:
        self.cancel()
        with self._lock:
            if self._pool:
                abandon(self._pool)
        for thread in self._threads:
            thread.join()
        if self._scratch:
            self._scratch.cleanup()

    def file_for(self, subject: Subject) -> Path:
        """Where the process can find a picture's pixels. Call it from an errand: it writes them."""
        with self._lock:
            self._scratch = self._scratch or TemporaryDirectory(prefix="gridlens-", ignore_cleanup_errors=True)
            path = Path(self._scratch.name) / f"{subject.key}.npy"
            if not path.exists():
                for old in path.parent.iterdir():
                    old.unlink()
                np.save(path, subject.image)
        return path

    def _run(self, errand: Errand, turn: int) -> None:
        def each(function: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
            for job in jobs:  # One at a time, so that a cancelled errand leaves no queue behind.
                with self._lock:
                    if turn != self._turn:
                        raise CancelledError
                    self._pool = self._pool or process_pool(1, background=True)
                    future = self._pool.submit(function, job)
                yield future.result()

        try:
            for item in errand(each):
                self._report.emit(turn, "item", item)
            self._report.emit(turn, "end", None)
        except Exception as error:  # noqa: BLE001 (raised again on the GUI thread)
            if isinstance(error, BrokenExecutor):
                self._pool = None
            self._report.emit(turn, "error", error)

    def _deliver(self, turn: int, kind: str, item: Any) -> None:
        if turn != self._turn:
            return
        if kind == "item":
            self.yielded.emit(item)
            return
        self.busy = False
        self.finished.emit()
        if kind == "error":
            raise item
