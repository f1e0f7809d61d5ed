"""Skins: templates with names, kept in a small file."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pipeline.core.arrays import Rgb
from pipeline.files.errors import InputError
from pipeline.files.versioned import Format
from pipeline.games.minesweeper.looks.classifier import SIDE
from pipeline.games.minesweeper.tokens import TOKENS

SKIN = Format("gridlens-skin", 1)
MOST_TEMPLATES = 128  # Each is matched against every cell.


class SkinTemplate(NamedTuple):
    """How one token looks in a skin."""

    token: str
    look: Rgb


def save_skin(templates: Sequence[SkinTemplate], path: Path) -> None:
    entries = [_encode(template) for template in templates[:MOST_TEMPLATES]]
    SKIN.save(path, {"side": SIDE, "templates": entries})


def load_skin(path: Path) -> list[SkinTemplate]:
    content = SKIN.load(path)
    try:
        templates = [_decode(entry) for entry in content["templates"]]
    except (KeyError, TypeError, ValueError):
        raise InputError("One of its templates is damaged.") from None
    if len(templates) > MOST_TEMPLATES:
        raise InputError(f"It has {len(templates)} templates; the limit is {MOST_TEMPLATES}.")
    return templates


def _encode(template: SkinTemplate) -> dict[str, str]:
    return {"token": template.token, "rgb": base64.b64encode(template.look.tobytes()).decode()}


def _decode(entry: Mapping[str, Any]) -> SkinTemplate:
    token = entry["token"]
    if token not in TOKENS:
        raise ValueError(f"{token!r} is no token.")
    pixels = np.frombuffer(base64.b64decode(entry["rgb"]), np.uint8)
    return SkinTemplate(token, pixels.reshape(SIDE, SIDE, 3))
