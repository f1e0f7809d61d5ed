"""One control for each kind of parameter."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QBrush, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QSlider,
    QSpinBox,
    QToolButton,
    QWidget,
)

from inspector.session.session import Session
from inspector.ui.choices import ChoiceBox
from inspector.ui.theme import colour
from inspector.ui.widgets import (
    SMALL_PRINT,
    Caption,
    as_tip,
    button,
    hbox,
    holding,
    icon_button,
    ignore_wheel,
    plain_label,
    scale_font,
    set_bold,
    vbox,
)
from pipeline.core.parameters import AUTO, Bend, Choice, Corners, File, Parameter, Range, Slider, Value, title_of
from pipeline.core.runner import why_idle
from pipeline.tuning.values import Working

_ROW_HEIGHT = 24  # pixels
_WIDEST_NAME = "Most clashes "  # Names are given this much room, so that the sliders line up.

_LEAST_DECIMALS = 2  # of a number that is not whole
_WIDEST_NUMBER = " auto: 0.00 px_"

_WIDEST_END = " 000% _"

_WORDS: dict[Working, str] = {"reads": "reads", "fallback": "only by a retry", "fails": "fails"}
_EXPLANATION = (
    "How this picture fares at each value of the slider.",
    "Solid: it reads correctly. Dotted: it does so only because a retry reads it another way, such as by the "
    "learned line finder. Hatched: it does not.",
)
# In pixels.
_STRIP_HEIGHT = 6
_SOLID_HEIGHT = 3
_DOT_PITCH = 5
_INSET = 7  # about half a slider's handle
_OVERLAP = 0.5  # of neighbouring parts, so that no seam shows
_SAMPLE_LENGTH = 20
_GAP = 5
_TINT_ALPHA = 50


class Control(QWidget):
    """One row: the setting's name, what a subclass adds to edit it, Sweep and Reset. Its help is the tooltip."""

    touched = Signal()  # The user is about to change it.

    def __init__(self, session: Session, key: str, parameter: Parameter) -> None:
        super().__init__()
        self._session = session
        self._editor = session.editor
        self.key = key
        self.parameter = parameter
        self.title = title_of(key)
        self.idle_because = ""  # why it has no effect in the run on screen, if it has none
        self._name = QLabel(self.title, textFormat=Qt.TextFormat.PlainText)
        self.sweep = self._tool_button("view-carousel-outline", "Sweep", "see this stage at a series of values")
        default = AUTO if parameter.automatic else parameter.default
        self.reset = self._tool_button("restore", "Reset", "no file" if default == "" else f"back to {default}")
        self.reset.clicked.connect(lambda: self._set_value(None))
        self._editors: list[QWidget] = []
        self._lay_out()
        self._explain()

    def _tool_button(self, icon_name: str, name: str, effect: str) -> QToolButton:
        made = icon_button(icon_name, f"{name} {self.title}")
        made.setToolTip(f"{name}: {effect}")
        made.setFixedSize(_ROW_HEIGHT, _ROW_HEIGHT)
        policy = made.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        made.setSizePolicy(policy)
        return made

    def _lay_out(self) -> None:
        set_bold(self._name, True)
        metrics = self._name.fontMetrics()
        self._name.setFixedWidth(max(metrics.horizontalAdvance(name) for name in (_WIDEST_NAME, self.title)))
        self._row = hbox(self._name, self.sweep, self.reset, spacing=2)
        self.setLayout(self._row)

    def _add(self, editor: QWidget, stretch: int = 0) -> None:
        self._editors.append(editor)
        self._row.insertWidget(self._row.indexOf(self.sweep), editor, stretch)

    def _explain(self) -> None:
        no_effect = f"It has no effect now: {self.idle_because}." if self.idle_because else ""
        self.setToolTip(as_tip(self.parameter.help, no_effect, f"On the command line: --set {self.key}=…"))
        self.setAccessibleDescription(f"{self.parameter.help} {no_effect}".strip())

    def _set_value(self, value: Value | None) -> None:
        self.touched.emit()
        self._editor.set(self.key, value)

    @property
    def is_guessed(self) -> bool:
        """Whether a retry has set it."""
        shown = self._session.shown
        return shown is not None and self.key in shown.guessed and self.key not in self._editor.now.settings

    def refresh(self) -> None:
        pinned = self.key in self._editor.now.settings
        self.reset.setEnabled(pinned)
        set_bold(self._name, pinned)
        if not self._editor.dragging:
            self._grey_out_if_idle(pinned)
        self._display(self._value(), pinned)

    def _grey_out_if_idle(self, pinned: bool) -> None:
        shown = self._session.shown
        reason = why_idle(shown.trace, self.key) if shown else ""
        if reason != self.idle_because:
            self.idle_because = reason
            self._explain()
        # The user's own value may be what drove the search to a fallback, so it must be possible to move it back.
        stays_in_hand = bool(self.parameter.needs) or (pinned and shown is not None and bool(shown.guessed))
        self._name.setEnabled(not reason)
        self.sweep.setEnabled(not reason)
        for widget in self._editors:
            widget.setEnabled(not reason or stays_in_hand)

    def _value(self) -> Value | None:
        """The user's, or else a retry's, or else the default, or else what the run on screen chose."""
        shown = self._session.shown
        value = self._editor.now.settings.get(self.key, None if self.is_guessed else self.parameter.default)
        if value is None and shown and self.key in shown.trace.game.parameters:
            return shown.trace.value(self.key)
        return value

    def _display(self, value: Value | None, pinned: bool) -> None:
        """Show a value without that counting as an edit. It is `pinned` if the user has set it."""
        raise NotImplementedError


