"""The classifier of symbols, together with a person's own model and examples."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Ints
from pipeline.core.board import Label, label_rows
from pipeline.core.parameters import Settings, Stamp, stamp_of
from pipeline.core.teaching import Crops, Example, Teaching
from pipeline.files.errors import blaming
from pipeline.files.examples import examples_for
from pipeline.grid.cells import Cells
from pipeline.vision.crops import SIDE
from pipeline.vision.likeness import REACH, Nearest, describe, find_nearest, pulled_chances, say_on_board
from pipeline.vision.own_model import load_model
from pipeline.vision.symbols import EMPTY, POSES, SYMBOLS, TURNS, Scores, classify

_BOLD = 0.7  # A cell with more than this share of a symbol's ink has something in it, read or not.
_MOST_OVERRULED = 0.25  # If more of a board's symbols are not what the classifier thinks, it does not know their kind.
_BLANK = SYMBOLS.index(EMPTY)
_BLUR = 1.0  # pixels. Each example also counts as it would look in a softer picture.
_POSED_PER_SYMBOL = 4  # So many examples of each are turned every way. A whole board votes, so few are enough.
_MISREAD_WEIGHT = 0.3  # More would overrule the classifier wrongly on other people's handwriting.
_TRUST_IF_STRANGE = 0.1  # what is left of the classifier's opinion of a script that it does not know
_OUTLIER = 4  # In such a script, a symbol this many times as far from an example as is usual may be one never taught,
_LEAST_REACH = 0.15  # unless it is nearer than this.
_SURE_ALONE = 0.93  # An example has not decided a cell that the classifier read with this chance.

_EXAMPLES_WORD = 0.9  # how much the nearest example's label counts on who wrote a symbol that is strange
_FEWEST_TO_SHOW_POSE = 2 / 3  # of a board's kinds of symbol. With fewer, a misreading may avoid clashes by chance.


def _crops(cells: Cells) -> Crops:
    return Crops(cells.as_grid(cells.cleaned.patches), clear=cells.as_grid(cells.in_picture))


def _as_labelled(label: Label) -> list[Settings]:
    rows = label_rows(label["cells"])
    shaped: Settings = {"projections.rows": len(rows), "projections.columns": len(rows[0])}
    return [shaped, {**shaped, "outline.corners": label["corners"]}] if "corners" in label else [shaped]


SYMBOL_TEACHING = Teaching({token: token for token in SYMBOLS} | {EMPTY: "empty"}, ("cells",), _crops, _as_labelled)


def seems_filled(scores: Scores) -> Bools:
    """Whether each cell more likely holds a symbol than not."""
    filled: Bools = scores.symbols[:, SYMBOLS.index(EMPTY)] < 0.5
    return filled


def holds_something(scores: Scores, cells: Cells) -> Bools:
    """Also true of symbols that the classifier takes for scribbles, since they are strange or lie on their side."""
    return seems_filled(scores) | (cells.cleaned.ink > _BOLD)


def is_strange(as_classified: Floats, as_taught: Floats) -> bool:
    """Whether these symbols of a board are in a script or a type that the classifier does not know."""
    overruled = as_classified.argmax(axis=1) != as_taught.argmax(axis=1)
    return bool(overruled.sum() > _MOST_OVERRULED * len(overruled))


def likeliest_symbols(scores: Scores) -> Ints:
    """Each cell's index into SYMBOLS, which is 0 unless it seems filled."""
    return np.where(seems_filled(scores), 1 + scores.symbols[:, 1:].argmax(axis=1), 0)


@dataclass(frozen=True, eq=False)
class Described:
    """A file's examples, ready to be compared. The first four fields list each one twice: sharp, and blurred."""

    examples: tuple[Example, ...]
    descriptors: Floats
    symbols: Ints  # indexes into SYMBOLS
    misread: Floats  # the chance that the classifier gives to all but the right symbol
    posed_descriptors: Floats  # of a few examples, in every pose
    poses: Ints


@dataclass(frozen=True, eq=False)
class ByExamples:
    """A board's scores once the examples have had their say."""

    scores: Scores
    deciding: dict[int, Example]  # by cell
    entry: Floats  # by the nearest example's label; NaN where none says


