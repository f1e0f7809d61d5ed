"""Live mode: a camera or a video file, with every stage still open to inspection."""

import time
from collections import deque
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QSlider, QToolBar

from inspector.jobs.live.feed import Feed
from inspector.jobs.live.tracking import LiveFrame
from inspector.panels.live_view import LiveView
from inspector.session.selection import LIVE
from inspector.state.cell_change import CellChange
from inspector.state.subject import Subject
from inspector.window.menus import as_menu_text
from inspector.window.widgets import guard
from inspector.window.workbench import Workbench
from pipeline.core.parameters import AUTO, Settings
from pipeline.core.settings import own_settings
from pipeline.files.errors import InputError
from pipeline.live.cameras import ask_for_camera_permission, list_cameras
from pipeline.live.recorder import Recorder
from pipeline.live.video import VIDEO_SUFFIXES
from pipeline.registry import GAMES

SILENCE_SECONDS = 4.0  # without a frame, before the user is told
_IN_THE_BACKGROUND_SECONDS = 0.6  # between runs of the stages while the live picture is what is watched


class Live(QObject):
    _news = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._session = bench, bench.session
        self.feed: Feed | None = None
        self.view = LiveView(bench.session.selection)
        self.delays: deque[tuple[float, float]] = deque(maxlen=45)  # when each frame was shown, and how late
        self._heard = self._inspected = 0.0
        self._stalled = False
        self._watchdog = QTimer(self, interval=250)
        self._watchdog.timeout.connect(self._watch)
        self._news.connect(self._collect)
        self._add_actions()
        self._add_bar()
        bench.pane.add_page(LIVE, self.view)
        bench.session.edited.connect(self._retune)
        bench.session.opened.connect(self._leave)
        bench.closing.connect(partial(self._leave, wait=True))

    def _add_actions(self) -> None:
        menus = self._bench.menus

        def playing_a_file() -> bool:
            return bool(self.feed and isinstance(self.feed.capture.target, Path))

        menus.add("Live", "&Camera", lambda: self.start(min(list_cameras(), default=0)), "Ctrl+K")
        self.cameras = menus["Live"].addMenu("C&hoose Camera")
        self.cameras.aboutToShow.connect(self._list_cameras)
        menus.add("Live", "Open &Video…", self._ask)
        menus["Live"].addSeparator()
        self._freeze = menus.add("Live", "&Freeze", self.freeze, "Space", when=lambda: self.feed)
        self._pause = menus.add("Live", "&Pause", self._toggle_pause, "Ctrl+Space", when=playing_a_file, checkable=True)
        self._step = menus.add("Live", "&Step", self._step_on, "Ctrl+.", when=playing_a_file)
        self._mirror = menus.add(
            "Live", "&Mirror", self._toggle_mirror, "Ctrl+M", when=lambda: self.feed, checkable=True
        )
        self._record = menus.add("Live", "&Record…", self._toggle_recording, when=lambda: self.feed, checkable=True)
        self._stop = menus.add("Live", "S&top", self.stop, "Esc", when=lambda: self.feed)

    def _add_bar(self) -> None:
        self.bar, self.scrubber, self.figures = QToolBar("Live"), QSlider(Qt.Orientation.Horizontal), QLabel()
        guard(self.scrubber, "Position in the video")
        self.figures.setMinimumWidth(self.figures.fontMetrics().horizontalAdvance("  00 frames/s, delay 000 ms "))
        self.bar.addActions([self._freeze, self._pause, self._step, self._mirror, self._record, self._stop])
        self._scrubbing = self.bar.addWidget(self.scrubber)
        self.bar.addWidget(self.figures)
        self.bar.hide()
        self.scrubber.valueChanged.connect(lambda index: self.feed.capture.seek(index) if self.feed else None)
        self._bench.add_below_pages(self.bar)

    def start(self, target: Path | int) -> None:
        if isinstance(target, int):
            ask_for_camera_permission(target)
        if self.feed:
            self.feed.stop()
        self._session.go_live(self._correct)
        self.feed = Feed(target, self._settings(), self._news.emit)
        self._retune()
        self._heard, self._stalled = time.monotonic(), False
        self.delays.clear()
        self.view.display(None, "Opening… Esc cancels")
        self._bench.notice.clear()
        self._pause.setChecked(False)
        self._record.setChecked(False)
        self._scrubbing.setVisible(isinstance(target, Path))
        self.bar.show()
        self._watchdog.start()
        self._bench.menus.refresh()

    def freeze(self) -> None:
        """Keep the sharpest recent frame as an ordinary picture, with the settings and corrections so far."""
        if frame := self.feed and self.feed.tracking.sharpest():
            kept = replace(self._session.editor.now, game=AUTO, corrections=frame.corrections)
            self._leave()
            self._session.loader.open_image(frame.captured.image, "Frozen frame", lambda _: kept)

    def stop(self) -> None:
        """Go back to the picture that was open before."""
        self._leave()
        self._session.leave_live()

    def _leave(self, wait: bool = False) -> None:
        if feed := self.feed:
            self.feed = None
            feed.stop(wait)
            self._report(feed)
            self._watchdog.stop()
            self.bar.hide()
            self.view.display(None, "")
            self._bench.menus.refresh()

    def _collect(self) -> None:
        if (feed := self.feed) is None:
            return
        self._report(feed)
        if feed.failure:
            self.freeze() if self.view.frame else self.stop()
            if not isinstance(feed.failure, InputError):
                raise feed.failure
            name = f"{feed.capture.target.name}: " if isinstance(feed.capture.target, Path) else ""
            self._bench.notice.say(f"{name}{feed.failure}", partial(self.start, feed.capture.target))
        elif frame := feed.tracking.frames.take():
            self._show(feed, frame)

    def _report(self, feed: Feed) -> None:
        while not feed.capture.recording.notices.empty():
            self._bench.notice.say(feed.capture.recording.notices.get())
        self._record.setChecked(feed.capture.recording.recorder is not None)

    def _show(self, feed: Feed, frame: LiveFrame) -> None:
        self._heard = now = time.monotonic()
        if self._stalled:
            self._stalled = False
            self._bench.notice.clear()
        self.view.display(frame, frame.tracked.hint)
        if not feed.capture.paused:
            self.delays.append((now, now - frame.captured.time))
        if not self.scrubber.isSliderDown():
            self.scrubber.blockSignals(True)
            self.scrubber.setMaximum(max(feed.capture.length - 1, 0))
            self.scrubber.setValue(frame.captured.index)
            self.scrubber.blockSignals(False)
        if (
            self._session.selection.stage != LIVE
            or feed.capture.paused
            or now - self._inspected > _IN_THE_BACKGROUND_SECONDS
        ):
            self._inspected = now
            name = (
                feed.capture.target.name if isinstance(feed.capture.target, Path) else f"Camera {feed.capture.target}"
            )
            live = Subject(name, frame.captured.image, game=GAMES["sudoku"], live=True, reading=frame.tracked.reading)
            self._session.show_frame(live)

    def _watch(self) -> None:
        assert self.feed
        if len(self.delays) > 1:
            rate = (len(self.delays) - 1) / max(self.delays[-1][0] - self.delays[0][0], 1e-3)
            delay = 1000 * sum(late for _, late in self.delays) / len(self.delays)
            self.figures.setText(
                "  paused" if self.feed.capture.paused else f"  {rate:.0f} frames/s, delay {delay:.0f} ms"
            )
        if not (self._stalled or self.feed.capture.paused) and time.monotonic() - self._heard > SILENCE_SECONDS:
            self._stalled = True
            what = "has stopped sending pictures" if self.view.frame else "is slow to open"
            self._bench.notice.say(
                f"The camera {what}. Wait, retry, or press Esc.", partial(self.start, self.feed.capture.target)
            )

    def _settings(self) -> Settings:
        return own_settings(GAMES["sudoku"], self._session.editor.now.settings)

    def _retune(self) -> None:
        settings = self._settings()
        if self.feed:
            self.feed.tracking.concealed = self._session.concealed
            self.feed.tracking.change(lambda tracker: tracker.configure(settings))

    def _correct(self, change: CellChange) -> None:
        if self.feed:
            self.feed.tracking.change(lambda tracker: tracker.correct(change.position, **change.said))
            self._inspected = time.monotonic() - _IN_THE_BACKGROUND_SECONDS + 0.08  # Show it as soon as it is in.

    def _list_cameras(self) -> None:
        self.cameras.clear()
        for number, name in (list_cameras() or {0: "Default camera"}).items():
            self.cameras.addAction(as_menu_text(name), partial(self.start, number))

    def _ask(self) -> None:
        if path := self._bench.dialogs.ask_to_open("Open Video", f"Videos (*{' *'.join(VIDEO_SUFFIXES)})"):
            self.start(path)

    def _toggle_pause(self) -> None:
        if self.feed:
            self.feed.capture.paused, self._heard = self._pause.isChecked(), time.monotonic()
            self.delays.clear()

    def _step_on(self) -> None:
        if self.feed:
            self._pause.setChecked(True)
            self._toggle_pause()
            self.feed.capture.seek(self.scrubber.value() + 1)

    def _toggle_mirror(self) -> None:
        self.view.mirror(self._mirror.isChecked())

    def _toggle_recording(self) -> None:
        if (feed := self.feed) is None:
            return
        if feed.capture.recording.recorder:
            self._bench.status.tell(f"Saved {feed.capture.recording.recorder.path}")
            feed.capture.recording.finish()
        else:
            inputs = [feed.capture.target] if isinstance(feed.capture.target, Path) else []
            self._bench.dialogs.ask_to_save(
                "Record",
                "clip.mp4",
                "MP4 (*.mp4)",
                lambda path: feed.capture.recording.start(Recorder(path, feed.capture.rate)),
                inputs,
            )
            self._bench.status.tell("Recording" if feed.capture.recording.recorder else "")
        self._report(feed)
