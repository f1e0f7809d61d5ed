"""The read stage: what each cell looks like by itself, to the classifier or to a person's own model and examples."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Ints, Rgb
from pipeline.core.parameters import file
from pipeline.core.stage import Outcome, Stage
from pipeline.core.teaching import EXAMPLES_HELP, MODEL_HELP, Example
from pipeline.core.views import GalleryView, View
from pipeline.files.errors import InputError, blaming
from pipeline.games.minesweeper.cells import (
    COPIES,
    IS_GROUND,
    SAME_TILE,
    SIDE,
    TEACHING,
    Cells,
    has_twin,
    marks_of,
    sample_of,
    tile_distances,
)
from pipeline.games.minesweeper.lattice import Minefield
from pipeline.games.minesweeper.rules import BLANK_INDEXES, DIGIT_INDEXES, FLAG, HIDDEN, INDEX, QUESTION, TOKENS, ZERO
from pipeline.games.minesweeper.skins import load_skin
from pipeline.vision.networks import infer, softmax
from pipeline.vision.own_model import load_model

CLASSES = (*TOKENS, "other")
OTHER = CLASSES.index("other")  # for what no game would show

_BATCH = 512  # crops; it bounds the memory that a large board takes
_MIDDLE = slice(3, SIDE - 3)  # of a crop, without its tile's edges
_PLAIN = 3.0  # grey levels. A middle that varies less shows nothing.
_NOISE_BITS = 3  # Crops that differ only in this many low bits are copies.

_SURE = 0.9  # A cell with this chance of its best class gets no second look.
_FULL_INK = 0.6  # of the strongest mark. A stroke that is thinner than a pixel has less in places.
_STROKE = 0.5  # of full ink
_USUAL_HEIGHT = 13  # of a number, in pixels
_MOST_ZOOM = 2
_PAPER = 200  # the grey on which a symbol is redrawn in black
_LIKELY = 0.5
_NOTE = 0.9  # the chance that a number on a hidden tile is one

# A pointer on a hidden tile.
_FOREIGN_COLOUR = 50  # grey levels from the tile's, in some channel
_LEAST_CROSSING = 3  # pixels of the rim
_UNDER_A_POINTER = np.hypot(*(np.indices((SIDE, SIDE)) - 0.85 * SIDE)) < 0.42 * SIDE  # the lower right of a crop
_POINTER = 0.75  # the chance of one, if the rim is crossed there

_NEAR_MISS = 0.1  # of its chance is left to a symbol that the game draws a little differently

_MOST_FOREIGN = 0.15  # A grid with a greater share of cells that no game would show is something else.
_COVERED = 0.3  # With this share of it hidden, a cell may look like anything.


def classify(crops: Rgb) -> Floats:
    """Each crop's chance of each class. Most cells of a screenshot are copies, and those are scored only once."""
    originals, copy_of = np.unique(_first_copies(crops), return_inverse=True)
    logits = []
    for start in range(0, len(originals), _BATCH):
        batch = crops[originals[start : start + _BATCH]]
        channels_first = batch.transpose(0, 3, 1, 2)
        logits.append(infer("mines", channels_first / np.float32(255)))
    return _with_plain_ones_blank(softmax(np.vstack(logits)), crops[originals])[copy_of]


def _with_plain_ones_blank(chances: Floats, crops: Rgb) -> Floats:
    """Alone, a white tile looks like glare. Only the segmentation can tell them apart, so here it counts as a blank."""
    is_plain = crops[:, _MIDDLE, _MIDDLE].std(axis=(1, 2)).max(axis=1) < _PLAIN
    moved = np.where(is_plain, chances[:, OTHER], 0)
    chances[:, OTHER] -= moved
    chances[:, BLANK_INDEXES] += moved[:, None] / len(BLANK_INDEXES)
    return chances


def _first_copies(crops: Rgb) -> Ints:
    """For each crop, the index of the first one that is the same."""
    first_with: dict[bytes, int] = {}
    firsts = []
    for index, crop in enumerate(crops):
        coarse = crop[1::2, 1::2] >> _NOISE_BITS
        firsts.append(first_with.setdefault(coarse.tobytes(), index))
    return np.array(firsts)


def symbols_of(classes: Ints) -> Ints:
    """The classes, with the two blank ones counted as one: alone, a blank cell may be hidden or opened."""
    return np.where(classes == INDEX[HIDDEN], INDEX[ZERO], classes)


