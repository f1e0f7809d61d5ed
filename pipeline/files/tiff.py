"""The pages of a TIFF, and their samples."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

import cv2
import numpy as np
import PIL.Image

from pipeline.core.arrays import Image

# The values of tags.
_ZERO_IS_WHITE = 0
_ZERO_IS_BLACK = 1
_RGB = 2
_PALETTE = 3
_CMYK = 5
_UNCOMPRESSED = 1
_OLD_JPEG = 6
_CODECS_OF_TIFFFILE = (_UNCOMPRESSED, 8, 32946, 32773, 34925)  # also Deflate by two numbers, PackBits and LZMA
_FLOATING_POINT = 3  # a predictor
_UNSPECIFIED = 0  # of an extra sample, which is then no alpha
_STORED_TRANSPOSED = (5, 6, 7, 8)  # orientations
_THEN_UPSIDE_DOWN = (3, 4, 7, 8)
_THEN_MIRRORED = (2, 3, 6, 7)

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # Damage gets our own message, and no other.


@contextmanager
def tiff_pages(file: BinaryIO, most: int) -> Iterator[list[Any]]:
    """Up to so many, as yet undecoded. A thumbnail or a mask is no page."""
    import tifffile  # noqa: PLC0415 (slow, and rarely needed)

    file.seek(0)
    with tifffile.TiffFile(file, name="picture", is_lsm=False, is_ndpi=False, is_scanimage=False) as tiff:
        images: list[Any] = list(islice(tiff.pages, most))
        yield [image for image in images if not (image.is_reduced or image.is_mask)] or images[:1]


def can_decode(page: Any) -> bool:
    """The rare others, such as Lab and the JPEG of old scanners, need Pillow's knowledge of colour."""
    import tifffile  # noqa: PLC0415 (as above)

    if page.compression not in tifffile.TIFF.DECOMPRESSORS or page.compression == _OLD_JPEG:
        return False
    if page.photometric == _CMYK:
        return bool(page.bitspersample == 8 and page.samplesperpixel == 4)
    return page.photometric in (_ZERO_IS_WHITE, _ZERO_IS_BLACK, _RGB, _PALETTE)


def decode_page(page: Any) -> Image:
    """Upright, as grey, RGB or RGBA in the file's own type of number."""
    samples = _samples(page)
    has_alpha = page.extrasamples[:1] != (_UNSPECIFIED,)
    if page.photometric == _CMYK:
        return np.asarray(PIL.Image.frombytes("CMYK", samples.shape[1::-1], samples.tobytes()).convert("RGB"))
    if page.photometric == _PALETTE:
        colours = (page.colormap.T >> 8).astype(np.uint8)[samples[..., 0].astype(np.intp)]
        return _as_pixels(np.dstack([colours, samples[..., 1:].astype(np.uint8)]), 3, has_alpha)
    if page.bitspersample < 8:
        samples = samples.astype(np.uint8) * np.uint8(255 // (2**page.bitspersample - 1))
    if page.photometric == _ZERO_IS_WHITE:
        grey = samples[..., 0]
        grey[:] = (2 ** max(page.bitspersample, 8) - 1 if grey.dtype.kind == "u" else grey.max()) - grey
    return _as_pixels(samples, 3 if page.photometric == _RGB else 1, has_alpha)


def misled_pillow(page: Any) -> bool:
    """Whether Pillow scrambles these samples, so that 0.2.0 did not use it."""
    if page.bitspersample <= 8:
        return False
    if page.compression == _UNCOMPRESSED:
        return bool(page.shaped[0] > 1)
    return bool(page.parent.byteorder == ">" and page.dtype.kind != "u")


def decode_as_before(page: Any, file: BinaryIO) -> Image:
    """As 0.2.0 did where Pillow failed, faults and all: by tifffile without its further codecs, or else by OpenCV."""
    is_plain = page.compression in _CODECS_OF_TIFFFILE and page.predictor != _FLOATING_POINT
    if is_plain and page.photometric in (_ZERO_IS_BLACK, _RGB) and page.samplesperpixel <= 4:
        return _as_pixels(_samples(page), 3 if page.samplesperpixel > 2 else 1, has_alpha=True)
    file.seek(0)
    level = cv2.utils.logging.getLogLevel()
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        array: Any = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    finally:
        cv2.utils.logging.setLogLevel(level)
    return np.asarray(array if array.ndim == 2 else array[..., [2, 1, 0, 3][: array.shape[2]]])


def _samples(page: Any) -> Image:
    """Upright, by row, column and sample."""
    planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    samples = np.moveaxis(planes, 0, -1).reshape(page.imagelength, page.imagewidth, -1)
    return _upright(samples, page.tags.valueof("Orientation"))


def _as_pixels(samples: Image, colours: int, has_alpha: bool) -> Image:
    if has_alpha and samples.shape[2] > colours:
        return samples[..., [0, 0, 0, 1]] if colours == 1 else samples[..., :4]
    return samples[..., :colours]


def _upright(array: Image, orientation: int | None) -> Image:
    if orientation in _STORED_TRANSPOSED:
        array = array.swapaxes(0, 1)
    if orientation in _THEN_UPSIDE_DOWN:
        array = array[::-1]
    if orientation in _THEN_MIRRORED:
        array = array[:, ::-1]
    return array
