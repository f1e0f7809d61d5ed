"""Gridlens without its window. Only the names in `__all__` are public."""

from pipeline.core.game import Game, Outcome, Stage
from pipeline.core.parameters import slider
from pipeline.core.reading import Board, Cell, Reading, place_corrections
from pipeline.core.views import ImageView
from pipeline.files.errors import InputError
from pipeline.games.sudoku.text.parse import solve
from pipeline.reader import read

__all__ = [
    "Board",
    "Cell",
    "Game",
    "ImageView",
    "InputError",
    "Outcome",
    "Reading",
    "Stage",
    "place_corrections",
    "read",
    "slider",
    "solve",
]
