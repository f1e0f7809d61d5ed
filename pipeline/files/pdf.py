"""Pages of a PDF, each rendered when it is needed."""

import io
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from pipeline.core.arrays import Rgb
from pipeline.files.errors import InputError, in_plain_words

MOST_PAGES = 2000
LONGEST_PAGE_INCHES = 200  # the format's own limit
_LONG_SIDE = 2400  # pixels; about 200 dpi on A4
_POINTS_PER_INCH = 72
_SIGNATURE = b"%PDF-"
_HEAD_BYTES = 65_536  # The signature must be within these. A server's or a mail's headers may come before it.
_lock = threading.Lock()  # PDFium is not thread-safe.


def is_pdf(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return _SIGNATURE in file.read(_HEAD_BYTES)
    except OSError:
        return False


def count_pages(path: Path) -> int:
    """A PDF's number of pages. Any other file, or a damaged one, has 1, so that reading it says what is wrong."""
    try:
        with _document(path) as document:
            return max(len(document), 1)
    except InputError:
        return 1


def has_annotations(path: Path, number: int) -> bool:
    """Whether a page has any, of which a form's fields are one kind."""
    from pypdfium2 import raw  # noqa: PLC0415 (slow, and rarely needed)

    with _document(path) as document:
        return bool(raw.FPDFPage_GetAnnotCount(document[number - 1]))


def render_page(path: Path, number: int, with_fields: bool = True) -> Rgb:
    """One page of a PDF as pixels, with what was typed into its form. Pages count from 1."""
    with _document(path) as document:
        page = _page_with_fields(document, number - 1) if with_fields else document[number - 1]
        points = max(page.get_size())
        inches = points / _POINTS_PER_INCH
        if inches > LONGEST_PAGE_INCHES:
            raise InputError(f"Page {number} is {inches:.0f} inches long; the limit is {LONGEST_PAGE_INCHES}.")
        bitmap = page.render(scale=_LONG_SIDE / points, rev_byteorder=True)  # as RGB, and not BGR
        return np.array(bitmap.to_numpy()[..., :3], order="C")


def _page_with_fields(document: Any, index: int) -> Any:
    from pypdfium2 import raw  # noqa: PLC0415 (slow, and rarely needed)

    document.init_forms()
    if document.formenv:
        raw.FPDF_RemoveFormFieldHighlight(document.formenv)  # Some versions tint every field.
    else:
        # A page that was cut out of a form keeps its fields, which are drawn only as part of its content.
        with closing(document[index]) as page:
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return document[index]


def _from_signature(file: BinaryIO) -> BinaryIO:
    start = file.read(_HEAD_BYTES).find(_SIGNATURE)
    file.seek(start)
    return io.BytesIO(file.read()) if start else file


@contextmanager
def _document(path: Path) -> Iterator[Any]:
    """The open PDF, for one thread at a time. PDFium's errors, also those in the block, become InputError."""
    if not is_pdf(path):
        raise InputError("It is not a PDF.")
    import pypdfium2  # noqa: PLC0415 (slow, and rarely needed)

    with _lock, in_plain_words():
        try:
            with path.open("rb") as file, pypdfium2.PdfDocument(_from_signature(file)) as document:
                if len(document) > MOST_PAGES:
                    raise InputError(f"The PDF has {len(document)} pages; the limit is {MOST_PAGES}.")
                yield document
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                raise InputError("The PDF needs a password.") from None
            raise InputError(f"The PDF is damaged: {error}") from None
