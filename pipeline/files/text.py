"""Text files as people save them."""

import codecs
from pathlib import Path
from typing import BinaryIO

from pipeline.files.errors import InputError, explain

MOST_TEXT_BYTES = 8_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16's, with which it begins
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def load_text(path: Path, limit: int = MOST_TEXT_BYTES) -> str:
    try:
        with path.open("rb") as file:
            return read_text(file, limit)
    except OSError as error:
        raise InputError(explain(error)) from None


def read_text(file: BinaryIO, limit: int = MOST_TEXT_BYTES) -> str:
    data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"The file is larger than the limit of {limit / 1e6:g} MB.")
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("It is not a text file.")
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:200:2], data[1:200:2]
    if odd.count(0) > len(odd) / 2 and not even.count(0):
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and not odd.count(0):
        return "utf-16-be"
    return "utf-8-sig"