class SliderControl(Control):
    """A slider with a notch for each step, a box to type in, and a strip that marks the values that read right."""

    parameter: Slider

    def __init__(self, session: Session, key: str, parameter: Slider) -> None:
        super().__init__(session, key, parameter)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(self._notch_of(parameter.high))
        self.number = _number_box(parameter)
        self.strip = RangeStrip()
        self.slider.setAccessibleName(self.title)
        ignore_wheel(self.slider)
        self.number.setAccessibleName(f"{self.title} value")
        ignore_wheel(self.number)
        self._add(holding(vbox(self.slider, self.strip, margins=(0, 3, 2, 0), spacing=0)), stretch=1)
        self._add(self.number)
        self.slider.sliderPressed.connect(self.touched)
        self.slider.sliderPressed.connect(self._editor.begin_drag)
        self.slider.sliderReleased.connect(self._editor.end_drag)
        self.slider.valueChanged.connect(self._set_notch)
        self.number.valueChanged.connect(self._set)

    @property
    def has_a_range(self) -> bool:
        """One that is without effect has none, unless its own value may be why."""
        return self.strip.isEnabled() and (not self.idle_because or self.key in self._editor.now.settings)

    def share_of(self, value: Value) -> float:
        """How far along the slider a value lies, from 0 to 1."""
        assert isinstance(value, int | float)
        return (value - self.parameter.low) / (self.parameter.high - self.parameter.low)

    def _notch_of(self, number: float) -> int:
        return round((number - self.parameter.low) / self.parameter.step)

    def _set_notch(self, notch: int) -> None:
        self._set(self.parameter.low + notch * self.parameter.step)

    def _set(self, number: float) -> None:
        self._set_value(self.parameter.nearest(number))
        self.refresh()  # A number that rounds to the present value makes no edit, and must not stay in the box.

    def _display(self, value: Value | None, pinned: bool) -> None:
        is_known = isinstance(value, int | float)
        # A box shows its special text at its minimum, which for that lies a step under the least value allowed.
        minimum = self.parameter.low if is_known else self.parameter.low - self.parameter.step
        number = value if isinstance(value, int | float) else minimum
        prefix = f"{AUTO}: " if (self.parameter.automatic or self.is_guessed) and is_known and not pinned else ""
        with QSignalBlocker(self.slider), QSignalBlocker(self.number):
            if (self.number.minimum(), self.number.prefix()) != (minimum, prefix):
                self.number.setMinimum(minimum)
                self.number.setSpecialValueText("" if is_known else "unknown")
                self.number.setPrefix(prefix)
            self.slider.setValue(self._notch_of(number))
            if self.number.value() != number:  # Setting it anyway would wipe what is being typed.
                self.number.setValue(number)


