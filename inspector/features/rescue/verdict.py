"""The sentence about the reading, and the few lists that mend a wrong detection."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from inspector.session.session import Session
from inspector.state.board import verdict_of
from inspector.state.runs import Shown
from inspector.ui.choices import TitledChoice
from inspector.ui.messages import Banner, Mood, Offer
from inspector.ui.widgets import discard, follow, hbox
from pipeline.core.game import Game
from pipeline.core.parameters import Choice, name_setting
from pipeline.core.search import RETRIES_SETTING
from pipeline.core.sentences import count_of, join_words

PATIENCE_MS = 120  # A run that ends sooner would only make the banner flicker.


class Verdict(Banner):
    """From an edit until its run is on screen, it says that it is out of date."""

    def __init__(self, session: Session, offers: Callable[[], Sequence[Offer]] = list) -> None:
        super().__init__()
        self._session = session
        self._offers = offers
        self._patience = QTimer(self, singleShot=True)
        self._patience.timeout.connect(self._show_busy)
        session.edited.connect(self._wait)
        session.board_changed.connect(self._follow_board)

    def refresh(self) -> None:
        shown = self._session.shown
        if shown is None:
            return
        if shown.tries:
            self.say("busy", f"Reading {shown.subject.name}… Still looking, after {count_of(shown.tries, 'attempt')}.")
            return
        mood: Mood = "failed" if shown.reading is None else "ok" if shown.reading.status == "ok" else "check"
        text = verdict_of(shown)
        if mood == "failed" and (own := _own_settings_used(shown)):
            text += f" You have set {join_words(own)}."
        if mood != "ok" and shown.snapshot.settings.get(RETRIES_SETTING) == "off":
            text += " Retries are off."
        if against_label := self._session.label_check.sentence:
            mood = "check"
            text = f"{against_label} {text}"
        self.say(mood, text, self._offers(), may_grow=shown.reading is None)

    def _follow_board(self) -> None:
        self._patience.stop()
        self.refresh()
        self._wait()

    def _wait(self) -> None:
        if not self._session.is_up_to_date and not self._patience.isActive():
            self._patience.start(PATIENCE_MS)

    def _show_busy(self) -> None:
        subject = self._session.subject
        shown = self._session.shown
        is_under_way = shown is not None and shown.tries > 0 and shown.subject is subject
        if subject and not self._session.is_up_to_date and not is_under_way:
            self.say("busy", "Checking your change…" if self._session.current else f"Reading {subject.name}…")


def _own_settings_used(shown: Shown) -> list[str]:
    """By name, a person's settings in the stages that ran. Those from an earlier picture are easily forgotten."""
    used = [key for step in shown.trace.steps for key in step.stage.parameters]
    return [name_setting(key) for key in used if key in shown.snapshot.settings and key != RETRIES_SETTING]


class OverridesBar(QWidget):
    """One list for each of the game's overrides, such as Sudoku's size and turn."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.lists: dict[str, TitledChoice] = {}  # by setting
        self._game: Game | None = None  # that they were made for
        self._row = hbox(spacing=3)
        self.setLayout(self._row)
        follow(self, self._refresh, session.ran)

    def _refresh(self) -> None:
        shown = self._session.shown
        if shown is None:
            return
        if shown.trace.game is not self._game:
            self._make_lists(shown.trace.game)
        for key, choices in self.lists.items():
            choices.display(shown.trace.value(key), pinned=key in shown.snapshot.settings)

    def _make_lists(self, game: Game) -> None:
        self._game = game
        discard(self.lists.values())
        self.lists = {}
        for key in game.overrides:
            if isinstance(parameter := game.parameters[key], Choice):
                self.lists[key] = TitledChoice(self._session.editor, key, parameter)
                self._row.addWidget(self.lists[key])