def load_described(name: str) -> Described | None:
    """None if the file has no symbol of a Sudoku. It is read again only when it has changed. Raises InputError."""
    return _load(stamp_of(name))


@lru_cache(maxsize=2)
def _load(stamp: Stamp) -> Described | None:
    examples = examples_for("sudoku", (SIDE, SIDE), SYMBOLS, stamp.path)
    if all(example.token == EMPTY for example in examples):
        return None
    sharp = np.stack([example.crop for example in examples])
    crops = np.vstack([sharp, [cv2.GaussianBlur(crop, (0, 0), _BLUR) for crop in sharp]])
    symbols = np.array([SYMBOLS.index(example.token) for example in examples])
    own_chances = classify(sharp, np.ones(len(sharp), bool)).symbols[np.arange(len(sharp)), symbols]
    to_pose = _some_of_each_symbol(sharp, symbols)
    return Described(
        examples=examples * 2,
        descriptors=describe(crops),
        symbols=np.tile(symbols, 2),
        misread=np.tile(1 - own_chances, 2),
        posed_descriptors=describe(np.vstack([_in_pose(to_pose, pose) for pose in range(POSES)])),
        poses=np.arange(POSES).repeat(len(to_pose)),
    )


def _some_of_each_symbol(crops: Gray, symbols: Ints) -> Gray:
    written = np.unique(symbols[symbols != _BLANK])
    return np.vstack([crops[symbols == symbol][:_POSED_PER_SYMBOL] for symbol in written])


def _in_pose(crops: Gray, pose: int) -> Gray:
    mirrored, quarter_turns = divmod(pose, TURNS)
    turned = np.rot90(crops, quarter_turns, axes=(1, 2))
    return turned[:, :, ::-1] if mirrored else turned


def by_examples(scores: Scores, cells: Cells, described: Described) -> ByExamples:
    """Only the inked cells are compared, and there must be one."""
    inked = np.flatnonzero(cells.inked)
    descriptors = describe(cells.cleaned.patches[inked])
    nearest = find_nearest(descriptors, described.descriptors, described.symbols, len(SYMBOLS))
    like_a_blank = (nearest.distance.argmin(axis=1) == _BLANK) & (nearest.distance[:, _BLANK] < REACH)
    written = holds_something(scores, cells)[inked] & ~like_a_blank
    say = say_on_board(nearest.distance[written].min(axis=1))

    symbols = scores.symbols.copy()
    symbols[inked] = _symbol_chances(scores.symbols[inked], nearest, described, written, say)
    poses = scores.poses.copy()
    poses[inked] = _pose_chances(scores.poses[inked], descriptors, described, written)

    deciding = {}
    entry = np.full(len(symbols), np.nan)
    for row, cell in enumerate(inked.tolist()):
        symbol = symbols[cell].argmax()
        if say == 0 or nearest.distance[row, symbol] >= REACH:
            continue
        example = described.examples[nearest.example[row, symbol]]
        if scores.symbols[cell, symbol] < _SURE_ALONE:
            deciding[cell] = example
        if example.entry is not None:
            entry[cell] = example.entry
    return ByExamples(replace(scores, symbols=symbols, poses=poses), deciding, entry)


def _symbol_chances(chances: Floats, nearest: Nearest, described: Described, written: Bools, say: float) -> Floats:
    misread = _MISREAD_WEIGHT * described.misread[nearest.example]
    pulled = pulled_chances(chances, nearest.distance, misread, say)
    if not is_strange(chances[written], pulled[written]):
        return pulled
    # The classifier is often sure of a symbol that it has never seen. Where no example is near, that is a doubt.
    taught = np.isfinite(nearest.distance[0])
    humbled = chances.copy()
    humbled[written] = _TRUST_IF_STRANGE * chances[written] + (1 - _TRUST_IF_STRANGE) * taught / taught.sum()
    usual_distance = np.median(nearest.distance[written].min(axis=1))
    reach = np.clip(_OUTLIER * usual_distance, _LEAST_REACH, REACH)
    return pulled_chances(humbled, nearest.distance * REACH / reach, misread, say)