def _number_box(parameter: Slider) -> QDoubleSpinBox:
    decimals_of_a_step = -math.floor(math.log10(parameter.step))
    box = QDoubleSpinBox(suffix=f" {parameter.unit}" if parameter.unit else "")
    box.setKeyboardTracking(False)
    box.setDecimals(0 if parameter.whole else max(decimals_of_a_step, _LEAST_DECIMALS))
    box.setRange(parameter.low, parameter.high)
    box.setSingleStep(parameter.step)
    box.setAlignment(Qt.AlignmentFlag.AlignRight)
    box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)  # The slider is for the mouse.
    box.setFixedWidth(box.fontMetrics().horizontalAdvance(_WIDEST_NUMBER))
    return box


class ChoiceControl(Control):
    """The box of options."""

    def __init__(self, session: Session, key: str, parameter: Choice) -> None:
        super().__init__(session, key, parameter)
        self.choices = ChoiceBox(session.editor, key, parameter)
        self.choices.setToolTip("")  # The control's own says more.
        self.choices.activated.connect(self.touched)
        self._add(self.choices, stretch=1)

    def _display(self, value: Value | None, pinned: bool) -> None:
        self.choices.display(value, pinned)


class RangeControl(Control):
    """A slider with two handles, and at each end a box to type in."""

    parameter: Range

    def __init__(self, session: Session, key: str, parameter: Range) -> None:
        super().__init__(session, key, parameter)
        self.slider = _two_handled_slider()
        self.slider.setRange(parameter.low, parameter.high)
        self.slider.setAccessibleName(self.title)
        ignore_wheel(self.slider)
        self._low = self._number_box("from")
        self._high = self._number_box("to")
        self._add(self._low)
        self._add(self.slider, stretch=1)
        self._add(self._high)
        self.slider.sliderPressed.connect(self._editor.begin_drag)
        self.slider.sliderReleased.connect(self._editor.end_drag)
        self.slider.valueChanged.connect(self._set)

    def _number_box(self, end: str) -> QSpinBox:
        box = QSpinBox(minimum=self.parameter.low, maximum=self.parameter.high, suffix=self.parameter.unit)
        box.setAccessibleName(f"{self.title} {end}")
        ignore_wheel(box)
        box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        box.setAlignment(Qt.AlignmentFlag.AlignRight)
        box.setFixedWidth(box.fontMetrics().horizontalAdvance(_WIDEST_END))
        box.setKeyboardTracking(False)
        box.valueChanged.connect(self._set_from_boxes)
        return box

    def _set_from_boxes(self) -> None:
        self._set((self._low.value(), self._high.value()))

    def _set(self, ends: Sequence[int]) -> None:
        self._set_value(self.parameter.parse(sorted(ends)))

    def _display(self, value: Any, pinned: bool) -> None:
        low, high = value
        _show_quietly(self.slider, value)
        _show_quietly(self._low, low)
        _show_quietly(self._high, high)


def _two_handled_slider() -> Any:
    from superqt import QRangeSlider  # noqa: PLC0415  It takes a tenth of the start, and few games have a range.

    return QRangeSlider(Qt.Orientation.Horizontal)  # type: ignore[no-untyped-call]


def _show_quietly(widget: Any, value: object) -> None:
    if widget.value() != value:  # Setting it anyway would wipe what is being typed.
        with QSignalBlocker(widget):
            widget.setValue(value)


class CornersControl(Control):
    """A line to type the corners in: for the keyboard, what dragging is for the mouse."""

    def __init__(self, session: Session, key: str, parameter: Corners) -> None:
        super().__init__(session, key, parameter)
        self.sweep.hide()
        self.text = QLineEdit()
        self.text.setAccessibleName(f"{self.title}, as x,y four times")
        self._add(self.text, stretch=1)
        self.text.returnPressed.connect(self._set)

    def _set_value(self, value: Value | None) -> None:
        """Without its corners, a bend that was set would lie on whatever outline is found."""
        shown = self._session.shown
        if value is None and shown:
            work = self._editor.now.with_setting(self.key, None)
            self._editor.edit(work.with_setting(shown.trace.game.bend_of(self.key), None))
        else:
            super()._set_value(value)

    def _set(self) -> None:
        try:
            corners = self.parameter.parse(self.text.text())
        except ValueError:
            self._session.noticed.emit(f"{self.title} must be {self.parameter.allowed}.")
        else:
            self._set_value(corners)

    def _display(self, value: Any, pinned: bool) -> None:
        if not self.text.hasFocus():
            self.text.setText(", ".join(f"{x:.0f},{y:.0f}" for x, y in value or ()))
            self.text.setCursorPosition(0)


