"""The picture that was pasted last. It has no file of its own, so a copy is kept for the next start."""

from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from inspector.state.store import data_folder
from inspector.state.subject import Subject, image_subject
from pipeline.core.arrays import Rgb
from pipeline.files.atomic import write_atomically
from pipeline.files.errors import InputError, explain

PASTED = "Pasted picture"  # its name


def copy_of_pasted() -> Path:
    return data_folder() / "pasted.png"


def keep_pasted(image: Rgb) -> Subject:
    forget_pasted()  # If the new one can't be written, an older one must not come back in its place.
    _, png = cv2.imencode(".png", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
    with suppress(OSError):  # It can still be looked at, and a failed save of work has a notice of its own.
        data_folder().mkdir(parents=True, exist_ok=True)
        write_atomically(copy_of_pasted(), png.tobytes())
    return image_subject(image, PASTED)


def last_pasted() -> Subject:
    """With exactly the pixels that were pasted, however many: saved work is filed under them."""
    try:
        png = np.fromfile(copy_of_pasted(), np.uint8)
    except OSError as error:
        raise InputError(explain(error)) from error
    image = cv2.imdecode(png, cv2.IMREAD_COLOR_RGB) if png.size else None
    if image is None:
        raise InputError("Its copy is damaged.")
    return image_subject(image, PASTED)


def forget_pasted() -> None:
    with suppress(OSError):
        copy_of_pasted().unlink()
