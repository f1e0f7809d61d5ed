"""Finding out whether Qt can open a window, since it aborts the process if it can't."""

import ctypes
import importlib.util
import os
import sys
from pathlib import Path


def missing_display() -> str:
    """Why no window can open, to end a sentence; empty if one can."""
    if not _qt_will_use_x11():
        return ""
    display = os.environ.get("DISPLAY")
    if not display:
        return "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set."
    pyside = importlib.util.find_spec("PySide6")
    if pyside is None or pyside.origin is None:
        return "PySide6 is not installed."
    plugin = Path(pyside.origin).parent / "Qt/plugins/platforms/libqxcb.so"
    try:
        if plugin.exists():
            ctypes.CDLL(str(plugin))  # Qt would blame libxcb-cursor0, whichever library is missing.
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError as error:
        return f"a system library is missing ({error}). `make run` installs it on Debian and Ubuntu."
    if not _x_server_answers(xcb):
        return f"the display {display} does not answer."
    return ""


def _qt_will_use_x11() -> bool:
    if sys.platform != "linux":
        return False
    chosen = os.environ.get("QT_QPA_PLATFORM")
    if chosen:
        return chosen == "xcb"
    return not os.environ.get("WAYLAND_DISPLAY")


def _x_server_answers(xcb: ctypes.CDLL) -> bool:
    xcb.xcb_connect.restype = ctypes.c_void_p  # ctypes would cut the pointer down to an int.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed
