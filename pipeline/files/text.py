"""Text files as people save them."""

import codecs
from pathlib import Path
from typing import BinaryIO

from pipeline.files.errors import InputError, in_plain_words, too_large

MOST_TEXT_BYTES = 8_000_000
_SAMPLE_BYTES = 200  # enough to tell UTF-16 by
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16's, with which it begins
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def load_text(path: Path, limit: int = MOST_TEXT_BYTES) -> str:
    with in_plain_words(), path.open("rb") as file:
        return read_text(file, limit)


def is_text(path: Path) -> bool:
    """Whether a file begins as text does."""
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            head = file.read(_SAMPLE_BYTES)
    except OSError:
        return False
    return "\0" not in head.decode(_encoding(head), errors="replace")


def read_text(file: BinaryIO, limit: int = MOST_TEXT_BYTES) -> str:
    """Decode a file as UTF-8, UTF-16, UTF-32 or Windows-1252, whichever it turns out to be."""
    data = file.read(limit + 1)
    if len(data) > limit:
        raise too_large(limit)
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("It is not a text file.")
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by its ASCII characters, each of which has a zero as its high byte.
    even = data[0:_SAMPLE_BYTES:2]
    odd = data[1:_SAMPLE_BYTES:2]
    if _is_mostly_zero(odd) and 0 not in even:
        return "utf-16-le"
    if _is_mostly_zero(even) and 0 not in odd:
        return "utf-16-be"
    return "utf-8-sig"


def _is_mostly_zero(data: bytes) -> bool:
    return data.count(0) > len(data) / 2
