"""TIFFs of over 8 bits a sample that Pillow can't decode, or gets wrong. tifffile and OpenCV each take some."""

import io

import cv2
import numpy as np
from PIL import TiffImagePlugin as Tag
from PIL.ExifTags import Base

from pipeline.core.arrays import Image
from pipeline.files.errors import InputError

_Tags = Tag.ImageFileDirectory_v2

_HEADER_BYTES = 8
_BIG_HEADER_BYTES = 16
_BIG_SIGNATURE = b"II+"
_BIG_ENDIAN = b"MM"
_UNDECODABLE = "The TIFF is damaged, or its kind of deep colour is not supported. Save it as a PNG."

# The values of tags.
_SEPARATE_PLANES = 2
_UNCOMPRESSED = 1
_UNSIGNED = 1
_GREY = 1
_RGB = 2
_GREY_AND_ALPHA = 2  # samples a pixel
_MOST_SAMPLES = 4
_STORED_TRANSPOSED = (5, 6, 7, 8)  # orientations
_THEN_UPSIDE_DOWN = (3, 4, 7, 8)
_THEN_MIRRORED = (2, 3, 6, 7)


def misleads_pillow(tags: _Tags) -> bool:
    """Whether Pillow would scramble these pixels without a word."""
    if not _is_deep(tags):
        return False
    if tags.get(Tag.COMPRESSION, _UNCOMPRESSED) == _UNCOMPRESSED:
        return _has_planes(tags)  # It takes their bytes for samples.
    is_unsigned = set(tags.get(Tag.SAMPLEFORMAT, ())) <= {_UNSIGNED}
    return tags.prefix == _BIG_ENDIAN and not is_unsigned  # It swaps their bytes twice.


def count_tiff_pixels(data: bytes) -> int:
    """Of its first image, without decoding it."""
    tags = _tags(data)
    return int(tags.get(Tag.IMAGEWIDTH, 0)) * int(tags.get(Tag.IMAGELENGTH, 0))


def decode_tiff(data: bytes) -> Image:
    """Its first image, upright, as grey, RGB or RGBA in the file's own type of number."""
    tags = _tags(data)
    array = _by_tifffile(data, tags)
    return _by_opencv(data, tags) if array is None else array


def _by_opencv(data: bytes, tags: _Tags) -> Image:
    """It knows more kinds of compression than tifffile, but fewer kinds of pixel."""
    array = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if array is None:
        raise InputError(_UNDECODABLE)
    if _has_planes(tags) and array.dtype != np.uint8:  # OpenCV scrambles these without a word.
        raise InputError(_UNDECODABLE)
    if array.ndim == 2:
        return array
    red_first = [2, 1, 0, 3][: array.shape[2]]
    return array[..., red_first]


def _by_tifffile(data: bytes, tags: _Tags) -> Image | None:
    import tifffile  # noqa: PLC0415 (slow, and rarely needed)

    is_grey_or_rgb = tags.get(Tag.PHOTOMETRIC_INTERPRETATION) in (_GREY, _RGB)
    if not is_grey_or_rgb or _samples(tags) > _MOST_SAMPLES:
        return None
    try:
        array = tifffile.imread(io.BytesIO(data), key=0)
    except Exception:  # noqa: BLE001 (for damage, or for a compression that it lacks, it may raise anything)
        return None
    if _has_planes(tags):
        array = np.moveaxis(array, 0, -1)
    if _samples(tags) == _GREY_AND_ALPHA:
        array = array[..., [0, 0, 0, 1]]
    return _upright(array, tags.get(Base.Orientation))


def _upright(array: Image, orientation: int | None) -> Image:
    if orientation in _STORED_TRANSPOSED:
        array = array.swapaxes(0, 1)
    if orientation in _THEN_UPSIDE_DOWN:
        array = array[::-1]
    if orientation in _THEN_MIRRORED:
        array = array[:, ::-1]
    return array


def _is_deep(tags: _Tags) -> bool:
    return any(bits > 8 for bits in tags.get(Tag.BITSPERSAMPLE, ()))


def _has_planes(tags: _Tags) -> bool:
    return tags.get(Tag.PLANAR_CONFIGURATION) == _SEPARATE_PLANES and _samples(tags) > 1


def _samples(tags: _Tags) -> int:
    return int(tags.get(Tag.SAMPLESPERPIXEL, 1))


def _tags(data: bytes) -> _Tags:
    file = io.BytesIO(data)
    tags = _Tags(file.read(_BIG_HEADER_BYTES if data.startswith(_BIG_SIGNATURE) else _HEADER_BYTES))
    file.seek(tags.next)
    tags.load(file)
    return tags
