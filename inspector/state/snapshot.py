"""All that the user has changed about one picture."""

from dataclasses import dataclass, field, replace

from pipeline.core.arrays import Point
from pipeline.core.corrections import Correction
from pipeline.core.parameters import AUTO, Settings, Value
from pipeline.core.sentences import count_of
from pipeline.stored_settings import tuning_of


@dataclass(frozen=True)
class Snapshot:
    """The user's work at one moment. Every edit makes a new one."""

    game: str = AUTO
    settings: Settings = field(default_factory=dict)
    corrections: tuple[Correction, ...] = ()
    focus: Point | None = None  # a place on the board that was chosen, if there are several

    @property
    def summary(self) -> str:
        return f"{count_of(len(self.corrections), 'correction')}, {count_of(len(self.settings), 'setting')}"

    @property
    def tuning(self) -> Settings:
        """The settings that suit other pictures too."""
        return tuning_of(self.game, self.settings)

    @property
    def overrides(self) -> Settings:
        """The other settings: automatic ones, which were pinned to mend this picture."""
        tuning = self.tuning
        return {key: value for key, value in self.settings.items() if key not in tuning}

    def carried_to(self, other: "Snapshot") -> "Snapshot":
        """Another picture's work, with this one's game and tuning in place of its own."""
        game = other.game if self.game == AUTO else self.game
        return replace(other, game=game, settings={**other.overrides, **self.tuning})

    def as_saved(self, own: "Snapshot", opened: "Snapshot") -> "Snapshot":
        """What to save for a picture whose `own` work was `opened` with a folder's or the command line's settings.

        Those are only borrowed: they never replace a setting of its own that the user has not touched since.
        """
        untouched = {
            key: value for key, value in own.settings.items() if self.settings.get(key) == opened.settings.get(key)
        }
        game = own.game if own.game != AUTO and self.game == opened.game else self.game
        return replace(self.with_settings(untouched), game=game)

    def overruled_by(self, other: "Snapshot") -> "Snapshot":
        """A copy that has whatever game and settings the other one names."""
        game = self.game if other.game == AUTO else other.game
        return replace(self.with_settings(other.settings), game=game)

    def with_settings(self, settings: Settings) -> "Snapshot":
        return replace(self, settings={**self.settings, **settings})

    def with_setting(self, key: str, value: Value | None) -> "Snapshot":
        """A copy with one setting changed. None returns it to its default."""
        settings = dict(self.settings)
        settings.pop(key, None)
        if value is not None:
            settings[key] = value
        return replace(self, settings=settings)
