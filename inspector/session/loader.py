"""Loading what is to be looked at, off the GUI thread."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.jobs.worker import Worker
from inspector.state.snapshot import Snapshot
from inspector.state.subject import Subject, file_subject, image_subject
from pipeline.core.arrays import Rgb
from pipeline.files.errors import InputError

Adapt = Callable[[Snapshot], Snapshot]  # alters a subject's saved work as it is opened


@dataclass(frozen=True)
class Loaded:
    """A subject that is ready to be opened."""

    subject: Subject
    adapt: Adapt | None = None


class Loader(QObject):
    """Loads one subject at a time. If that fails, what is on screen stays."""

    loaded = Signal(object)  # Loaded
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = Worker(self)
        self._worker.done.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def open_file(self, path: Path, adapt: Adapt | None = None) -> None:
        self.open(partial(file_subject, path), path.name, adapt)

    def open_image(self, image: Rgb, name: str, adapt: Adapt | None = None) -> None:
        self.open(partial(image_subject, image, name), name, adapt)

    def open(self, load: Callable[[], Subject], name: str, adapt: Adapt | None = None) -> None:
        def job() -> Loaded | str:
            try:
                return Loaded(load(), adapt)
            except InputError as error:
                return f"Could not open {name}. {error}"

        self._worker.submit(job)

    def stop(self) -> None:
        self._worker.stop()

    def _deliver(self, result: Loaded | str) -> None:
        if isinstance(result, Loaded):
            self.loaded.emit(result)
        else:
            self.failed.emit(result)