def with_a_second_look(chances: Floats, crops: Rgb, marked: Bools) -> Floats:
    """The classifier's chances for these crops, revised. The `marked` ones show something like a symbol."""
    return _without_near_misses(_by_shape(chances, crops, marked), crops)


def _by_shape(chances: Floats, crops: Rgb, marked: Bools) -> Floats:
    """A number that is faint, small, off centre or of a rare colour is redrawn plainly and read again.

    That can confirm a number, or find one in a cell that seemed to have none. It never changes one into another.
    """
    best = chances.argmax(axis=1)
    is_number = np.isin(best, DIGIT_INDEXES)
    is_marked_blank = np.isin(best, BLANK_INDEXES) & marked
    in_question = is_marked_blank | (is_number & (chances.max(axis=1) < _SURE))
    if not in_question.any():
        return chances
    again = chances.copy()
    again[in_question] = classify(np.stack([_redrawn(crop) for crop in crops[in_question]]))
    is_confirmed = is_number & (again.argmax(axis=1) == best) & (again.max(axis=1) > chances.max(axis=1))
    is_found = is_marked_blank & (again[:, DIGIT_INDEXES].max(axis=1) >= _SURE)
    return np.where((is_confirmed | is_found)[:, None], again, chances)


def _redrawn(crop: Rgb) -> Rgb:
    """Its symbol in black on grey, in the middle and at a usual height."""
    ink = marks_of(crop[None])[0]
    ink /= max(_FULL_INK * ink.max(), 1)
    left, top, width, height = cv2.boundingRect((ink > _STROKE).astype(np.uint8))
    zoom = np.clip(_USUAL_HEIGHT / max(height, 1), 1, _MOST_ZOOM)
    middle = np.array([left + (width - 1) / 2, top + (height - 1) / 2])
    matrix = np.column_stack([zoom * np.eye(2), (SIDE - 1) / 2 - zoom * middle])
    centred = cv2.warpAffine(ink, matrix, (SIDE, SIDE), flags=cv2.INTER_CUBIC)
    grey = (_PAPER * (1 - centred.clip(0, 1))).astype(np.uint8)
    return np.dstack([grey] * 3)


def _without_annotations(chances: Floats, cells: Cells) -> Floats:
    """A number on a hidden tile is a note, such as a solver's chance of a mine, if the others are on opened ones."""
    best = chances.argmax(axis=1)
    seems_opened = cells.segmentation.opened.ravel() > _LIKELY
    is_number = np.isin(best, DIGIT_INDEXES)
    suspects = np.flatnonzero(is_number & ~seems_opened)
    hidden = _hidden_tiles(chances, cells)
    numbers = cells.crops[is_number & seems_opened]
    if not len(hidden) or not 0 < len(suspects) < len(numbers):
        return chances
    on_a_hidden_tile = tile_distances(cells.crops[suspects], hidden).min(axis=1) < SAME_TILE
    on_an_opened_tile = tile_distances(cells.crops[suspects], numbers).min(axis=1) < 2 * SAME_TILE
    notes = suspects[on_a_hidden_tile & ~on_an_opened_tile]
    revised = chances.copy()
    revised[notes] *= 1 - _NOTE
    revised[notes, INDEX[HIDDEN]] += _NOTE
    return revised


def _without_pointers(chances: Floats, cells: Cells) -> Floats:
    """A pointer on a flag looks like the small question mark that some games put beside one.

    So a lone question mark is read again without its lower right. If a flag is left, either may be right. But a mark
    keeps clear of its tile's rim, and a pointer seldom does.
    """
    hidden = _hidden_tiles(chances, cells)
    questions = np.flatnonzero(chances.argmax(axis=1) == INDEX[QUESTION])
    if not len(hidden) or len(questions) != 1:
        return chances
    cell = questions[0]
    tile = np.median(sample_of(hidden), axis=0).astype(np.uint8)
    again = classify(np.where(_UNDER_A_POINTER[..., None], tile, cells.crops[cell])[None])[0]
    if again[INDEX[FLAG]] < _SURE:
        return chances
    is_foreign = cv2.absdiff(cells.crops[cell], tile).max(axis=2) > _FOREIGN_COLOUR
    crosses_the_rim = (is_foreign & IS_GROUND & _UNDER_A_POINTER).sum() >= _LEAST_CROSSING
    if not crosses_the_rim and chances[cell].max() < _SURE:  # It is in doubt already.
        return chances
    revised = chances.copy()
    revised[cell] += (_POINTER if crosses_the_rim else 1 - _POINTER) * (again - chances[cell])
    return revised


