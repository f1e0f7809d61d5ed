"""The gridlens command. Qt is imported only to open the window."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

# NumPy's matrices here are tiny, and idle BLAS threads would spin on the core that the window needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # A damaged video gets our own message, and no other.

from inspector.cli import evaluate, read, solve, track, tune
from inspector.cli.common import ERROR, add_reading_options, chosen_preset, complain, describe
from inspector.cli.display import missing_display
from pipeline.core.parameters import SettingError
from pipeline.core.version import VERSION
from pipeline.files.assets import SAMPLE
from pipeline.files.errors import InputError
from pipeline.reader import read_with_traces

_COMMANDS = {"read": read, "solve": solve, "track": track, "evaluate": evaluate, "tune": tune}
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A file's name may not fit the terminal's encoding.
    try:
        if arguments and (command := _COMMANDS.get(arguments[0])):
            parser = argparse.ArgumentParser(
                f"gridlens {arguments[0]}", description=command.__doc__, allow_abbrev=False
            )
            command.add_arguments(parser)
            return int(command.run(parser.parse_intermixed_args(arguments[1:])))
        return _open_window(_window_parser().parse_args(arguments))
    except (InputError, SettingError) as error:
        complain(str(error))
    except BrokenPipeError:  # The reader has had enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _INTERRUPTED
    return ERROR


def _window_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  gridlens {name:10}{command.__doc__}" for name, command in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        "gridlens",
        description="Open the window on a picture, video, text or folder, or on a sample.",
        epilog=f"other commands, each with its own --help:\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("path", nargs="?", type=Path, metavar="FILE | FOLDER")
    parser.add_argument("--camera", type=int, metavar="N", help="start live, with this camera")
    parser.add_argument("--version", action="version", version=f"gridlens {VERSION}")
    add_reading_options(parser)
    return parser


def _open_window(options: argparse.Namespace) -> int:
    preset = chosen_preset(options)
    if reason := missing_display():
        complain(f"There is no window, because {reason}")
        result, _ = read_with_traces(options.path or SAMPLE, preset)
        print(describe(result))
        return ERROR if options.path or options.camera is not None else 0
    from inspector.window.app import launch  # noqa: PLC0415

    return launch(options.path or SAMPLE, options.camera, preset)
