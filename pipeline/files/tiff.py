"""TIFFs that Pillow can't decode, such as those in floating-point colour. OpenCV's decoder takes most of them."""

import io

import cv2
import numpy as np
from PIL.TiffImagePlugin import IMAGELENGTH, IMAGEWIDTH, PLANAR_CONFIGURATION, SAMPLESPERPIXEL, ImageFileDirectory_v2

from pipeline.core.arrays import Image
from pipeline.files.errors import InputError

_HEADER_BYTES = 8
_BIG_HEADER_BYTES = 16
_BIG_SIGNATURE = b"II+"
_SEPARATE_PLANES = 2
_UNDECODABLE = "The TIFF is damaged, or has 16-bit floats or separate planes of deep colour. Save it as a PNG."


def count_tiff_pixels(data: bytes) -> int:
    """Of its first image, without decoding it."""
    tags = _tags(data)
    return int(tags.get(IMAGEWIDTH, 0)) * int(tags.get(IMAGELENGTH, 0))


def decode_tiff(data: bytes) -> Image:
    """Its first image, upright, as grey, RGB or RGBA in the file's own type of number."""
    array = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if array is None:
        raise InputError(_UNDECODABLE)
    tags = _tags(data)
    has_planes = tags.get(PLANAR_CONFIGURATION) == _SEPARATE_PLANES and tags.get(SAMPLESPERPIXEL, 1) > 1
    if has_planes and array.dtype != np.uint8:  # OpenCV scrambles these without a word.
        raise InputError(_UNDECODABLE)
    if array.ndim == 2:
        return array
    red_first = [2, 1, 0, 3][: array.shape[2]]
    return array[..., red_first]


def _tags(data: bytes) -> ImageFileDirectory_v2:
    file = io.BytesIO(data)
    tags = ImageFileDirectory_v2(file.read(_BIG_HEADER_BYTES if data.startswith(_BIG_SIGNATURE) else _HEADER_BYTES))
    file.seek(tags.next)
    tags.load(file)
    return tags
