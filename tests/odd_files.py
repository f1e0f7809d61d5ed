"""Picture files with the flaws and oddities that real ones have."""

import io
import struct
import zlib

import cv2
import numpy as np
import tifffile
from PIL import Image

PIXELS = np.kron(np.random.default_rng(1).integers(0, 256, (2, 3, 1)), np.ones((16, 16, 3))).astype(np.uint8)
PIXELS[..., 0] = 255  # so that red is not taken for blue
ORIENTATION, X_RESOLUTION, RESOLUTION_UNIT = 0x112, 0x11A, 0x128
ASCII, SHORT, SIGNED_RATIONAL = 2, 3, 10


def encoded(kind, pixels=PIXELS, **options):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, quality=100, subsampling="4:4:4", **options)
    return buffer.getvalue()


def turned(kind, odd_type, odd_value):
    """Stored on its side, with EXIF that turns it upright and has an odd resolution."""
    tags = struct.pack("<HHII", ORIENTATION, SHORT, 1, 6) + struct.pack("<HHI", X_RESOLUTION, odd_type, 1) + odd_value
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + tags + struct.pack("<Iii", 0, -72, 1)
    return encoded(kind, np.rot90(PIXELS), exif=exif)


def jpeg_with(marker, content):
    data = encoded("JPEG")
    return data[:2] + struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content + data[2:]


def png_with(name, content, checksum=None, at=33):
    """By default the chunk follows the header."""
    checksum = zlib.crc32(name + content) if checksum is None else checksum
    data = encoded("PNG")
    return data[:at] + struct.pack(">I", len(content)) + name + content + struct.pack(">I", checksum) + data[at:]


def with_junk_for_exif(kind):
    exif = Image.Exif()
    exif[RESOLUTION_UNIT] = 2
    data = encoded(kind, exif=exif.tobytes())
    assert b"MM\0*" in data
    return data.replace(b"MM\0*", b"junk")


def tiff_with_text_for_a_resolution():
    data = encoded("TIFF", resolution=72, resolution_unit=3)
    return data.replace(struct.pack("<HH", X_RESOLUTION, 5), struct.pack("<HH", X_RESOLUTION, ASCII))


def deep_tiff(array):
    blue_first = array[..., [2, 1, 0, 3][: array.shape[2]]]
    return cv2.imencode(".tif", blue_first, [cv2.IMWRITE_TIFF_COMPRESSION, 8])[1].tobytes()


def scientific_tiff(levels, number, planes, compression=None, orientation=1):
    """Levels to 255, with or without alpha, stored as a type of number such as ">f4"."""
    number = np.dtype(number)
    white = {"f": 1, "i": 255, "u": 65535}[number.kind]
    array = (levels * (white / 255)).astype(number)
    samples = 1 if array.ndim == 2 else array.shape[2]
    planes = planes and samples > 1
    buffer = io.BytesIO()
    tifffile.imwrite(
        buffer,
        np.moveaxis(array, 2, 0) if planes else array,
        photometric="rgb" if samples > 2 else "minisblack",
        planarconfig="separate" if planes else "contig",
        extrasamples=["unassalpha"] if samples % 2 == 0 else None,
        compression=compression,
        extratags=[(ORIENTATION, "H", 1, orientation)],
    )
    return buffer.getvalue()


def form(*, listed=True, drawn=True):
    """A square, white PDF page with one field in its middle, which holds an 8.

    A field may not be `listed` in the document's form, or may come without a `drawn` appearance.
    """
    fonts = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    text = "BT /F 40 Tf 10 10 Td (8) Tj ET"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{f'/AcroForm<</Fields[4 0 R]/DR{fonts}>>' if listed else ''}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 150 150]/Annots[4 0 R]>>",
        "<</Type/Annot/Subtype/Widget/FT/Tx/T(a)/V(8)/F 4/DA(/F 40 Tf 0 g)/Rect[50 50 100 100]"
        + ("/AP<</N 5 0 R>>>>" if drawn else ">>"),
        f"<</Subtype/Form/BBox[0 0 50 50]/Resources{fonts}/Length {len(text)}>>stream\n{text}\nendstream",
    ]
    return _pdf(objects)


def endless_pdf():
    """A page that draws a figure 50 times, which draws another 50 times, and so on."""

    def figure(number):
        text = "/F Do " * 50 if number < 10 else "0 0 m 9 9 l S"
        head = f"/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</F {number + 1} 0 R>>>>/Length {len(text)}"
        return f"<<{head}>>stream\n{text}\nendstream"

    page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R/Resources<</XObject<</F 5 0 R>>>>>>"
    return _pdf(
        ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>", page, *map(figure, range(4, 11))]
    )


def _pdf(objects):
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, start=1))
    return f"%PDF-1.7\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def bright_floats():
    """A grey TIFF whose white is 1, with a highlight beyond that."""
    levels = np.array([[0, 0.6, 1, 1.25]], np.float32)
    buffer = io.BytesIO()
    Image.fromarray(levels).save(buffer, "TIFF")
    return buffer.getvalue()


def grey_and_alpha(photometric, compression):
    """A TIFF of 16 bits, which Pillow does not decode."""
    grey = PIXELS[..., 1].astype(np.uint16) * 257
    options = {"photometric": photometric, "extrasamples": ["unassalpha"], "compression": compression}
    tifffile.imwrite(buffer := io.BytesIO(), np.dstack([grey, grey[::-1]]), **options)
    return buffer.getvalue()
