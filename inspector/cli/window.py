"""Open the window on a picture, video, text or folder, or else on the last picture or a sample."""

import argparse
import gc
from pathlib import Path

from inspector.cli.display import missing_display
from inspector.cli.options import add_live_options, add_reading_options, chosen_preset, live_targets
from inspector.cli.output import ERROR, FINE, complain, describe
from pipeline.core.version import VERSION
from pipeline.files.assets import SAMPLE
from pipeline.files.errors import InputError
from pipeline.presets import Preset, with_files
from pipeline.reader import read_with_findings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", type=Path, metavar="FILE | FOLDER")
    add_live_options(parser, "start live, with this {}")
    parser.add_argument("--version", action="version", version=f"gridlens {VERSION}")
    add_reading_options(parser)


def run(options: argparse.Namespace) -> int:
    """Open the window. Without a display, read the picture in the terminal instead."""
    preset = chosen_preset(options)
    live = live_targets(options)
    if len(live) > 1:
        raise InputError("Give either --camera N or --screen.")
    path = options.path or SAMPLE
    reason = missing_display()
    if reason:
        complain(f"There is no window, because {reason}")
        result, _ = read_with_findings(path, preset)
        print(describe(result))
        only_the_sample = options.path is None and not live
        return FINE if only_the_sample else ERROR

    gc.disable()  # Collecting would slow these imports by a tenth. The window then does it from a timer.
    from inspector.window.app import launch  # noqa: PLC0415 (no other command needs Qt)

    # The window saves these settings with the picture, and may next be started from another folder.
    preset = Preset(preset.game, with_files(preset.settings, Path.absolute))
    return launch(options.path, live[0] if live else None, preset)
