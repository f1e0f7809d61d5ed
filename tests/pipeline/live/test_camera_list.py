import cv2

from pipeline.live.cameras import list_cameras


def test_an_opencv_that_cannot_list_cameras_lists_none(monkeypatch):
    monkeypatch.delattr(cv2.videoio_registry, "enumerateDevices", raising=False)
    assert list_cameras() == {}
