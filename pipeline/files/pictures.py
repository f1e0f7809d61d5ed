"""One loader for every kind of picture file."""

import io
import math
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps
from PIL.TiffImagePlugin import TiffImageFile

from pipeline.core.arrays import Image as Pixels
from pipeline.core.arrays import Rgb
from pipeline.files.errors import InputError, in_plain_words
from pipeline.files.metadata import without_metadata
from pipeline.files.pdf import has_annotations, is_pdf, render_page
from pipeline.files.pixels import as_rgb, exceeds_one, reduction_factor
from pipeline.files.tiff import count_tiff_pixels, decode_tiff, misleads_pillow

_JPEG_SUFFIXES = (".jpg", ".jpeg", ".jfif")
SUFFIXES = (*_JPEG_SUFFIXES, ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".avif", ".heic", ".heif", ".pdf")
MOST_PIXELS = 100_000_000
MOST_JPEG_PIXELS = 256_000_000  # more, since a JPEG can be decoded at a fraction of its size
MEGAPIXEL = 1_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF")
_SIGNATURE_BYTES = 16
_END_OF_JPEG = b"\xff\xd9"
_HEIF_SIGNATURE = b"ftyp"
_HEIF_SIGNATURE_AT = 4
_WRITTEN_QUALITY = 92  # of lossy formats; thin lines stay sharp
_PNG_COMPRESSION = 3  # Higher levels take much longer, and save little.


@dataclass(frozen=True, eq=False)
class Picture:
    """The pixels to read, and how they relate to the file."""

    pixels: Rgb
    scale: float = 1  # the file's pixels for each of these
    warning: str = ""
    page: int | None = None
    # The pixels as an earlier Gridlens decoded them, if they may differ. Its saved work is named after them.
    former_pixels: Callable[[], Rgb] | None = None


def load_picture(path: Path, page: int = 1) -> Picture:
    """A picture as it looks in a viewer, whatever its name says that it is."""
    with in_plain_words():
        file = path.open("rb")
    try:
        with file, warnings.catch_warnings(action="ignore"):
            head = file.read(_SIGNATURE_BYTES)
            if kinds := _kinds_of(head):
                return _decode_by_any_means(file, kinds)
    except InputError:
        raise
    except MemoryError:
        raise InputError("There is not enough memory to decode it.") from None
    except Image.DecompressionBombError as error:  # The plugins for TIFF, WebP and GIF apply Pillow's limit themselves.
        raise InputError(f"The picture is too large. {error}") from None
    except Exception as error:  # noqa: BLE001 (a decoder that meets damage may raise anything)
        raise InputError(f"The picture is damaged: {error}.") from None
    if not head:
        raise InputError("The file is empty.")
    if not is_pdf(path):
        raise InputError("It is not a JPEG, PNG, WebP, TIFF, BMP, GIF, AVIF or HEIC picture, nor a PDF.")
    without_fields = partial(render_page, path, page, with_fields=False) if has_annotations(path, page) else None
    return Picture(render_page(path, page), page=page, former_pixels=without_fields)


def is_picture(path: Path) -> bool:
    """Whether a file begins as a picture or a PDF does."""
    try:
        with path.open("rb") as file:
            return bool(_kinds_of(file.read(_SIGNATURE_BYTES))) or is_pdf(path)
    except OSError:
        return False


def as_picture(array: Pixels) -> Picture:
    pixels = as_rgb(array)
    as_dark_as_before = partial(as_rgb, array, white=255) if exceeds_one(array) else None
    return Picture(pixels, max(array.shape[:2]) / max(pixels.shape[:2]), former_pixels=as_dark_as_before)


def encode_picture(pixels: Pixels, suffix: str = ".png") -> bytes:
    """A picture file's bytes, in the format that the suffix names, or else as PNG."""
    kind = Image.registered_extensions().get(suffix.lower())
    if kind not in _FORMATS:
        kind = "PNG"
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, quality=_WRITTEN_QUALITY, compress_level=_PNG_COMPRESSION)
    return buffer.getvalue()


def _decode_by_any_means(file: BinaryIO, kinds: Sequence[str]) -> Picture:
    """A file that Pillow gives up on may still have sound pixels, so it gets a second try."""
    try:
        return _decode(file, kinds)
    except (InputError, MemoryError):
        raise
    except Exception:
        file.seek(0)
        data = file.read()
        if "TIFF" in kinds:
            _refuse_if_too_large(count_tiff_pixels(data), MOST_PIXELS)
            return as_picture(decode_tiff(data))
        bare = without_metadata(data)
        if bare == data:
            raise
        return _decode(io.BytesIO(bare), kinds)


def _decode(file: BinaryIO, kinds: Sequence[str], warning: str = "") -> Picture:
    """A file's pixels, turned upright. A JPEG that is cut short is tried again with an end added."""
    image = _open(file, kinds)
    is_jpeg = "JPEG" in kinds
    _refuse_if_too_large(image.width * image.height, MOST_JPEG_PIXELS if is_jpeg else MOST_PIXELS)
    if isinstance(image, TiffImageFile) and misleads_pillow(image.tag_v2):
        file.seek(0)
        return as_picture(decode_tiff(file.read()))
    longest_in_file = max(image.size)
    try:
        _ask_for_smaller_decoding(image)
        image.load()
    except OSError as error:
        if not is_jpeg or "truncated" not in str(error) or warning:  # With a warning, this is the second try.
            raise
        file.seek(0)
        ended = io.BytesIO(file.read() + _END_OF_JPEG)
        return _decode(ended, kinds, "The file's end is missing, so part may be blank.")
    with suppress(Exception):  # Pillow turns the pixels and then rewrites the tags, which fails if any is odd.
        ImageOps.exif_transpose(image, in_place=True)
    picture = as_picture(_as_array(image))
    return replace(picture, scale=longest_in_file / max(picture.pixels.shape[:2]), warning=warning)


def _kinds_of(head: bytes) -> list[str]:
    """The formats whose signature a file begins with. AVIF and HEIF share some."""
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
    return accepts is not None and accepts(head) is True  # A string says that the codec is missing.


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


def _refuse_if_too_large(pixels: int, limit: int) -> None:
    if pixels > limit:
        raise InputError(f"The picture has {pixels / MEGAPIXEL:.0f} MP; the limit is {limit // MEGAPIXEL} MP.")


def _ask_for_smaller_decoding(image: Image.Image) -> None:
    """JPEG's decoder can divide the sides by a power of two as it goes, which saves memory and time."""
    factor = reduction_factor(image.width, image.height)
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
    factor = reduction_factor(image.width, image.height)
    if factor > 1:  # here already, so that the array is never made at full size
        image = image.reduce(factor)
    return np.asarray(image)


def _plain_mode(image: Image.Image) -> str:
    if image.has_transparency_data:
        return "RGBA"
    is_gray = image.mode in ("1", "L")
    return "L" if is_gray else "RGB"
