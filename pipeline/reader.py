"""From a file or an array to a result: the public way to read a picture."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.core.arrays import Image
from pipeline.core.game import Game
from pipeline.core.geometry import as_quad, scaling, transform
from pipeline.core.parameters import AUTO, Settings, validate
from pipeline.core.reading import Board, Status
from pipeline.core.runner import Trace
from pipeline.files.errors import InputError
from pipeline.files.pictures import Picture, as_picture, load_picture
from pipeline.games import examine, games_named


@dataclass(frozen=True)
class Result:
    file: str | None
    game: str | None
    status: Status
    message: str
    ms: float
    boards: tuple[Board, ...] = ()
    warning: str | None = None


def read(
    picture: str | os.PathLike[str] | Image, *, game: str = AUTO, settings: Mapping[str, Any] | None = None
) -> Result:
    """Read the boards in a file, or in a grey, RGB or RGBA array.

    A picture that can't be read gives the status "error". A wrong game or setting raises ValueError.
    """
    games = games_named(game)
    return read_with_traces(picture, games, settings_for(games, settings or {}))[0]


def settings_for(games: Sequence[Game], settings: Mapping[str, Any]) -> Settings:
    return validate({key: parameter for game in games for key, parameter in game.parameters.items()}, settings)


def read_with_traces(
    source: str | os.PathLike[str] | Image, games: Sequence[Game], settings: Settings
) -> tuple[Result, tuple[Trace, ...]]:
    start = time.perf_counter()
    file = None if isinstance(source, np.ndarray) else os.fspath(source)
    try:
        picture = as_picture(source) if isinstance(source, np.ndarray) else load_picture(Path(source))
    except InputError as error:
        game = games[0].name if len(games) == 1 else None
        return Result(file, game, "error", str(error), _since(start)), ()
    traces = examine(picture.pixels, games, settings)
    main = traces[0]
    boards = tuple(_in_file_pixels(trace.reading.board, picture) for trace in traces if trace.reading)
    status = main.reading.status if main.reading else "not_found"
    game = main.game.name if boards or len(games) == 1 else None
    return Result(file, game, status, main.message, _since(start), boards, picture.warning or None), traces


def _in_file_pixels(board: Board, picture: Picture) -> Board:
    return replace(board, corners=as_quad(transform(scaling(picture.scale, picture.scale), np.array(board.corners))))


def _since(start: float) -> float:
    return round(1000 * (time.perf_counter() - start), 1)
