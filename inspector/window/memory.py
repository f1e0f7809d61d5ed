"""Freeing memory while the window runs."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer

_COLLECT_EVERY_MS = 2000


def collect_from_a_timer(owner: QObject) -> None:
    """Collect garbage only from a timer on the GUI thread.

    PySide can deadlock if Python's collector fires inside `disconnect`, or frees a widget on another thread.
    """
    gc.disable()
    gc.freeze()  # What start-up made is never looked at again, which keeps the pauses short.
    timer = QTimer(owner, interval=_COLLECT_EVERY_MS)
    timer.timeout.connect(_collect_if_due)
    timer.start()


def _collect_if_due() -> None:
    """Collect garbage by Python's own thresholds: the two young generations, and now and then the old one too."""
    young, _, old = gc.get_count()
    most_young, _, most_old = gc.get_threshold()
    if young > most_young:
        gc.collect(generation=2 if old > most_old else 1)
        _give_back_free_pages()


def _give_back_free_pages() -> None:
    """Linux's usual C library keeps the pages of freed images until it is asked. Others have no such function."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))
