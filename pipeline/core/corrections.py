"""A person's corrections. Each is tied to a place in the picture, so it follows its cell through a turn."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from pipeline.core.arrays import Point, Points, Position
from pipeline.core.geometry import cell_at


@dataclass(frozen=True)
class Correction:
    """What a person says of the cell at `place` in the source, on a board of `shape` rows and columns."""

    place: Point
    shape: tuple[int, int]
    token: str | None = None
    given: bool | None = None
    game: str = ""  # that it was made in, if that is known
    _: KW_ONLY
    # With the name of a kind of marking, it speaks of that marking at its place, and not of the cell.
    marking: str = ""
    value: int = 0  # a clue's number; for a divider, 1 if it is closed


def place_corrections(
    corrections: Sequence[Correction], outlines: Points, tokens: Sequence[str]
) -> tuple[dict[Position, Correction], tuple[Correction, ...]]:
    """Find each correction's cell. Those that fit no cell of this board are returned apart."""
    placed = {}
    set_aside = []
    known_tokens = {token.upper() for token in tokens}
    for correction in corrections:
        position = cell_at(outlines, correction.place)
        same_size = sorted(correction.shape) == sorted(outlines.shape[:2])  # The board may have been turned.
        token_fits = correction.token is None or correction.token.upper() in known_tokens
        if position is not None and same_size and token_fits and not correction.marking:
            placed[position] = correction
        else:
            set_aside.append(correction)
    return placed, tuple(set_aside)
