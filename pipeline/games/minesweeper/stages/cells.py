"""The cells stage: each cell's crop, and what the classifier makes of it alone."""

from dataclasses import dataclass

from pipeline.core.arrays import Floats, Ints, Points, Rgb
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import GalleryView, View
from pipeline.games.minesweeper.looks.classifier import CLASSES, OTHER, SIDE, classify
from pipeline.games.minesweeper.looks.survey import Survey
from pipeline.games.minesweeper.stages.lattice import Minefield
from pipeline.vision.crops import cut
from pipeline.vision.source import Source

_MOST_FOREIGN = 0.15  # A grid with a greater share of cells that no game would show is something else.
_COVERED = 0.3  # With this share of it hidden, a cell may look like anything.


@dataclass(frozen=True, eq=False)
class Cells:
    """The board's cells, row by row."""

    mesh: Points  # in the source
    crops: Rgb
    chances: Floats  # of each of the classifier's classes
    survey: Survey  # with the board's shape

    @property
    def shape(self) -> tuple[int, int]:
        return self.mesh.shape[0] - 1, self.mesh.shape[1] - 1

    @property
    def likeliest(self) -> Ints:
        """Each cell's best class."""
        classes: Ints = self.chances.argmax(axis=1)
        return classes

    @property
    def token_chances(self) -> Floats:
        """The chances without the class that is no token."""
        return self.chances[:, :OTHER]


def cells(minefield: Minefield, source: Source) -> Outcome[Cells]:
    """Cut out every cell and score it with a classifier that has seen many made-up skins."""
    surveyed = minefield.surveyed
    assert surveyed is not None
    crops = cut(source.levels, surveyed.board_mesh, margin=0, side=SIDE)
    output = Cells(surveyed.board_mesh, crops, classify(crops), surveyed.survey[surveyed.board])
    foreign = float(((output.likeliest == OTHER) & (output.survey.covered.ravel() < _COVERED)).mean())
    if foreign > _MOST_FOREIGN and not minefield.by_hand:
        failure = f"The grid is no Minesweeper: {foreign:.0%} of its cells are unlike any. Drag its corners to read it."
        return Outcome(output, failure=failure)
    return Outcome(output)


def _views(output: Cells, _minefield: Minefield, _source: Source) -> list[View]:
    best = zip(output.likeliest.tolist(), output.chances.max(axis=1).tolist(), strict=True)
    captions = tuple(f"{CLASSES[index]} {chance:.0%}" for index, chance in best)
    return [GalleryView("Crops", output.crops.reshape(*output.shape, SIDE, SIDE, 3), captions)]


CELLS = Stage("cells", ("lattice", "source"), cells, _views)
