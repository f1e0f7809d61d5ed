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
_lock = threading.Lock()  # PDFium is not thread-safe.


def is_pdf(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(1024).lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"%PDF-")
    except OSError:
        return False


def count_pages(path: Path) -> int:
    """1 for anything but a sound PDF, so that reading its one page says what is wrong."""
    try:
        with _document(path) as document:
            return max(len(document), 1)
    except InputError:
        return 1


def render_page(path: Path, number: int) -> Rgb:
    with _document(path) as document:
        page = document[number - 1]
        if (inches := max(page.get_size()) / 72) > LONGEST_PAGE_INCHES:
            raise InputError(f"Page {number} is {inches:.0f} inches long; the limit is {LONGEST_PAGE_INCHES}.")
        bitmap = page.render(scale=_LONG_SIDE / max(page.get_size()), rev_byteorder=True)
        return np.array(bitmap.to_numpy()[..., :3], order="C")


@contextmanager
def _document(path: Path) -> Iterator[Any]:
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
            locked = "password" in str(error).lower()
            raise InputError("The PDF needs a password." if locked else f"The PDF is damaged: {error}") from None
