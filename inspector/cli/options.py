"""The options that several commands take."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.core.parameters import AUTO, SettingError
from pipeline.files.atomic import refuse_to_overwrite
from pipeline.files.errors import InputError, blaming
from pipeline.files.examples import load_examples
from pipeline.files.game_files import read_game_file
from pipeline.files.labels import TRUTH
from pipeline.presets import Preset
from pipeline.reader import combine
from pipeline.registry import GAMES, USER_GAMES
from pipeline.vision.own_model import load_model

if TYPE_CHECKING:
    from pipeline.live.targets import Target
    from pipeline.tuning.trials import Trial

_LOADERS: dict[str, Callable[[str], object]] = {
    "model": load_model,
    "examples": lambda name: load_examples(Path(name)),
    "skin": lambda name: load_examples(Path(name)),
}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    names = ", ".join([AUTO, *GAMES])
    parser.add_argument("--game", default=AUTO, help=f"{names}, an installed game, or a FILE.py to run")
    parser.add_argument("--preset", type=Path, metavar="FILE", help="settings saved by the window or by `tune`")
    parser.add_argument("--set", action="append", default=[], metavar="STAGE.NAME=VALUE", help="change one setting")


def add_live_options(parser: argparse.ArgumentParser, purpose: str) -> None:
    """`purpose` is their help, with {} for what is followed."""
    parser.add_argument("--camera", type=int, metavar="N", help=purpose.format("camera"))
    screen_help = f"{purpose.format('part of the screen')}; by default, all of the main one"
    parser.add_argument("--screen", nargs="?", const="", metavar="X,Y,WIDTH,HEIGHT", help=screen_help)


def live_targets(options: argparse.Namespace) -> list["Target"]:
    """What the live options ask for."""
    from pipeline.live.screen import Region, ScreenPart  # noqa: PLC0415 (no other option needs video)

    targets: list[Target] = []
    if options.camera is not None:
        targets.append(options.camera)
    if options.screen is not None:
        targets.append(ScreenPart(Region.parse(options.screen) if options.screen else None))
    return targets


def chosen_preset(options: argparse.Namespace) -> Preset:
    """The game and the settings that the reading options ask for."""
    typed = {}
    for assignment in options.set:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise SettingError(f"--set needs STAGE.NAME=VALUE, not {assignment!r}.")
        typed[key.strip()] = value.strip()
    return combine(_name_of_game(options.game), options.preset, typed)


def check_taught_files(preset: Preset) -> None:
    """Refuse a model or examples that can't be loaded, for a command that has no status of a file to say so in."""
    for key, name in preset.settings.items():
        kind = key.rpartition(".")[2]
        if kind in _LOADERS and isinstance(name, str) and name:
            with blaming(f"The {kind} {name}"):
                _LOADERS[kind](name)


def _name_of_game(typed: str) -> str:
    """A game's file is loaded here."""
    if Path(typed).suffix.lower() != ".py":
        return typed
    with blaming(f"The game {typed}"):
        file = read_game_file(Path(typed))
    loaded = USER_GAMES.load(file)
    if loaded.error:
        raise InputError(loaded.error)
    return loaded.name


def check_output(options: argparse.Namespace, trials: Sequence["Trial"], what: str) -> None:
    """Refuse an --out that can't be used, before a command has spent its time on a labelled folder."""
    inputs = [trial.path for trial in trials]
    inputs.append(options.folder / TRUTH)
    if options.preset:
        inputs.append(options.preset)
    refuse_to_overwrite(options.out, inputs)
    if not options.out.resolve().parent.is_dir():
        raise InputError(f"There is no folder {options.out.parent} to write the {what} in.")


def add_jobs_option(parser: argparse.ArgumentParser, default: int) -> None:
    parser.add_argument("--jobs", type=positive, default=default, metavar="N", help=f"processes (default {default})")


def positive(text: str) -> int:
    """An argument's type. argparse quotes this function's name when the text is no number."""
    number = int(text)
    if number < 1:
        raise argparse.ArgumentTypeError(f"must be 1 or more, not {text}")
    return number
