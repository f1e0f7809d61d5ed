"""Settings in presets and saved work, which may be meant for other games than the one that is chosen."""

from collections.abc import Mapping
from typing import Any

from pipeline.core.game import Game
from pipeline.core.parameters import AUTO, SettingError, Settings, Value
from pipeline.core.settings import allows, validate
from pipeline.registry import GAMES, check_game, games_named, known_games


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


def _meant_for(key: str, game: str) -> list[Game]:
    """A setting is for the chosen game if that declares it, or else for the built-in ones, or else for any."""
    for games in (games_named(game), games_named(AUTO)):
        if any(key in each.parameters for each in games):
            return games
    return list(known_games().values())