def _hidden_tiles(chances: Floats, cells: Cells) -> Rgb:
    is_hidden = np.isin(chances.argmax(axis=1), BLANK_INDEXES) & (cells.segmentation.opened.ravel() <= _LIKELY)
    return cells.crops[is_hidden]


def _without_near_misses(chances: Floats, crops: Rgb) -> Floats:
    """Where a game repeats a symbol to the pixel, an unsure cell that is only nearly like it is likely another."""
    best = chances.argmax(axis=1)
    is_sure = chances.max(axis=1) >= _SURE
    revised = chances.copy()
    for symbol in set(best[~is_sure].tolist()) - {*BLANK_INDEXES, OTHER}:
        sure = crops[is_sure & (best == symbol)]
        if not has_twin(sure[:1], sure[1:], COPIES).any():
            continue
        unsure = np.flatnonzero(~is_sure & (best == symbol))
        misses = has_twin(crops[unsure], sure) & ~has_twin(crops[unsure], sure, COPIES)
        revised[unsure[misses], symbol] *= _NEAR_MISS
    revised /= revised.sum(axis=1, keepdims=True)
    return revised


@dataclass(frozen=True)
class ReadParams:
    """What a person has taught."""

    examples: str = file(help=EXAMPLES_HELP)
    model: str = file(help=MODEL_HELP)


@dataclass(frozen=True, eq=False)
class Scores:
    """Both arrays have a row for each cell, row by row, and a column for each of the classifier's classes."""

    chances: Floats
    bundled: Floats  # our classifier's first look, which alone knows what a half-hidden symbol is like
    examples: tuple[Example, ...] = ()  # which the match stage takes for templates

    @property
    def likeliest(self) -> Ints:
        """Each cell's best class."""
        classes: Ints = self.chances.argmax(axis=1)
        return classes

    @property
    def token_chances(self) -> Floats:
        """The chances without the class that is no token."""
        return self.chances[:, :OTHER]


def read(cells: Cells, minefield: Minefield, params: ReadParams) -> Outcome[Scores | None]:
    """Score every crop with a classifier that has seen many made-up skins."""
    bundled = classify(cells.crops)
    try:
        with blaming(f"The examples {params.examples}"):
            examples = load_skin(params.examples)
        with blaming(f"The model {params.model}"):
            own = _by_own_model(params.model, cells.crops) if params.model else None
    except InputError as error:
        return Outcome(None, failure=str(error), bad_setting=True)

    chances = own
    if chances is None:
        chances = with_a_second_look(bundled, cells.crops, cells.marked)
        chances = _without_annotations(chances, cells)
        chances = _without_pointers(chances, cells)
    scores = Scores(chances, bundled, examples)
    foreign = _foreign_cells(scores, cells).mean()
    if foreign > _MOST_FOREIGN and not minefield.by_hand:
        failure = f"The grid is no Minesweeper: {foreign:.0%} of its cells are unlike any."
        return Outcome(scores, failure=failure)
    return Outcome(scores)


def _by_own_model(name: str, crops: Rgb) -> Floats:
    model = load_model(name)
    tokens = model.tokens(TEACHING, TOKENS)
    chances = np.zeros((len(crops), len(CLASSES)))
    chances[:, [INDEX[token] for token in tokens]] = model.chances(crops, tokens)
    return chances


def _foreign_cells(scores: Scores, cells: Cells) -> Bools:
    """Those that are in plain sight, and are unlike any game's and any example."""
    foreign: Bools = (scores.likeliest == OTHER) & (cells.segmentation.covered.ravel() < _COVERED)
    foreign[foreign] = ~has_twin(cells.crops[foreign], [example.crop for example in scores.examples])
    return foreign


def _views(scores: Scores | None, cells: Cells, _minefield: Minefield) -> list[View]:
    if scores is None:
        return []
    best = zip(scores.likeliest.tolist(), scores.chances.max(axis=1).tolist(), strict=True)
    captions = tuple(f"{CLASSES[index]} {chance:.0%}" for index, chance in best)
    return [GalleryView("Predictions", cells.as_grid(cells.crops), captions, "The model's guess at each cell alone.")]


READ = Stage("read", ("cells", "lattice"), read, _views, ReadParams)
