"""All that decides how one cell of a reading is drawn."""

from dataclasses import dataclass

from inspector.panels.board.board_state import BoardState
from pipeline.core.arrays import Position
from pipeline.core.faces import Badge, Face
from pipeline.core.reading import Cell, Origin, Reading

_NOTHING = Face("")


@dataclass(frozen=True)
class CellLook:
    """The board and its legend are both painted from these."""

    face: Face = _NOTHING
    entry: bool = False
    origin: Origin = "read"
    answer: str = ""
    badge: Badge | None = None  # on which the answer stands
    shaded: bool = False
    unseen: bool = False
    doubtful: bool = False
    broken: bool = False
    ringed: bool = False
    enclosed: bool = False  # whether the board has outlines and labels in its cells, as a killer has
    labelled: str = ""  # what the label says, if that differs


def look_of(state: BoardState, position: Position, ringed: bool = False) -> CellLook:
    cell = state.cell(position)
    return CellLook(
        face=face_of(cell, state.reading),
        entry=cell.entry,
        origin=cell.origin,
        answer=cell.answer,
        badge=state.reading.looks.badges.get(cell.answer),
        shaded=cell.shaded,
        unseen=position in state.unseen,
        doubtful=position in state.doubtful,
        broken=bool(cell.problem),
        ringed=ringed,
        enclosed=bool(state.reading.looks.ruling.enclosures),
        labelled=_as_a_sign(state.labelled.get(position, "")),
    )


def _as_a_sign(token: str) -> str:
    return "–" if token == "." else token  # A dot would be too small to see.


def face_of(cell: Cell, reading: Reading) -> Face:
    """The game's own face for the token, or else plain text."""
    if face := reading.looks.faces.get(cell.token):
        return face
    if cell.face is not None:
        return Face(cell.token, text=cell.face)
    return _NOTHING if cell.token == reading.tokens[0] else Face(cell.token, text=cell.token)
