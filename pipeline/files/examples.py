"""Files of examples. They hold crops and no model's view of them, so they outlive the models."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import numpy as np

from pipeline.core.geometry import mesh_corners, mesh_shape
from pipeline.core.parameters import is_usable_quad
from pipeline.core.teaching import Block, Example, Template
from pipeline.files.errors import InputError
from pipeline.files.versioned import Format, as_type, load_json

MOST_EXAMPLES = 4000  # Each is compared with every cell.
MOST_LINES = 100  # rows or columns of a template's grid
MOST_BLOCKS = 60
LONGEST_PAGE = 1600  # pixels
_FURTHEST_NODE = 10  # pages
_MOST_BYTES = 24_000_000  # room for that many, and a page
EXAMPLES = Format("gridlens-examples", 1)
_SKIN = Format("gridlens-skin", 1)  # It is only read. It holds square colour crops, under other names.
_SKIN_SHAPE = (24, 24, 3)


@dataclass(frozen=True)
class _Stored:
    game: str
    token: str
    entry: bool | None
    source: str
    shape: tuple[int, ...]
    pixels: bytes  # as base64


@dataclass(frozen=True)
class _StoredBlock:
    rows: int
    columns: int
    down: bool
    mesh: bytes  # x and y of each node as little-endian float32, in base64


@dataclass(frozen=True)
class _StoredTemplate:
    game: str
    blocks: tuple[_StoredBlock, ...]
    page_shape: tuple[int, int] | None
    page: bytes  # deflated, as base64
    page_is_sure: bool
    crossings: bool
    mark: tuple[float, float] | None


class _SkinTemplate(TypedDict):
    token: str
    rgb: bytes


class _Examples(TypedDict):
    examples: list[_Stored]


class _WithTemplate(TypedDict):
    template: NotRequired[_StoredTemplate]


class _Skin(TypedDict):
    templates: list[_SkinTemplate]


def save_examples(examples: Sequence[Example], path: Path, template: Template | None = None) -> None:
    content: dict[str, Any] = {"template": _encode_template(template)} if template else {}
    EXAMPLES.save(path, content | {"examples": [_encode(example) for example in examples[:MOST_EXAMPLES]]})


def load_template(path: Path) -> Template | None:
    """Only a file that was learned for a game on any grid has one."""
    content = load_json(path, _MOST_BYTES)
    stored = None if _SKIN.describes(content) else as_type(EXAMPLES.checked(content), _WithTemplate).get("template")
    if stored is None:
        return None
    try:
        return _decode_template(stored)
    except (ValueError, zlib.error):
        raise InputError("Its page or its grids are damaged. Learn it again.") from None


def load_examples(path: Path) -> list[Example]:
    """The examples in a file of them, or in a skin."""
    content = load_json(path, _MOST_BYTES)
    if _SKIN.describes(content):
        templates = as_type(_SKIN.checked(content), _Skin)["templates"]
        stored = [_Stored("", template["token"], None, "", _SKIN_SHAPE, template["rgb"]) for template in templates]
    else:
        stored = as_type(EXAMPLES.checked(content), _Examples)["examples"]
    if len(stored) > MOST_EXAMPLES:
        raise InputError(f"It has {len(stored)} examples; the limit is {MOST_EXAMPLES}.")
    return [_decode(one, number) for number, one in enumerate(stored, start=1)]


def examples_for(game: str, shape: tuple[int, ...], tokens: Sequence[str] | None, path: Path) -> tuple[Example, ...]:
    """Those of a file that are for a game, which has crops of this shape. A file may hold several games'."""
    own = []
    for example in load_examples(path):
        is_from_its_skin = not example.game and example.crop.shape == shape
        if example.game != game and not is_from_its_skin:
            continue
        if example.crop.shape != shape:
            raise InputError(f"It has a crop of the shape {example.crop.shape}, where {shape} is expected.")
        if tokens is not None and example.token not in tokens:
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


def _decode(stored: _Stored, number: int) -> Example:
    try:
        crop = np.frombuffer(stored.pixels, np.uint8).reshape(stored.shape)
    except ValueError:
        raise InputError(f"Example {number} is damaged: its pixels do not fill the shape {stored.shape}.") from None
    return Example(stored.game, stored.token, crop, stored.source, stored.entry)


def _encode_template(template: Template) -> dict[str, Any]:
    page = template.page
    return {
        "game": template.game,
        "blocks": [_encode_block(block) for block in template.blocks],
        "page_is_sure": template.page_is_sure,
        "crossings": template.crossings,
        "mark": template.mark,
        "page_shape": None if page is None else page.shape,
        "page": "" if page is None else base64.b64encode(zlib.compress(page.tobytes())).decode(),
    }


def _encode_block(block: Block) -> dict[str, Any]:
    rows, columns = mesh_shape(block.mesh)
    mesh = base64.b64encode(block.mesh.astype("<f4").tobytes()).decode()
    return {"rows": rows, "columns": columns, "down": block.down, "mesh": mesh}


def _decode_block(stored: _StoredBlock) -> Block:
    mesh = np.frombuffer(stored.mesh, "<f4").reshape(stored.rows + 1, stored.columns + 1, 2).astype(float)
    if not (np.abs(mesh) < _FURTHEST_NODE).all() or not is_usable_quad(mesh_corners(mesh) * LONGEST_PAGE):
        raise ValueError(stored.mesh)
    return Block(mesh, stored.down)


def _decode_template(stored: _StoredTemplate) -> Template:
    sound = [
        0 < len(stored.blocks) <= MOST_BLOCKS,
        *(0 < lines <= MOST_LINES for block in stored.blocks for lines in (block.rows, block.columns)),
        *(0 < side <= LONGEST_PAGE for side in stored.page_shape or ()),
        *(0 < share <= 1 for share in stored.mark or ()),
    ]
    if not all(sound):
        raise ValueError(stored.game)
    pixels = np.frombuffer(zlib.decompressobj().decompress(stored.page, LONGEST_PAGE**2), np.uint8)
    page = pixels.reshape(stored.page_shape) if stored.page_shape else None
    return Template(
        stored.game, tuple(map(_decode_block, stored.blocks)), page, stored.page_is_sure, stored.crossings, stored.mark
    )
