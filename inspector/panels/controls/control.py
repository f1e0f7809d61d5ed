"""One control for each kind of parameter."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSlider,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)
from superqt import QRangeSlider

from inspector.panels.controls.range_strip import RangeStrip
from inspector.session.session import Session
from inspector.window.widgets import button, configured, guard, plain_label
from pipeline.core.parameters import AUTO, Choice, Corners, File, Parameter, Range, Slider, Value


def title_of(key: str) -> str:
    return key.partition(".")[2].replace("_", " ").capitalize()


class Control(QWidget):
    """A name, a reset button and a line of help. Subclasses add the editor."""

    def __init__(self, session: Session, key: str, parameter: Parameter) -> None:
        super().__init__()
        self._session, self.key, self.parameter = session, key, parameter
        self._name, self._automatic = configured(QLabel(title_of(key)), toolTip=key), plain_label(small=True)
        self.reset = configured(QToolButton(autoRaise=True), text="Reset", accessibleName=f"Reset {title_of(key)}")
        self.reset.setToolTip(f"Back to {AUTO if parameter.default is None else parameter.default}")
        self.reset.clicked.connect(lambda: session.editor.set(key, None))
        self._heading = QHBoxLayout()
        self._heading.addWidget(self._name, 1)
        self._heading.addWidget(self._automatic)
        self.sweep = configured(QToolButton(autoRaise=True), text="Sweep", accessibleName=f"Sweep {title_of(key)}")
        self.sweep.setToolTip("See this stage at a series of values")
        self._heading.setSpacing(3)
        self._heading.addWidget(self.sweep)
        self._heading.addWidget(self.reset)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 6)
        self._column.setSpacing(1)
        self._column.addLayout(self._heading)
        self._column.addWidget(plain_label(parameter.help, small=True))
        if isinstance(parameter, Corners | File):
            self.sweep.hide()

    def refresh(self) -> None:
        pinned, shown = self._session.editor.now.settings.get(self.key), self._session.shown
        value = self.parameter.default if pinned is None else pinned
        if value is None and shown and self.key in shown.trace.game.parameters:
            value = shown.trace.value(self.key)
        self.reset.setEnabled(pinned is not None)
        self._automatic.setText(AUTO if pinned is None and self.parameter.default is None else "")
        font = self._name.font()
        font.setBold(pinned is not None)
        self._name.setFont(font)
        self._display(value, pinned is not None)

    def _display(self, value: Value | None, pinned: bool) -> None:
        """Show a value without that counting as an edit."""


class SliderControl(Control):
    def __init__(self, session: Session, key: str, parameter: Slider) -> None:
        super().__init__(session, key, parameter)
        self._range = parameter
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(round((parameter.high - parameter.low) / parameter.step))
        self.number = QDoubleSpinBox(suffix=parameter.unit and f" {parameter.unit}")
        self.number.setKeyboardTracking(False)
        self.number.setDecimals(0 if parameter.whole else max(-math.floor(math.log10(parameter.step)), 2))
        self.number.setRange(parameter.low, parameter.high)
        self.number.setSingleStep(parameter.step)
        self.number.setAlignment(Qt.AlignmentFlag.AlignRight)
        guard(self.slider, title_of(key))
        guard(self.number, f"{title_of(key)} value")
        self._heading.insertWidget(2, self.number)
        self.strip = RangeStrip()
        self._column.insertWidget(1, self.slider)
        self._column.insertWidget(2, self.strip)
        self.slider.sliderPressed.connect(session.editor.begin_drag)
        self.slider.sliderReleased.connect(session.editor.end_drag)
        self.slider.valueChanged.connect(lambda index: self._set(parameter.low + index * parameter.step))
        self.number.valueChanged.connect(self._set)

    def share_of(self, value: Value) -> float:
        assert isinstance(value, int | float)
        return (value - self._range.low) / (self._range.high - self._range.low)

    def _set(self, number: float) -> None:
        self._session.editor.set(self.key, self._range.nearest(number))
        self.refresh()

    def _display(self, value: Value | None, pinned: bool) -> None:
        number = value if isinstance(value, int | float) else self._range.low
        with QSignalBlocker(self.slider), QSignalBlocker(self.number):
            self.slider.setValue(round((number - self._range.low) / self._range.step))
            if self.number.value() != number:  # Setting it anyway would wipe what is being typed.
                self.number.setValue(number)


class ChoiceBox(QComboBox):
    """An automatic choice shows what was chosen, as its first item."""

    def __init__(self, session: Session, key: str, parameter: Choice) -> None:
        super().__init__()
        self.setToolTip(parameter.help)
        self.parameter = parameter
        guard(self, title_of(key))
        if parameter.default is None:
            self.addItem(AUTO, None)
        for option in parameter.options:
            self.addItem(f"{option}{parameter.unit}", option)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.activated.connect(lambda index: session.editor.set(key, self.itemData(index)))

    def display(self, value: Value | None, pinned: bool) -> None:
        automatic = self.parameter.default is None
        if automatic:
            self.setItemText(0, AUTO if pinned or value is None else f"{AUTO}: {value}{self.parameter.unit}")
        self.setCurrentIndex(0 if automatic and not pinned else self.findData(value))


class ChoiceControl(Control):
    def __init__(self, session: Session, key: str, parameter: Choice) -> None:
        super().__init__(session, key, parameter)
        self.choices = ChoiceBox(session, key, parameter)
        self._heading.insertWidget(2, self.choices)
        self._automatic.hide()

    def _display(self, value: Value | None, pinned: bool) -> None:
        self.choices.display(value, pinned)


class RangeControl(Control):
    def __init__(self, session: Session, key: str, parameter: Range) -> None:
        super().__init__(session, key, parameter)
        self.slider: Any = QRangeSlider(Qt.Orientation.Horizontal)  # type: ignore[no-untyped-call]
        self.slider.setRange(parameter.low, parameter.high)
        guard(self.slider, title_of(key))
        self.numbers = [
            QSpinBox(minimum=parameter.low, maximum=parameter.high, suffix=parameter.unit) for _ in range(2)
        ]
        row = QHBoxLayout()
        for widget in (self.numbers[0], self.slider, self.numbers[1]):
            row.addWidget(widget, widget is self.slider)
        self._column.insertLayout(1, row)
        for number, end in zip(self.numbers, ("from", "to"), strict=True):
            guard(number, f"{title_of(key)} {end}")
            number.setKeyboardTracking(False)
            number.valueChanged.connect(lambda: self._set([number.value() for number in self.numbers]))
        self.slider.sliderPressed.connect(session.editor.begin_drag)
        self.slider.sliderReleased.connect(session.editor.end_drag)
        self.slider.valueChanged.connect(self._set)

    def _set(self, ends: Any) -> None:
        self._session.editor.set(self.key, self.parameter.parse(sorted(ends)))

    def _display(self, value: Any, pinned: bool) -> None:
        widgets: list[Any] = [self.slider, *self.numbers]
        for widget, shown in zip(widgets, (value, *value), strict=True):
            if widget.value() != shown:
                with QSignalBlocker(widget):
                    widget.setValue(shown)


class CornersControl(Control):
    """For the keyboard, what dragging is for the mouse."""

    def __init__(self, session: Session, key: str, parameter: Corners) -> None:
        super().__init__(session, key, parameter)
        self.text = configured(QLineEdit(), accessibleName=f"{title_of(key)}, as x,y four times")
        self._column.insertWidget(1, self.text)
        self.text.returnPressed.connect(self._set)

    def _set(self) -> None:
        try:
            self._session.editor.edit(
                self._session.editor.now.with_setting(self.key, self.parameter.parse(self.text.text()))
            )
        except ValueError:
            self._session.noticed.emit(f"{title_of(self.key)} must be {self.parameter.allowed}.")

    def _display(self, value: Any, pinned: bool) -> None:
        if not self.text.hasFocus():
            self.text.setText(", ".join(f"{x:.0f},{y:.0f}" for x, y in value or ()))


class FileControl(Control):
    def __init__(self, session: Session, key: str, parameter: File) -> None:
        super().__init__(session, key, parameter)
        self.choose, self._chosen = button("Choose…", self._ask), plain_label()
        self._heading.insertWidget(2, self.choose)
        self._column.insertWidget(1, self._chosen)

    def _ask(self) -> None:
        if name := QFileDialog.getOpenFileName(self, title_of(self.key))[0]:
            self._session.editor.set(self.key, name)

    def _display(self, value: Value | None, pinned: bool) -> None:
        self._chosen.setText(Path(str(value)).name)
        self._chosen.setVisible(pinned)


_CONTROLS: dict[type, Callable[[Session, str, Any], Control]] = {
    Slider: SliderControl,
    Choice: ChoiceControl,
    Range: RangeControl,
    File: FileControl,
    Corners: CornersControl,
}


def control_for(session: Session, key: str, parameter: Parameter) -> Control:
    return _CONTROLS[type(parameter)](session, key, parameter)
