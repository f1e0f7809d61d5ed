"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pipeline.files.errors import InputError

_RANDOM_BYTES = 6  # in a temporary name, so that two writers never share one


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a place to write to, beside `path` and with its suffix. It becomes `path` only if all goes well."""
    path = path.resolve()  # A link keeps pointing at the file.
    temporary = path.with_name(f".{os.urandom(_RANDOM_BYTES).hex()}.part{path.suffix}")
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):  # A new file has no permissions to keep.
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_atomically(path: Path, content: bytes | str) -> None:
    if isinstance(content, str):
        content = content.encode("utf-8", "replace")
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    """Raise InputError if the output is one of the inputs, under whatever name."""
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is an input, so it is not overwritten. Choose another name.")
