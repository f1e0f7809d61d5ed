"""Presets: a game and its settings in a small file."""

from dataclasses import dataclass, field
from pathlib import Path

from pipeline.core.parameters import AUTO, SettingError, Settings
from pipeline.files.errors import InputError
from pipeline.files.versioned import Format
from pipeline.registry import stored_settings

PRESET = Format("gridlens-preset", 1)


@dataclass(frozen=True)
class Preset:
    """A game, or "auto", and the settings that differ from their defaults."""

    game: str = AUTO
    settings: Settings = field(default_factory=dict)


def load_preset(path: Path) -> Preset:
    try:
        content = PRESET.load(path)
        if unknown := content.keys() - {"format", "version", "game", "settings"}:
            raise InputError(f'It has {min(unknown)!r}, but a preset holds only "game" and "settings".')
        if not isinstance(content.get("settings", {}), dict):
            raise InputError('Its "settings" must be an object, such as {"blur.kernel": 5}.')
        game = str(content.get("game", AUTO))
        return Preset(game, stored_settings(game, content.get("settings", {})))
    except (InputError, SettingError) as error:
        raise InputError(f"The preset {path} can't be used. {error}") from None


def save_preset(path: Path, preset: Preset) -> None:
    PRESET.save(path, {"game": preset.game, "settings": dict(sorted(preset.settings.items()))})
