"""What a video file's outermost structure says: whether it is a video at all, and whether its end is missing."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from pipeline.files.errors import InputError, in_plain_words

_HEAD_BYTES = 16  # enough for a signature, and for the header of any part
_PLAIN_HEADER = 8  # bytes: a name and a size
_SIZE_FOLLOWS = 1  # An MP4 box of this size gives the real one after its name.
_UNKNOWN_RIFF_SIZES = (0, 0xFFFFFFFF)
_LONGEST_EBML_NAME = 4  # bytes
_MOST_PARTS = 100_000  # Even a long fragmented MP4 has fewer.

# From the bytes at which a part begins to its length; None if there is no telling.
_Measure = Callable[[bytes], int | None]


def _mp4_box(header: bytes) -> int | None:
    size = int.from_bytes(header[:4], "big")
    if not header[4:8].isalnum():  # Some phones append data of their own.
        return None
    return int.from_bytes(header[8:16], "big") if size == _SIZE_FOLLOWS else size or None


def _riff_chunk(header: bytes) -> int | None:
    size = int.from_bytes(header[4:8], "little")
    return _PLAIN_HEADER + size if header.startswith(b"RIFF") and size not in _UNKNOWN_RIFF_SIZES else None


def _ebml_element(header: bytes) -> int | None:
    """A size whose bits are all set is unknown, as in a browser's recording. The parts within come next."""
    name_bytes = _ebml_width(header[0])
    if name_bytes > _LONGEST_EBML_NAME:
        return None
    size_bytes = _ebml_width(header[name_bytes])
    header_bytes = name_bytes + size_bytes
    all_bits = (1 << 7 * size_bytes) - 1
    size = int.from_bytes(header[name_bytes:header_bytes], "big") & all_bits
    return header_bytes if size == all_bits else header_bytes + size


def _ebml_width(first_byte: int) -> int:
    """The first set bit of a name or a size says how many bytes it has."""
    return 9 - first_byte.bit_length()


class _Container(NamedTuple):
    signatures: tuple[bytes, ...]
    offset: int  # of a signature in the file
    measure: _Measure


# Only plain video containers are opened: a playlist could name a network address.
_CONTAINERS = (
    _Container((b"ftyp", b"moov", b"mdat", b"wide"), 4, _mp4_box),  # MP4 and MOV
    _Container((b"RIFF",), 0, _riff_chunk),  # AVI
    _Container((b"\x1aE\xdf\xa3",), 0, _ebml_element),  # MKV and WebM
)


def is_cut_short(path: Path) -> bool:
    """Whether a part says that it ends beyond the file's end. Raises InputError if the file is no video."""
    with in_plain_words(), path.open("rb") as file:
        container = _container_of(file.read(_HEAD_BYTES))
        return _overruns(file, path.stat().st_size, container.measure)


def _container_of(head: bytes) -> _Container:
    if not head:
        raise InputError("The file is empty.")
    for container in _CONTAINERS:
        if head.startswith(container.signatures, container.offset):
            return container
    raise InputError("It is not an MP4, MOV, AVI, MKV or WebM video.")


def _overruns(file: BinaryIO, file_size: int, measure: _Measure) -> bool:
    place = 0
    for _ in range(_MOST_PARTS):
        if place + _PLAIN_HEADER > file_size:
            break
        file.seek(place)
        length = measure(file.read(_HEAD_BYTES))
        if length is None:
            break
        place += length
    return place > file_size
