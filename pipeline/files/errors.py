"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file or text can't be used. The message is a sentence that names the cause."""


def explain(error: OSError) -> str:
    """An operating system's refusal, in plain words."""
    if isinstance(error, FileNotFoundError):
        return "There is no such file or folder."
    if isinstance(error, IsADirectoryError):
        return "It is a folder, not a file."
    return f"{error.strerror or error}."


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
