"""Files in the user's data folder, kept so that nothing in them is ever lost."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import platformdirs

from pipeline.files.errors import InputError, explain
from pipeline.files.versioned import Format, NewerVersionError

T = TypeVar("T")
# What a damaged file can raise.
_DAMAGE = InputError, OSError, ValueError, TypeError, KeyError, AttributeError, OverflowError


def data_folder() -> Path:
    return Path(os.environ.get("GRIDLENS_DATA") or platformdirs.user_data_dir("gridlens", appauthor=False))


class Saved(Generic[T]):
    """One file of saved work. It never destroys what it has not read: such a file is first copied aside."""

    def __init__(
        self,
        path: Path,
        form: Format,
        encode: Callable[[T], dict[str, Any]],
        decode: Callable[[dict[str, Any]], T],
        former_path: Path | None = None,
    ) -> None:
        self.path = path
        self._former_path = former_path  # where an earlier Gridlens had it. It is only read, until `path` exists.
        self._form = form
        self._encode = encode
        self._decode = decode
        self._last_seen: bytes | None = None  # the file as it was last read or written here
        self._refusal = ""  # why it must not be written

    def load(self) -> tuple[T | None, str]:
        """What was saved, if anything, and a notice for the user."""
        try:
            self._last_seen = self._on_disk()
            source = self._former_path if self._last_seen is None else self.path
            if source is None or not source.is_file():
                return None, ""
            return self._decode(self._form.load(source)), ""
        except NewerVersionError as error:
            self._refusal = f"The saved work is left untouched, and changes are not saved. {error}"
            return None, self._refusal
        except _DAMAGE as error:
            self._last_seen = None
            return None, f"The saved work could not be read, and is kept in {self.path.parent}. {error}"

    def save(self, content: T) -> str:
        """Write the work to its file. Returns a notice for the user, if there is one."""
        if self._refusal:
            return self._refusal
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            notice = self._keep_what_was_not_read()
            self._form.save(self.path, self._encode(content))
            self._last_seen = self._on_disk()
        except OSError as error:
            return f"Your changes could not be saved in {self.path.parent}. {explain(error)}"
        return notice

    def _keep_what_was_not_read(self) -> str:
        """Copy aside a file that was not read. Returns a notice if there was one."""
        present = self._on_disk()
        if present is None or present == self._last_seen:
            return ""
        aside = self.path.with_suffix(f".{time.time_ns()}.kept.json")
        aside.write_bytes(present)
        return f"Saved work that was damaged or changed by another window is kept as {aside}."

    def _on_disk(self) -> bytes | None:
        return self.path.read_bytes() if self.path.is_file() else None
