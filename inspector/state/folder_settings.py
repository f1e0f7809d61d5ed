"""The settings with which a whole folder is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from inspector.state.snapshot import Snapshot
from pipeline.core.parameters import AUTO, Value
from pipeline.presets import Preset


@dataclass(frozen=True)
class FolderSettings:
    """What was tuned while the folder was open. Each picture's own settings are no part of it."""

    game: str = AUTO
    values: Mapping[str, Value | None] = field(default_factory=dict)  # None for one that was reset

    @property
    def preset(self) -> Preset:
        return Preset(self.game, {key: value for key, value in self.values.items() if value is not None})

    def applied_to(self, own: Snapshot) -> Snapshot:
        """A picture's work as it is shown in the folder. Its own settings hold where the folder has none."""
        shown = own if self.game == AUTO else replace(own, game=self.game)
        for key, value in self.values.items():
            shown = shown.with_setting(key, value)
        return shown

    def after(self, opened: Snapshot, now: Snapshot) -> "FolderSettings":
        """With the changes made since a picture was opened, apart from those that mend only that picture."""
        keys = {*opened.tuning, *now.tuning, *self.values}
        changed = {key: now.settings.get(key) for key in keys if now.settings.get(key) != opened.settings.get(key)}
        game = self.game if now.game == opened.game else now.game
        return FolderSettings(game, {**self.values, **changed})

    def holding(self, values: Mapping[str, Value | None]) -> "FolderSettings":
        """With these too. From then on, any change to them is the folder's."""
        return replace(self, values={**self.values, **values})

    def left_out_of(self, shown: Snapshot) -> list[str]:
        """The settings of the picture on screen that the folder is not read with."""
        return sorted(key for key, value in shown.settings.items() if self.values.get(key) != value)