def _pose_chances(chances: Floats, descriptors: Floats, described: Described, written: Bools) -> Floats:
    distance = find_nearest(descriptors, described.posed_descriptors, described.poses, POSES).distance
    say = max(say_on_board(distance[written, pose]) for pose in range(POSES))
    return pulled_chances(chances, distance, misread=1, say=say)


@dataclass(frozen=True, eq=False)
class Scored:
    """A board's scores, and what teaching had to do with them."""

    scores: Scores
    disputed: Bools  # partly hidden cells that only teaching could read. They are unseen.
    deciding: Mapping[int, Example] = field(default_factory=dict)
    known: frozenset[str] = frozenset(SYMBOLS)  # In a strange script, only the examples' symbols are.


@dataclass(frozen=True, eq=False)
class Classifier:
    """Without arguments, it is the bundled model alone."""

    examples: Described | None = None
    model: str = ""  # the file of a person's own
    usual_tokens: tuple[str, ...] = ()  # what that one's scores stand for, unless it says

    def score(self, cells: Cells, partly_hidden: Bools) -> Scored:
        """Raises InputError if the person's model does not fit."""
        bundled = classify(cells.cleaned.patches, cells.inked)
        if not (self.model or self.examples) or not cells.inked.any():
            return Scored(bundled, disputed=np.zeros_like(partly_hidden))

        scores = self._by_own_model(bundled, cells) if self.model else bundled
        deciding: Mapping[int, Example] = {}
        entry = np.full(len(cells.inked), np.nan)
        if self.examples:
            taught = by_examples(scores, cells, self.examples)
            scores = taught.scores
            deciding = {cell: example for cell, example in taught.deciding.items() if not partly_hidden[cell]}
            entry = taught.entry

        written = holds_something(scores, cells)
        disputed = likeliest_symbols(scores) != likeliest_symbols(bundled)
        known = frozenset(SYMBOLS)
        if is_strange(bundled.symbols[written], scores.symbols[written]):
            if self.examples and not self.model:
                known = frozenset(example.token for example in self.examples.examples)
            scores = replace(scores, handwritten=_handwritten_if_strange(entry))
            disputed |= written
        # Neither examples nor another model know what half a symbol looks like, so they may only cast doubt on one.
        symbols = np.where(partly_hidden[:, None], bundled.symbols, scores.symbols)
        return Scored(replace(scores, symbols=symbols), disputed & partly_hidden, deciding, known)

    def _by_own_model(self, bundled: Scores, cells: Cells) -> Scores:
        with blaming(f"The model {self.model}"):
            model = load_model(self.model)
            tokens = model.tokens(SYMBOL_TEACHING, self.usual_tokens)
            chances = model.chances(cells.cleaned.patches[cells.inked], tokens)
        symbol_of_column = np.eye(len(SYMBOLS))[[SYMBOLS.index(token) for token in tokens]]
        symbols = bundled.symbols.copy()
        symbols[cells.inked] = chances @ symbol_of_column
        scores = replace(bundled, symbols=symbols)
        if _keeps_the_rules(scores, cells):  # The bundled model can't tell which way up another script lies.
            return replace(scores, poses=np.tile(np.eye(POSES)[0], (len(symbols), 1)))
        return scores


def classifier_for(examples: str, model: str, usual_tokens: tuple[str, ...]) -> Classifier:
    """From the read stage's settings. Raises InputError if the examples can't be used."""
    with blaming(f"The examples {examples}"):
        described = load_described(examples) if examples else None
    return Classifier(described, model, usual_tokens)


def _handwritten_if_strange(entry: Floats) -> Floats:
    """The classifier takes much of a strange script for handwriting. It is print, unless its examples say otherwise."""
    return np.where(np.isnan(entry), 0, _EXAMPLES_WORD * entry)


def _keeps_the_rules(scores: Scores, cells: Cells) -> bool:
    """Whether a board has most kinds of symbol, and none twice in a row or a column."""
    grid = cells.as_grid(likeliest_symbols(scores))
    for line in (*grid, *grid.T):
        symbols = line[line > 0]
        if len(np.unique(symbols)) < len(symbols):
            return False
    return len(np.unique(grid[grid > 0])) >= _FEWEST_TO_SHOW_POSE * cells.size
