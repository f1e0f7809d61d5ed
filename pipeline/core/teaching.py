"""What a game offers so that it can be taught from labelled pictures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pipeline.core.arrays import Bools, Gray, Image, Points
from pipeline.core.board import Label
from pipeline.core.parameters import Settings

EXAMPLES_SETTING = "read.examples"  # Every game that can be taught has it.
EXAMPLES_HELP = "Cells that you taught it, with Tune > Learn from Confirmed Pictures or `gridlens learn`."
MODEL_HELP = "An ONNX classifier of your own, to read the crops in place of ours."


@dataclass(frozen=True, eq=False)
class Example:
    """A cell's crop, with what a person said that it holds."""

    game: str  # empty for a skin's, which names none
    token: str
    crop: Image
    source: str = ""  # the picture and the cell, for people
    entry: bool | None = None  # whether a player wrote it, if its label says


@dataclass(frozen=True, eq=False)
class Block:
    """One of the grids that a lesson has."""

    mesh: Points  # as shares of the page's width and height; without a page, of the lesson's
    down: bool = False  # Each column is a question, and not each row.


@dataclass(frozen=True, eq=False)
class Template:
    """How the grids of a game's lessons lie in their pictures."""

    game: str
    blocks: tuple[Block, ...]  # in the lessons' order
    page: Gray | None = None  # The print that they share, evenly lit. Without one, the grid is found.
    page_is_sure: bool = False  # If not, a picture without that page is no mistake, and its grid is found.
    crossings: bool = False  # whether the cells that are found are the crossings of lines
    mark: tuple[float, float] | None = None  # the usual area and darkness of one, if the cells are boxes to mark


@dataclass(frozen=True, eq=False)
class Crops:
    """A board's cells as its classifier sees them. The first axes of both arrays are its rows and columns."""

    patches: Image
    clear: Bools  # Nothing hides any part of these.


def _unknown_entries(_label: Label) -> Bools | None:
    return None


@dataclass(frozen=True)
class Teaching:
    """How to get a board's crops, also from a picture that the game refuses."""

    names: Mapping[str, str]  # for each token that a label may hold, the name of its folder in a data set
    inputs: tuple[str, ...]  # the stages whose outputs `crops` takes
    crops: Callable[..., Crops]
    settings_for: Callable[[Label], Sequence[Settings]]  # to cut the board as labelled, and unturned; tried in order
    entries_in: Callable[[Label], Bools | None] = _unknown_entries

    @property
    def is_of_any_grid(self) -> bool:
        """Whether its tokens and its grids are whatever the labels say."""
        return not self.names

    def token_for(self, word: str) -> str | None:
        """The token that a word is, in either case, or is the name of."""
        if self.is_of_any_grid:
            return word
        spellings = {name.upper(): token for token, name in self.names.items()}
        spellings |= {token.upper(): token for token in self.names}
        return spellings.get(word.upper())
