"""The games, and choosing among them."""

from collections.abc import Mapping, Sequence
from typing import Any

from pipeline.core.arrays import Rgb
from pipeline.core.attempts import Attempt
from pipeline.core.corrections import Correction
from pipeline.core.findings import Findings
from pipeline.core.game import Game
from pipeline.core.parameters import AUTO, SettingError, Settings, Value
from pipeline.core.runner import Trace, run
from pipeline.core.search import search
from pipeline.core.settings import allows, own_settings, validate
from pipeline.core.trust import assess
from pipeline.games.beacon.game import BEACON
from pipeline.games.minesweeper.game import MINESWEEPER
from pipeline.games.sudoku.game import SUDOKU

# In the order that they are tried. Minesweeper is last because it works at full size, which is slow on a photo.
GAMES: dict[str, Game] = {game.name: game for game in (SUDOKU, BEACON, MINESWEEPER)}


def games_named(name: str) -> list[Game]:
    """One game, or all of them for "auto"."""
    if name == AUTO:
        return list(GAMES.values())
    if name not in GAMES:
        raise SettingError(f"There is no game {name!r}. Try {', '.join([AUTO, *GAMES])}.")
    return [GAMES[name]]


def stored_settings(game: str, settings: Mapping[str, Any]) -> Settings:
    """Check the settings of a file. It may also hold some of other games than the one that it names."""
    games_named(game)
    values: dict[str, Value] = {}
    for key, raw in settings.items():
        values |= validate(_meant_for(key, game), {key: raw})
    return values


def tuning_of(game: str, settings: Settings) -> Settings:
    """The settings that suit many pictures: all but the automatic ones that are pinned to mend just one."""

    def is_pinned(key: str, value: Value) -> bool:
        declared = [other.parameters[key] for other in _meant_for(key, game) if key in other.parameters]
        return any(parameter.automatic and not parameter.general for parameter in declared if allows(parameter, value))

    return {key: value for key, value in settings.items() if not is_pinned(key, value)}


def _meant_for(key: str, game: str) -> list[Game]:
    """A setting is for the chosen game if that declares it, and otherwise for any."""
    return [GAMES[game]] if game in GAMES and key in GAMES[game].parameters else games_named(AUTO)


def examine(
    image: Rgb,
    games: Sequence[Game],
    settings: Settings,
    previous: Trace | None = None,
    corrections: Sequence[Correction] = (),
) -> Findings:
    """The findings of the first game that is convinced by its board; failing that, of one with any board.

    A game that the corrections or settings point to goes first, so that it is its failure that shows. So does that
    of a game which found its grid, but could not use a file that a setting names.
    """

    def pointers_to(game: Game) -> tuple[bool, int]:
        corrected = any(correction.game == game.name for correction in corrections)
        return corrected, len(own_settings(game, settings))

    tried = []
    for game in sorted(games, key=pointers_to, reverse=True):
        own_corrections = _corrections_for(game, corrections)
        findings = search(game, image, own_settings(game, settings), previous, own_corrections)
        reading = findings.main.reading
        tried.append(findings)
        if reading and (own_corrections or assess(reading).convincing):
            return findings.chosen_among(tried, "its concerns leave it open whether this is the game")
    with_a_board = [findings for findings in tried if findings.main.reading]
    with_a_bad_setting = [findings for findings in tried if findings.main.has_bad_setting]
    chosen = (with_a_bad_setting or with_a_board or tried)[0]
    return chosen.chosen_among(tried, "no game is sure of its board, and that one has precedence")


def repeat(
    attempt: Attempt, games: Sequence[Game], settings: Settings, previous: Trace, corrections: Sequence[Correction]
) -> Trace:
    """Run an attempt again. `previous` is any run on its picture, and the rest is what `examine` was given."""
    game = next(game for game in games if game.name == attempt.game)
    as_then = {**attempt.guesses, **own_settings(game, settings)}
    return run(game, previous.image, as_then, previous, _corrections_for(game, corrections))


def _corrections_for(game: Game, corrections: Sequence[Correction]) -> list[Correction]:
    return [correction for correction in corrections if correction.game in ("", game.name)]
