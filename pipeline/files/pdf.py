"""Pages of a PDF, each rendered when it is needed."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.core.arrays import Rgb
from pipeline.files.errors import InputError

MOST_PAGES = 2000
LONGEST_PAGE_INCHES = 200  # the format's own limit
_LONG_SIDE = 2400  # pixels; about 200 dpi on A4
_POINTS_PER_INCH = 72
_HEAD_BYTES = 1024  # The signature must be within these,
_BEFORE_SIGNATURE = b"\xef\xbb\xbf \r\n\t"  # and after nothing but a byte order mark and white space.
_lock = threading.Lock()  # PDFium is not thread-safe.


def is_pdf(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    return head.lstrip(_BEFORE_SIGNATURE).startswith(b"%PDF-")


def count_pages(path: Path) -> int:
    """A PDF's number of pages. Any other file, or a damaged one, has 1, so that reading it says what is wrong."""
    try:
        with _document(path) as document:
            return max(len(document), 1)
    except InputError:
        return 1


def render_page(path: Path, number: int) -> Rgb:
    """One page of a PDF as pixels. Pages count from 1."""
    with _document(path) as document:
        page = document[number - 1]
        points = max(page.get_size())
        inches = points / _POINTS_PER_INCH
        if inches > LONGEST_PAGE_INCHES:
            raise InputError(f"Page {number} is {inches:.0f} inches long; the limit is {LONGEST_PAGE_INCHES}.")
        bitmap = page.render(scale=_LONG_SIDE / points, rev_byteorder=True)  # as RGB, and not BGR
        return np.array(bitmap.to_numpy()[..., :3], order="C")


@contextmanager
def _document(path: Path) -> Iterator[Any]:
    """The open PDF, for one thread at a time. PDFium's errors, also those in the block, become InputError."""
    if not is_pdf(path):
        raise InputError("It is not a PDF.")
    import pypdfium2  # noqa: PLC0415 (slow, and rarely needed)

    with _lock:
        try:
            with pypdfium2.PdfDocument(path) as document:
                if len(document) > MOST_PAGES:
                    raise InputError(f"The PDF has {len(document)} pages; the limit is {MOST_PAGES}.")
                yield document
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                raise InputError("The PDF needs a password.") from None
            raise InputError(f"The PDF is damaged: {error}") from None
