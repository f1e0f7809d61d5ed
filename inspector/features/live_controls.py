"""The Live menu, and the bar that repeats it."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from inspector.features.live import Live
from inspector.jobs.live.capture import Capture
from inspector.jobs.live.tracking import LiveFrame
from inspector.panels.live.live_bar import LiveBar
from inspector.window.menus import as_menu_text
from inspector.window.workbench import Workbench
from pipeline.live.cameras import list_cameras
from pipeline.live.recorder import Recorder
from pipeline.live.video import VIDEO_SUFFIXES

_DEFAULT_CAMERA = 0


class LiveControls(QObject):
    """Choosing a source; and pausing, stepping, mirroring and recording it."""

    def __init__(self, bench: Workbench, live: Live) -> None:
        super().__init__(bench)
        self._bench = bench
        self._live = live
        self._add_sources()
        bench.menus["Live"].addSeparator()
        self.bar = LiveBar(self._add_controls())
        bench.add_below_pages(self.bar)
        self.bar.scrubber.valueChanged.connect(self._seek)
        live.started.connect(self._begin)
        live.frame_shown.connect(self._follow)
        live.ended.connect(self._end)

    def _add_sources(self) -> None:
        menus = self._bench.menus
        menus.add("Live", "&Camera", self._open_first_camera, "Ctrl+K", icon="camera-outline", toolbar="open")
        self._cameras = menus["Live"].addMenu("C&hoose Camera")
        self._cameras.aboutToShow.connect(self._list_cameras)
        menus.add("Live", "Open &Video…", self._ask_for_video)

    def _add_controls(self) -> list[QAction]:
        add = partial(self._bench.menus.add, "Live")
        freeze = add("&Freeze", self._live.freeze, "Space", when=self._capture, icon="camera-iris")
        self._pause = add(
            "&Pause", self._toggle_pause, "Shift+Space", when=self._is_a_file, checkable=True, icon="pause"
        )
        step = add("&Step", self._step, "Ctrl+.", when=self._is_a_file, icon="step-forward")
        self._mirror = add(
            "&Mirror", self._toggle_mirror, "Ctrl+M", when=self._capture, checkable=True, icon="flip-horizontal"
        )
        self._record = add("&Record…", self._toggle_recording, when=self._capture, checkable=True, icon="record")
        stop = add("S&top", self._live.stop, "Esc", when=self._capture, icon="stop")
        return [freeze, self._pause, step, self._mirror, self._record, stop]

    def _capture(self) -> Capture | None:
        return self._live.feed.capture if self._live.feed else None

    def _is_a_file(self) -> bool:
        capture = self._capture()
        return capture is not None and isinstance(capture.target, Path)

    def _open_first_camera(self) -> None:
        self._live.start(min(list_cameras(), default=_DEFAULT_CAMERA))

    def _list_cameras(self) -> None:
        self._cameras.clear()
        cameras = list_cameras() or {_DEFAULT_CAMERA: "Default camera"}
        for number, name in cameras.items():
            self._cameras.addAction(as_menu_text(name), partial(self._live.start, number))

    def _ask_for_video(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in VIDEO_SUFFIXES)
        if path := self._bench.dialogs.ask_to_open("Open Video", f"Videos ({patterns})"):
            self._live.start(path)

    def _begin(self) -> None:
        self._pause.setChecked(False)
        self._record.setChecked(False)
        self.bar.begin(with_scrubber=self._is_a_file())
        self._bench.menus.refresh()

    def _follow(self, frame: LiveFrame) -> None:
        capture = self._capture()
        assert capture
        if not capture.paused:
            self.bar.frame_rate.add(frame.captured.time, shown_at=time.monotonic())
        self.bar.show_position(frame.captured.index, capture.length)
        self._record.setChecked(capture.recording.recorder is not None)  # A failed write ends it.

    def _end(self) -> None:
        self._record.setChecked(False)
        self.bar.end()
        self._bench.menus.refresh()

    def _seek(self, index: int) -> None:
        if capture := self._capture():
            capture.seek(index)

    def _toggle_pause(self) -> None:
        self._live.pause(self._pause.isChecked())
        self.bar.frame_rate.clear()

    def _step(self) -> None:
        self._pause.setChecked(True)
        self._toggle_pause()
        self._seek(self.bar.scrubber.value() + 1)

    def _toggle_mirror(self) -> None:
        self._live.view.mirror(self._mirror.isChecked())

    def _toggle_recording(self) -> None:
        feed = self._live.feed
        if feed is None:
            return
        recording = feed.capture.recording
        if recording.recorder:
            self._bench.status.tell(f"Saved {recording.recorder.path}")
            recording.finish()
        else:
            self._ask_to_record(feed.capture)
        self._live.report_recording(feed)
        self._record.setChecked(recording.recorder is not None)

    def _ask_to_record(self, capture: Capture) -> None:
        def begin(path: Path) -> None:
            capture.recording.start(Recorder(path, capture.rate))

        playing = [capture.target] if isinstance(capture.target, Path) else []
        self._bench.dialogs.ask_to_save("Record", "clip.mp4", "MP4 (*.mp4)", begin, inputs=playing)
        self._bench.status.tell("Recording" if capture.recording.recorder else "")  # in place of "Saved"
