"""The games, and choosing among them."""

from collections.abc import Sequence

from pipeline.core.arrays import Rgb
from pipeline.core.game import Game
from pipeline.core.parameters import AUTO, SettingError, Settings
from pipeline.core.reading import Correction
from pipeline.core.runner import Trace
from pipeline.core.search import search
from pipeline.sudoku.game import SUDOKU

GAMES: dict[str, Game] = {game.name: game for game in (SUDOKU,)}


def games_named(name: str) -> list[Game]:
    if name != AUTO and name not in GAMES:
        raise SettingError(f"There is no game {name!r}. Try {', '.join([AUTO, *GAMES])}.")
    return list(GAMES.values()) if name == AUTO else [GAMES[name]]


def examine(
    image: Rgb,
    games: Sequence[Game],
    settings: Settings,
    previous: Trace | None = None,
    corrections: Sequence[Correction] = (),
) -> tuple[Trace, ...]:
    """The traces of the first game that finds a board, or else the first game's failure."""
    failures = []
    for game in games:
        traces = search(game, image, settings, previous, corrections)
        if traces[0].reading:
            return traces
        failures.append(traces)
    return failures[0]
