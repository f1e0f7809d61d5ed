"""Reading a variant's rules off a whole picture."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import pipeline
from models.training.generator.style import Style
from models.training.generator.variant_puzzles import make_variant
from models.training.generator.variants import Variant
from pipeline.core.corrections import Correction
from pipeline.core.geometry import centre, mesh_cells
from pipeline.core.runner import run
from pipeline.core.trust import assess
from pipeline.files.assets import SAMPLES
from pipeline.games.sudoku.game import SUDOKU
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.render.sheets import flatten
from tests.boards import PUZZLE, plain
from tests.variants import (
    BOXES,
    DIAGONAL,
    JIGSAW,
    KILLER,
    PHOTO,
    SCREENSHOT,
    WINDOKU,
    jigsaw,
    killer,
    misprinted_jigsaw,
    misprinted_killer,
    scene_of,
)

BOTH = make_variant(4, BOXES.with_diagonals().with_windows(), given=0.25)
KILLER_JIGSAW = make_variant(5, JIGSAW.rules, given=0.1, killer=True)
FIVE = make_variant(6, Rules.of_regions("CCABB CAABB CAAEB CDDEE DDDEE".replace(" ", "")))
SEVEN = make_variant(7, Rules.of_regions("AACBBBB AACCBBB AAACCCC EEEEDDG EEFEDGG FFFDDGG FFFDDGG".replace(" ", "")))
DARK = Style(paper=(30, 32, 36), ink=(235, 235, 235), line_ink=(110, 110, 115), box_ink=(220, 220, 220))


def assert_reads(picture, puzzle):
    result = pipeline.read(picture)
    assert (result.game, result.status) == ("sudoku", "ok"), result.message
    board = result.boards[0]
    assert (board.cells, board.rules, board.solution) == (puzzle.givens, puzzle.rules, puzzle.solution)


def kinds(board):
    return {concern.kind for concern in board.concerns}


def with_a_note_on(scene, row, column):
    """A sticky note over the node of the mesh at this row and column, and most of the four cells round it."""
    mesh = scene.meshes[0]
    reach = 0.9 * (mesh[1, 1] - mesh[0, 0])
    first, last = (mesh[row, column] + (-reach, reach)).round().astype(int).tolist()
    return cv2.rectangle(scene.image.copy(), first, last, (250, 225, 90), cv2.FILLED)


@pytest.mark.parametrize(
    ("puzzle", "shot", "look"),
    [
        (DIAGONAL, PHOTO, {"diagonals": "solid"}),
        (DIAGONAL, SCREENSHOT, {"diagonals": "dashed"}),
        (DIAGONAL, SCREENSHOT, {"diagonals": "shaded"}),
        (WINDOKU, PHOTO, {"windows": "shaded"}),
        (WINDOKU, SCREENSHOT, {"windows": "hatched"}),
        (BOTH, SCREENSHOT, {"diagonals": "shaded"}),
        (JIGSAW, PHOTO, {"regions": "coloured"}),
        (FIVE, SCREENSHOT, {}),
        (SEVEN, PHOTO, {}),
        (KILLER, SCREENSHOT, {"cages": "coloured"}),
        (KILLER_JIGSAW, SCREENSHOT, {}),
    ],
)
def test_each_way_of_printing_the_rules(puzzle, shot, look):
    assert_reads(scene_of(puzzle.sheet(), shot, **look).image, puzzle)


def test_light_marks_on_a_dark_ground():
    scene = scene_of(KILLER_JIGSAW.sheet(), style=DARK, ink=(200, 200, 200))
    assert run(SUDOKU, scene.image, {"threshold.method": "light"}).reading.board.rules == KILLER_JIGSAW.rules


def test_the_samples():
    assert_reads(SAMPLES / "killer.jpg", KILLER)
    assert_reads(SAMPLES / "jigsaw.jpg", JIGSAW)


@pytest.mark.parametrize("quarters", [1, 2])
def test_a_killer_with_no_symbol_is_stood_upright_by_its_sums(quarters):
    assert_reads(np.rot90(killer().image, quarters).copy(), KILLER)


@pytest.mark.parametrize("variant", [Variant(diagonals=True), Variant(windows=True)])
def test_shading_that_the_one_solution_contradicts_is_ornament(variant):
    sheet = replace(PUZZLE.sheet(), variant=variant)
    board = run(SUDOKU, scene_of(sheet, diagonals="shaded").image).reading.board
    assert (board.variants, board.solution) == ((), PUZZLE.solution)


@pytest.mark.parametrize("marks", [{"shaded_boxes": True}, {"screen": True, "selection": True}, {"notes": 0.9}])
def test_shaded_boxes_highlights_and_pencil_marks_leave_a_classic(marks):
    trace = run(SUDOKU, scene_of(replace(DIAGONAL.sheet(), variant=Variant()), style=Style(**marks)).image)
    assert trace.value("rules.variant") == "classic"


def test_sums_with_signs_are_not_a_killers():
    assert run(SUDOKU, scene_of(KILLER.sheet(), sum_sign="+").image).reading is None


def test_a_killer_that_a_correction_spoils_is_not_turned_to_lose_its_sums():
    typed = Correction(centre(mesh_cells(killer().meshes[0])[0, 0]), (9, 9), marking="sum", value=3)
    upright, turned = (run(SUDOKU, killer().image, {"warp.turn": turn}, None, [typed]).reading for turn in (0, 90))
    assert assess(upright).quality > assess(turned).quality


def test_the_variant_can_be_set():
    unmarked = scene_of(replace(DIAGONAL.sheet(), variant=Variant())).image
    assert run(SUDOKU, unmarked).reading.board.verdict == "several"
    assert run(SUDOKU, unmarked, {"rules.variant": "diagonal"}).reading.board.solution == DIAGONAL.solution
    assert run(SUDOKU, killer().image, {"rules.variant": "classic"}).reading is None


def test_a_size_without_boxes_needs_regions():
    assert "A 5x5 has no boxes" in run(SUDOKU, scene_of(FIVE.sheet()).image, {"rules.variant": "classic"}).failure


def test_sums_that_do_not_add_up_give_no_answer_until_one_is_typed():
    scene = misprinted_killer()
    trace = run(SUDOKU, scene.image)
    assert (trace.reading.board.solution, "add up to 413, and not to 405" in trace.message) == (None, True)

    first = KILLER.rules.cages[0]
    typed = Correction(centre(mesh_cells(scene.meshes[0])[0, 0]), (9, 9), marking="sum", value=first.sum)
    reading = run(SUDOKU, scene.image, previous=trace, corrections=[typed]).reading
    assert (reading.status, reading.board.solution, reading.set_aside) == ("ok", KILLER.solution, ())
    assert reading.cells[0, 0].origin == "read"


def test_unequal_regions_give_no_answer_until_their_borders_are_switched():
    scene = misprinted_jigsaw()
    board = run(SUDOKU, scene.image).reading.board
    assert (board.variants, board.regions, board.solution) == (("jigsaw",), None, None)
    assert board.rules == Rules.of_unknown_regions(9)

    middles = mesh_cells(scene.meshes[0]).mean(axis=2)
    switches = [((1, 0), (2, 0), 0), ((2, 0), (3, 0), 1), ((2, 1), (3, 1), 1)]
    corrections = [
        Correction(centre([middles[one], middles[other]]), (9, 9), marking="region border", value=closed)
        for one, other, closed in switches
    ]
    reading = run(SUDOKU, scene.image, corrections=corrections).reading
    assert (reading.board.rules, reading.board.solution) == (JIGSAW.rules, JIGSAW.solution)


def test_a_correction_of_another_variant_is_set_aside():
    typed = Correction(centre(mesh_cells(jigsaw().meshes[0])[0, 0]), (9, 9), marking="sum", value=7)
    reading = run(SUDOKU, jigsaw().image, {"rules.variant": "jigsaw"}, corrections=[typed]).reading
    assert (reading.set_aside, reading.board.solution) == ((typed,), JIGSAW.solution)


def test_covered_cages_are_left_out():
    board = run(SUDOKU, with_a_note_on(killer(), 4, 4)).reading.board
    assert "covered" in kinds(board)
    assert set(board.rules.cages) < set(KILLER.rules.cages)
    assert board.solution in (None, KILLER.solution)


def test_covered_borders_are_not_guessed():
    board = run(SUDOKU, with_a_note_on(jigsaw(), 5, 6)).reading.board
    assert (board.variants, board.regions, board.solution) == (("jigsaw",), None, None)


def test_the_evidence_is_shown_also_for_a_classic():
    for image, more in ((plain(), []), (killer().image, ["Cages"])):
        views = run(SUDOKU, image, until="rules").step("rules").views()
        assert views.titles == [*more, "Regions", "Border weights", "Tints", "Sums"]
        assert all(flatten(view).image.std() > 0 for view in views)
    assert views[-1].captions[0].startswith(f"{KILLER.rules.cages[0].sum} ")
