"""Small JSON files that say what they are and which version of it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.files.atomic import write_atomically
from pipeline.files.errors import InputError
from pipeline.files.text import load_text

MOST_SETTINGS_BYTES = 2_000_000


class NewerVersionError(InputError):
    """The file is sound, but only a later Gridlens can read it. It must be left as it is."""


@dataclass(frozen=True)
class Format:
    """A kind of file, and the newest version of it that this Gridlens knows."""

    name: str
    version: int

    def load(self, path: Path) -> dict[str, Any]:
        return self.checked(load_json(path))

    def describes(self, content: Any) -> bool:
        """Whether a file's content says that it is of this kind."""
        return isinstance(content, dict) and content.get("format") == self.name

    def checked(self, content: Any) -> dict[str, Any]:
        """A file's content, if it is of this kind and of a version that is known."""
        if not self.describes(content):
            raise InputError(f'It is not a {self.name} file, which would hold "format": "{self.name}".')
        if not isinstance(content.get("version"), int):
            raise InputError('It has no whole number as its "version".')
        if content["version"] > self.version:
            raise NewerVersionError(
                f"It is version {content['version']}, from a newer Gridlens; this one reads up to {self.version}."
            )
        return dict(content)

    def save(self, path: Path, content: dict[str, Any]) -> None:
        labelled = {"format": self.name, "version": self.version, **content}
        write_atomically(path, json.dumps(labelled, indent=2) + "\n")


def load_json(path: Path, most_bytes: int = MOST_SETTINGS_BYTES) -> Any:
    try:
        return json.loads(load_text(path, most_bytes))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not valid JSON: {error}.") from None
