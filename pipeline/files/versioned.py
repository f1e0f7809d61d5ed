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
        try:
            content = json.loads(load_text(path, MOST_SETTINGS_BYTES))
        except (ValueError, RecursionError) as error:
            raise InputError(f"It is not valid JSON: {error}.") from None
        if not isinstance(content, dict) or content.get("format") != self.name:
            raise InputError(f'It is not a {self.name} file, which would hold "format": "{self.name}".')
        if not isinstance(content.get("version"), int):
            raise InputError('It has no whole number as its "version".')
        if content["version"] > self.version:
            raise NewerVersionError(
                f"It is version {content['version']}, from a newer Gridlens; this one reads up to {self.version}."
            )
        return content

    def save(self, path: Path, content: dict[str, Any]) -> None:
        labelled = {"format": self.name, "version": self.version, **content}
        write_atomically(path, json.dumps(labelled, indent=2) + "\n")
