"""How a game accounts for its decisions. None of this is worked out until someone asks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pipeline.core.arrays import Position
from pipeline.core.reading import Cell, Reading
from pipeline.core.views import TableView

if TYPE_CHECKING:
    from pipeline.core.runner import Step


@dataclass(frozen=True)
class Contest:
    """A choice that a stage makes among rivals. Its table is one of that stage's views."""

    title: str
    settings: tuple[str, ...]  # that pin the choice, if any can
    table: Callable[["Step", str], TableView]  # It is given the stage as it ran, and the title.


@dataclass(frozen=True)
class Cause:
    """Why the rules overruled the classifier in one cell."""

    sentence: str  # which names the rule
    cells: tuple[Position, ...] = ()  # whose contents brought it into play


ExplainRepair = Callable[[Reading, Position], Cause]


def overruled_in(cell: Cell) -> str:
    """The token that a repaired cell was first read as. Empty if it has no scores, as in some users' games."""
    return next((token for token, _ in cell.scores if token != cell.token), "")