class BendControl(Control):
    """Its handles are on the picture, so it shows only once they were moved, to be reset."""

    def __init__(self, session: Session, key: str, parameter: Bend) -> None:
        super().__init__(session, key, parameter)
        self.sweep.hide()
        self.text = plain_label()
        self._add(self.text, stretch=1)

    def _display(self, value: Any, pinned: bool) -> None:
        self.setVisible(pinned)
        furthest = max((abs(move) for node in value or () for move in node), default=0)
        self.text.setText(f"up to {furthest:.0%} of the board")


class FileControl(Control):
    """A button that asks for the file, and the name of the one that was chosen."""

    def __init__(self, session: Session, key: str, parameter: File) -> None:
        super().__init__(session, key, parameter)
        self.sweep.hide()
        self._chosen = Caption()
        self._add(self._chosen, stretch=1)
        self._add(button("Choose…", self._ask))

    def _ask(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, self.title)
        if name:
            self._set_value(name)

    def _display(self, value: Value | None, pinned: bool) -> None:
        self._chosen.say(Path(str(value)).name or "none")


CONTROLS: dict[type, Callable[[Session, str, Any], Control]] = {
    Slider: SliderControl,
    Choice: ChoiceControl,
    Range: RangeControl,
    File: FileControl,
    Corners: CornersControl,
    Bend: BendControl,
}


class RangeStrip(QWidget):
    """Marks where the picture still reads. Each value that was tried reaches halfway to its neighbours."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Working range")
        self.setToolTip(as_tip(*_EXPLANATION))
        self.setFixedHeight(_STRIP_HEIGHT)
        self.marks: dict[float, Working | None] = {}  # by the share of the slider's length; None is still to come

    def display(self, marks: dict[float, Working | None]) -> None:
        if marks == self.marks:
            return
        self.marks = marks
        said = [f"{share:.0%}: {_WORDS[working]}" for share, working in sorted(marks.items()) if working]
        self.setAccessibleDescription(", ".join(said))
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if not self.marks or not self.isEnabled():
            return
        shares = sorted(self.marks)
        halfways = [(left + right) / 2 for left, right in pairwise(shares)]
        reaches = pairwise([0, *halfways, 1])
        length = self.width() - 2 * _INSET
        with QPainter(self) as painter:
            for share, (start, end) in zip(shares, reaches, strict=True):
                if working := self.marks[share]:
                    part = QRectF(_INSET + start * length, 0, (end - start) * length + _OVERLAP, _STRIP_HEIGHT)
                    _paint_part(painter, part, working)


class StripLegend(QWidget):
    """A sample of each kind of strip, with its meaning."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Legend of the strips under the sliders")
        self.setToolTip(as_tip(*_EXPLANATION))
        self.setAccessibleDescription(" ".join(_EXPLANATION))
        scale_font(self, SMALL_PRINT)
        self.setFixedHeight(self.fontMetrics().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        left = 0
        with QPainter(self) as painter:
            painter.setPen(self.palette().placeholderText().color())
            for working, words in _WORDS.items():
                _paint_part(
                    painter,
                    QRectF(left, (self.height() - _STRIP_HEIGHT) // 2 + 1, _SAMPLE_LENGTH, _STRIP_HEIGHT),
                    working,
                )
                left += _SAMPLE_LENGTH + _GAP
                painter.drawText(self.rect().adjusted(left, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, words)
                left += self.fontMetrics().horizontalAdvance(words) + 3 * _GAP


def _paint_part(painter: QPainter, part: QRectF, working: Working) -> None:
    if working == "reads":
        painter.fillRect(QRectF(part.x(), part.y(), part.width(), _SOLID_HEIGHT), colour("good"))
    elif working == "fallback":
        for x in range(round(part.left()), round(part.right())):
            if x % _DOT_PITCH == 0:  # By the widget's pixels, so that the dots run on evenly into the next part.
                painter.fillRect(QRectF(x, part.y(), _SOLID_HEIGHT, _SOLID_HEIGHT), colour("doubt"))
    else:
        painter.fillRect(part, colour("bad", _TINT_ALPHA))
        painter.fillRect(part, QBrush(colour("bad"), Qt.BrushStyle.BDiagPattern))
