"""The README's animation, in which a slider of the real window mends a reading."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageQt
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider

from inspector.features.tuning.controls import SliderControl
from inspector.window.main_window import Window

_STILL_MS = 2000  # time to take in the verdict
_MOVE_MS = 50
_PRESS_MS = 400
_STEPS_OF_A_MOVE = 8
_APPROACH = QPoint(-330, -110)  # where the pointer starts, from the slider's handle
_ARROW = ((0, 0), (0, 25), (6, 20), (11, 30), (15, 28), (11, 18), (18, 18))  # A grabbed window has no pointer.


class Animation:
    """Frames of the window, each with the milliseconds for which it shows. The time that runs take is cut out."""

    def __init__(self, window: Window, wait_until_idle: Callable[[], None]) -> None:
        self._window = window
        self._wait_until_idle = wait_until_idle
        self._scenes: list[Image.Image] = []  # the window as it was grabbed
        self._frames: list[tuple[Image.Image, int]] = []

    def add_still(self) -> None:
        self._frames.append((self._grab(), _STILL_MS))

    def add_drag(self, key: str, notches: Sequence[int]) -> None:
        """A pointer goes to a setting's slider, and drags it to the right in these moves."""
        control = self._window.features.tuning.settings.controls[key]
        assert isinstance(control, SliderControl)
        slider = control.slider
        before = self._grab()
        handle = _handle_of(slider)
        self._frames.append((_with_pointer(before, handle + _APPROACH), _STILL_MS))
        for step in reversed(range(_STEPS_OF_A_MOVE)):
            self._frames.append((_with_pointer(before, handle + _APPROACH * (step / _STEPS_OF_A_MOVE)), _MOVE_MS))
        self._frames.append((_with_pointer(before, handle), _PRESS_MS))

        slider.setSliderDown(True)
        for move in notches:
            slider.setValue(slider.value() + move)
            self._frames.append((_with_pointer(self._grab(), _handle_of(slider)), _PRESS_MS))
        slider.setSliderDown(False)
        after = self._grab()
        self._frames.append((_with_pointer(after, _handle_of(slider)), _STILL_MS))

    def save(self, path: Path) -> None:
        """As a GIF. The frames share one palette, so that only what changes is stored."""
        all_scenes = Image.fromarray(np.vstack([np.asarray(scene) for scene in self._scenes]))
        palette = all_scenes.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2)
        images, durations = zip(*self._frames, strict=True)
        first, *others = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
        first.save(path, save_all=True, append_images=others, duration=durations, loop=0)

    def _grab(self) -> Image.Image:
        self._wait_until_idle()
        scene = ImageQt.fromqpixmap(self._window.grab()).convert("RGB")
        self._scenes.append(scene)
        return scene


def _handle_of(slider: QSlider) -> QPoint:
    """The middle of its handle, in the window."""
    option = QStyleOptionSlider()
    slider.initStyleOption(option)
    handle = slider.style().subControlRect(
        QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, slider
    )
    return slider.mapTo(slider.window(), handle.center())


def _with_pointer(screen: Image.Image, tip: QPoint) -> Image.Image:
    frame = screen.copy()
    outline = [(tip.x() + x, tip.y() + y) for x, y in _ARROW]
    ImageDraw.Draw(frame).polygon(outline, fill="white", outline="black", width=2)
    return frame
