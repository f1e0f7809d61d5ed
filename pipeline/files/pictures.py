"""One loader for every kind of picture, which gives 8-bit RGB of a workable size."""

import io
import math
import os
import re
import struct
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps

from pipeline.core.arrays import Image as Pixels
from pipeline.core.arrays import Rgb
from pipeline.files.atomic import write_atomically
from pipeline.files.errors import InputError, in_plain_words
from pipeline.files.pdf import HEAD_BYTES, draw_page, is_pdf
from pipeline.files.tiff import can_decode, decode_as_before, decode_page, misled_pillow, tiff_pages

PictureSource = str | os.PathLike[str] | bytes | bytearray | memoryview | Image.Image | Pixels

_SUFFIXES = "jpg jpeg jfif png webp tif tiff bmp gif avif heic heif jxl pdf"
SUFFIXES = tuple(f".{suffix}" for suffix in _SUFFIXES.split())
MOST_PIXELS = 100_000_000
MOST_JPEG_PIXELS = 256_000_000  # more, since a JPEG can be decoded at a fraction of its size
LONGEST_SIDE = 1_000_000  # Each row costs memory, however narrow it is.
MOST_PAGES = 2000
_MOST_SAMPLES = 6  # of a TIFF's pixel: CMYK and two more
_MOST_JPEG_XL_BYTES = 200_000_000  # decoded. Its decoder tells the size in no other way than by needing more.
MEGAPIXEL = 1_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF")
_SIGNATURE_BYTES = 16
_END_OF_JPEG = b"\xff\xd9"
_JPEG_XL_SIGNATURES = (b"\xff\x0a", b"\0\0\0\x0cJXL ")  # bare, and in a container
_HEIF_SIGNATURE = b"ftyp"
_HEIF_SIGNATURE_AT = 4
_WRITTEN_QUALITY = 92  # of lossy formats; thin lines stay sharp
_PNG_COMPRESSION = 3  # Higher levels take much longer, and save little.

MOST_KEPT_PIXELS = 26_000_000  # A larger picture is reduced: no board needs more, and memory is bounded.
LONGEST_KEPT_SIDE = 16_000  # OpenCV can't resample an image whose side nears 32,767.
_NUMBER_KINDS = "biuf"  # NumPy's codes for booleans, integers with and without a sign, and floats
_USUAL_WHITES = (1, 255, 4095, 65535)  # of floats, and of 8, 12 and 16 bits
_ROWS_AT_A_TIME = 256
_MOST_EXCESS = 16  # On a scale to 255, a picture with nothing brighter would be black.
_MOST_ALPHA_OF_INK = 128  # With a lower mean alpha, a picture is ink with no paper of its own.
_LIGHT_INK = 170  # Ink of a higher mean level would be lost on white.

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


@dataclass(frozen=True, eq=False)
class Picture:
    """The pixels to read, and how they relate to the file."""

    pixels: Rgb
    scale: float = 1  # the file's pixels for each of these
    warning: str = ""
    page: int | None = None
    # The pixels as an earlier Gridlens decoded them, if they may differ. Its saved work is named after them.
    former_pixels: Callable[[], Rgb] | None = None


def load_picture(source: PictureSource, page: int = 1) -> Picture:
    """A picture as it looks in a viewer, whatever a file's name says that it is."""
    if isinstance(source, np.ndarray):
        return _of_array(source)
    if isinstance(source, Image.Image):
        with _decoding():
            _refuse_if_too_large(*source.size, MOST_JPEG_PIXELS)
            return _of_image(source.copy(), max(source.size))
    stored = Path(source) if isinstance(source, str | os.PathLike) else bytes(source)
    with _opened(stored) as file, _decoding():
        head = file.read(HEAD_BYTES)
        kinds = _kinds_of(head)
        if kinds == ["TIFF"]:
            return _decode_tiff(stored, file, page)
        if kinds == ["JXL"]:
            return _decode_jpeg_xl(head + file.read())
        if kinds:
            return _decode_by_any_means(file, kinds)
    if is_pdf(head):
        return _decode_pdf(stored, page)
    if not head:
        raise InputError("The file is empty.")
    raise InputError("It is not a JPEG, PNG, WebP, TIFF, BMP, GIF, AVIF, HEIC or JPEG XL picture, nor a PDF.")


