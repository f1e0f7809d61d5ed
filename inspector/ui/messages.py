"""The ways to speak to the user: a banner with the verdict, notices that float over the picture, and questions."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QLayout, QMessageBox, QPushButton, QSizePolicy, QWidget

from inspector.ui.icons import icon
from inspector.ui.theme import Role, colour, wash
from inspector.ui.widgets import as_tip, button, configured, discard, hbox, icon_button, plain_label, vbox

Mood = Literal["ok", "check", "failed", "busy", "idle"]

_LINES = 3  # of a banner's text. Buttons take the place of the last.
_LINES_ASKED = 10  # More would not fit a small screen, and go under Show Details.
_EDGE_ALPHA = 110

# In pixels.
_ICON_SIDE = 22
_MARGIN = 4
_GAP = 8
_RADIUS = 6
_BUTTON_PADDING = 6  # by which a button is higher than a line


class Offer(NamedTuple):
    """The text of a button or of a menu's item, and what it does. With nothing to do, it is greyed out."""

    text: str
    act: Callable[[], Any] | None = None
    icon: str = ""
    checked: bool | None = None  # for one of several choices
    more: Sequence["Offer"] = ()  # in a menu of its own


class _Look(NamedTuple):
    icon: str
    role: Role
    in_words: str  # for a screen reader


LOOKS: dict[Mood, _Look] = {
    "ok": _Look("check-circle", "good", "All is well"),
    "check": _Look("alert", "doubt", "Needs a look"),
    "failed": _Look("close-circle", "bad", "Failed"),
    "busy": _Look("timer-sand", "muted", "Working"),
    "idle": _Look("information-outline", "entry", "For your information"),
}


class OfferButtons(QWidget):
    """A button for each offer. They are made anew only when their texts change, so that a click is never lost."""

    def __init__(self, layout: QBoxLayout) -> None:
        super().__init__()
        self.setLayout(layout)
        self._layout = layout
        self._offers: dict[str, Offer] = {}
        self.buttons: dict[str, QPushButton] = {}  # by text

    def offer(self, offers: Sequence[Offer]) -> None:
        self._offers = {offer.text: offer for offer in offers}
        if list(self._offers) == list(self.buttons):
            return
        discard(self.buttons.values())
        self.buttons = {text: button(text, partial(self._take, text)) for text in self._offers}
        for text, made in self.buttons.items():
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # After a click, typing goes on where it was.
            if name := self._offers[text].icon:
                made.setIcon(icon(name))
            self._layout.addWidget(made)

    def _take(self, text: str) -> None:
        if act := self._offers[text].act:
            act()


class _Card(QWidget):
    """An icon, a text and some buttons, on the colour of a mood."""

    def __init__(self, mood: Mood) -> None:
        super().__init__()
        self.mood = mood
        self.label = plain_label()
        self.offers = OfferButtons(hbox())

    def paintEvent(self, _event: QPaintEvent) -> None:
        look = LOOKS[self.mood]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour(look.role, _EDGE_ALPHA))
            for fill in (self.palette().window().color(), wash(look.role)):
                painter.setBrush(fill)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), _RADIUS, _RADIUS)
            icon(look.icon, look.role).paint(painter, _GAP, (self.height() - _ICON_SIDE) // 2, _ICON_SIDE, _ICON_SIDE)


_CARD_MARGINS = _ICON_SIDE + 2 * _GAP, _MARGIN, _MARGIN, _MARGIN


class Banner(_Card):
    """It keeps its height whatever it says, so that the board does not jump. An arrow unfolds a longer text."""

    def __init__(self) -> None:
        super().__init__("idle")
        self.label.setAccessibleName("Result")
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.more = configured(icon_button("chevron-down", "Show all of the message", self._fit), checkable=True)
        self._may_grow = False
        words = vbox(self.label, hbox(self.offers, None), spacing=0)
        self.setLayout(hbox((words, 1), vbox(self.more, None), margins=_CARD_MARGINS, spacing=0))
        self.say("idle", "Nothing is open yet.")

    def say(self, mood: Mood, text: str, offers: Sequence[Offer] = (), *, may_grow: bool = False) -> None:
        """It `may_grow` when there is no board to make room for."""
        if mood != self.mood:
            self.mood = mood
            self.setAccessibleDescription(LOOKS[mood].in_words)
            self.update()
        before = self.label.text(), self._may_grow, bool(self.offers.buttons)
        self.offers.offer(offers)
        if (text, may_grow, bool(offers)) != before:
            self._may_grow = may_grow
            self.label.setText(text)
            self._fit()

    def _fit(self) -> None:
        """Show the text's first lines, or all of it if that was asked for."""
        line = self.fontMetrics().lineSpacing()
        has_buttons = bool(self.offers.buttons)
        room = (_LINES - 1 if has_buttons else _LINES) * line
        width = self.width() - _ICON_SIDE - 2 * _GAP - _MARGIN
        too_long = self._text_height(width) > room
        has_arrow = too_long and not self._may_grow
        if has_arrow:
            width -= self.more.sizeHint().width()
        unfolded = too_long and (self._may_grow or self.more.isChecked())
        height = self._text_height(width) if unfolded else room

        self.more.setVisible(has_arrow)
        self.more.setIcon(icon("chevron-up" if unfolded else "chevron-down"))
        self.label.setToolTip(as_tip(self.label.text()) if has_arrow else "")
        self.label.setAlignment(Qt.AlignmentFlag.AlignTop if too_long else Qt.AlignmentFlag.AlignVCenter)
        self.label.setFixedHeight(height if has_buttons or too_long else height + _BUTTON_PADDING)
        self.offers.setFixedHeight(line + _BUTTON_PADDING if has_buttons else 0)
        self.setFixedHeight(height + (line if has_buttons else 0) + _BUTTON_PADDING + 2 * _MARGIN)

    def _text_height(self, width: int) -> int:
        return self.fontMetrics().boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, self.label.text()).height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()


