"""The read stage: what each cell shows, before the rules are asked."""

import string
from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Floats
from pipeline.core.geometry import centre, mesh_corners
from pipeline.core.parameters import choice
from pipeline.core.stage import Guess, Outcome, Stage
from pipeline.core.views import GalleryView, View
from pipeline.games.sudoku.rules.alphabets import BLANK, Alphabet, usual_alphabets
from pipeline.games.sudoku.stages.cells import Cells
from pipeline.games.sudoku.stages.entries import entry_chances
from pipeline.games.sudoku.stages.warp import Warp
from pipeline.vision.symbols import SYMBOLS, Scores, classify

WORD = "word"  # any letters, as in a puzzle that spells a word
_RARER_ALPHABET = {"numbers": 0, "from-1": 0.1, "from-0": 0.2, "letters": 2, "numbers-from-0": 3, WORD: 25}  # costs
_TWO_DIGITS = tuple(symbol for symbol in SYMBOLS if len(symbol) == 2)
_STRAY_SHARE = 0.02  # What is read as a symbol outside the alphabet could, this faintly, be any one inside it.
_FEW_ENTRIES, _GHOSTLY = 4, 0.33
_BOLD = 0.7  # of the ink of the board's darkest cells
_HIDDEN_BLANK = 0.6  # The chance that a cell outside the picture is empty.
_PLAINLY_UPRIGHT = -0.5  # a mean log chance. The model leans to upright, so under this the next pose is tried too.
_MIRROR_COST = 6.0  # Mirrors are rare, so they need this much more evidence.


@dataclass(frozen=True)
class ReadParams:
    alphabet: str | None = choice(
        None, tuple(_RARER_ALPHABET), help="For 16x16: numbers is 1-16, from-1 is 1-G, from-0 is 0-F, letters is A-P."
    )


@dataclass(frozen=True, eq=False)
class Symbols:
    alphabet: Alphabet
    chances: Floats  # (cells, size + 1), with the blank first
    entry: Floats  # the chance that a cell's symbol is a player's
    legible: float  # the share of the symbols that belong to the alphabet and are clear
    upright: bool

    @property
    def tokens(self) -> tuple[str, ...]:
        return (BLANK, *self.alphabet)


def read(cells: Cells, warp: Warp, params: ReadParams) -> Outcome[Symbols]:
    """Classify every crop in one batch, and work out the alphabet and which way is up."""
    scores = classify(cells.cleaned.patches, cells.inked)
    filled = scores.symbols[:, 0] < 0.5
    alphabets = {**usual_alphabets(cells.size), WORD: _commonest_letters(scores, cells.size)}
    name = params.alphabet or min(alphabets, key=lambda n: _RARER_ALPHABET[n] + _misfit(scores, alphabets[n]))
    alphabet = alphabets[name]

    inside = _within(scores, alphabet)
    legible = float((inside[filled, 1:].max(axis=1) > 0.4).mean()) if filled.any() else 0.0
    lettered = np.array([False, *(symbol.isalpha() for symbol in alphabet)])[inside.argmax(axis=1)]
    if lettered.any() and scores.lower_case[lettered].mean() > 0.5:
        alphabet = tuple(symbol.lower() for symbol in alphabet)
    chances = _chances(scores, alphabet, cells)

    # Symbols that lie on their side can all pass for scribbles, though the model still knows their pose.
    voters = filled if warp.turn_is_set or filled.sum() >= cells.size else filled | (cells.cleaned.ink > _BOLD)
    votes = np.log(scores.poses[voters] + 0.01).sum(axis=0) - _MIRROR_COST * (np.arange(8) >= 4)
    first, second = np.argsort(-votes, kind="stable")[:2].tolist()
    entry = entry_chances(scores.handwritten, filled, cells.cleaned)
    symbols = Symbols(alphabet, chances, entry, legible, upright=first == 0)
    if warp.turn_is_set or (symbols.upright and votes[0] >= _PLAINLY_UPRIGHT * voters.sum()):
        return Outcome(symbols, {"alphabet": name})
    here = centre(mesh_corners(cells.mesh))
    likeliest, runner_up = Guess(_undoing(first), 0.01, here), Guess(_undoing(second), 1.2, here)
    if symbols.upright:
        return Outcome(symbols, {"alphabet": name}, [runner_up])
    failure = "The symbols are not upright. Set the warp's turn."
    return Outcome(symbols, {"alphabet": name}, [likeliest, runner_up], failure)


