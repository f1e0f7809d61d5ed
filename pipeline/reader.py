"""From a file or an array to a result: the public way to read a picture."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.core.board import Board
from pipeline.core.concerns import Defect
from pipeline.core.findings import Findings
from pipeline.core.game import Game
from pipeline.core.geometry import as_quad, scaling, transform
from pipeline.core.parameters import AUTO
from pipeline.core.reading import Status
from pipeline.core.settings import validate
from pipeline.files.errors import InputError
from pipeline.files.pictures import Picture, PictureSource, load_picture
from pipeline.presets import Preset, load_preset
from pipeline.registry import check_game, examine, games_named
from pipeline.user_games import handed_in


@dataclass(frozen=True)
class Result:
    """What was read in one picture: a line of `gridlens read --json`."""

    file: str | None
    game: str | None
    status: Status
    message: str
    ms: float
    boards: tuple[Board, ...] = ()
    warning: str | None = None
    page: int | None = None  # of a PDF, or a TIFF with several; from 1
    diagnosis: tuple[Defect, ...] = ()  # of a troubled reading, the worst first


def read(
    picture: PictureSource,
    *,
    game: str | Game = AUTO,
    preset: str | os.PathLike[str] | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Result:
    """Read the boards in a file or its bytes (of several pages, the first), a Pillow image, or a grey or RGB(A) array.

    A picture that can't be read gives the status "error". A wrong game, preset or setting raises ValueError.
    """
    result, _ = read_as_asked(picture, game, preset, settings or {})
    return result


def read_as_asked(
    picture: PictureSource,
    game: str | Game,
    preset: str | os.PathLike[str] | None,
    settings: Mapping[str, Any],
) -> tuple[Result, Findings | None]:
    """From the arguments of `read`."""
    if isinstance(game, Game):
        with handed_in(game):
            return read_as_asked(picture, game.name, preset, settings)
    return read_with_findings(picture, combine(game, preset, settings))


def combine(game: str, preset: str | os.PathLike[str] | None, settings: Mapping[str, Any]) -> Preset:
    """A preset, overruled by a game and by single settings."""
    check_game(game)
    base = load_preset(Path(preset)) if preset else Preset()
    if game == AUTO:
        game = base.game
    kept = {key: value for key, value in base.settings.items() if key not in settings}  # "auto" frees a setting.
    return Preset(game, kept | validate(games_named(game), settings))


def read_with_findings(source: PictureSource, preset: Preset, page: int = 1) -> tuple[Result, Findings | None]:
    """The result, and the search behind it if the picture could be loaded."""
    start = time.perf_counter()
    named_game = None if preset.game == AUTO else preset.game
    file = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    try:
        picture = load_picture(source, page)
    except InputError as error:
        return Result(file, named_game, "error", str(error), _ms_since(start)), None
    findings = examine(picture.pixels, games_named(preset.game), preset.settings)
    result = result_of(findings, picture)
    return replace(result, file=file, game=result.game or named_game, ms=_ms_since(start)), findings


def result_of(findings: Findings, picture: Picture) -> Result:
    """The result of a search, as yet without its file and time."""
    main = findings.deciding
    boards = tuple(_in_file_pixels(trace.reading.board, picture) for trace in findings.traces if trace.reading)
    return Result(
        file=None,
        game=main.game.name if boards else None,
        status=main.status,
        message=findings.verdict,
        ms=0,
        boards=boards,
        warning=f"{picture.warning} {findings.warning}".strip() or None,
        page=picture.page,
        diagnosis=main.diagnosis,
    )


def _in_file_pixels(board: Board, picture: Picture) -> Board:
    """A large picture is reduced as it is loaded, but its corners are reported at the file's own size."""
    enlarging = scaling(picture.scale, picture.scale)
    return replace(board, corners=as_quad(transform(enlarging, np.array(board.corners))))


def _ms_since(start: float) -> float:
    return round(1000 * (time.perf_counter() - start), 1)
