"""The games, and choosing among them."""

from collections import UserDict
from collections.abc import Collection, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import Any

from pipeline.core.arrays import Rgb
from pipeline.core.concerns import Advice
from pipeline.core.corrections import Correction
from pipeline.core.findings import Attempt, Findings
from pipeline.core.game import Game, with_stage
from pipeline.core.guarding import failing_game
from pipeline.core.parameters import AUTO, SettingError, Settings
from pipeline.core.runner import Trace, run
from pipeline.core.search import MOST_RUNS, OWN_BOARD, OWN_GRID, search
from pipeline.core.settings import own_settings
from pipeline.core.stage import Stage
from pipeline.core.trust import assess
from pipeline.user_games import UserGames


class _ImportedWhenNeeded(UserDict[str, Any]):
    """Games, or where they are defined. So a Sudoku's reading does not wait for the others to load."""

    def __getitem__(self, name: str) -> Game:
        game: Game | str = self.data[name]
        return resolve_name(game) if isinstance(game, str) else game


# In the order that they are tried. Minesweeper is last because it works at full size, which is slow on a photo.
GAMES = _ImportedWhenNeeded(
    sudoku="pipeline.games.sudoku.game:SUDOKU",
    beacon="pipeline.games.beacon.game:BEACON",
    minesweeper="pipeline.games.minesweeper.game:MINESWEEPER",
    grid="pipeline.games.any_grid.game:ANY_GRID",
)
USER_GAMES = UserGames(reserved=(AUTO, *GAMES))


def known_games() -> dict[str, Game]:
    """The built-in games, and then the user's, by name."""
    return {**GAMES, **USER_GAMES.installed, **USER_GAMES.at_hand()}


def _game_named(name: str) -> Game | None:
    return USER_GAMES.at_hand().get(name) or GAMES.get(name) or USER_GAMES.installed.get(name)


def games_named(name: str) -> Collection[Game]:
    """One game, or for "auto" the built-in ones that refuse other games' pictures, as `grid` and a user's need not."""
    if name == AUTO:
        return _ImportedWhenNeeded({name: game for name, game in GAMES.data.items() if name != "grid"}).values()
    return [_game_named(name) or _not_loaded(name)]


@cache
def _not_loaded(name: str) -> Game:
    """Saved work may name a user's game, but never loads it."""
    return failing_game(name, f"The game {name!r} is not loaded. Run its Python file, or choose another game.")


def check_game(name: str) -> None:
    if name != AUTO and _game_named(name) is None:
        raise SettingError(f"There is no game {name!r}. Try {', '.join([AUTO, *known_games()])}.")


def build_on(base: str | Game, name: str, stage: Stage, *, after: str | None = None) -> Game:
    """A new game: `base` with this stage in place of the one that has its name, or else put in `after` another.

    The later stages then get its output in place of that other's. `after="image"` puts it before them all.
    """
    if isinstance(base, str):
        if base not in GAMES:
            raise ValueError(f"There is no built-in game {base!r}. Try {', '.join(GAMES)}.")
        base = GAMES[base]
    return with_stage(base, name, stage, after)


def examine(
    image: Rgb,
    games: Collection[Game],
    settings: Settings,
    previous: Trace | None = None,
    corrections: Sequence[Correction] = (),
    most_runs: int = MOST_RUNS,
) -> Findings:
    """The findings of the first game that is convinced by its board; failing that, of one with any board.

    A game that the corrections or settings point to goes first, so that it is its failure that shows. So does that
    of a game which found its grid, but could not use a file that a setting names.

    Among equals, a game that knows the picture at a glance goes ahead, if its first run convinces and the leader's
    does not. So it need not wait for all the others' guesses.
    """

    def pointers_to(game: Game) -> tuple[bool, int]:
        corrected = any(correction.game == game.name for correction in corrections)
        return corrected, len(own_settings(game, settings))

    def first_run(game: Game) -> Trace:
        earlier[game.name] = run(game, image, own_settings(game, settings), previous)
        return earlier[game.name]

    earlier: dict[str, Trace] = {}
    in_turn = sorted(games, key=pointers_to, reverse=True) if settings or corrections else games
    leader = next(iter(in_turn))
    tried = []
    if len(games) > 1 and not corrections and not _is_promising(first_run(leader)):
        rivals = (game for game in in_turn if game is not leader and pointers_to(game) == pointers_to(leader))
        likely = (game for game in rivals if game.glance and game.glance(image))
        if winner := next((game for game in likely if _is_convincing(first_run(game))), None):
            in_turn = [winner]
            # Nothing is run again: this puts the leader's run on record.
            tried.append(search(leader, image, own_settings(leader, settings), earlier[leader.name], most_runs=1))

    for game in in_turn:
        own_corrections = _corrections_for(game, corrections)
        first = earlier.get(game.name, previous)
        findings = search(game, image, own_settings(game, settings), first, own_corrections, most_runs)
        tried.append(findings)
        if _is_convincing(findings.main) or (findings.main.reading and own_corrections):
            return findings.chosen_among(tried, "its concerns leave it open whether this is the game")
    with_a_board = [findings for findings in tried if findings.main.reading]
    with_a_bad_setting = [findings for findings in tried if findings.main.has_bad_setting]
    chosen = (with_a_bad_setting or with_a_board or tried)[0]
    return chosen.chosen_among(tried, "no game is sure of its board, and that one has precedence")


def _is_promising(trace: Trace) -> bool:
    return OWN_GRID in trace.signs or _is_convincing(trace)


def _is_convincing(trace: Trace) -> bool:
    return trace.reading is not None and (OWN_BOARD in trace.signs or assess(trace.reading).convincing)


def other_advice(findings: Findings, game: str) -> Advice | None:
    """Where "auto" found no game, the offer to read a grid that shows. It takes as long as finding that grid."""
    if game != AUTO or findings.main.status != "not_found":
        return None
    advice: Advice | None = resolve_name("pipeline.games.any_grid.game:offer_grid")(findings.main.image)
    return advice


def repeat(
    attempt: Attempt, games: Collection[Game], settings: Settings, previous: Trace, corrections: Sequence[Correction]
) -> Trace:
    """Run an attempt again. `previous` is any run on its picture, and the rest is what `examine` was given."""
    game = next(game for game in games if game.name == attempt.game)
    as_then = {**attempt.guesses, **own_settings(game, settings)}
    return run(game, previous.image, as_then, previous, _corrections_for(game, corrections))


def _corrections_for(game: Game, corrections: Sequence[Correction]) -> list[Correction]:
    return [correction for correction in corrections if correction.game in ("", game.name)]
