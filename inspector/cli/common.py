"""What the subcommands share: options, messages and exit statuses."""

import argparse
import json
import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tqdm import tqdm

from pipeline.core.parameters import AUTO, SettingError
from pipeline.presets import Preset
from pipeline.reader import Result, combine
from pipeline.registry import GAMES

FINE, NEEDS_A_LOOK, ERROR = 0, 1, 2


def add_reading_options(parser: argparse.ArgumentParser, games: Iterable[str] = GAMES) -> None:
    parser.add_argument("--game", choices=[AUTO, *games], default=AUTO)
    parser.add_argument("--preset", type=Path, metavar="FILE", help="settings saved by the window or by `tune`")
    parser.add_argument("--set", action="append", default=[], metavar="STAGE.NAME=VALUE", help="change one setting")


def add_jobs_option(parser: argparse.ArgumentParser, default: int) -> None:
    parser.add_argument("--jobs", type=positive, default=default, metavar="N", help=f"processes (default {default})")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be 1 or more, not {text}")
    return int(text)


def chosen_preset(options: argparse.Namespace) -> Preset:
    typed = {}
    for assignment in options.set:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise SettingError(f"--set needs STAGE.NAME=VALUE, not {assignment!r}.")
        typed[key.strip()] = value.strip()
    return combine(options.game, options.preset, typed)


def complain(message: str) -> None:
    tqdm.write(f"gridlens: {message}", file=sys.stderr)


def emit(text: str) -> None:
    """Print a result without tearing a progress bar."""
    tqdm.write(text, file=sys.stdout)
    sys.stdout.flush()


def as_json(record: Any) -> str:
    return json.dumps(record, default=asdict)


def progress(total: int | None, unit: str) -> "tqdm[Any]":
    """A bar on standard error, if that is a terminal and the work takes a while."""
    return tqdm(total=total, unit=unit, disable=None, delay=1, leave=False)


def describe(result: Result) -> str:
    parts = [f"{result.file}{f', page {result.page}' if result.page else ''}: {result.message}"]
    for number, board in enumerate(result.boards, start=1):
        parts.append((f"Board {number}\n" if len(result.boards) > 1 else "") + f"{board}\n")
    return "\n".join(parts)
