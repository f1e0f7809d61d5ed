"""What a hint says, and what it does when it is followed."""

from dataclasses import dataclass
from typing import NamedTuple

from pipeline.games.sudoku.rules.candidates import Bits


class Entry(NamedTuple):
    """A value to write in a cell; 0 erases."""

    cell: int
    value: int


class Elimination(NamedTuple):
    """Values that a cell can't hold."""

    cell: int
    values: Bits


@dataclass(frozen=True)
class Hint:
    """One step. A player is shown where to look first, then the reason, and may then have the step taken."""

    technique: str
    look: str  # where to look, without giving the step away
    region: tuple[int, ...]  # the cells to look at
    reason: str
    cells: tuple[int, ...]  # those that the reason is about
    write: Entry | None = None
    rule_out: tuple[Elimination, ...] = ()
