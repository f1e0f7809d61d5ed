"""A Python file that defines a game. Only a person's own choice of such a file leads here, and never a data file."""

import hashlib
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from pipeline.core.game import Game
from pipeline.core.guarding import USER_ERRORS, describe_error
from pipeline.files.errors import InputError, in_plain_words

_NAME_DIGITS = 12  # of the hash in a module's name


class GameFile(NamedTuple):
    """A file as it was read. Worker processes get this, so they run the same code even if the file has changed."""

    path: Path
    source: bytes


def read_game_file(path: Path) -> GameFile:
    with in_plain_words():
        return GameFile(path.absolute(), path.read_bytes())


def game_in(file: GameFile) -> Game:
    """Run the file, and return the last game that it has given a name."""
    module = _new_module(file.path)
    folder = str(file.path.parent)
    if folder not in sys.path:
        sys.path.append(folder)  # It may import the modules beside it, but they hide no installed one.
    try:
        exec(compile(file.source, file.path, "exec"), vars(module))
    except USER_ERRORS as error:
        raise InputError(describe_error(error, str(file.path))) from None
    games = [value for value in vars(module).values() if isinstance(value, Game)]
    if not games:
        raise InputError("It defines no Game.")
    return games[-1]


def _new_module(path: Path) -> ModuleType:
    """Its name is the same in every process, so that a board of the file's own class can pass between them."""
    digest = hashlib.sha256(os.fsencode(path)).hexdigest()[:_NAME_DIGITS]
    module = ModuleType(f"gridlens_game_{digest}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    return module
