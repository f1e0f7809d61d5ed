"""Sound pixels are read, whatever is wrong or unusual around them."""

import contextlib
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pipeline.files.errors import InputError
from pipeline.files.pictures import load_picture
from tests import odd_files as odd
from tests.odd_files import PIXELS

FLOATS = (PIXELS / 255).astype(np.float32)
BEFORE_THE_END = -12
ODD = {
    "a negative resolution": lambda: odd.turned("JPEG", odd.SIGNED_RATIONAL, struct.pack("<I", 38)),
    "text for a resolution": lambda: odd.turned("JPEG", odd.ASCII, b"7\0\0\0"),
    "the same in a PNG": lambda: odd.turned("PNG", odd.ASCII, b"7\0\0\0"),
    "the same in a WebP": lambda: odd.turned("WEBP", odd.ASCII, b"7\0\0\0"),
    "the same in a TIFF": odd.tiff_with_text_for_a_resolution,
    "junk for a JPEG's EXIF": lambda: odd.with_junk_for_exif("JPEG"),
    "junk for a PNG's EXIF": lambda: odd.with_junk_for_exif("PNG"),
    "junk for a WebP's EXIF": lambda: odd.with_junk_for_exif("WEBP"),
    "junk for an AVIF's EXIF": lambda: odd.with_junk_for_exif("AVIF"),
    "a cut colour profile": lambda: odd.jpeg_with(0xE2, b"ICC_PROFILE\0"),
    "a cut JFIF header": lambda: odd.jpeg_with(0xE0, b"JFIF"),
    "a comment that names PDF": lambda: odd.jpeg_with(0xFE, b"From %PDF-1.7"),
    "a comment with a wrong checksum": lambda: odd.png_with(b"tEXt", b"Title\0a", checksum=0),
    "a vast comment": lambda: odd.png_with(b"zTXt", b"Title\0\0" + zlib.compress(bytes(2_000_000))),
    "a cut resolution after the pixels": lambda: odd.png_with(b"pHYs", b"\0", at=BEFORE_THE_END),
    "colour in floats": lambda: odd.deep_tiff(FLOATS),
    "colour in doubles to 255": lambda: odd.deep_tiff(PIXELS.astype(float)),
    "colour and alpha in floats": lambda: odd.deep_tiff(np.dstack([FLOATS, np.ones_like(FLOATS[..., 0])])),
    "colour in signed integers": lambda: odd.deep_tiff(PIXELS.astype(np.int16)),
}


@pytest.fixture
def load(tmp_path):
    def loaded(data):
        (tmp_path / "file").write_bytes(data)
        return load_picture(tmp_path / "file").pixels

    return loaded


@pytest.mark.parametrize("oddity", ODD)
def test_the_pixels_are_read_upright_and_in_their_colours(load, oddity):
    assert np.abs(load(ODD[oddity]()).astype(int) - PIXELS).mean() < 3


def test_floats_a_little_beyond_one_are_not_taken_for_black(load):
    assert load(odd.bright_floats())[0, :, 0].tolist() == [0, 122, 204, 255]


@pytest.mark.parametrize("number", ["<u2", ">u2", ">i2", "<f2", "<f4", ">f4", "<f8"])
@pytest.mark.parametrize("compression", [None, "zlib"])
def test_a_deep_tiff_is_read_however_its_samples_lie(load, number, compression):
    opaque = np.full(PIXELS.shape[:2], 255)
    grey = PIXELS[..., 1]
    for planes in (False, True):
        for samples in (PIXELS, np.dstack([PIXELS, opaque])):
            assert np.array_equal(load(odd.scientific_tiff(samples, number, planes, compression)), PIXELS)
        for samples in (grey, np.dstack([grey, opaque])):
            assert np.array_equal(load(odd.scientific_tiff(samples, number, planes, compression))[..., 0], grey)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_deep_planes_are_turned_as_a_plain_tiff_is(load, orientation):
    plain = odd.encoded("TIFF", tiffinfo={odd.ORIENTATION: orientation}, compression=None)
    deep = odd.scientific_tiff(PIXELS, "<f2", planes=True, orientation=orientation)
    assert np.array_equal(load(deep), load(plain))


def test_planes_that_do_not_hold_what_their_tags_say_are_refused_and_not_scrambled(load):
    one_plane, separate = (struct.pack("<HHIH", 284, odd.SHORT, 1, value) for value in (1, 2))
    with pytest.raises(InputError, match="Save it as a PNG"):
        load(odd.deep_tiff(FLOATS).replace(one_plane, separate))


@pytest.mark.parametrize(
    "data",
    [odd.form(), odd.form(listed=False), odd.form(drawn=False), b"Server: a\r\n" * 200 + odd.form()],
    ids=["a form", "a page cut from a form", "a field with only a value", "after a server's headers"],
)
def test_what_was_typed_into_a_pdf_is_drawn_and_not_tinted(load, data):
    middle = load(data)[800:1600:8, 800:1600:8]
    assert 0.05 < (middle < 128).mean() < 0.3
    assert (middle == 255).mean() > 0.6


@given(st.sampled_from(["JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF"]), st.integers(0, 200), st.binary(max_size=4))
def test_a_damaged_header_gives_pixels_or_a_message(load, kind, at, junk):
    data = odd.encoded(kind)
    with contextlib.suppress(InputError):
        assert load(data[:at] + junk + data[at + len(junk) :]).shape[2] == 3


def test_pillows_limit_on_pixels_is_the_host_programs(load, monkeypatch):
    script = (
        "from PIL import Image as I; limit = I.MAX_IMAGE_PIXELS; import pipeline; assert I.MAX_IMAGE_PIXELS == limit"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    assert load(odd.encoded("JPEG")).shape == load(odd.encoded("TIFF")).shape == PIXELS.shape
    assert Image.MAX_IMAGE_PIXELS == 10
