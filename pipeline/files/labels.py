"""Labelled folders: a truth.jsonl beside the pictures that it describes."""

import json
from pathlib import Path
from typing import Any

from pipeline.core.reading import Rows
from pipeline.files.errors import InputError, explain

TRUTH = "truth.jsonl"
Case = dict[str, Any]


def read_cases(folder: Path) -> list[Case]:
    """One case for each labelled file."""
    try:
        return [json.loads(line) for line in (folder / TRUTH).read_text("utf-8-sig").splitlines() if line.strip()]
    except OSError as error:
        raise InputError(f"{TRUTH}: {explain(error)}") from None


def label_rows(rows: list[str]) -> Rows:
    return tuple(tuple(row.upper().split()) for row in rows)
