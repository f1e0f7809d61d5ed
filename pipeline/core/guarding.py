"""Running a user's code. Whatever it raises becomes a failed stage that names the line."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.core.game import Game
from pipeline.core.reading import Reading
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, LazyViews, TableRow, TableView, View

USER_ERRORS = Exception, SystemExit  # A script's sys.exit must not end the window.
_GIVEN_INPUTS = "image", "corrections", "examples"


def guarded(game: Game) -> Game:
    """The game with a guard round each stage. Raises ValueError if its stages don't fit together."""
    _check(game)
    last = game.stages[-1]
    stages = [
        replace(stage, compute=_guard_compute(stage.compute, stage is last), views=_guard_views(stage.views))
        for stage in game.stages
    ]
    return replace(game, stages=tuple(stages))


def failing_game(name: str, failure: str) -> Game:
    """Stands in for a game that can't be had, so that the reason shows where its stages would."""

    def load() -> Outcome[None]:
        """Load the game."""
        return Outcome(None, failure=failure, crashed=True)

    return Game(name, (Stage("load", (), load, lambda _nothing: []),))


def describe_error(error: BaseException, file: str | None = None) -> str:
    """The error, with the last line of the user's file that led to it. By default, that is the file called first."""
    if isinstance(error, SyntaxError) and error.filename:
        return _sentence(type(error), error.msg, error.filename, error.lineno, error.text)
    frames = traceback.extract_tb(error.__traceback__)[1:]  # The first is where it was caught.
    own_frames = [frame for frame in frames if frame.filename == (file or frames[0].filename)]
    if not own_frames:
        return f"{type(error).__name__}: {error}"
    last = own_frames[-1]
    return _sentence(type(error), str(error).strip(), last.filename, last.lineno, last.line)


def _sentence(kind: type, message: str, file: str, number: int | None, line: str | None) -> str:
    quoted = f"\n    {line.strip()}" if line else ""
    return f"{kind.__name__} in {Path(file).name}, line {number}: {message}{quoted}"


def _check(game: Game) -> None:
    if not game.stages or not all(isinstance(stage, Stage) for stage in game.stages):
        raise ValueError(f"The stages of {game.name!r} must be a tuple of one Stage or more.")
    known = list(_GIVEN_INPUTS)
    for stage in game.stages:
        if unknown := [name for name in stage.inputs if name not in known]:
            raise ValueError(f"The stage {stage.name!r} takes {unknown[0]!r}, which is none of {', '.join(known)}.")
        if stage.name in known:
            raise ValueError(f"The name {stage.name!r} is taken, so no further stage can have it.")
        known.append(stage.name)
        try:
            _ = stage.parameters
        except (KeyError, TypeError):
            raise ValueError(f"The parameters of {stage.name!r} must be a dataclass of sliders.") from None
    if unknown := [key for key in (*game.overrides, game.turn) if key and key not in game.parameters]:
        raise ValueError(f"{game.name!r} names the setting {unknown[0]!r}, which none of its stages has.")


def _guard_compute(compute: Callable[..., Any], is_last: bool) -> Callable[..., Any]:
    @wraps(compute)
    def guarded_compute(*inputs: Any) -> Outcome[Any]:
        try:
            result = compute(*inputs)
        except USER_ERRORS as error:
            return Outcome(None, failure=describe_error(error), crashed=True)
        outcome = result if isinstance(result, Outcome) else Outcome(result)
        if is_last and not outcome.failure and not isinstance(outcome.output, Reading):
            failure = f"The last stage must return a Reading, not {type(outcome.output).__name__}."
            return Outcome(None, failure=failure, crashed=True)
        return outcome

    return guarded_compute


def _guard_views(views: Callable[..., Sequence[View]]) -> Callable[..., Sequence[View]]:
    """A fault in a view spoils no reading, so it shows in the view's place."""

    def guarded_views(*arguments: Any) -> Sequence[View]:
        try:
            listed = views(*arguments)
            return listed if isinstance(listed, LazyViews) else [_drawable(view) for view in listed]
        except USER_ERRORS as error:
            return [_error_view(describe_error(error))]

    return guarded_views


def _drawable(view: object) -> View:
    if not isinstance(view, View):
        return _error_view(f"Its views must be a list of ImageView, but one is {type(view).__name__}.")
    if isinstance(view, ImageView) and not _is_picture(view.image):
        return _error_view(f"The image of {view.title!r} must be a grey or RGB array of uint8.")
    return view


def _is_picture(image: object) -> bool:
    if not isinstance(image, np.ndarray) or image.dtype != np.uint8 or image.size == 0:
        return False
    return image.ndim == 2 or image.shape[2:] == (3,)


def _error_view(message: str) -> TableView:
    rows = tuple(TableRow((line,)) for line in message.splitlines())
    return TableView("Error", ("This stage's views could not be made",), rows)
