"""The read stage: what each cell shows, before the rules are asked."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.core.arrays import Bools, Floats, Ints
from pipeline.core.concerns import Advice
from pipeline.core.parameters import choice, file
from pipeline.core.stage import Outcome, Stage
from pipeline.core.teaching import EXAMPLES_HELP, MODEL_HELP
from pipeline.core.views import View
from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.units import BLANK, Alphabet, usual_alphabets
from pipeline.games.sudoku.solving.player import LIKELY
from pipeline.games.sudoku.stages.chances import (
    ALPHABET_COSTS,
    alphabets_for,
    cell_chances,
    faint_values,
    in_the_boards_case,
    legible_share,
    likeliest_alphabet,
    stray_pairs,
)
from pipeline.games.sudoku.stages.entries import beside_covers, by_symmetry, entry_chances
from pipeline.games.sudoku.stages.own_print import beside_its_kind, stray_things, written_twice
from pipeline.grid.cells import Cells
from pipeline.grid.classifier import classifier_for, likeliest_symbols
from pipeline.grid.covers import Hidden
from pipeline.grid.pose import vote_on_pose
from pipeline.grid.scores import CellScores, without_ink
from pipeline.grid.warp import Warp
from pipeline.vision.crops import INK_RANGE, PAPER
from pipeline.vision.symbols import Scores

LAST_BLANKS = 3  # A board with no more is nearly full.
_SURELY = 0.99
_ALTERED_BLANK = 0.7  # Dense pencil marks look somewhat like a scribble, so a sure blank needs this chance of one.
_HIDDEN_DOUBT = 0.25  # If all of a symbol that seems legible were hidden, it would be another this often.
_AS_PRINT = PAPER + INK_RANGE, PAPER - INK_RANGE // 8  # Ink is drawn black, and paper nearly white.
SET_THE_TURN = Advice("Set the Turn", show="warp.turn")


@dataclass(frozen=True)
class ReadParams:
    alphabet: str | None = choice(
        None, tuple(ALPHABET_COSTS), help="For 16x16: numbers is 1-16, from-1 is 1-G, from-0 is 0-F, letters is A-P."
    )
    examples: str = file(help=EXAMPLES_HELP)
    model: str = file(help=MODEL_HELP)


@dataclass(frozen=True, eq=False, kw_only=True)
class Symbols(CellScores):
    """What the classifier makes of a Sudoku's cells."""

    legible: float = 1  # the share of the symbols that belong to the alphabet and are clear
    upright: bool = True
    altered: Bools | bool = False  # scratched, or struck out
    faint: Ints | int = 0  # for each cell, the value of a mark that was left out for its faintness alone
    untaught: tuple[str, ...] = ()  # the symbols of a strange script that have no example
    open_symbols: tuple[str, ...] = ()  # Nothing shows that these are not of its alphabet.
    scores: Scores | None = None  # that all of this was decided from

    @property
    def alphabet(self) -> Alphabet:
        return self.tokens[1:]

    @property
    def by_cell(self) -> Floats:
        """The chances as (cells, size + 1). An unseen cell is blank there."""
        return self.seen_chances.reshape(-1, len(self.tokens))


def read(cells: Cells, hidden: Hidden, warp: Warp, params: ReadParams) -> Outcome[Symbols | None]:
    """Classify every crop in one batch, and work out the alphabet and which way is up."""
    is_nearly_full = (~cells.inked).sum() <= LAST_BLANKS  # Then the rest may be written too faintly to pass for ink.
    cells = replace(cells, inked=(cells.inked | is_nearly_full) & ~hidden.wholly)
    try:
        usual = usual_alphabets(cells.size)
        classifier = classifier_for(
            params.examples, params.model, (BLANK, *usual.get(params.alphabet or "", usual["numbers"]))
        )
        scored = classifier.score(cells, hidden.partly)
    except InputError as error:
        return Outcome(None, failure=str(error), bad_setting=True)
    scores = scored.scores
    alphabets = alphabets_for(scores, cells.size)
    alphabet_name, open_symbols = (params.alphabet, ()) if params.alphabet else likeliest_alphabet(scores, alphabets)
    alphabet = in_the_boards_case(alphabets[alphabet_name], scores)
    pose = vote_on_pose(scores, cells, warp.turn_is_set)
    chances = cell_chances(scores, alphabet, cells)
    faint = faint_values(scores, chances, alphabet, cells)
    seen_symbols = np.where(hidden.unseen(chances[:, 0]) | scored.disputed, 0, likeliest_symbols(scores))
    entry = entry_chances(scores.handwritten, seen_symbols, cells.cleaned)
    compared = beside_its_kind(chances, entry, scores.handwritten, cells.cleaned)
    chances = np.where(hidden.touched[:, None], chances, compared)
    is_altered = (scores.altered > np.where(chances[:, 0] > _SURELY, _ALTERED_BLANK, LIKELY)) | written_twice(
        stray_pairs(scores, alphabet), chances, entry, cells.cleaned
    )
    unseen = hidden.unseen(chances[:, 0]) | scored.disputed | stray_things(chances, entry)
    is_damaged = hidden.touched | (is_altered & (scores.handwritten < LIKELY))
    entry = by_symmetry(beside_covers(entry, seen_symbols > 0, is_damaged), chances.argmax(axis=1) > 0, unseen)
    touched = hidden.visibility(hidden.partly | unseen)
    symbols = Symbols.of(
        cells,
        (BLANK, *alphabet),
        _allowing_for_what_is_hidden(chances, hidden),
        patches=cells.as_grid(cells.cleaned.patches),
        covered=touched.covered,
        outside=touched.outside,
        unseen=cells.as_grid(unseen),
        entry=cells.as_grid(entry),
        open_sides=hidden.open_sides,
        skipped=without_ink(cells),
        examples={divmod(cell, cells.size): example for cell, example in scored.deciding.items()},
        altered=cells.as_grid(is_altered),
        faint=np.where(unseen, 0, faint),
        untaught=tuple(symbol for symbol in alphabet if symbol.upper() not in scored.known),
        open_symbols=open_symbols,
        legible=legible_share(scores, alphabet),
        upright=pose.upright,
        scores=scores,
    )
    chosen = {"alphabet": alphabet_name}
    if warp.turn_is_set:
        return Outcome(symbols, chosen)
    failure = "" if pose.upright else "The symbols are not upright."
    return Outcome(symbols, chosen, pose.guesses(), failure, advice=[SET_THE_TURN])


def _allowing_for_what_is_hidden(chances: Floats, hidden: Hidden) -> Floats:
    """Half of an 8 is a clear 3."""
    is_symbol = chances.argmax(axis=1) > 0
    doubt = np.where(hidden.partly & is_symbol, _HIDDEN_DOUBT * hidden.shares, 0)[:, None]
    allowing: Floats = chances * (1 - doubt) + doubt / chances.shape[1]
    return allowing


def _views(symbols: Symbols | None, *_inputs: object) -> list[View]:
    legend = (
        "What the model saw, as a negative, and its score once compared with the board's other symbols. "
        "A dash is empty. No ink: it is too faint to be read as a symbol."
    )
    return [symbols.gallery(legend, limits=_AS_PRINT)] if symbols else []


READ = Stage("read", ("cells", "visibility", "warp"), read, _views, ReadParams)
