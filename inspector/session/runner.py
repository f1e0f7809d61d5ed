"""Running the stages and building their views, off the GUI thread."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from inspector.jobs.service import Jobs
from inspector.session.folder import Labels
from inspector.state.runs import Request, Shown, compute, so_far
from pipeline.core.long_search import watched_by
from pipeline.core.runner import Trace
from pipeline.core.views import LazyViews


class _UnwantedError(BaseException):
    """Ends a search when its result is no longer wanted. No guard round a stage catches it."""


class Runner(QObject):
    """Makes one run at a time, each from the one before. Of the requests that come meanwhile, only the last is run."""

    done = Signal(object)  # Shown
    advanced = Signal(object, object)  # a request for a new picture, and the Shown of its search so far
    previewed = Signal(str, object)  # in a drag, a stage's name and its views, before the run ends
    view_built = Signal()
    view_failed = Signal()
    changed = Signal()  # A view has been built and shown, or `is_searching` has changed.

    def __init__(self, parent: QObject, jobs: Jobs, labels: Labels) -> None:
        super().__init__(parent)
        self._labels = labels
        self._runs = jobs.lane()
        self._views = jobs.lane()
        self._latest: Shown | None = None  # Only the lane's thread touches it. It may be newer than what is on screen.
        self._wanted: Request | None = None  # the last request; None once it has stopped
        self._searching: Request | None = None  # Only the lane's thread sets it.
        self._cancelled: Request | None = None

    @property
    def busy(self) -> bool:
        return self._runs.busy or self._views.busy

    @property
    def is_searching(self) -> bool:
        """Whether the run in hand is in a long search for a solution."""
        return self._searching is not None

    def run(self, request: Request) -> None:
        self._wanted = request
        self._runs.queue(partial(self._compute, request), self._deliver)

    def cancel_search(self) -> None:
        """The run goes on without the search's answer."""
        self._cancelled = self._searching

    def stop(self) -> None:
        self._wanted = None

    def ensure_view(self, index: int, of_each: Sequence[LazyViews]) -> bool:
        """Whether each of these has its view at this index ready. If not, `view_built` will say when they have."""
        lacking = [views for views in of_each if views and not views.is_built(views.nearest_index(index))]
        if lacking:
            self._views.queue(partial(self._build, index, lacking), self._announce_view)
        return not lacking

    def _build(self, index: int, lacking: Sequence[LazyViews]) -> None:
        try:
            for views in lacking:
                views.nearest(index)
        except Exception:
            self.view_failed.emit()
            raise

    def _announce_view(self, _nothing: None) -> None:
        self.view_built.emit()
        self.changed.emit()

    def _compute(self, request: Request) -> Shown | None:
        if request.subject.path:
            self._labels.read(request.subject.path.parent)
        try:
            with watched_by(partial(self._may_search_on, request), self._listener_for(request)):
                self._latest = compute(request, self._latest, self.previewed.emit)
            return self._latest
        except _UnwantedError:
            return None
        finally:
            if self._searching:
                self._searching = None
                self.changed.emit()

    def _listener_for(self, request: Request) -> Callable[[Trace], None]:
        """A picture that is on screen keeps its stages until the search ends. A new one shows them as they come."""
        is_new = not request.alone and (self._latest is None or self._latest.subject is not request.subject)
        last: Shown | None = None

        def listen(best: Trace) -> None:
            nonlocal last
            self._end_if_unwanted(request)
            if is_new:
                last = so_far(request, last, best, tries=last.tries + 1 if last else 1)
                self.advanced.emit(request, last)

        return listen

    def _end_if_unwanted(self, request: Request) -> None:
        wanted = self._wanted
        # Of a source that has many frames, the next is always waiting.
        is_next_frame = wanted is not None and wanted.origin is request.origin and wanted.subject is not request.subject
        if wanted is not request and not is_next_frame:
            raise _UnwantedError

    def _may_search_on(self, request: Request) -> bool:
        self._end_if_unwanted(request)
        if self._searching is None:
            self._searching = request
            self.changed.emit()
        return request is not self._cancelled

    def _deliver(self, shown: Shown | None) -> None:
        if shown:
            self.done.emit(shown)
            if shown.crash:
                raise shown.crash
