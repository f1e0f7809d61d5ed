"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_MEGABYTE = 1_000_000


class InputError(ValueError):
    """A file or text can't be used. The message is a sentence that names the cause."""


def explain(error: OSError) -> str:
    """An operating system's refusal, in plain words."""
    if isinstance(error, FileNotFoundError):
        return "There is no such file or folder."
    if isinstance(error, IsADirectoryError):
        return "It is a folder, not a file."
    return f"{error.strerror or error}."


def too_large(most_bytes: int) -> InputError:
    return InputError(f"The file is larger than the limit of {most_bytes / _MEGABYTE:g} MB.")


def unexpected(error: Exception) -> str:
    """The message for one file of many, when a fault of ours must not stop the others."""
    return f"Gridlens met an error that it did not expect. {type(error).__name__}: {error}"


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """Begin any InputError with the file that it is about, as in "The model a.onnx"."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file} can't be used. {error}") from None


@contextmanager
def in_plain_words() -> Iterator[None]:
    """Turn an operating system's refusal to read a file into InputError."""
    try:
        yield
    except OSError as error:
        raise InputError(explain(error)) from None


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn its refusal to write into an InputError that names the path."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Could not write {path}. {explain(error)}") from None
