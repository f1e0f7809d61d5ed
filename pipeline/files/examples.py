"""Files of examples. They hold crops and no model's view of them, so they outlive the models."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.core.teaching import Example
from pipeline.files.errors import InputError
from pipeline.files.versioned import Format, load_json

MOST_EXAMPLES = 4000  # Each is compared with every cell.
_MOST_BYTES = 16_000_000  # room for that many
EXAMPLES = Format("gridlens-examples", 1)
_SKIN = Format("gridlens-skin", 1)  # It is only read. It holds square colour crops, under other names.
_SKIN_SIDE = 24


def save_examples(examples: Sequence[Example], path: Path) -> None:
    EXAMPLES.save(path, {"examples": [_encode(example) for example in examples[:MOST_EXAMPLES]]})


def load_examples(path: Path) -> list[Example]:
    """The examples in a file of them, or in a skin."""
    content = load_json(path, _MOST_BYTES)
    try:
        if _SKIN.describes(content):
            examples = [_decode_template(stored) for stored in _SKIN.checked(content)["templates"]]
        else:
            examples = [_decode(stored) for stored in EXAMPLES.checked(content)["examples"]]
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError("One of its examples is damaged.") from None
    if len(examples) > MOST_EXAMPLES:
        raise InputError(f"It has {len(examples)} examples; the limit is {MOST_EXAMPLES}.")
    return examples


def examples_for(game: str, shape: tuple[int, ...], tokens: Sequence[str], path: Path) -> tuple[Example, ...]:
    """Those of a file that are for a game, which has crops of this shape. A file may hold several games'."""
    own = []
    for example in load_examples(path):
        is_from_its_skin = not example.game and example.crop.shape == shape
        if example.game != game and not is_from_its_skin:
            continue
        if example.crop.shape != shape:
            raise InputError(f"It has a crop of the shape {example.crop.shape}, where {shape} is expected.")
        if example.token not in tokens:
            raise InputError(f"One of its examples is damaged: {example.token!r} is no token of {game}.")
        own.append(example)
    return tuple(own)


def _encode(example: Example) -> dict[str, Any]:
    return {
        "game": example.game,
        "token": example.token,
        "entry": example.entry,
        "source": example.source,
        "shape": example.crop.shape,
        "pixels": base64.b64encode(example.crop.tobytes()).decode(),
    }


def _decode(stored: Mapping[str, Any]) -> Example:
    texts = stored["game"], stored["token"], stored["source"]
    if not all(isinstance(text, str) for text in texts) or not isinstance(stored["entry"], bool | None):
        raise TypeError(stored)
    crop = np.frombuffer(base64.b64decode(stored["pixels"]), np.uint8).reshape(stored["shape"])
    return Example(stored["game"], stored["token"], crop, stored["source"], stored["entry"])


def _decode_template(stored: Mapping[str, Any]) -> Example:
    shape = (_SKIN_SIDE, _SKIN_SIDE, 3)
    return _decode(
        {"game": "", "token": stored["token"], "entry": None, "source": "", "shape": shape, "pixels": stored["rgb"]}
    )
