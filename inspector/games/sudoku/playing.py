"""Play, in which the puzzle is the user's to solve, and keeping a solution from those who would rather find it."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from inspector.games.sudoku.play_page import PlayPage
from inspector.games.sudoku.progress import Moves, path_for, saved_game
from inspector.state.store import Saved
from inspector.ui.desk import Desk, Feature
from inspector.ui.messages import Offer
from pipeline.games.sudoku.play.difficulty import Difficulty, difficulty_of
from pipeline.games.sudoku.play.state import Play, start_play

# Keys of the preferences.
LAST_GAME = "play/last"
OFFER_FIRST = "play/offer"
START_IN_PLAY = "play/default"
WARN = "play/warn"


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

    def is_on(self, option: str) -> bool:
        return self.desk.is_on(option, default=option == WARN)

    def switch(self, option: str) -> None:
        self.desk.preferences.setValue(option, not self.is_on(option))
        self._revealed = self._revealed and option == WARN
        self._conceal_as_needed()
        self._refresh()

    def start(self) -> None:
        if self._moves is None and (start := self._playable()):
            self._begin(path_for(start), start)

    def resume(self) -> None:
        self._begin(Path(str(self.desk.preferences.value(LAST_GAME))), start=None)

    def reveal_solution(self) -> None:
        self._revealed = True
        self._conceal_as_needed()

    def toggle_pencil(self) -> None:
        self.in_pencil = not self.in_pencil
        self._refresh()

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
        elif hint := self.moves.now.hint():
            self.page.point_the_way(hint)

    def check(self) -> None:
        self.page.show_mistakes(self.moves.now)

    def reveal_cell(self) -> None:
        if self.page.board.cell is not None:
            self.moves.reveal(self.page.board.cell)

    def start_again(self) -> None:
        self.page.clock.set_to(0)
        self.moves.start_again()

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
        self.desk.preferences.sync()  # so that it can be resumed after a crash

        self.selection.select(None)
        self.page.clock.set_to(play.seconds)
        self._save_and_refresh()
        self.session.play(self._moves.history, saved)
        self.page.cover(False)
        self.desk.notice.say(notice)  # An earlier one would lie over the board.

    def _follow_mode(self) -> None:
        if self.session.mode != "play":
            self._save_the_time()
            self._moves = None
        self._conceal_as_needed()

    def _follow_subject(self) -> None:
        self._start_when_read = self.is_on(START_IN_PLAY)
        self._revealed = False
        self._conceal_as_needed()

    def _follow_run(self) -> None:
        """After a subject's first run, a reading with a doubt is not played at once, but left to be looked at."""
        if self.session.current is None:
            return
        is_wanted = self._start_when_read
        self._start_when_read = False
        if is_wanted and self.session.reading and not self.session.reading.board.doubtful:
            self.start()
        self._say_if_hidden()

    def _conceal_as_needed(self) -> None:
        until_asked = self.is_on(OFFER_FIRST) or self.is_on(START_IN_PLAY)
        self.session.conceal(self.session.mode == "play" or (until_asked and not self._revealed))
        self._say_if_hidden()

    def _say_if_hidden(self) -> None:
        play = self._playable() if self.session.concealed and self._moves is None else None
        if play is None or play.finished:
            self.hidden.clear()
            return
        difficulty = self._difficulty_of(play)
        kind = f"Difficulty: {difficulty.name.lower()}. " if difficulty else ""
        words = f"{kind}The solution is hidden. Choose Play to find it yourself."
        if words != self.hidden.label.text():
            self.hidden.say(words, Offer("Show the Solution", self.reveal_solution))

    def _difficulty_of(self, play: Play) -> Difficulty | None:
        """None until it has been worked out in the background."""
        puzzle = play.from_the_start()
        if puzzle != self._rated:
            self._rated = puzzle
            self._difficulty = None
            self._rating.start(lambda _job: difficulty_of(puzzle), self._show_difficulty)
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
        if self._moves.now.givens[cell]:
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
        self._save()
        self._refresh()

    def _refresh(self) -> None:
        if self._moves:
            play = self._moves.now
            self.page.display(play, warn_of_clashes=self.is_on(WARN))
            self.page.clock.run(not play.finished and not self.on_a_break)
            self.page.show_difficulty(self._difficulty_of(play))
            self.announce()