def chances_in(cells: Cells, alphabet: Alphabet) -> Floats:
    """Each cell's chances on a board whose alphabet is known."""
    return _chances(classify(cells.cleaned.patches, cells.inked), alphabet, cells)


def _chances(scores: Scores, alphabet: Alphabet, cells: Cells) -> Floats:
    inside = _within(scores, alphabet)
    if all(len(symbol) == 1 for symbol in alphabet):  # Here two digits side by side can only be pencil marks.
        inside[:, 0] += _within(scores, _TWO_DIGITS)[:, 1:].sum(axis=1)
    # In many fonts l and I are the same stroke. The board's case says which it is.
    for meant, twin, other_case in (("l", "i", 1 - scores.lower_case), ("I", "L", scores.lower_case)):
        if meant in alphabet and twin in alphabet:
            moved = inside[:, alphabet.index(twin) + 1] * other_case
            inside[:, alphabet.index(meant) + 1] += moved
            inside[:, alphabet.index(twin) + 1] -= moved
    chances: Floats = inside + _STRAY_SHARE * np.maximum(1 - inside.sum(axis=1, keepdims=True), 0) / cells.size + 1e-12
    chances[:, 1:] *= _solidity(scores, cells)[:, None]
    chances[cells.hidden] = [_HIDDEN_BLANK] + [(1 - _HIDDEN_BLANK) / cells.size] * cells.size
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def _solidity(scores: Scores, cells: Cells) -> Floats:
    """A symbol far fainter than a board's other handwriting, or its print, is erased or shows through."""
    entries = (scores.symbols[:, 0] < 0.5) & (scores.handwritten > 0.5)
    usual = min(float(np.median(cells.cleaned.ink[entries])), 1) if entries.sum() >= _FEW_ENTRIES else 1
    solidity: Floats = np.clip(cells.cleaned.ink / max(_GHOSTLY * usual, 1e-6), 0.3, 1) ** 6
    return solidity


def _undoing(pose: int) -> dict[str, int | str]:
    return {"warp.turn": 90 * (pose % 4), "warp.mirror": "yes" if pose >= 4 else "no"}


def _within(scores: Scores, alphabet: Alphabet) -> Floats:
    return scores.symbols[:, [0, *(SYMBOLS.index(symbol.upper()) for symbol in alphabet)]]


def _misfit(scores: Scores, alphabet: Alphabet) -> float:
    return -float(np.log(_within(scores, alphabet).sum(axis=1) + 1e-3).sum())


def _commonest_letters(scores: Scores, size: int) -> Alphabet:
    totals = _within(scores, tuple(string.ascii_uppercase))[:, 1:].sum(axis=0)
    return tuple(sorted(string.ascii_uppercase[index] for index in np.argsort(-totals)[:size]))


def _views(symbols: Symbols, cells: Cells, _warp: Warp) -> list[View]:
    best = zip(symbols.chances.argmax(axis=1), symbols.chances.max(axis=1), strict=True)
    captions = tuple(
        f"{symbols.tokens[value] if value else '–'}  {int(100 * chance + 0.01)}%" for value, chance in best
    )
    legend = "What the model saw, what it read and its score. A dash is an empty cell. Zoom in for a large board."
    return [GalleryView("Predictions", cells.as_grid(cells.cleaned.patches), captions, legend)]


READ = Stage("read", ("cells", "warp"), read, _views, ReadParams)
