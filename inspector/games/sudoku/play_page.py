"""The two panels of Play, and what Gridlens says and shows to a player on them."""

from itertools import chain
from time import monotonic

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QStackedWidget

from inspector.games.sudoku.play_board import PlayBoard
from inspector.ui.cells import Keypad
from inspector.ui.desk import Desk
from inspector.ui.widgets import Scrolled, configured, hbox, holding, plain_label, scale_font, vbox
from pipeline.core.sentences import count_of
from pipeline.games.sudoku.play.difficulty import Difficulty
from pipeline.games.sudoku.play.hints import REVEAL, WRONG_ENTRY, Hint, Link
from pipeline.games.sudoku.play.state import Play
from pipeline.games.sudoku.rules.candidates import clashes

_NO_TECHNIQUE = REVEAL, WRONG_ENTRY  # what hints have in place of one
_LAST_PRESS = "Press Hint again to take this step."
_HOW_TO_READ_A_CHAIN = (
    "r2c5 is row 2, col 5. Along the chain, a mark on a disc is taken as right, and one in a ring as wrong. "
    "A solid arrow is a strong link: if not this, then that. A dashed one is weak: if this, then not that."
)
_TOOLS = ("pencil", "fill_marks", "hint", "check"), ("reveal_cell", "reveal_all", "start_again", "break")
_TOOL_HEIGHT = 32  # pixels

# Of the usual font's size.
_MESSAGE_SIZE = 1.2
_HEADING_SIZE = 1.6

_TICK_MS = 250  # so that no second is seen to be skipped


class PlayPage:
    """The `table` has the board. The `sidebar` has the difficulty, the time, a keypad, the tools and a message."""

    def __init__(self, desk: Desk) -> None:
        self.board = PlayBoard()
        self._curtain = configured(plain_label("Paused"), alignment=Qt.AlignmentFlag.AlignCenter)
        self.table = configured(QStackedWidget(), focusPolicy=Qt.FocusPolicy.NoFocus)
        self.table.addWidget(self.board)
        self.table.addWidget(self._curtain)

        self.keypad = Keypad()
        self.clock = Clock()
        self.difficulty = configured(plain_label(), accessibleName="Difficulty")
        self.message = configured(plain_label(), accessibleName="Message", alignment=Qt.AlignmentFlag.AlignTop)
        scale_font(self.message, _MESSAGE_SIZE)
        for heading in (self.difficulty, self.clock, self._curtain):
            scale_font(heading, _HEADING_SIZE)
        tools = QGridLayout()
        for index, tool in enumerate(desk.buttons(*chain(*_TOOLS), flat=False)):
            tools.addWidget(configured(tool, minimumHeight=_TOOL_HEIGHT), *divmod(index, len(_TOOLS[0])))
        for index in range(len(_TOOLS[0])):
            tools.setColumnStretch(index, 1)
        words = Scrolled("What Gridlens says")  # A long hint must not move the board.
        words.setWidget(self.message)
        self._link_buttons = holding(hbox(*desk.buttons("previous_link", "next_link", flat=False)), visible=False)
        heading_row = hbox((self.difficulty, 1), self.clock)
        column = heading_row, self.keypad, tools, (words, 1), self._link_buttons
        self.sidebar = holding(vbox(*column, margins=(2, 4, 2, 0), spacing=8))
        self.board.changed.connect(self._follow_board)
        self.board.changed.connect(desk.session.changed)
        self.keypad.pressed.connect(lambda token: self.board.typed.emit(self.board.tokens.index(token), None))

    def display(self, play: Play, warn_of_clashes: bool) -> None:
        """Show the state of play, and take away any hint."""
        self.keypad.offer((".", *play.alphabet))
        self.board.display(play, wrong=clashes(play.grid, play.rules) if warn_of_clashes else ())
        self.message.setText(_progress(play))

    def show_mistakes(self, play: Play) -> None:
        self.board.display(play, wrong=play.mistakes)
        if play.mistakes:
            self.message.setText(f"{count_of(len(play.mistakes), 'wrong entry', 'wrong entries')}, marked with !")
        else:
            self.message.setText(_progress(play) if play.finished else "Everything so far is right.")

    def point_the_way(self, hint: Hint | None) -> None:
        if hint:
            self.board.show_hint(hint, explained=False)
            self.message.setText(f"{hint.look}\n\nPress Hint again for more.")

    def explain(self, hint: Hint, link: int = 0) -> None:
        """A chain's links count from 1, and 0 is all of it."""
        self.board.show_hint(hint, explained=True, link=link)
        self.message.setText("\n\n".join(filter(None, _explanation(hint, link))))

    def has_link(self, way: int) -> bool:
        return 0 <= self.board.link + way <= len(self._links()) and self.board.isVisibleTo(self.table)

    def turn_link(self, way: int) -> None:
        assert self.board.hint
        self.explain(self.board.hint, self.board.link + way)

    def show_difficulty(self, difficulty: Difficulty | None) -> None:
        self.difficulty.setText(difficulty.name if difficulty else "")
        self.difficulty.setToolTip(difficulty.reason if difficulty else "")

    def cover(self, covered: bool) -> None:
        """Hide the board, so that a pause is no time to think."""
        self.table.setCurrentWidget(self._curtain if covered else self.board)
        self.keypad.setEnabled(not covered)
        if not covered:
            self.board.setFocus()

    def _links(self) -> tuple[Link, ...]:
        return self.board.hint.links if self.board.hint and self.board.explained else ()

    def _follow_board(self) -> None:
        self.keypad.mark(self.board.tokens[self.board.lit] if self.board.lit else None)
        self._link_buttons.setVisible(bool(self._links()))


