"""A screen that a test can draw on."""

import cv2
import mss


class FakeScreen:
    """Stands in for mss.MSS, with one monitor that shows `image`."""

    def __init__(self, image, monkeypatch):
        self.image = image
        height, width = image.shape[:2]
        self.primary_monitor = {"left": 0, "top": 0, "width": width, "height": height}
        self.monitors = [self.primary_monitor] * 2
        self.grabs_left = float("inf")
        monkeypatch.setattr(mss, "MSS", lambda: self)
        monkeypatch.setattr("pipeline.live.screen._macos_allows_capture", lambda: True)
        for name in ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
            monkeypatch.delenv(name, raising=False)

    def grab(self, region):
        self.grabs_left -= 1
        if self.grabs_left < 0:
            raise KeyboardInterrupt  # as the user ends `gridlens track`
        part = self.image[region["top"] :, region["left"] :][: region["height"], : region["width"]]
        return cv2.cvtColor(part, cv2.COLOR_RGB2BGRA)

    def close(self):
        pass
