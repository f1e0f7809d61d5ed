"""What Gridlens says and shows to a player."""

from inspector.games.sudoku.moves import Moves
from inspector.games.sudoku.play_page import PlayPage
from pipeline.core.sentences import count_of
from pipeline.games.sudoku.play.hints import Hint
from pipeline.games.sudoku.play.state import Play
from pipeline.games.sudoku.rules.clashes import clashes

_NO_TECHNIQUE = "none", "wrong entry"  # what hints have in place of one


class Coach:
    """Puts the state of play, a check or a hint on the page."""

    def __init__(self, page: PlayPage) -> None:
        self._board = page.board
        self._message = page.message

    def show(self, play: Play, warn_of_clashes: bool) -> None:
        """Show the state of play, and take away any hint."""
        self._board.display(play, wrong=clashes(play.grid, play.rules) if warn_of_clashes else ())
        self._message.setText(_progress(play))

    def check(self, play: Play) -> None:
        self._board.display(play, wrong=play.mistakes)
        if play.mistakes:
            self._message.setText(f"{count_of(len(play.mistakes), 'wrong entry', 'wrong entries')}, marked with !")
        elif play.finished:
            self._message.setText(_progress(play))
        else:
            self._message.setText("Everything so far is right.")

    def hint(self, moves: Moves) -> None:
        """The first press says where to look, the second explains, the third takes the step."""
        hint = self._board.hint
        if hint is None:
            self._point_the_way(moves.now)
        elif not self._board.explained:
            self._explain(hint)
        else:
            moves.follow(hint)

    def refuse_given(self) -> None:
        self._message.setText("That is a given, so it can't be changed.")

    def _point_the_way(self, play: Play) -> None:
        if hint := play.hint():
            self._board.show_hint(hint, explained=False)
            self._message.setText(f"{hint.look}\n\nPress Hint again for more.")

    def _explain(self, hint: Hint) -> None:
        reason = hint.reason if hint.technique in _NO_TECHNIQUE else f"{hint.technique.capitalize()}: {hint.reason}"
        self._board.show_hint(hint, explained=True)
        self._message.setText(f"{reason}\n\nPress Hint again to take this step.")


def _progress(play: Play) -> str:
    if play.finished:
        return "✓ Finished: every cell is right."
    if 0 in play.grid:
        return f"{play.summary}."
    return "It is full, but not right. Try Check."
