"""For the read stage: the classifier, together with a person's own model and examples."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from pipeline.core.arrays import Bools, Floats
from pipeline.core.teaching import Example
from pipeline.files.errors import blaming
from pipeline.games.sudoku.rules.alphabets import BLANK, usual_alphabets
from pipeline.games.sudoku.stages.cells import Cells
from pipeline.games.sudoku.stages.chances import holds_something, is_strange, likeliest_symbols
from pipeline.games.sudoku.stages.examples import Described, by_examples, load_described
from pipeline.games.sudoku.teaching import TEACHING
from pipeline.vision.own_model import load_model
from pipeline.vision.symbols import POSES, SYMBOLS, Scores, classify

_EXAMPLES_WORD = 0.9  # how much the nearest example's label counts on who wrote a symbol that is strange
_FEWEST_TO_SHOW_POSE = 2 / 3  # of a board's kinds of symbol. With fewer, a misreading may avoid clashes by chance.


@dataclass(frozen=True, eq=False)
class Scored:
    """A board's scores, and what teaching had to do with them."""

    scores: Scores
    disputed: Bools  # partly hidden cells that only teaching could read. They are unseen.
    deciding: Mapping[int, Example] = field(default_factory=dict)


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
        if is_strange(bundled.symbols[written], scores.symbols[written]):
            scores = replace(scores, handwritten=_handwritten_if_strange(entry))
            disputed |= written
        # Neither examples nor another model know what half a symbol looks like, so they may only cast doubt on one.
        symbols = np.where(partly_hidden[:, None], bundled.symbols, scores.symbols)
        return Scored(replace(scores, symbols=symbols), disputed & partly_hidden, deciding)

    def _by_own_model(self, bundled: Scores, cells: Cells) -> Scores:
        with blaming(f"The model {self.model}"):
            model = load_model(self.model)
            tokens = model.tokens(TEACHING, self.usual_tokens)
            chances = model.chances(cells.cleaned.patches[cells.inked], tokens)
        symbol_of_column = np.eye(len(SYMBOLS))[[SYMBOLS.index(token) for token in tokens]]
        symbols = bundled.symbols.copy()
        symbols[cells.inked] = chances @ symbol_of_column
        scores = replace(bundled, symbols=symbols)
        if _keeps_the_rules(scores, cells):  # The bundled model can't tell which way up another script lies.
            return replace(scores, poses=np.tile(np.eye(POSES)[0], (len(symbols), 1)))
        return scores


def classifier_for(examples: str, model: str, size: int, alphabet: str | None) -> Classifier:
    """From the read stage's settings. Raises InputError if the examples can't be used."""
    with blaming(f"The examples {examples}"):
        described = load_described(examples) if examples else None
    alphabets = usual_alphabets(size)
    return Classifier(described, model, (BLANK, *alphabets.get(alphabet or "", alphabets["numbers"])))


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
