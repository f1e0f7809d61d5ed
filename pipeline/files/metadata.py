"""Leaving the metadata out of a picture file, for when damage to it stops the decoder."""

import re
import struct

_JPEG_START = b"\xff\xd8"
_JPEG_SEGMENT = struct.Struct(">BBH")  # 0xFF, a marker, and a length that counts itself
_JPEG_MARKER_BYTES = 2
_START_OF_SCAN = 0xDA
_APPLICATION_MARKERS = range(0xE0, 0xF0)
_ADOBE_MARKER = 0xEE  # It says how the colours are coded, so it stays.

_PNG_START = b"\x89PNG\r\n\x1a\n"
_PNG_CHUNK = struct.Struct(">I4s")  # the length of its data, and its name
_PNG_CHECKSUM_BYTES = 4
_PNG_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")

_EXIF_ITEM = re.compile(rb"(infe\x02.{7})Exif", re.DOTALL)  # AVIF's and HEIF's entry for it, up to its type


def without_metadata(data: bytes) -> bytes:
    """A JPEG, PNG, AVIF or HEIF file with the same pixels. Other files come back as they are."""
    if data.startswith(_JPEG_START):
        return _bare_jpeg(data)
    if data.startswith(_PNG_START):
        return _bare_png(data)
    return _EXIF_ITEM.sub(rb"\1none", data, count=1)  # Decoders pass over an item of a type that they don't know.


def _bare_jpeg(data: bytes) -> bytes:
    kept = [_JPEG_START]
    at = len(_JPEG_START)
    while at + _JPEG_SEGMENT.size <= len(data):
        lead, marker, length = _JPEG_SEGMENT.unpack_from(data, at)
        if lead != 0xFF or marker == _START_OF_SCAN:
            break
        end = at + _JPEG_MARKER_BYTES + length
        if marker not in _APPLICATION_MARKERS or marker == _ADOBE_MARKER:
            kept.append(data[at:end])
        at = end
    return b"".join(kept) + data[at:]


def _bare_png(data: bytes) -> bytes:
    kept = [_PNG_START]
    at = len(_PNG_START)
    while at + _PNG_CHUNK.size <= len(data):
        length, name = _PNG_CHUNK.unpack_from(data, at)
        end = at + _PNG_CHUNK.size + length + _PNG_CHECKSUM_BYTES
        if name in _PNG_PIXEL_CHUNKS:
            kept.append(data[at:end])
        at = end
    return b"".join(kept)
