"""The board as the person should see it now."""

from collections.abc import Mapping
from functools import cached_property

from inspector.session.session import Session
from inspector.state.pending import pending_cells
from pipeline.core.arrays import Position
from pipeline.core.reading import Cell, Reading


class BoardState:
    """A reading, with the corrections on top of it that its run did not know of yet."""

    def __init__(self, reading: Reading, pending: dict[Position, Cell], labelled: Mapping[Position, str]) -> None:
        self.reading = reading
        self.pending = pending
        self.unseen = set(reading.board.unseen) - pending.keys()
        self.doubtful = set(reading.board.doubtful) - pending.keys()
        self.labelled = {at: token for at, token in labelled.items() if at not in pending}  # where the label differs

    def cell(self, position: Position) -> Cell:
        return self.pending.get(position) or self.reading.cells[position]

    @cached_property
    def appearance(self) -> tuple[object, ...]:
        """Equal for two states that are drawn alike, as most in a drag or in live video are."""
        cells = {**self.reading.cells, **self.pending}
        drawn = [
            (at, cell.token, cell.face, cell.entry, cell.origin, cell.answer, cell.problem, cell.shaded)
            for at, cell in cells.items()
        ]
        return drawn, self.unseen, self.doubtful, self.labelled, self.reading.tokens, self.reading.looks

    def cells_to_check(self) -> list[Position]:
        """The unseen ones, the doubtful ones from the least sure on, then those that break a rule or the label."""
        board = self.reading.board
        broken = [position for position, cell in self.reading.cells.items() if cell.problem]
        each_once = dict.fromkeys([*board.unseen, *board.doubtful, *broken, *self.labelled])
        return [position for position in each_once if position not in self.pending]


def board_state(session: Session) -> BoardState | None:
    shown = session.shown
    if shown is None or shown.reading is None:
        return None
    is_still_open = shown.subject is session.subject and not shown.subject.live
    pending = pending_cells(shown, session.editor.now) if is_still_open else {}
    return BoardState(shown.reading, pending, session.label_check.labelled)
