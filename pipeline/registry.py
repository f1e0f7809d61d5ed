"""The games, and choosing among them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from pipeline.core.arrays import Rgb
from pipeline.core.corrections import Correction
from pipeline.core.game import Game
from pipeline.core.parameters import AUTO, SettingError, Settings, validate
from pipeline.core.runner import Trace
from pipeline.core.search import search
from pipeline.games.beacon.game import BEACON
from pipeline.games.minesweeper.game import MINESWEEPER
from pipeline.games.sudoku.game import SUDOKU

# In the order that they are tried. Minesweeper is last because it works at full size, which is slow on a photo.
GAMES: dict[str, Game] = {game.name: game for game in (SUDOKU, BEACON, MINESWEEPER)}


def games_named(name: str) -> list[Game]:
    if name != AUTO and name not in GAMES:
        raise SettingError(f"There is no game {name!r}. Try {', '.join([AUTO, *GAMES])}.")
    return list(GAMES.values()) if name == AUTO else [GAMES[name]]


def settings_for(games: Sequence[Game], settings: Mapping[str, Any]) -> Settings:
    return validate({key: parameter for game in games for key, parameter in game.parameters.items()}, settings)


def tuning_of(settings: Settings) -> Settings:
    """The settings that suit many pictures: all but the automatic ones, which are pinned to mend just one."""
    automatic = {key for game in GAMES.values() for key, p in game.parameters.items() if p.default is None}
    return {key: value for key, value in settings.items() if key not in automatic}


def examine(
    image: Rgb,
    games: Sequence[Game],
    settings: Settings,
    previous: Trace | None = None,
    corrections: Sequence[Correction] = (),
) -> tuple[Trace, ...]:
    """The traces of the first game that is convinced by its board; failing that, of one with any board.

    A game that the corrections or settings point to goes first, so that it is its failure that shows.
    """

    def marks(game: Game) -> tuple[bool, int]:
        return any(c.game == game.name for c in corrections), len(settings.keys() & game.parameters.keys())

    tried = []
    for game in sorted(games, key=marks, reverse=True):
        own = [correction for correction in corrections if correction.game in ("", game.name)]
        tried.append(traces := search(game, image, settings, previous, own))
        if traces[0].reading and (own or traces[0].reading.ranking.patience < math.inf):
            return traces
    return next((traces for traces in tried if traces[0].reading), tried[0])
