"""How the commands answer: results, complaints, progress and exit statuses."""

import json
import sys
from dataclasses import asdict
from typing import Any

from tqdm import tqdm

from pipeline.reader import Result

# Exit statuses. A command that has several outcomes ends with the highest.
FINE = 0
NEEDS_A_LOOK = 1
ERROR = 2

_SECONDS_BEFORE_A_BAR = 1


def emit(text: str) -> None:
    """Print a result without tearing a progress bar."""
    tqdm.write(text, file=sys.stdout)
    sys.stdout.flush()


def complain(message: str) -> None:
    tqdm.write(f"gridlens: {message}", file=sys.stderr)


def progress(total: int | None, unit: str) -> "tqdm[Any]":
    """A bar on standard error, if that is a terminal and the work takes a while."""
    return tqdm(total=total, unit=unit, disable=None, delay=_SECONDS_BEFORE_A_BAR, leave=False)


def as_json(record: Any) -> str:
    return json.dumps(record, default=asdict)


def describe(result: Result) -> str:
    """A picture's message and boards, for people."""
    source = f"{result.file}, page {result.page}" if result.page else result.file
    lines = [f"{source}: {result.message}"]
    for number, board in enumerate(result.boards, start=1):
        if len(result.boards) > 1:
            lines.append(f"Board {number}")
        lines.append(f"{board}\n")
    return "\n".join(lines)
