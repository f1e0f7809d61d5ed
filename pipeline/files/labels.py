"""Labelled folders: a truth.jsonl beside the pictures that it describes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.files.atomic import write_atomically
from pipeline.files.errors import InputError
from pipeline.files.label_forms import standard_case
from pipeline.files.text import load_text

TRUTH = "truth.jsonl"
REPLACED = "truth.replaced.jsonl"  # beside it: each line that was replaced or removed, the latest last
UNSUPPORTED = "unsupported"  # the tag of a puzzle of another kind, which must get no answer
Case = dict[str, Any]  # one line of it: a picture's name, the labels of its boards, and its tags
_MOST_BYTES = 64_000_000


@dataclass(frozen=True)
class Line:
    """A case with its text and its place, so that it can be written back just as it was."""

    text: str
    case: Case
    index: int  # among the file's labels


def read_cases(folder: Path) -> list[Case]:
    """One case for each labelled file."""
    return [line.case for line in _lines(folder)]


def line_of(picture: Path) -> Line | None:
    """The line that labels a picture. Of several, the last counts."""
    lines = [line for line in _lines_if_any(picture.parent) if line.case["file"] == picture.name]
    return lines[-1] if lines else None


def write_case(picture: Path, case: Case | None) -> None:
    """Label a picture, or with None remove its label. The line that this replaces is first added to the backup."""
    old = line_of(picture)
    if old:
        with picture.with_name(REPLACED).open("a", encoding="utf-8") as backup:
            backup.write(f"{old.text}\n")
    index = old.index if old else len(_lines_if_any(picture.parent))
    put_line(picture, Line(json.dumps(case), case, index) if case else None)


def put_line(picture: Path, line: Line | None) -> None:
    """Make this a picture's line, or with None leave it none. The other pictures' lines stay as they are."""
    old = line_of(picture)
    texts = [other.text for other in _lines_if_any(picture.parent) if other != old]
    if line:
        texts.insert(line.index, line.text)
    truth = picture.with_name(TRUTH)
    if texts:
        write_atomically(truth, "".join(f"{text}\n" for text in texts))
    else:
        truth.unlink(missing_ok=True)


def _lines_if_any(folder: Path) -> list[Line]:
    return _lines(folder) if (folder / TRUTH).exists() else []


def _lines(folder: Path) -> list[Line]:
    """The labels in a folder's file, each with its text. Raises InputError at the first line that is no label."""
    truth = folder / TRUTH
    try:
        text = load_text(truth, _MOST_BYTES)
    except InputError as error:
        raise InputError(f"{truth}: {error}") from None
    lines: list[Line] = []
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            lines.append(Line(line.rstrip("\r"), standard_case(json.loads(line)), len(lines)))
        except InputError as error:
            raise InputError(f"{truth}: line {number} can't be used. {error}") from None
        except (ValueError, RecursionError):
            raise InputError(f"{truth}: line {number} is not a JSON object. Each line must be a whole one.") from None
    return lines
