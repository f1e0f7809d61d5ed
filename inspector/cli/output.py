"""How the commands answer: results, complaints, progress and exit statuses."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from types import SimpleNamespace
from typing import Any, TextIO

from pipeline.reader import Result

# Exit statuses. A command that has several outcomes ends with the highest.
FINE = 0
NEEDS_A_LOOK = 1
ERROR = 2

_SECONDS_BEFORE_A_BAR = 1
_BARS: list[Any] = []  # those on the terminal now
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")  # controls, line breaks and turns of direction


def one_line(text: object) -> str:
    """With its control characters spelt out, so that a file's name can neither act on a terminal nor forge a line."""
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def _lines(text: str) -> str:
    return "\n".join(map(one_line, text.split("\n")))


def _write(text: str, stream: TextIO) -> None:
    """Without tearing a progress bar."""
    write = _BARS[0].write if _BARS else print
    write(text, file=stream)
    stream.flush()


def emit(text: str) -> None:
    """Print a result."""
    _write(_lines(text), sys.stdout)


def complain(message: str, details: str = "") -> None:
    """One line, and then any lines of details."""
    _write(f"gridlens: {one_line(message)}" + (f"\n{_lines(details)}" if details else ""), sys.stderr)


@contextmanager
def progress(total: int | None, unit: str) -> Iterator[Any]:
    """A bar on standard error, if that is a terminal and the work takes a while."""
    if total == 1 or not sys.stderr.isatty():
        yield SimpleNamespace(n=0, update=lambda _steps=1: None)
        return
    from tqdm import tqdm  # noqa: PLC0415 (it loads as slowly as a picture is read)

    with tqdm(total=total, unit=unit, delay=_SECONDS_BEFORE_A_BAR, leave=False) as bar:
        _BARS.append(bar)
        try:
            yield bar
        finally:
            _BARS.pop()


def as_json(record: Any) -> str:
    return json.dumps(record, default=asdict)


def describe(result: Result) -> str:
    """A picture's message and boards, for people."""
    source = f"{result.file}, page {result.page}" if result.page else result.file
    lines = [one_line(f"{source}: {result.message}")]
    for number, board in enumerate(result.boards, start=1):
        if len(result.boards) > 1:
            lines.append(f"Board {number}")
        lines.append(f"{board}\n")
    return "\n".join(lines)
