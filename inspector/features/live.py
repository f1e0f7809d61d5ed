"""Live mode: a camera or a video file, with every stage still open to inspection."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.jobs.live.feed import Feed
from inspector.jobs.live.tracking import LiveFrame
from inspector.jobs.watchdog import Watchdog
from inspector.panels.live.live_view import LiveView
from inspector.session.selection import LIVE
from inspector.state.cell_change import CellChange
from inspector.state.subject import Subject
from inspector.window.workbench import Workbench
from pipeline.core.parameters import AUTO, Settings
from pipeline.core.settings import own_settings
from pipeline.files.errors import InputError
from pipeline.live.cameras import ask_for_camera_permission
from pipeline.registry import GAMES

_GAME = GAMES["sudoku"]  # The tracker follows no other.
_RUN_EVERY_SECONDS = 0.6  # While the live picture is what is watched, the stages need run only for the side panels.
_CORRECTION_SECONDS = 0.08  # about how long a correction takes to come back from the tracker


class Live(QObject):
    """Begins and ends live mode, and hands the feed's frames to the live picture and to the session."""

    started = Signal()
    ended = Signal()
    frame_shown = Signal(object)  # LiveFrame
    _feed_has_news = Signal()  # from the feed's threads

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._session = bench.session
        self.feed: Feed | None = None
        self.view = LiveView(bench.session.selection)
        self._watchdog = Watchdog(self)
        self._next_run_at = 0.0  # by the monotonic clock
        bench.pane.add_page(LIVE, self.view)
        self._feed_has_news.connect(self._collect)
        self._watchdog.stalled.connect(self._report_silence)
        self._watchdog.recovered.connect(bench.notice.clear)
        bench.session.edited.connect(self._retune)
        bench.session.opened.connect(self._end)
        bench.closing.connect(partial(self._end, exiting=True))

    def start(self, target: Path | int) -> None:
        """Begin live mode with a video file, or a camera's number."""
        if isinstance(target, int):
            ask_for_camera_permission(target)
        if self.feed:
            self.feed.stop()
        self._session.go_live(self._correct)
        self.feed = Feed(target, self._settings(), self._feed_has_news.emit)
        self._retune()
        self._watchdog.start()
        self.view.display(None, "Opening… Esc cancels")
        self._bench.notice.clear()
        self.started.emit()

    def pause(self, paused: bool) -> None:
        if self.feed is None:
            return
        self.feed.capture.paused = paused
        if paused:
            self._watchdog.stop()
        else:
            self._watchdog.start()

    def freeze(self) -> None:
        """Keep the sharpest recent frame as an ordinary picture, with the settings and corrections so far."""
        frame = self.feed.tracking.sharpest() if self.feed else None
        if frame is None:
            return
        work = replace(self._session.editor.now, game=AUTO, corrections=frame.corrections)
        self._end()
        self._session.loader.open_image(frame.captured.image, "Frozen frame", adapt=lambda _saved: work)

    def stop(self) -> None:
        """Go back to the picture that was open before."""
        self._end()
        self._session.leave_live()

    def report_recording(self, feed: Feed) -> None:
        """Say what has gone wrong with the recording, if anything has."""
        notices = feed.capture.recording.notices
        while not notices.empty():
            self._bench.notice.say(notices.get())

    def _end(self, exiting: bool = False) -> None:
        feed = self.feed
        if feed is None:
            return
        self.feed = None
        feed.stop(exiting)
        self.report_recording(feed)
        self._watchdog.stop()
        self.view.display(None, "")
        self.ended.emit()

    def _collect(self) -> None:
        feed = self.feed
        if feed is None:
            return
        self.report_recording(feed)
        if feed.failure:
            self._end_with(feed.failure, feed.capture.target)
        elif frame := feed.tracking.frames.take():
            self._show(feed, frame)

    def _show(self, feed: Feed, frame: LiveFrame) -> None:
        self._watchdog.heard()
        self.view.display(frame, frame.tracked.hint)
        self.frame_shown.emit(frame)
        now = time.monotonic()
        stages_are_watched = self._session.selection.stage != LIVE
        if stages_are_watched or feed.capture.paused or now > self._next_run_at:
            self._next_run_at = now + _RUN_EVERY_SECONDS
            name = _name_of(feed.capture.target)
            subject = Subject(name, frame.captured.image, game=_GAME, live=True, reading=frame.tracked.reading)
            self._session.show_frame(subject)

    def _end_with(self, failure: Exception, target: Path | int) -> None:
        """What was last seen is kept, if anything was."""
        if self.view.frame:
            self.freeze()
        else:
            self.stop()
        if not isinstance(failure, InputError):
            raise failure
        message = f"{target.name}: {failure}" if isinstance(target, Path) else str(failure)
        self._bench.notice.say(message, again=partial(self.start, target))

    def _report_silence(self) -> None:
        assert self.feed
        trouble = "has stopped sending pictures" if self.view.frame else "is slow to open"
        retry = partial(self.start, self.feed.capture.target)
        self._bench.notice.say(f"The camera {trouble}. Wait, retry, or press Esc.", again=retry)

    def _settings(self) -> Settings:
        return own_settings(_GAME, self._session.editor.now.settings)

    def _retune(self) -> None:
        if self.feed:
            settings = self._settings()
            self.feed.tracking.concealed = self._session.concealed
            self.feed.tracking.change(lambda tracker: tracker.configure(settings))

    def _correct(self, change: CellChange) -> None:
        if self.feed:
            self.feed.tracking.change(lambda tracker: tracker.correct(change.position, **change.said))
            self._next_run_at = time.monotonic() + _CORRECTION_SECONDS


def _name_of(target: Path | int) -> str:
    return target.name if isinstance(target, Path) else f"Camera {target}"
