"""Play, in which the puzzle is the user's to solve, and keeping a solution from those who would rather find it."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Literal, cast, get_args

from inspector.games.sudoku.play_page import PlayPage
from inspector.games.sudoku.progress import Moves, path_for, saved_game
from inspector.session.session import Concealment
from inspector.state.store import Saved
from inspector.ui.desk import Desk, Feature
from inspector.ui.messages import Offer
from pipeline.games.sudoku.play.difficulty import Difficulty, difficulty_of
from pipeline.games.sudoku.play.state import Play, start_play

Greeting = Literal["solution", "unless_begun", "hidden", "play"]  # what comes first when a puzzle opens

# Keys of the preferences.
LAST_GAME = "play/last"
_INTERRUPTED = "play/interrupted"  # whether the window closed in the middle of that game
_UNFINISHED = "play/unfinished"  # the key of the subject whose game was left unfinished last
_GREETING = "play/greeting"
_FORMER_GREETINGS: dict[str, Greeting] = {"play/default": "play", "play/offer": "hidden"}  # two switches, up to 0.2.0
_WARN = "play/warn"


class Playing(Feature):
    """It saves the game after every move."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._moves: Moves | None = None  # while a game is on
        self._saved: Saved[Play] | None = None
        self._seconds_saved = 0
        self.in_pencil = False
        self.on_a_break = False
        self._start_when_read = False
        self._revealed = False  # whether the solution of what is open was asked for
        self._was_interrupted = desk.is_on(_INTERRUPTED)  # until the first subject opens
        self._is_returning = False
        self._hinting = desk.jobs.lane()
        self._rating = desk.jobs.lane()
        self._rated: Play | None = None  # the last puzzle whose difficulty was wanted
        self._difficulty: Difficulty | None = None
        self.hidden = desk.notices.add("idle")

        self.session.opened.connect(self._follow_subject)
        self.session.ran.connect(self._follow_run)
        self.session.mode_changed.connect(self._follow_mode)
        self.session.about_to_close.connect(self._save_the_time)
        self._conceal_as_needed()

    @cached_property
    def page(self) -> PlayPage:
        page = PlayPage(self.desk)
        page.board.typed.connect(self._enter)
        return page

    @property
    def moves(self) -> Moves:
        """The game in progress. There must be one."""
        assert self._moves
        return self._moves

    @property
    def can_start(self) -> bool:
        return self._moves is not None or self._playable() is not None

    @property
    def can_reveal(self) -> bool:
        return self.session.reading is not None and self.session.reading.style.concealed

    @property
    def is_thinking(self) -> bool:
        return self._hinting.busy

    @property
    def warns(self) -> bool:
        return self.desk.is_on(_WARN, default=True)

    @property
    def greeting(self) -> Greeting:
        stored = self.desk.preferences.value(_GREETING)
        if stored in get_args(Greeting):
            return cast(Greeting, stored)
        return next((name for key, name in _FORMER_GREETINGS.items() if self.desk.is_on(key)), "unless_begun")

    def choose_greeting(self, greeting: Greeting) -> None:
        self.desk.preferences.setValue(_GREETING, greeting)
        self._revealed = False
        self._conceal_as_needed()

    def toggle_warning(self) -> None:
        self.desk.preferences.setValue(_WARN, not self.warns)
        self._refresh()

    def expect_return(self) -> None:
        """An interrupted game goes on whatever opens next, since a typed puzzle has no file to return to."""
        self._is_returning = True

    def start(self) -> None:
        if self._moves is None and (start := self._playable()):
            self.desk.preferences.setValue(_UNFINISHED, self._subject_key())
            self._revealed = False
            self._begin(path_for(start), start)

    def resume(self) -> None:
        self._begin(Path(str(self.desk.preferences.value(LAST_GAME))), start=None)

    def reveal_solution(self) -> None:
        self._revealed = True
        self._conceal_as_needed()

    def toggle_pencil(self) -> None:
        self.in_pencil = not self.in_pencil

    def toggle_break(self) -> None:
        self.on_a_break = not self.on_a_break
        self.page.cover(self.on_a_break)
        self._save_the_time()
        self._refresh()

    def hint(self) -> None:
        """The first press says where to look, the second explains, the third takes the step."""
        board = self.page.board
        if board.hint and board.explained:
            self.moves.follow(board.hint)
        elif board.hint:
            self.page.explain(board.hint)
        elif not self.is_thinking and not self.moves.now.finished:
            play = self.moves.now
            self.page.message.setText("Looking for the simplest step…")
            self._hinting.start(lambda _job: play.hint(), self.page.point_the_way)

    def check(self) -> None:
        self._hinting.cancel()
        self.page.show_mistakes(self.moves.now)

    def reveal_cell(self) -> None:
        if self.page.board.cell is not None:
            self.moves.reveal(self.page.board.cell)

    def start_again(self) -> None:
        self.page.clock.set_to(0)
        self.moves.start_again()

    def _start_with_a_hint(self) -> None:
        self.start()
        if self._moves:
            self.hint()
        self.announce()

    def _subject_key(self) -> str:
        return self.session.subject.key if self.session.subject else ""

    def _has_unfinished_game(self) -> bool:
        return bool(self._subject_key()) and self._subject_key() == self.desk.preferences.value(_UNFINISHED)

    def _playable(self) -> Play | None:
        """The start of a game of the board on screen."""
        return start_play(self.session.still.reading) if self.session.still else None

    def _begin(self, path: Path, start: Play | None) -> None:
        """Take up the game that is saved there, or else begin at the start."""
        self._save_the_time()  # of a game that this one interrupts
        saved, stored, notice = self.session.saver.load(saved_game(path))
        play = stored or start
        if play is None:
            self.desk.notice.say(notice or "The last game's file is gone.")
            return
        self._saved = saved
        self._moves = Moves(play, self._save_and_refresh)
        self.on_a_break = False
        self.desk.preferences.setValue(LAST_GAME, str(path))

        self.selection.select(None)
        self.page.clock.set_to(play.seconds)
        self.page.board.light(0)
        self._save_and_refresh()
        self.desk.preferences.sync()  # so that it can be resumed after a crash
        self.session.play(self._moves.history, saved)
        self.page.cover(False)
        self.desk.notice.say(notice)  # An earlier one would lie over the board.

    def _follow_mode(self) -> None:
        if self.session.mode != "play":
            self._leave()
        self._conceal_as_needed()

    def _leave(self) -> None:
        if self._moves:
            self._save_the_time()
            self._hinting.cancel()
            self.desk.preferences.remove(_INTERRUPTED)
            self._moves = None

    def _follow_subject(self) -> None:
        goes_on = self._was_interrupted and (self._is_returning or self._has_unfinished_game())
        self._was_interrupted = False
        self.desk.preferences.remove(_INTERRUPTED)
        self._start_when_read = self.greeting == "play"
        self._revealed = False
        if goes_on:
            self.resume()
        self._conceal_as_needed()

    def _follow_run(self) -> None:
        """After a subject's first run, a reading with a doubt is not played at once, but left to be looked at."""
        if self.session.current is None:
            return
        is_wanted = self._start_when_read
        self._start_when_read = False
        if is_wanted and self.session.reading and not self.session.reading.board.in_doubt:
            self.start()
        self._say_if_hidden()

    def _conceal_as_needed(self) -> None:
        self.session.conceal(self._concealment())
        self._say_if_hidden()

    def _concealment(self) -> Concealment:
        if self.session.mode == "play":
            return "all"
        if self._revealed or self.greeting == "solution":
            return "none"
        return "half-finished" if self.greeting == "unless_begun" and not self._has_unfinished_game() else "all"

    def _say_if_hidden(self) -> None:
        play = self._playable() if self.session.concealed and self._moves is None else None
        if play is None or play.finished:
            self.hidden.clear()
            return
        difficulty = self._difficulty_of(play)
        kind = f"Difficulty: {difficulty.name.lower()}. " if difficulty else ""
        words = f"{kind}The solution is hidden."
        if words != self.hidden.label.text():
            self.hidden.say(
                words,
                Offer("Give a Hint", self._start_with_a_hint, "lightbulb-outline"),
                Offer("Play It", self.start, "puzzle-outline"),
                Offer("Show the Solution", self.reveal_solution, "eye-outline"),
            )

    def _difficulty_of(self, play: Play) -> Difficulty | None:
        """None until it has been worked out in the background."""
        puzzle = play.from_the_start()
        if puzzle != self._rated:
            self._rated = puzzle
            self._difficulty = None
            self._rating.start(lambda job: difficulty_of(puzzle, lambda: not job.cancelled), self._show_difficulty)
        return self._difficulty

    def _show_difficulty(self, difficulty: Difficulty) -> None:
        self._difficulty = difficulty
        self._say_if_hidden()
        if self._moves:
            self.page.show_difficulty(difficulty)

    def _enter(self, value: int, gesture: Hashable) -> None:
        cell = self.page.board.cell
        if cell is None or self._moves is None:
            return
        self._moves.enter(cell, value, gesture, self.in_pencil)
        self.page.board.light(value)
        if self._moves.now.givens[cell] and not self.page.board.hint:
            self.page.message.setText("That is a given, so it can't be changed.")

    def _save_the_time(self) -> None:
        """It goes with every move, and this is for the time since the last."""
        if self._moves and self.page.clock.seconds != self._seconds_saved:
            self._save()

    def _save(self) -> None:
        assert self._saved
        self._seconds_saved = self.page.clock.seconds
        timed = replace(self.moves.now, seconds=self._seconds_saved)
        self.session.saver.save(self._saved, timed, f"The game with {timed.summary}")

    def _save_and_refresh(self) -> None:
        self.desk.preferences.setValue(_INTERRUPTED, not self.moves.now.finished)
        if self.moves.now.finished:
            self.desk.preferences.remove(_UNFINISHED)
        self._save()
        self._refresh()

    def _refresh(self) -> None:
        if self._moves:
            play = self._moves.now
            self._hinting.cancel()
            self.page.display(play, warn_of_clashes=self.warns)
            self.page.clock.run(not play.finished and not self.on_a_break)
            self.page.show_difficulty(self._difficulty_of(play))
            self.announce()
