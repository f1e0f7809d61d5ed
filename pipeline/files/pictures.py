"""One loader for every kind of picture file."""

import io
import math
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from pipeline.core.arrays import Image as Pixels
from pipeline.core.arrays import Rgb
from pipeline.files.errors import InputError, explain
from pipeline.files.pdf import is_pdf, render_page
from pipeline.files.pixels import as_rgb, reduction_factor

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".avif", ".heic", ".heif", ".pdf")
MOST_PIXELS = 100_000_000
MOST_JPEG_PIXELS = 256_000_000  # more, since a JPEG can be decoded at a fraction of its size
MEGAPIXEL = 1_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF")
_JPEG_FORMATS = ("JPEG", "MPO")  # What is opened as a JPEG may turn out to be an MPO, which holds several.
_END_OF_JPEG = b"\xff\xd9"
_HEIF_SIGNATURE = b"ftyp"
_HEIF_SIGNATURE_AT = 4
_DECODER_ERRORS = (OSError, SyntaxError, ValueError, EOFError, RuntimeError)  # Pillow's plugins raise any of these.
_WRITTEN_QUALITY = 92  # of lossy formats; thin lines stay sharp
_PNG_COMPRESSION = 3  # Higher levels take much longer, and save little.

Image.MAX_IMAGE_PIXELS = None  # The limits above take the place of Pillow's.


@dataclass(frozen=True, eq=False)
class Picture:
    """The pixels to read, and how they relate to the file."""

    pixels: Rgb
    scale: float = 1  # the file's pixels for each of these
    warning: str = ""
    page: int | None = None


def load_picture(path: Path, page: int = 1) -> Picture:
    """A picture as it looks in a viewer, whatever its name says that it is."""
    if is_pdf(path):
        return Picture(render_page(path, page), page=page)
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            return _decode(file)
    except OSError as error:
        raise InputError(explain(error)) from None
    except MemoryError:
        raise InputError("There is not enough memory to decode it.") from None


def as_picture(array: Pixels) -> Picture:
    pixels = as_rgb(array)
    return Picture(pixels, max(array.shape[:2]) / max(pixels.shape[:2]))


def encode_picture(pixels: Pixels, suffix: str = ".png") -> bytes:
    """A picture file's bytes, in the format that the suffix names, or else as PNG."""
    kind = Image.registered_extensions().get(suffix.lower())
    if kind not in _FORMATS:
        kind = "PNG"
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, quality=_WRITTEN_QUALITY, compress_level=_PNG_COMPRESSION)
    return buffer.getvalue()


def _decode(file: BinaryIO, warning: str = "") -> Picture:
    """A file's pixels, turned upright. A JPEG that is cut short is tried again with an end added."""
    image = _open(file)
    _refuse_if_too_large(image)
    longest_in_file = max(image.size)
    try:
        _ask_for_smaller_decoding(image)
        ImageOps.exif_transpose(image, in_place=True)
        pixels = as_rgb(_as_array(image))
    except _DECODER_ERRORS as error:
        is_cut_jpeg = image.format in _JPEG_FORMATS and "truncated" in str(error)
        if is_cut_jpeg and not warning:  # With a warning, this is the second try.
            file.seek(0)
            ended = io.BytesIO(file.read() + _END_OF_JPEG)
            return _decode(ended, "The file's end is missing, so part may be blank.")
        raise _damaged(error) from None
    return Picture(pixels, longest_in_file / max(pixels.shape[:2]), warning)


def _open(file: BinaryIO) -> Image.Image:
    """Open a picture, reading only its header."""
    head = file.read(_HEIF_SIGNATURE_AT + len(_HEIF_SIGNATURE))
    file.seek(0)
    if not head:
        raise InputError("The file is empty.")
    formats: tuple[str, ...] = _FORMATS
    if head.startswith(_HEIF_SIGNATURE, _HEIF_SIGNATURE_AT):
        import pillow_heif  # noqa: PLC0415 (slow, and rarely needed)

        pillow_heif.register_heif_opener()
        formats += ("HEIF",)
    try:
        return Image.open(file, formats=formats)
    except UnidentifiedImageError:
        raise InputError("It is not a JPEG, PNG, WebP, TIFF, BMP, GIF, AVIF or HEIC picture, nor a PDF.") from None
    except _DECODER_ERRORS as error:
        raise _damaged(error) from None


def _damaged(error: Exception) -> InputError:
    return InputError(f"The picture is damaged: {error}.")


def _refuse_if_too_large(image: Image.Image) -> None:
    count = image.width * image.height
    limit = MOST_JPEG_PIXELS if image.format in _JPEG_FORMATS else MOST_PIXELS
    if count > limit:
        raise InputError(f"The picture has {count / MEGAPIXEL:.0f} MP; the limit is {limit // MEGAPIXEL} MP.")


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
