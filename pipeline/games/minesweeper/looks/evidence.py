"""What a template's looks say about its name, before the rules are asked."""

from collections.abc import Sequence

import numpy as np

from pipeline.core.arrays import Bools, Floats, Ints
from pipeline.games.minesweeper.looks.classifier import SIDE
from pipeline.games.minesweeper.looks.templates import Template
from pipeline.games.minesweeper.rules import NUMBER
from pipeline.games.minesweeper.tokens import BLANK_INDEXES, FLAG, HIDDEN, INDEX, TOKENS, ZERO

_LEAST_CHANCE = 1e-6  # so that a template without cells has chances too
_LEAST_BLANK_SHARE = 0.02  # In a strange skin the survey can be wrong about which blanks are opened.

# A built-in template's chances are a blend of the classifier's and of its own token.
_CLASSIFIER_SHARE = 0.1
_OWN_TOKEN_SHARE = 0.9

# Comparing backgrounds. Evidence is the logarithm of a factor on the odds.
_SYMBOL_REACH = 0.36 * SIDE  # pixels from a cell's centre; beyond that lies its background
_NEUTRAL_DIFFERENCE = 9  # grey levels; backgrounds that differ by this much are no evidence either way
_LEVELS_PER_EVIDENCE = 2
_MOST_EVIDENCE_FOR = 2
_MOST_EVIDENCE_AGAINST = 1  # less, since a skin may have several backgrounds for one kind


def template_chances(
    templates: Sequence[Template], template_of_cell: Ints, cell_chances: Floats, opened: Floats
) -> Floats:
    """Each template's chance of each token: in the main, the mean of the classifier's chances for its cells.

    The arrays have an entry for each cell that was seen. `opened` is the survey's chance of that.
    """
    chances = np.full((len(templates), len(TOKENS)), _LEAST_CHANCE)
    np.add.at(chances, template_of_cell, cell_chances)
    chances /= chances.sum(axis=1, keepdims=True)

    on_board = np.isin(np.arange(len(templates)), template_of_cell)
    blank = chances[:, BLANK_INDEXES].sum(axis=1)
    opened_by_survey = _mean_for_each_template(opened, template_of_cell, len(templates))
    opened_if_blank = _chance_opened_if_blank(templates, chances, opened_by_survey, on_board)
    chances[:, INDEX[HIDDEN]] = blank * (1 - opened_if_blank)
    chances[:, INDEX[ZERO]] = blank * opened_if_blank

    for index, template in enumerate(templates):
        if template.origin == "built in":
            chances[index] *= _CLASSIFIER_SHARE
            chances[index, INDEX[template.token]] += _OWN_TOKEN_SHARE
    return chances


def _mean_for_each_template(values: Floats, template_of_cell: Ints, count: int) -> Floats:
    totals = np.bincount(template_of_cell, values, count)
    means: Floats = totals / np.maximum(np.bincount(template_of_cell, minlength=count), 1)
    return means


def _chance_opened_if_blank(
    templates: Sequence[Template], chances: Floats, by_survey: Floats, on_board: Bools
) -> Floats:
    """An opened blank has the background of the numbers, and a hidden one has that of the flags."""
    by_survey = np.clip(by_survey, _LEAST_BLANK_SHARE, 1 - _LEAST_BLANK_SHARE)
    likeliest = chances.argmax(axis=1)
    numbers = on_board & (NUMBER[likeliest] > 0)
    flags = on_board & (likeliest == INDEX[FLAG])
    backgrounds = _backgrounds(templates)

    odds = by_survey / (1 - by_survey)
    odds *= np.exp(_evidence_of_same_background(backgrounds, numbers))
    odds *= np.exp(-_evidence_of_same_background(backgrounds, flags))
    opened: Floats = odds / (1 + odds)
    return opened


def _backgrounds(templates: Sequence[Template]) -> Floats:
    """The pixels around each template's symbol, as one row."""
    down, across = np.abs(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)
    rim = np.maximum(down, across) > _SYMBOL_REACH
    return np.stack([template.look[rim].ravel() for template in templates]).astype(np.float32)


def _evidence_of_same_background(backgrounds: Floats, examples: Bools) -> Floats:
    """For each template, the evidence that it has the background of one of the examples; 0 if there are none."""
    if not examples.any():
        return np.zeros(len(backgrounds))
    differences = np.abs(backgrounds[:, None] - backgrounds[examples]).mean(axis=2)
    evidence = (_NEUTRAL_DIFFERENCE - differences.min(axis=1)) / _LEVELS_PER_EVIDENCE
    bounded: Floats = np.clip(evidence, -_MOST_EVIDENCE_AGAINST, _MOST_EVIDENCE_FOR)
    return bounded
