"""Keeping the user's work in their data folder, under a name made from the picture itself."""

import hashlib
import os
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Generic, TypeVar

import platformdirs

from inspector.state.document import Snapshot
from pipeline.core.arrays import Rgb
from pipeline.core.corrections import Correction
from pipeline.files.errors import InputError, explain
from pipeline.files.versioned import Format, NewerVersionError
from pipeline.registry import stored_settings

T = TypeVar("T")
WORK = Format("gridlens-work", 1)


def data_folder() -> Path:
    return Path(os.environ.get("GRIDLENS_DATA") or platformdirs.user_data_dir("gridlens", appauthor=False))


def fingerprint(image: Rgb) -> str:
    """The same for a picture that was moved, renamed or pasted."""
    digest = hashlib.sha256(repr(image.shape).encode())
    digest.update(image.data)
    return digest.hexdigest()[:32]


class Saved(Generic[T]):
    """One file of saved work. It never destroys what it has not read: such a file is first moved aside."""

    def __init__(
        self, path: Path, form: Format, encode: Callable[[T], dict[str, Any]], decode: Callable[[dict[str, Any]], T]
    ) -> None:
        self.path, self._form, self._encode, self._decode = path, form, encode, decode
        self._last_seen: bytes | None = None
        self._refusal = ""

    def load(self) -> tuple[T | None, str]:
        """What was saved, if anything, and a notice for the user."""
        try:
            self._last_seen = self._bytes()
            return (None if self._last_seen is None else self._decode(self._form.load(self.path))), ""
        except NewerVersionError as error:
            self._refusal = f"The saved work is left untouched, and changes are not saved. {error}"
            return None, self._refusal
        except (InputError, OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            self._last_seen = None
            return None, f"The saved work could not be read, and is kept in {self.path.parent}. {error}"

    def save(self, content: T) -> str:
        """Returns a notice for the user, if there is one."""
        if self._refusal:
            return self._refusal
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            notice = ""
            if (present := self._bytes()) not in (None, self._last_seen):
                aside = self.path.with_suffix(f".{time.time_ns()}.kept.json")
                aside.write_bytes(present or b"")
                notice = f"Saved work that was damaged or changed by another window is kept as {aside}."
            self._form.save(self.path, self._encode(content))
            self._last_seen = self._bytes()
        except OSError as error:
            return f"Your changes could not be saved in {self.path.parent}. {explain(error)}"
        return notice

    def _bytes(self) -> bytes | None:
        return self.path.read_bytes() if self.path.is_file() else None


def saved_work(key: str) -> Saved[Snapshot]:
    return Saved(data_folder() / "work" / f"{key}.json", WORK, asdict, _snapshot)


def _snapshot(content: dict[str, Any]) -> Snapshot:
    corrections = tuple(
        Correction(
            _pair(c["place"], float), _pair(c["shape"], int), c["token"] and str(c["token"]), c["given"], str(c["game"])
        )
        for c in content["corrections"]
    )
    settings = stored_settings(content["game"], content["settings"])
    return Snapshot(content["game"], settings, corrections, content["focus"] and _pair(content["focus"], float))


def _pair(values: list[Any], kind: Callable[[Any], T]) -> tuple[T, T]:
    first, second = values
    return kind(first), kind(second)
