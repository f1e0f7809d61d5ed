"""Gridlens without its window. Only the names in `__all__` are public."""

from pipeline.files.errors import InputError
from pipeline.reader import read
from pipeline.sudoku.parse import solve

__all__ = ["InputError", "read", "solve"]
