"""What the window is looking at: a picture, a typed puzzle or a frame of live video."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pipeline.core.arrays import Rgb
from pipeline.core.game import Game
from pipeline.files.pictures import count_pages, load_picture

_FINGERPRINT_DIGITS = 32  # Saved work is filed under it, so it can never change.


@dataclass(frozen=True, eq=False)
class Subject:
    """The pixels that the stages run on, and where they came from."""

    name: str
    image: Rgb
    key: str = ""  # under which its work is saved; a live frame has none
    path: Path | None = None
    warning: str = ""
    game: Game | None = None  # if it can be nothing else
    page: int = 1
    pages: int = 1
    scale: float = 1  # the file's pixels for each of these
    turn_to: Callable[[int], "Subject"] | None = None  # loads another page
    former_key: str = ""  # under which an earlier Gridlens may have saved its work
    copy: Path | None = None  # of a pasted picture, from which it can be opened again


def fingerprint(image: Rgb) -> str:
    """The same for a picture that was moved, renamed or pasted."""
    digest = hashlib.sha256(repr(image.shape).encode())
    digest.update(image.data)
    return digest.hexdigest()[:_FINGERPRINT_DIGITS]


def image_subject(image: Rgb, name: str) -> Subject:
    return Subject(name, image, key=fingerprint(image))


def file_subject(path: Path, page: int = 1) -> Subject:
    picture = load_picture(path, page)
    pages = count_pages(path)
    return Subject(
        name=f"{path.name}, page {page} of {pages}" if pages > 1 else path.name,
        image=picture.pixels,
        key=fingerprint(picture.pixels),
        path=path,
        warning=picture.warning,
        page=page,
        pages=pages,
        scale=picture.scale,
        turn_to=partial(file_subject, path),
        former_key=fingerprint(picture.former_pixels()) if picture.former_pixels else "",
    )
