"""The one error that bad input raises."""


class InputError(ValueError):
    """A file or text can't be used. The message is a sentence that names the cause."""


def explain(error: OSError) -> str:
    """An operating system's refusal, in plain words."""
    if isinstance(error, FileNotFoundError):
        return "There is no such file or folder."
    if isinstance(error, IsADirectoryError):
        return "It is a folder, not a file."
    return f"{error.strerror or error}."
