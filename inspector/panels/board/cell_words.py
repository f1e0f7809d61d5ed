"""Cells in words, for the details and for a screen reader."""

from inspector.panels.board.board_state import BoardState
from pipeline.core.arrays import Position
from pipeline.core.reading import Cell, Reading
from pipeline.core.sentences import name_position

_NOTICEABLE = 0.005  # between two chances


def describe_cell(state: BoardState, position: Position) -> str:
    place = name_position(position).capitalize()
    if position in state.unseen:
        return f"{place} could not be seen. If you know what it holds, enter it."
    cell = state.cell(position)
    sentence = f"{place}: {_content(cell, state.reading)} ({_origin(cell, state.reading)})."
    if position in state.labelled:
        sentence += f" Its label says {state.reading.name_of(state.labelled[position])}."
    return f"{sentence} It {cell.problem}." if cell.problem else sentence


def _content(cell: Cell, reading: Reading) -> str:
    if cell.entry and cell.token != reading.tokens[0]:
        return f"{cell.token}, a player's entry"
    return reading.name_of(cell.token)


def _origin(cell: Cell, reading: Reading) -> str:
    first_read = cell.scores[0][0] if cell.scores else None
    if cell.origin == "corrected":
        return "confirmed by you" if cell.token == first_read and not cell.skipped else "corrected by you"
    if cell.skipped:
        return "not read"
    sureness = f"{cell.confidence:.1%} sure"
    if cell.origin == "repaired" and first_read:
        return f"repaired by the rules from {reading.name_of(first_read)}, {sureness}"
    by_its_look = dict(cell.scores).get(cell.token, cell.confidence)
    differs_from_its_bar = abs(by_its_look - cell.confidence) > _NOTICEABLE
    return f"{sureness}, given the whole board" if differs_from_its_bar else sureness
