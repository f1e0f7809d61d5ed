"""One loader for every kind of picture file."""

import io
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from pipeline.core.arrays import Image as Pixels
from pipeline.core.arrays import Rgb
from pipeline.files.errors import InputError, explain
from pipeline.files.pdf import is_pdf, render_page

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".avif", ".heic", ".heif", ".pdf")
MOST_JPEG_PIXELS = 256_000_000
MOST_PIXELS = 100_000_000
MOST_KEPT_PIXELS = 26_000_000  # A larger picture is reduced: no board needs more, and memory is bounded.
LONGEST_KEPT_SIDE = 16_000  # OpenCV can't resample an image whose side nears 32,767.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF")  # MPO files open as JPEG.
_END_OF_JPEG = b"\xff\xd9"

Image.MAX_IMAGE_PIXELS = None  # The limits above take the place of Pillow's.


@dataclass(frozen=True, eq=False)
class Picture:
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
    buffer = io.BytesIO()
    kind = Image.registered_extensions().get(suffix.lower(), "PNG")
    Image.fromarray(pixels).save(buffer, kind if kind in _FORMATS else "PNG", quality=92, compress_level=3)
    return buffer.getvalue()


def _decode(file: BinaryIO, warning: str = "") -> Picture:
    image = _open(file)
    jpeg, (width, height) = image.format in ("JPEG", "MPO"), image.size
    limit = MOST_JPEG_PIXELS if jpeg else MOST_PIXELS
    if width * height > limit:
        raise InputError(f"The picture has {width * height / 1e6:.0f} MP; the limit is {limit // 10**6} MP.")
    factor = _reduction(width, height)
    try:
        if factor > 1:
            halvings = 2 ** int(np.ceil(np.log2(factor)))
            image.draft(None, (max(width // halvings, 1), max(height // halvings, 1)))
        ImageOps.exif_transpose(image, in_place=True)
        pixels = as_rgb(_pixels(image))
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        if jpeg and not warning and "truncated" in str(error):
            file.seek(0)
            return _decode(io.BytesIO(file.read() + _END_OF_JPEG), "The file's end is missing, so part may be blank.")
        raise InputError(f"The picture is damaged: {error}.") from None
    return Picture(pixels, max(width, height) / max(pixels.shape[:2]), warning)


def _open(file: BinaryIO) -> Image.Image:
    head = file.read(16)
    file.seek(0)
    if not head:
        raise InputError("The file is empty.")
    formats: tuple[str, ...] = _FORMATS
    if head[4:8] == b"ftyp":
        import pillow_heif  # noqa: PLC0415 (slow, and rarely needed)

        pillow_heif.register_heif_opener()
        formats += ("HEIF",)
    try:
        return Image.open(file, formats=formats)
    except UnidentifiedImageError:
        raise InputError("It is not a JPEG, PNG, WebP, TIFF, BMP, GIF, AVIF or HEIC picture, nor a PDF.") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(f"The picture is damaged: {error}.") from None


def _reduction(width: int, height: int) -> int:
    return int(np.ceil(max((width * height / MOST_KEPT_PIXELS) ** 0.5, max(width, height) / LONGEST_KEPT_SIDE, 1)))


def _pixels(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion would clip these to white.
        return np.asarray(image)
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    factor = _reduction(*image.size)
    return np.asarray(image.reduce(factor) if factor > 1 else image)


def as_rgb(array: Pixels) -> Rgb:
    """Any grey, RGB or RGBA array of numbers, as 8-bit RGB of a workable size."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not array.size or array.dtype.kind not in "biuf" or not (array.ndim == 2 or array.shape[2:] in ((3,), (4,))):
        raise InputError(f"An array of {array.dtype} with shape {array.shape} is not a grey, RGB or RGBA picture.")
    array = np.ascontiguousarray(_eight_bits(array))
    if (factor := _reduction(array.shape[1], array.shape[0])) > 1:
        size = max(array.shape[1] // factor, 1), max(array.shape[0] // factor, 1)
        array = cv2.resize(array, size, interpolation=cv2.INTER_AREA)
    if array.ndim == 2:
        return cv2.cvtColor(array, cv2.COLOR_GRAY2RGB)
    return _flatten(array) if array.shape[2] == 4 else array


def _eight_bits(array: Pixels) -> Pixels:
    if array.dtype == np.uint8:
        return array
    values = np.nan_to_num(array.astype(np.float32), copy=False, posinf=0, neginf=0)
    brightest = float(values.max())
    values *= 255 / next((top for top in (1, 255, 4095, 65535) if brightest <= top), brightest)
    return np.clip(values, 0, 255, out=values).round(out=values).astype(np.uint8)


def _flatten(rgba: Pixels) -> Rgb:
    """Lay a picture on white, or on black if what it draws is light ink that white would hide."""
    colour, alpha = cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB), np.ascontiguousarray(rgba[..., 3])
    light_ink = alpha.mean() < 128 and np.mean(cv2.mean(colour, alpha)[:3]) > 170
    cover = cv2.merge([alpha] * 3)
    ink = cv2.multiply(colour, cover, scale=1 / 255)
    return ink if light_ink else cv2.add(ink, 255 - cover)
