"""How hard a puzzle is for a person: by the hardest step that it needs, when the simplest is always taken."""

from enum import IntEnum
from typing import NamedTuple

from pipeline.games.sudoku.play.state import Play


class Level(IntEnum):
    EASY = 1
    MEDIUM = 2
    HARD = 3
    VERY_HARD = 4


_BEYOND_HINTS = "none"  # what a hint has in place of a technique that is not known here
# Any other technique needs pencil marks or the sum of a whole unit, and is hard.
_LEVELS = {
    "hidden single": Level.EASY,
    "last cell of a cage": Level.EASY,
    "naked single": Level.MEDIUM,
    "cage sum": Level.MEDIUM,
    "X-wing": Level.VERY_HARD,
    _BEYOND_HINTS: Level.VERY_HARD,
}


class Difficulty(NamedTuple):
    """A level, and the first technique of that level that the puzzle needs."""

    level: Level
    technique: str

    @property
    def name(self) -> str:
        return self.level.name.replace("_", " ").capitalize()

    @property
    def reason(self) -> str:
        if self.technique == _BEYOND_HINTS:
            return "It needs a step that the hints can't explain."
        return f"Its hardest step: {self.technique}."


def difficulty_of(play: Play) -> Difficulty:
    """Of the givens alone, whatever has been written since."""
    play = play.from_the_start()
    hardest = Difficulty(Level.EASY, "hidden single")
    while hardest.level < Level.VERY_HARD and (hint := play.hint()):
        level = _LEVELS.get(hint.technique, Level.HARD)
        if level > hardest.level:
            hardest = Difficulty(level, hint.technique)
        play = play.follow(hint)
    return hardest
