"""Putting Gridlens in the desktop's menu, for this user alone."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from PySide6.QtCore import QFile, QStandardPaths

from pipeline.files.assets import asset
from pipeline.files.atomic import write_atomically
from pipeline.files.errors import InputError

_PROGRAM = "gridlens-window"
_DESKTOP_ENTRY = """\
[Desktop Entry]
Type=Application
Name=Gridlens
Comment=Read a Sudoku or another grid from a picture
Exec={program} %f
Icon={icon}
Categories=Game;LogicGame;
StartupWMClass=Gridlens
"""


def add_to_menu() -> Path:
    """Returns the file that it wrote."""
    if sys.platform == "darwin":
        raise InputError(f"macOS lists only application bundles. Start it with the command {_PROGRAM}.")
    program = shutil.which(_PROGRAM, path=os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]))
    if program is None:
        raise InputError(f"The command {_PROGRAM} was not found. Install Gridlens first, as its README says.")
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation))
    folder.mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":
        entry = folder / "Gridlens.lnk"
        entry.unlink(missing_ok=True)
        if not QFile.link(program, str(entry)):
            raise InputError(f"Windows refused to write {entry}.")
    else:
        entry = folder / "gridlens.desktop"
        text = _DESKTOP_ENTRY.format(program=_quoted(program), icon=asset("resources/icon.png"))
        write_atomically(entry, os.fsencode(text))
    return entry


def _quoted(argument: str) -> str:
    """The Desktop Entry Specification escapes it twice: as an argument, and then as a string."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'