class Notice(_Card):
    """A message that stays until it is dismissed, and does not block the window. `extra` stands under its text."""

    def __init__(self, mood: Mood, extra: QWidget | None = None) -> None:
        super().__init__(mood)
        self._usual_mood = mood
        self.dismiss = icon_button("close", "Dismiss", self.hide)
        words = vbox(self.label, *([extra] if extra else []))
        self.setLayout(hbox((words, 1), self.offers, self.dismiss, margins=_CARD_MARGINS))
        self.hide()

    def say(self, text: str, *offers: Offer, mood: Mood | None = None) -> None:
        self.mood = mood or self._usual_mood
        self.update()
        self.label.setText(text)
        self.offers.offer(offers)
        self.setVisible(bool(text))

    def clear(self) -> None:
        self.say("")


class Notices(QWidget):
    """Floats over the foot of its parent, so that nothing moves when a notice comes or goes."""

    def __init__(self, under: QWidget) -> None:
        super().__init__(under)
        self._under = under
        self._foot: QWidget | None = None
        self._column = vbox()
        self._column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._column)
        self.installEventFilter(self)
        under.installEventFilter(self)

    def add(self, mood: Mood = "check", extra: QWidget | None = None) -> Notice:
        """A notice of one's own, which no other replaces."""
        notice = Notice(mood, extra)
        self._column.addWidget(notice)
        return notice

    def keep_above(self, foot: QWidget) -> None:
        """While this widget is on screen at the foot of the parent, notices do not cover it."""
        self._foot = foot
        foot.installEventFilter(self)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show, QEvent.Type.Hide):
            taken = self._foot.height() if self._foot and self._foot.isVisible() else 0
            width = self._under.width() - 2 * _GAP
            height = max(self._column.heightForWidth(width), 0)
            self.setGeometry(_GAP, self._under.height() - taken - height - _MARGIN, width, height)
            self.raise_()
        return False


class Question(QMessageBox):
    """A box with Cancel, which Enter and Esc both choose, and a button for each answer. `open` shows it."""

    def __init__(
        self, parent: QWidget, question: str, lines: Sequence[str], answers: Mapping[str, Callable[[], Any]]
    ) -> None:
        super().__init__(
            QMessageBox.Icon.Warning if lines else QMessageBox.Icon.Question, "Gridlens", "", parent=parent
        )
        self.setTextFormat(Qt.TextFormat.PlainText)
        shown = list(lines[:_LINES_ASKED])
        if len(lines) > _LINES_ASKED:
            shown.append(f"… and {len(lines) - _LINES_ASKED} more, under Show Details.")
            self.setDetailedText("\n".join(lines))
        self.setText("\n".join([question, "", *shown]).strip())
        self._answers: dict[QAbstractButton, Callable[[], Any]] = {
            self.addButton(text, QMessageBox.ButtonRole.AcceptRole): act for text, act in answers.items()
        }
        self.setDefaultButton(self.addButton(QMessageBox.StandardButton.Cancel))
        self.finished.connect(self._act)

    def _act(self) -> None:
        self.deleteLater()
        if act := self._answers.get(self.clickedButton()):
            act()
