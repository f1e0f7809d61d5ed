"""Skins: templates with names, kept in a small file."""

import base64
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pipeline.core.arrays import Rgb
from pipeline.files.errors import InputError
from pipeline.files.versioned import Format
from pipeline.games.minesweeper.tokens import SIDE, TOKENS

SKIN = Format("gridlens-skin", 1)
MOST_TEMPLATES = 128


def save_skin(templates: Sequence[tuple[str, Rgb]], path: Path) -> None:
    entries = [{"token": token, "rgb": base64.b64encode(look.tobytes()).decode()} for token, look in templates]
    SKIN.save(path, {"side": SIDE, "templates": entries[:MOST_TEMPLATES]})


def load_skin(path: Path) -> list[tuple[str, Rgb]]:
    content = SKIN.load(path)
    try:
        templates = [
            (
                TOKENS[TOKENS.index(entry["token"])],
                np.frombuffer(base64.b64decode(entry["rgb"]), np.uint8).reshape(SIDE, SIDE, 3),
            )
            for entry in content["templates"]
        ]
    except (KeyError, TypeError, ValueError):
        raise InputError("One of its templates is damaged.") from None
    if len(templates) > MOST_TEMPLATES:
        raise InputError(f"It has {len(templates)} templates; the limit is {MOST_TEMPLATES}.")
    return templates
