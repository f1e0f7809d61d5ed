"""Parts of the sentences that people read. They count rows and columns from 1."""

from collections.abc import Sequence

from pipeline.core.arrays import Position

_POSITIONS_LISTED = 2


def name_position(position: Position) -> str:
    row, column = position
    return f"row {row + 1}, col {column + 1}"


def list_positions(positions: Sequence[Position]) -> str:
    """The first few, to end a sentence."""
    listed = name_positions(positions[:_POSITIONS_LISTED])
    return f"{listed}; …" if len(positions) > _POSITIONS_LISTED else f"{listed}."


def name_positions(positions: Sequence[Position]) -> str:
    """All of them."""
    return "; ".join(name_position(position) for position in positions)


def count_of(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, as in "1 cell" and "3 cells"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number} {plural or noun + 's'}"


def join_words(words: Sequence[str]) -> str:
    """As in "1, 2 and 3"."""
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def a_shape(rows: int, columns: int) -> str:
    """As in "a 9x9" and "an 11x11"."""
    article = "an" if rows in (11, 18) or str(rows).startswith("8") else "a"
    return f"{article} {rows}x{columns}"