class Clock(QLabel):
    """It runs while it is told to and is on screen, and so not while the window is minimized."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Time played")
        self._counted = 0.0  # seconds, up to `_since`
        self._since: float | None = None  # when it last began to run; None while it stands
        self._wanted = False
        self._on_screen = False
        self._ticks = QTimer(self, interval=_TICK_MS)
        self._ticks.timeout.connect(self._display)

    @property
    def seconds(self) -> int:
        return int(self._exact_seconds())

    def set_to(self, seconds: int) -> None:
        self._counted = seconds
        self._since = None
        self._update()

    def run(self, wanted: bool) -> None:
        self._wanted = wanted
        self._update()

    def showEvent(self, _event: QShowEvent) -> None:
        self._on_screen = True
        self._update()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._on_screen = False
        self._update()

    def _exact_seconds(self) -> float:
        return self._counted if self._since is None else self._counted + monotonic() - self._since

    def _update(self) -> None:
        self._counted = self._exact_seconds()
        if self._wanted and self._on_screen:
            self._since = monotonic()
            self._ticks.start()
        else:
            self._since = None
            self._ticks.stop()
        self._display()

    def _display(self) -> None:
        minutes, seconds = divmod(self.seconds, 60)
        hours, minutes = divmod(minutes, 60)
        self.setText(f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}")


def _explanation(hint: Hint, link: int) -> list[str]:
    """Its paragraphs."""
    title = "" if hint.technique in _NO_TECHNIQUE else f"{hint.title}: "
    if not link:
        return [title + hint.message, _HOW_TO_READ_A_CHAIN if hint.links else "", _LAST_PRESS]
    sentence = f"Link {link} of {len(hint.links)}. {hint.links[link - 1].sentence}"
    return [title + hint.reason, sentence, _HOW_TO_READ_A_CHAIN, _LAST_PRESS]


def _progress(play: Play) -> str:
    if play.finished:
        return "✓ Finished: every cell is right."
    if 0 in play.grid:
        return f"{play.summary}."
    return "It is full, but not right. Try Check."
