"""Presets, and the settings in them and in saved work, which may be meant for other games than the chosen one."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from pipeline.core.game import Game
from pipeline.core.parameters import AUTO, File, SettingError, Settings, Value
from pipeline.core.settings import allows, validate
from pipeline.files.errors import InputError
from pipeline.files.versioned import Format
from pipeline.registry import GAMES, check_game, games_named, known_games

PRESET = Format("gridlens-preset", 1)


def settings_of_preset(game: str, settings: Mapping[str, Any]) -> Settings:
    """Check the settings of a preset. It may also hold some of other games than the one that it names."""
    check_game(game)
    values: dict[str, Value] = {}
    for key, raw in settings.items():
        values |= validate(_meant_for(key, game), {key: raw})
    return values


def settings_of_work(game: str, settings: Mapping[str, Any]) -> Settings:
    """Check the settings of saved work. A user's game may not be loaded, so a number that may be its own is kept."""
    if not isinstance(game, str):
        raise SettingError(f"A game has a name, not {game!r}.")
    values: dict[str, Value] = {}
    for key, raw in settings.items():
        is_built_in = game in (AUTO, *GAMES) and any(key in other.parameters for other in GAMES.values())
        if isinstance(raw, int | float) and not is_built_in:
            values[key] = raw
        else:
            values |= validate(_meant_for(key, game), {key: raw})
    return values


def tuning_of(game: str, settings: Settings) -> Settings:
    """The settings that suit many pictures: all but the automatic ones that are pinned to mend just one."""

    def is_pinned(key: str, value: Value) -> bool:
        declared = [other.parameters[key] for other in _meant_for(key, game) if key in other.parameters]
        return any(parameter.automatic and not parameter.general for parameter in declared if allows(parameter, value))

    return {key: value for key, value in settings.items() if not is_pinned(key, value)}


def _meant_for(key: str, game: str) -> Collection[Game]:
    """A setting is for the chosen game if that declares it, or else for the built-in ones, or else for any."""
    for games in (games_named(game), games_named(AUTO)):
        if any(key in each.parameters for each in games):
            return games
    return known_games().values()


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
        settings = settings_of_preset(game, content.get("settings", {}))
        return Preset(game, with_files(settings, partial(_found_from, path.absolute().parent)))
    except (InputError, SettingError) as error:
        raise InputError(f"The preset {path} can't be used. {error}") from None


def save_preset(path: Path, preset: Preset) -> None:
    settings = with_files(preset.settings, partial(_named_from, path.absolute().parent))
    PRESET.save(path, {"game": preset.game, "settings": dict(sorted(settings.items()))})


def without_strays(preset: Preset) -> Preset:
    """Without the settings that are left over from a user's other game, or an earlier one. It would not load."""
    known = {key for game in (*games_named(preset.game), *GAMES.values()) for key in game.parameters}
    return Preset(preset.game, {key: value for key, value in preset.settings.items() if key in known})


def with_files(settings: Settings, rename: Callable[[Path], Path]) -> Settings:
    """The settings, with another path for each file that they name."""
    parameters = [item for game in GAMES.values() for item in game.parameters.items()]
    keys = {key for key, parameter in parameters if isinstance(parameter, File)}
    return {key: str(rename(Path(str(value)))) if key in keys and value else value for key, value in settings.items()}


def _found_from(folder: Path, file: Path) -> Path:
    """A preset's relative path starts at its own folder. If nothing is there, it starts at the working one."""
    return folder / file if os.path.exists(folder / file) else file  # noqa: PTH110 (Path.exists can raise)


def _named_from(folder: Path, file: Path) -> Path:
    """Relative if the file is in the preset's folder, so that the two can be moved together."""
    file = file.absolute()
    return file.relative_to(folder) if file.is_relative_to(folder) else file
