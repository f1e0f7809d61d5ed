"""What the user has changed about a picture, with undo."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from pipeline.core.arrays import Point
from pipeline.core.corrections import Correction
from pipeline.core.parameters import AUTO, Settings, Value
from pipeline.registry import tuning_of

State = TypeVar("State")


@dataclass(frozen=True)
class Snapshot:
    game: str = AUTO
    settings: Settings = field(default_factory=dict)
    corrections: tuple[Correction, ...] = ()
    focus: Point | None = None  # a place on the board that was chosen, if there are several

    def carried_to(self, other: "Snapshot") -> "Snapshot":
        """Another picture's work, with this one's game and tuning in place of its own."""
        overrides = {
            key: value for key, value in other.settings.items() if key not in tuning_of(other.game, other.settings)
        }
        game = other.game if self.game == AUTO else self.game
        return replace(other, game=game, settings={**overrides, **tuning_of(self.game, self.settings)})

    def with_setting(self, key: str, value: Value | None) -> "Snapshot":
        """None returns a setting to its default."""
        others = {name: kept for name, kept in self.settings.items() if name != key}
        return replace(self, settings=others if value is None else {**others, key: value})


class Document(Generic[State]):
    """Edit, undo and redo all end in `changed`, so none of them can skip the rerun or the save."""

    def __init__(self, snapshot: State, changed: Callable[[], None]) -> None:
        self._history, self._index = [snapshot], 0
        self._gesture: Hashable = None
        self._changed = changed

    @property
    def now(self) -> State:
        return self._history[self._index]

    @property
    def can_undo(self) -> bool:
        return self._index > 0

    @property
    def can_redo(self) -> bool:
        return self._index < len(self._history) - 1

    def edit(self, snapshot: State, gesture: Hashable = None) -> None:
        """Edits that follow each other with the same `gesture`, such as one drag, are one step."""
        if snapshot != self.now:
            kept = self._index + (gesture is None or gesture != self._gesture)
            self._history[kept:] = [snapshot]
            self._move_to(kept, gesture)

    def undo(self) -> None:
        if self.can_undo:
            self._move_to(self._index - 1)

    def redo(self) -> None:
        if self.can_redo:
            self._move_to(self._index + 1)

    def _move_to(self, index: int, gesture: Hashable = None) -> None:
        self._index, self._gesture = index, gesture
        self._changed()
