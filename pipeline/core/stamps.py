"""Noticing that a file which a setting names has changed."""

from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    """What tells a file from another, and from its earlier self, without reading it."""

    path: Path
    inode: int = 0  # Our own writes replace a file, so this changes even where the clock is coarse.
    size: int = 0
    changed_at: int = 0


def stamp_of(name: str) -> Stamp:
    """A file that is not there has one too. Whoever opens it says what is wrong."""
    path = Path(name).absolute()
    try:
        status = path.stat()
    except (OSError, ValueError):
        return Stamp(path)
    return Stamp(path, status.st_ino, status.st_size, status.st_mtime_ns)
