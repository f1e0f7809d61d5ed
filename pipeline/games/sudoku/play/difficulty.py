"""How hard a puzzle is for a person: by the hardest step that it needs, when the simplest is always taken."""

from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import NamedTuple

from pipeline.games.sudoku.play.hints import REVEAL, Hint, Level
from pipeline.games.sudoku.play.state import Play


class Difficulty(NamedTuple):
    """A level, and the first technique of that level that the puzzle needs."""

    level: Level
    technique: str

    @property
    def name(self) -> str:
        return self.level.name.replace("_", " ").capitalize()

    @property
    def reason(self) -> str:
        if self.technique == REVEAL:
            return "It needs a step that the hints can't explain."
        return f"Its hardest step: {self.technique}."


def difficulty_of(play: Play, is_wanted: Callable[[], bool] = lambda: True) -> Difficulty:
    """Of the givens alone, whatever has been written since. It can take seconds, so it ends when it is not wanted."""
    return hardest_of(takewhile(lambda _step: is_wanted(), play.from_the_start().steps()))


def hardest_of(steps: Iterable[Hint]) -> Difficulty:
    hardest = Difficulty(Level.EASY, "hidden single")
    for hint in steps:
        if hint.level > hardest.level:
            hardest = Difficulty(hint.level, hint.technique)
        if hardest.level == max(Level):
            break
    return hardest
