"""Knowing a puzzle again, so that it gets its number back, and with that its corrections."""

from collections.abc import Hashable

from pipeline.core.arrays import Position
from pipeline.core.reading import Reading

_NEAR = ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))
_BOARDS_REMEMBERED = 32
SAME_PUZZLE = 0.85  # the agreement of two readings of one puzzle, allowing for a few misread symbols


def agreement(earlier: Reading, later: Reading) -> float:
    """The share of the earlier one's symbols and enclosures that the later one has too, where both could be seen.

    What the later one adds does not count, since a game goes on.
    """
    if earlier.shape != later.shape or earlier.tokens != later.tokens:
        return 0.0
    left_out = _not_as_printed(earlier) | _not_as_printed(later)
    contents = _contents(earlier, left_out)
    return len(contents & _contents(later, left_out)) / len(contents) if contents else 1.0


def _not_as_printed(reading: Reading) -> set[Position]:
    """The cells that were corrected or are in doubt, and those under a cover or at its fringe."""
    corrected = {position for position, cell in reading.cells.items() if cell.origin == "corrected"}
    at_a_cover = {(row + down, column + across) for row, column in reading.board.unseen for down, across in _NEAR}
    return corrected | at_a_cover | set(reading.board.doubtful)


def _contents(reading: Reading, left_out: set[Position]) -> set[Hashable]:
    contents: set[Hashable] = set()
    for position, cell in reading.cells.items():
        if cell.token != reading.tokens[0] and not cell.entry and position not in left_out:
            contents.add((position, cell.token))
    for enclosure in reading.looks.ruling.enclosures:
        if left_out.isdisjoint(enclosure.cells):
            contents.add(enclosure)
    return contents


class Register:
    """Gives each board a number, and remembers the last few that have left the view."""

    def __init__(self) -> None:
        self._gone: dict[int, Reading] = {}  # by number, the latest last
        self._numbers_given = 0

    def remember(self, number: int, reading: Reading) -> None:
        self._gone[number] = reading
        if len(self._gone) > _BOARDS_REMEMBERED:
            del self._gone[next(iter(self._gone))]

    def number_for(self, reading: Reading) -> int:
        """That of the board which it was before it left, or else a new one."""
        for number, known in reversed(self._gone.items()):
            if agreement(known, reading) >= SAME_PUZZLE:
                del self._gone[number]
                return number
        self._numbers_given += 1
        return self._numbers_given
