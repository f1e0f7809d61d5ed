"""Gridlens without its window. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pipeline.core.board import Board
from pipeline.core.corrections import place_corrections
from pipeline.core.game import Game
from pipeline.core.parameters import slider
from pipeline.core.reading import Cell, Reading
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView
from pipeline.files.errors import InputError
from pipeline.games.sudoku.text.solve import solve
from pipeline.grid.assembly import Answer, assemble
from pipeline.grid.cells import Cells
from pipeline.grid.scores import CellScores, classify
from pipeline.inspection import inspect
from pipeline.reader import read
from pipeline.registry import build_on

if TYPE_CHECKING:
    from pipeline.grid.game import GRID_STAGES, grid_game

__all__ = [
    "GRID_STAGES",
    "Answer",
    "Board",
    "Cell",
    "CellScores",
    "Cells",
    "Game",
    "ImageView",
    "InputError",
    "Outcome",
    "Reading",
    "Stage",
    "assemble",
    "build_on",
    "classify",
    "grid_game",
    "inspect",
    "place_corrections",
    "read",
    "slider",
    "solve",
]


def __getattr__(name: str) -> Any:
    """The stages for any grid load on first use, so that reading a Sudoku does not wait for them."""
    if name in ("GRID_STAGES", "grid_game"):
        return getattr(import_module("pipeline.grid.game"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