def count_pages(path: Path) -> int:
    """Of a PDF or a TIFF. Any other file has 1, and so has one that can't be read, so that reading it says why."""
    count = 1
    with suppress(InputError), _opened(path) as file, _decoding():
        head = file.read(HEAD_BYTES)
        kinds = _kinds_of(head)
        if kinds == ["TIFF"]:
            with tiff_pages(file, MOST_PAGES + 1) as pages:
                count = len(pages)
        elif not kinds and is_pdf(head):
            count = draw_page(path, 0).pages
    return count if 0 < count <= MOST_PAGES else 1


def is_picture(path: Path) -> bool:
    """Whether a file begins as a picture or a PDF does."""
    with suppress(InputError), _opened(path) as file, _decoding():
        head = file.read(HEAD_BYTES)
        return bool(_kinds_of(head)) or is_pdf(head)
    return False


def encode_picture(pixels: Pixels, suffix: str = ".png") -> bytes:
    """A picture file's bytes, in the format that the suffix names, or else as PNG."""
    kind = Image.registered_extensions().get(suffix.lower())
    if kind not in _FORMATS:
        kind = "PNG"
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, quality=_WRITTEN_QUALITY, compress_level=_PNG_COMPRESSION)
    return buffer.getvalue()


def _opened(stored: Path | bytes) -> BinaryIO:
    with in_plain_words():
        return stored.open("rb") if isinstance(stored, Path) else io.BytesIO(stored)


