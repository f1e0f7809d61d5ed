"""Settings as typed or stored, checked against the games that declare them.

Two games may each have a setting of the same name. A value belongs to those of them that allow it.
"""

from collections.abc import Collection, Mapping
from typing import Any

from pipeline.core.game import Game
from pipeline.core.parameters import AUTO, Parameter, SettingError, Settings, Value

_PARSING_ERRORS = ValueError, TypeError, OverflowError


def validate(games: Collection[Game], settings: Mapping[str, Any]) -> dict[str, Value]:
    """Turn settings into values, or say which one is wrong. One that is set to "auto" is left out."""
    values = {}
    for key, raw in settings.items():
        declared = {game.name: game.parameters[key] for game in games if key in game.parameters}
        if not declared:
            raise SettingError(f"There is no setting {key!r}. Try {', '.join(_similar_keys(key, games))}.")
        if isinstance(raw, str) and raw == AUTO and any(parameter.automatic for parameter in declared.values()):
            continue
        allowing = [parameter for parameter in declared.values() if allows(parameter, raw)]
        if not allowing:
            raise SettingError(f"{key} must be {_allowed_by(declared)}, not {raw!r}.")
        values[key] = allowing[0].parse(raw)
    return values


def own_settings(game: Game, settings: Settings) -> Settings:
    """The settings that a game declares and allows. The others are meant for other games."""
    return {
        key: game.parameters[key].parse(value)
        for key, value in settings.items()
        if key in game.parameters and allows(game.parameters[key], value)
    }


def allows(parameter: Parameter, raw: Any) -> bool:
    try:
        parameter.parse(raw)
    except _PARSING_ERRORS:
        return False
    return True


def _similar_keys(key: str, games: Collection[Game]) -> list[str]:
    """The settings of the same stage, or else all of them."""
    every = list(dict.fromkeys(known for game in games for known in game.parameters))
    stage = key.partition(".")[0]
    return [known for known in every if known.startswith(f"{stage}.")] or every


def _allowed_by(declared: Mapping[str, Parameter]) -> str:
    """What a setting may be. The games are named only if they differ."""
    allowed = {
        game: f"{parameter.allowed}, or {AUTO}" if parameter.automatic else parameter.allowed
        for game, parameter in declared.items()
    }
    if len(set(allowed.values())) == 1:
        return allowed.popitem()[1]
    return "; or ".join(f"{values} for {game}" for game, values in allowed.items())
