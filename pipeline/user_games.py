"""The games that are not built in: installed, loaded from a file, or handed to the library for one call."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pipeline.core.game import Game
from pipeline.core.guarding import USER_ERRORS, failing_game, guarded
from pipeline.files.errors import InputError
from pipeline.files.game_files import GameFile, game_in

ENTRY_POINT_GROUP = "gridlens.games"

_HANDED_IN: ContextVar[Game | None] = ContextVar("handed_in", default=None)


class LoadedFile(NamedTuple):
    """A game's file, and what came of running it."""

    file: GameFile
    name: str  # the game's
    error: str = ""  # With one, the game is a stage that fails with it.


class UserGames:
    """There is one of these in a process. `reserved` are the names that no file or package may take."""

    def __init__(self, reserved: Collection[str]) -> None:
        self._reserved = reserved
        # Each change makes a new one, since the window's other threads may be reading it.
        self._loaded: dict[LoadedFile, Game] = {}

    @property
    def files(self) -> tuple[LoadedFile, ...]:
        return tuple(self._loaded)

    def at_hand(self) -> dict[str, Game]:
        """By name, without the installed ones, which take time to find."""
        games = [*self._loaded.values(), _HANDED_IN.get()]
        return {game.name: game for game in games if game}

    @cached_property
    def installed(self) -> dict[str, Game]:
        """By name. One that is broken has its entry point's name, and fails only when it is chosen."""
        from importlib.metadata import entry_points  # noqa: PLC0415 (slow, and no built-in game needs it)

        games = {}
        for entry in entry_points(group=ENTRY_POINT_GROUP):
            try:
                game = self._accepted(entry.load())
            except USER_ERRORS as error:
                reason = f"{type(error).__name__}: {error}"
                game = failing_game(entry.name, f"The installed game {entry.value} can't be used. {reason}")
            if game.name not in self._reserved:
                games[game.name] = game
        return games

    def load(self, file: GameFile) -> LoadedFile:
        """Run a file. Its game takes the place of the file's earlier one, and of any other that has its name."""
        return self._load(file, self.name_in(file.path) or file.path.name)

    def name_in(self, path: Path) -> str | None:
        return next((loaded.name for loaded in self._loaded if loaded.file.path == path), None)

    def follow(self, files: Sequence[LoadedFile]) -> None:
        """Load what another process has loaded, unless that was done already."""
        for loaded in files:
            if all(loaded.file != own.file for own in self._loaded):
                self._load(loaded.file, loaded.name)

    def _load(self, file: GameFile, name_if_broken: str) -> LoadedFile:
        try:
            game = self._accepted(game_in(file))
            loaded = LoadedFile(file, game.name)
        except ValueError as error:
            loaded = LoadedFile(file, name_if_broken, f"The game {file.path.name} can't be used. {error}")
            game = failing_game(loaded.name, loaded.error)
        others = {
            other: its_game
            for other, its_game in self._loaded.items()
            if other.file.path != file.path and other.name != loaded.name
        }
        self._loaded = {**others, loaded: game}
        return loaded

    def _accepted(self, game: object) -> Game:
        if not isinstance(game, Game):
            raise InputError(f"It must be a Game, not {type(game).__name__}.")
        if not isinstance(game.name, str) or not game.name or game.name in self._reserved:
            raise InputError(f"It needs a name of its own, not {game.name!r}.")
        return guarded(game)


@contextmanager
def handed_in(game: Game) -> Iterator[None]:
    """Make a game known to this thread for a while."""
    before = _HANDED_IN.set(guarded(game))
    try:
        yield
    finally:
        _HANDED_IN.reset(before)