@contextmanager
def _decoding() -> Iterator[None]:
    """Turn whatever a decoder raises into InputError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except MemoryError:
        raise InputError("There is not enough memory to decode it.") from None
    except Image.DecompressionBombError as error:  # The plugins for TIFF, WebP and GIF apply Pillow's limit themselves.
        raise InputError(f"The picture is too large. {error}") from None
    except Exception as error:  # noqa: BLE001 (a decoder that meets damage may raise anything)
        raise InputError(f"The picture is damaged: {error}.") from None


def _decode_pdf(stored: Path | bytes, page: int, with_fields: bool = True) -> Picture:
    drawn = draw_page(stored, page, with_fields)
    _refuse_if_too_long(drawn.pages)
    if drawn.refusal:
        raise InputError(drawn.refusal)
    pixels = np.frombuffer(drawn.rgb, np.uint8).reshape(drawn.shape)[..., :3].copy()
    without_fields = (lambda: _decode_pdf(stored, page, with_fields=False).pixels) if drawn.has_annotations else None
    return Picture(pixels, warning=drawn.warning, page=page, former_pixels=without_fields)


def _decode_tiff(stored: Path | bytes, file: BinaryIO, number: int) -> Picture:
    with tiff_pages(file, MOST_PAGES + 1) as pages:
        _refuse_if_too_long(len(pages))
        if not 0 < number <= len(pages):
            raise InputError(f"The TIFF is damaged: it has no page {number}.")
        page = pages[number - 1]
        _refuse_if_too_large(page.imagewidth, page.imagelength * page.imagedepth, MOST_PIXELS)
        if page.samplesperpixel > _MOST_SAMPLES:
            raise InputError(f"The TIFF has {page.samplesperpixel} samples a pixel; the limit is {_MOST_SAMPLES}.")
        picture = _of_array(decode_page(page)) if can_decode(page) else _decode(file, ["TIFF"], page.index)
    former_pixels = partial(_former_tiff_pixels, stored, picture) if number == 1 else None
    return replace(picture, page=number if len(pages) > 1 else None, former_pixels=former_pixels)


def _former_tiff_pixels(stored: Path | bytes, now: Picture) -> Rgb:
    """Those of the last version that decoded it otherwise."""
    with suppress(InputError):  # Then it has no work from that time.
        before = _tiff_pixels_of_0_2(stored)
        if not np.array_equal(before, now.pixels):
            return before
    return now.former_pixels() if now.former_pixels else now.pixels


def _tiff_pixels_of_0_2(stored: Path | bytes) -> Rgb:
    """Only the first image was read, and by Pillow if it could."""
    with _opened(stored) as file, _decoding(), tiff_pages(file, 1) as (page,):
        if not misled_pillow(page):
            with suppress(Exception):
                return _decode(file, ["TIFF"]).pixels
        return as_rgb(decode_as_before(page, file))


def _decode_jpeg_xl(data: bytes) -> Picture:
    from imagecodecs import jpegxl_decode  # noqa: PLC0415 (slow, and rarely needed)

    room: Any = memoryview(np.empty(_MOST_JPEG_XL_BYTES, np.uint8).data)
    try:
        samples = jpegxl_decode(data, index=0, numthreads=1, out=room)
    except ValueError as error:
        if "buffer is smaller" not in str(error):
            raise
        raise InputError(f"The picture is over the limit of {_MOST_JPEG_XL_BYTES // 10**6} MB, decoded.") from None
    has_grey_and_alpha = samples.shape[2:] == (2,)
    return _of_array(samples[..., [0, 0, 0, 1]] if has_grey_and_alpha else samples)


def _decode_by_any_means(file: BinaryIO, kinds: Sequence[str]) -> Picture:
    """A file that Pillow gives up on may still have sound pixels, so it gets a second try."""
    try:
        return _decode(file, kinds)
    except (InputError, MemoryError):
        raise
    except Exception:
        file.seek(0)
        data = file.read()
        bare = _without_metadata(data)
        if bare == data:
            raise
        return _decode(io.BytesIO(bare), kinds)


def _decode(file: BinaryIO, kinds: Sequence[str], frame: int = 0, warning: str = "") -> Picture:
    """By Pillow. A JPEG that is cut short is tried again with an end added."""
    image = _open(file, kinds)
    if frame:
        image.seek(frame)
    is_jpeg = "JPEG" in kinds
    _refuse_if_too_large(*image.size, MOST_JPEG_PIXELS if is_jpeg else MOST_PIXELS)
    longest_in_file = max(image.size)
    try:
        _ask_for_smaller_decoding(image)
        image.load()
    except OSError as error:
        if not is_jpeg or "truncated" not in str(error) or warning:  # With a warning, this is the second try.
            raise
        file.seek(0)
        ended = io.BytesIO(file.read() + _END_OF_JPEG)
        return _decode(ended, kinds, warning="The file's end is missing, so part may be blank.")
    return replace(_of_image(image, longest_in_file), warning=warning)


def _of_image(image: Image.Image, longest_in_file: int) -> Picture:
    """The image is turned upright in place."""
    with suppress(Exception):  # Pillow turns the pixels and then rewrites the tags, which fails if any is odd.
        ImageOps.exif_transpose(image, in_place=True)
    picture = _of_array(_as_array(image))
    return replace(picture, scale=longest_in_file / max(picture.pixels.shape[:2]))


def _of_array(array: Pixels) -> Picture:
    pixels = as_rgb(array)
    as_dark_as_before = partial(as_rgb, array, white=255) if _exceeds_one(array) else None
    return Picture(pixels, max(array.shape[:2]) / max(pixels.shape[:2]), former_pixels=as_dark_as_before)


def _kinds_of(head: bytes) -> list[str]:
    """The formats whose signature a file begins with. AVIF and HEIF share some."""
    if head.startswith(_JPEG_XL_SIGNATURES):
        return ["JXL"]
    Image.preinit()
    if _has_signature(head, "JPEG"):  # The commonest needs none of the other plugins, which are slow to load.
        return ["JPEG"]
    Image.init()
    formats: tuple[str, ...] = _FORMATS
    if head.startswith(_HEIF_SIGNATURE, _HEIF_SIGNATURE_AT):
        import pillow_heif  # noqa: PLC0415 (slow, and rarely needed)

        pillow_heif.register_heif_opener()
        formats += ("HEIF",)
    return [kind for kind in formats if _has_signature(head, kind)]


def _has_signature(head: bytes, kind: str) -> bool:
    _, accepts = Image.OPEN[kind]
    return accepts is not None and accepts(head[:_SIGNATURE_BYTES]) is True  # A string says that the codec is missing.


def _open(file: BinaryIO, kinds: Sequence[str]) -> Image.Image:
    """Read only the header. `Image.open` would apply Pillow's limit on pixels, which is the host program's to set."""
    factory, _ = Image.OPEN[kinds[0]]
    file.seek(0)
    try:
        return factory(file, "")
    except SyntaxError:  # Pillow's word for "not of this format"
        if len(kinds) == 1:
            raise
        return _open(file, kinds[1:])


def _refuse_if_too_long(pages: int) -> None:
    if pages > MOST_PAGES:
        raise InputError(f"It has more pages than the limit of {MOST_PAGES}.")


def _refuse_if_too_large(width: int, height: int, limit: int) -> None:
    if max(width, height) > LONGEST_SIDE:
        raise InputError(f"The picture is {width:,} by {height:,} pixels; the limit for a side is {LONGEST_SIDE:,}.")
    pixels = width * height
    if pixels > limit:
        raise InputError(f"The picture has {pixels / MEGAPIXEL:.0f} MP; the limit is {limit // MEGAPIXEL} MP.")


def _ask_for_smaller_decoding(image: Image.Image) -> None:
    """JPEG's decoder can divide the sides by a power of two as it goes, which saves memory and time."""
    factor = _reduction_factor(image.width, image.height)
    if factor > 1:
        power_of_two = 2 ** math.ceil(math.log2(factor))
        image.draft(None, (max(image.width // power_of_two, 1), max(image.height // power_of_two, 1)))


def _as_array(image: Image.Image) -> Pixels:
    """An image's pixels as grey, RGB or RGBA."""
    if image.mode.startswith(("I", "F")):  # integers or floats, which Pillow's own conversion would clip to white
        return np.asarray(image)
    mode = _plain_mode(image)
    if image.mode != mode:
        image = image.convert(mode)
    factor = _reduction_factor(image.width, image.height)
    if factor > 1:  # here already, so that the array is never made at full size
        image = image.reduce(factor)
    return np.asarray(image)


def _plain_mode(image: Image.Image) -> str:
    if image.has_transparency_data:
        return "RGBA"
    is_gray = image.mode in ("1", "L")
    return "L" if is_gray else "RGB"


def as_rgb(array: Pixels, white: float | None = None) -> Rgb:
    """8-bit RGB from grey, RGB or RGBA, in any type of number. By default, the values say which level is white."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not _is_picture(array):
        raise InputError(f"An array of {array.dtype} with shape {array.shape} is not a grey, RGB or RGBA picture.")
    array = _reduced(np.ascontiguousarray(_eight_bits(array, white)))
    if array.ndim == 2:
        return cv2.cvtColor(array, cv2.COLOR_GRAY2RGB)
    return _on_paper(array) if array.shape[2] == 4 else array


def _reduction_factor(width: int, height: int) -> int:
    """The least whole number by which to divide both sides, for the picture to be within the limits."""
    for_area = math.sqrt(width * height / MOST_KEPT_PIXELS)
    for_length = max(width, height) / LONGEST_KEPT_SIDE
    return math.ceil(max(for_area, for_length, 1))


def _exceeds_one(array: Pixels) -> bool:
    """Whether these are floats whose white is 1, but which sharpening or a highlight has taken beyond it."""
    return array.dtype.kind == "f" and 1 < _brightest(array) <= _MOST_EXCESS


def _is_picture(array: Pixels) -> bool:
    if array.size == 0 or array.dtype.kind not in _NUMBER_KINDS:
        return False
    is_gray = array.ndim == 2
    is_colour = array.ndim == 3 and array.shape[2] in (3, 4)
    return is_gray or is_colour


def _eight_bits(array: Pixels, white: float | None) -> Pixels:
    """The array scaled to uint8, a few rows at a time, since it may be huge."""
    if array.dtype == np.uint8:
        return array
    factor = 255 / (white or _white_level(array))
    scaled = np.empty(array.shape, np.uint8)
    for top in range(0, len(array), _ROWS_AT_A_TIME):
        rows = slice(top, top + _ROWS_AT_A_TIME)
        values = np.nan_to_num(array[rows].astype(np.float32), copy=False, posinf=0, neginf=0)
        scaled[rows] = np.round(np.clip(values * factor, 0, 255))
    return scaled


def _brightest(array: Pixels) -> float:
    return float(np.float32(array.max(where=np.isfinite(array), initial=0)))


def _white_level(array: Pixels) -> float:
    """The type does not say it: a camera's 12 bits come in 16."""
    brightest = _brightest(array)
    if _exceeds_one(array):
        return brightest
    for white in _USUAL_WHITES:
        if brightest <= white:
            return white
    return brightest


def _reduced(array: Pixels) -> Pixels:
    height, width = array.shape[:2]
    factor = _reduction_factor(width, height)
    if factor == 1:
        return array
    size = (max(width // factor, 1), max(height // factor, 1))
    return cv2.resize(array, size, interpolation=cv2.INTER_AREA)


def _on_paper(rgba: Pixels) -> Rgb:
    """Lay a picture on white, or on black if what it draws is light ink that white would hide."""
    colour = cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB)
    alpha = np.ascontiguousarray(rgba[..., 3])
    opacity = cv2.merge([alpha] * 3)
    on_black = cv2.multiply(colour, opacity, scale=1 / 255)
    if alpha.mean() < _MOST_ALPHA_OF_INK:
        ink_level = np.mean(cv2.mean(colour, mask=alpha)[:3])
        if ink_level > _LIGHT_INK:
            return on_black
    return cv2.add(on_black, 255 - opacity)


def _without_metadata(data: bytes) -> bytes:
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


def save_picture(path: Path, pixels: Pixels) -> None:
    write_atomically(path, encode_picture(pixels, path.suffix))
