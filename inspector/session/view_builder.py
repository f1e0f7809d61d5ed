"""Building a view that its run left unbuilt, off the GUI thread."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from inspector.jobs.worker import Worker
from pipeline.core.lazy_views import LazyViews


class ViewBuilder(QObject):
    """A run builds only the views that were on screen when it began. This builds those that are asked for later."""

    built = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = Worker(self)
        self._worker.done.connect(self.built)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def ensure(self, index: int, of_each: Sequence[LazyViews]) -> bool:
        """Whether each of these has its view at this index ready. If not, `built` will say when they have."""
        lacking = [views for views in of_each if views and not views.is_built(views.nearest_index(index))]
        if lacking:
            self._worker.submit(lambda: [views.nearest(index) for views in lacking])
        return not lacking

    def stop(self) -> None:
        self._worker.stop()
