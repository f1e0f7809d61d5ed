"""Running the stages, off the GUI thread."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from inspector.jobs.worker import Worker
from inspector.state.runs import Request, Shown, compute


class Runner(QObject):
    """Makes one run at a time, each from the one before. Of the requests that come meanwhile, only the last is run."""

    done = Signal(object)  # Shown
    previewed = Signal(str, object)  # in a drag, a stage's name and its views, before the run ends

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._latest: Shown | None = None  # Only the worker touches it. It may be newer than what is on screen.
        self._worker = Worker(self)
        self._worker.done.connect(self.done)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def run(self, request: Request) -> None:
        self._worker.submit(partial(self._compute, request))

    def stop(self) -> None:
        self._worker.stop()

    def _compute(self, request: Request) -> Shown:
        self._latest = compute(request, self._latest, self.previewed.emit)
        return self._latest
