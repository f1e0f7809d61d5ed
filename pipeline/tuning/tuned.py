"""The outcome of auto-tune, and how it is told."""

from collections.abc import Callable
from dataclasses import dataclass

from pipeline.core.parameters import Settings, Value
from pipeline.core.sentences import count_of
from pipeline.tuning.budget import Ending

_ENDINGS: dict[Ending, str] = {
    "finished": "within its budget",
    "budget": "and then its budget ran out",
    "time": "and then its time ran out",
    "stopped": "and then it was stopped",
}


@dataclass(frozen=True)
class Tuned:
    """What auto-tune found, and what it tried."""

    settings: Settings
    changes: dict[str, tuple[Value | None, Value]]  # from, to
    pictures: int
    right_before: int
    right_after: int
    tried: tuple[str, ...]  # the settings that were moved
    untried: tuple[str, ...]
    readings: int
    ending: Ending

    def __str__(self) -> str:
        return self.describe(name=str)

    def describe(self, name: Callable[[str], str]) -> str:
        """`name` turns a setting's key into what the reader knows it by."""
        return f"{self._outcome(name)} {self._effort(name)}"

    def _outcome(self, name: Callable[[str], str]) -> str:
        if not self.changes:
            return f"No change did better. {self.right_before} of {self.pictures} read right."
        changes = "; ".join(f"{name(key)} {old} → {new}" for key, (old, new) in self.changes.items())
        return f"{self.right_after} of {self.pictures} read right, from {self.right_before}. Changed: {changes}."

    def _effort(self, name: Callable[[str], str]) -> str:
        sliders = f"{len(self.tried)} of {count_of(len(self.tried) + len(self.untried), 'slider')}"
        effort = f"It tried {sliders} in {count_of(self.readings, 'reading')}, {_ENDINGS[self.ending]}."
        if self.untried and self.ending != "finished":
            return f"{effort} Not tried: {', '.join(map(name, self.untried))}."
        return effort
