from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from inspector.jobs.watchdog import Watchdog


def test_a_frame_ends_a_stall_and_does_not_wake_a_stopped_watchdog(qtbot, monkeypatch):
    monkeypatch.setattr("inspector.jobs.watchdog.SILENCE_MS", 0)
    owner = QObject()
    watchdog = Watchdog(owner)
    events = []
    watchdog.stalled.connect(lambda: events.append("stalled"))
    watchdog.recovered.connect(lambda: events.append("recovered"))
    watchdog.start()
    qtbot.waitUntil(lambda: events == ["stalled"])
    watchdog.stop()
    watchdog.heard()
    QApplication.processEvents()
    assert events == ["stalled", "recovered"]
