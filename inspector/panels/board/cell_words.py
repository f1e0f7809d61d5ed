"""Cells in words, for the details and for a screen reader."""

from pipeline.core.arrays import Position
from pipeline.core.reading import Cell, Reading
from pipeline.core.sentences import name_position


def name_token(token: str, blank: str) -> str:
    """A game's blank is spelt out if it is only a dot."""
    return "empty" if token == blank == "." else token


def describe_cell(reading: Reading, position: Position) -> str:
    if position in reading.board.unseen:
        return f"{name_position(position).capitalize()} could not be seen. If you know what it holds, type it."
    cell = reading.cells[position]
    blank = reading.tokens[0]
    sentence = f"{name_position(position).capitalize()}: {_content(cell, blank)} ({_origin(cell, blank)})."
    return f"{sentence} It {cell.problem}." if cell.problem else sentence


def _content(cell: Cell, blank: str) -> str:
    if cell.entry and cell.token != blank:
        return f"{cell.token}, a player's entry"
    return name_token(cell.token, blank)


def _origin(cell: Cell, blank: str) -> str:
    if cell.origin == "corrected":
        return "corrected by you"
    sureness = f"{cell.confidence:.1%} sure"
    if cell.origin == "repaired":
        first_read, _ = cell.scores[0]
        return f"repaired by the rules from {name_token(first_read, blank)}, {sureness}"
    return sureness
