"""Turning keystrokes into a board's tokens, some of which take two keys."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from pipeline.core.arrays import Position

SECOND_KEY_SECONDS = 1.5  # A key that comes later than this begins a new token.


@dataclass(frozen=True)
class Typed:
    """A token for a cell. Its two keys, as in 1 and then 12, have the same gesture, so they are undone as one."""

    token: str
    gesture: Hashable


@dataclass(frozen=True)
class _Keystroke:
    """A key, with the cell in which it was pressed and when."""

    position: Position
    text: str
    time: float


class Typist:
    """Remembers the last key, which the next may complete."""

    def __init__(self) -> None:
        self._first: _Keystroke | None = None

    def interrupt(self) -> None:
        self._first = None

    def press(self, text: str, position: Position, tokens: Sequence[str], time: float) -> Typed | None:
        """What a key means in a cell, if anything. Where 0 is not a token, it stands for the first: an empty cell."""
        token_spelt = {"0": tokens[0]} | {token.upper(): token for token in tokens}
        key = _Keystroke(position, text.upper(), time)
        first = self._first
        if first and _follows(key, first) and first.text + key.text in token_spelt:
            self._first = None
            return Typed(token_spelt[first.text + key.text], gesture=first)
        if key.text in token_spelt:
            self._first = key
            return Typed(token_spelt[key.text], gesture=key)
        return None


def _follows(key: _Keystroke, first: _Keystroke) -> bool:
    is_a_character = bool(key.text)  # unlike Shift
    return is_a_character and key.position == first.position and key.time - first.time < SECOND_KEY_SECONDS
