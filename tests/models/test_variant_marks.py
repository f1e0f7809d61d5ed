"""The generator draws a variant's rules where its sheet says, since other tests rest on that."""

import numpy as np
import pytest

from models.training.generator.board import draw_board
from models.training.generator.scene import blank_page
from models.training.generator.sheet import Sheet
from models.training.generator.style import Style
from models.training.generator.variant_style import VariantStyle
from models.training.generator.variants import CLASSIC, Cage, Variant
from pipeline.core.arrays import positions_where

CAGE = Cage(12, ((3, 3), (3, 4), (4, 4)))
DIAGONALS = {(row, column) for row in range(9) for column in (row, 8 - row)}
WINDOWS = {(row, column) for row in (1, 2, 3, 5, 6, 7) for column in (1, 2, 3, 5, 6, 7)}


def draw(variant, style):
    page, at = blank_page(9, style, margin=0)
    sheet = Sheet(((".",) * 9,) * 9, (3, 3), variant=variant)
    draw_board(page, at, sheet, style, np.random.default_rng(0))
    return page


@pytest.mark.parametrize(
    ("variant", "look", "cells"),
    [
        (Variant(cages=(CAGE,)), {"cages": "dashed"}, set(CAGE.cells)),
        (Variant(cages=(CAGE,)), {"cages": "coloured"}, set(CAGE.cells)),
        (Variant(diagonals=True), {"diagonals": "dashed"}, DIAGONALS),
        (Variant(diagonals=True), {"diagonals": "shaded"}, DIAGONALS),
        (Variant(windows=True), {"windows": "hatched"}, WINDOWS),
        (Variant(windows=True), {"windows": "shaded"}, WINDOWS),
    ],
)
def test_a_rule_marks_its_own_cells_alone(variant, look, cells):
    style = Style(variant=VariantStyle(**look))
    differs = (draw(variant, style) != draw(CLASSIC, style)).any(axis=2)
    within_lines = differs.reshape(9, style.cell, 9, style.cell)[:, 3:-3, :, 3:-3]
    assert set(positions_where(within_lines.any(axis=(1, 3)))) == cells


def test_a_jigsaw_has_heavy_lines_between_its_regions_and_none_round_boxes():
    style = Style()
    page = draw(Variant(regions=("AABBBBBBB",) * 9), style)
    middles_of_lines = page[style.cell // 2, style.cell :: style.cell]
    is_heavy = (middles_of_lines == style.box_ink).all(axis=1)
    assert np.flatnonzero(is_heavy).tolist() == [1]
