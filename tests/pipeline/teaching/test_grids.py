"""Forms and diagrams that are learned from a picture or two."""

import base64
import csv
import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

import pipeline
from inspector.cli import main
from pipeline.core.geometry import cell_side, mesh_cells
from pipeline.core.runner import run, why_idle
from pipeline.files.errors import InputError
from pipeline.files.examples import load_template
from pipeline.grid.mesh import even_mesh
from pipeline.grid.page import AlignParams, Page, _checked, align
from pipeline.registry import GAMES
from pipeline.teaching.learning import learn
from pipeline.tuning.trials import Trial
from pipeline.vision.resemblance import Ridge
from pipeline.vision.source import source
from resources.forms import PENCIL, PHOTO, SCAN, answer_sheet, go_diagram, survey
from resources.games.queens import QUEENS
from resources.lettering import write
from tests.lessons import lessons_in
from tests.pipeline.grid.test_own_grid_games import UNIQUE, drawn

SHEET = answer_sheet()
SURVEY = survey()
SMALL_PHOTO = replace(PHOTO, size=(900, 1200))


def taught(folder, pages, game="grid"):
    learned = learn([Trial(folder / case["file"], game, {}, case) for case in lessons_in(folder, pages)])
    learned.save(folder / "examples.json")
    return folder / "examples.json"


def read(image, examples, **settings):
    return pipeline.read(image, game="grid", settings={"read.examples": examples, **settings})


def cells_of(result):
    return [board.cells for board in result.boards]


def kinds_of(result):
    return {concern.kind for board in result.boards for concern in board.concerns}


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    return taught(tmp_path_factory.mktemp("sheets"), [SHEET.filled(SHEET.answers(0)).shot(SMALL_PHOTO)])


@pytest.fixture(scope="module")
def stones(tmp_path_factory):
    return taught(tmp_path_factory.mktemp("stones"), [go_diagram(0, 7, 7), go_diagram(1, 6, 8)])


@pytest.mark.parametrize(("angle", "ink"), [(-35, {}), (180, {"ink": PENCIL}), (92, {"stroke": "cross"})])
def test_a_sheet_is_read_at_any_angle_with_its_grids_in_the_lessons_order(sheets, angle, ink):
    page = SHEET.filled(SHEET.answers(1), **ink).shot(replace(SMALL_PHOTO, angle=angle, fill=0.6, tilt=0.25), 1)
    result = read(page.image, sheets)
    assert (result.status, cells_of(result)) == ("ok", page.cells)


def test_crosses_in_a_ruled_table_are_read_at_a_slant(tmp_path):
    examples = taught(tmp_path, [SURVEY.filled(SURVEY.answers(0), "cross").shot(SMALL_PHOTO)])
    all_the_same = [np.tile([False] * 4 + [True], (12, 1))]
    page = SURVEY.filled(all_the_same, "tick", PENCIL).shot(replace(SMALL_PHOTO, angle=20, tilt=0.4, fill=0.65), 2)
    result = read(page.image, examples)
    assert (result.status, result.boards[0].chosen) == ("ok", ("E",) * 12)


def test_light_marks_on_a_dark_screen_are_read_by_their_examples(tmp_path):
    lesson, page = (SHEET.filled(SHEET.answers(seed)) for seed in range(2))
    examples = taught(tmp_path, [replace(lesson, image=255 - lesson.image)])
    assert cells_of(read(255 - page.image, examples)) == page.cells


@pytest.mark.parametrize(("rows", "boxes"), [(1, 5), (6, 1)])
def test_a_grid_may_be_one_row_or_one_column(tmp_path, rows, boxes):
    form = answer_sheet(blocks=1, rows=rows, boxes=boxes)
    lesson, page = (form.filled([np.arange(rows * boxes).reshape(rows, boxes) == marked]) for marked in (1, 3))
    result = read(page.image, taught(tmp_path, [lesson]))
    assert (result.status, cells_of(result)) == ("ok", page.cells)


def test_a_form_is_learned_from_a_blank_page(tmp_path):
    examples = taught(tmp_path, [SHEET.filled([marks & False for marks in SHEET.answers(0)])])
    page = SHEET.filled(SHEET.answers(1))
    assert cells_of(read(page.image, examples)) == page.cells


@pytest.mark.parametrize("pressure", [0.4, 0.5])
def test_a_faint_mark_in_any_grid_keeps_the_sheet_from_being_ok(sheets, pressure):
    answers = SHEET.answers(1)
    row, column = np.argwhere(~answers[1])[7]
    result = read(SHEET.filled(answers, faint={(1, row, column): pressure}).image, sheets)
    assert (result.status, result.boards[1].doubtful) == ("check", ((row, column),))
    assert result.message.startswith("Board 2:")


def test_a_covered_box_is_unseen(sheets):
    page = SHEET.filled(SHEET.answers(1))
    cv2.circle(page.image, SHEET.blocks[0].middle(3, 2), 36, (250, 250, 250), cv2.FILLED)
    result = read(page.image, sheets)
    assert (result.status, result.boards[0].unseen, result.boards[0].chosen[3][-1]) == ("check", ((3, 2),), "?")


def test_a_second_lesson_tells_handwriting_from_print(tmp_path):
    def with_comments(seed):
        page = SHEET.filled(SHEET.answers(seed))
        letters = np.random.default_rng(seed).choice(list("abdeghkmosuw  "), (3, 40))
        for line, text in enumerate(letters):
            write(page.image, "".join(text), (90, 1150 + 45 * line), (30, 40, 120), 36)
        return page

    first, second, third = map(with_comments, range(3))
    careful = {"align.keypoints": "careful"}
    assert kinds_of(read(third.image, taught(tmp_path / "one", [first]), **careful)) == {"layout"}
    assert read(third.image, taught(tmp_path / "two", [first, second]), **careful).status == "ok"


def test_a_box_under_a_finger_is_not_taken_for_empty(tmp_path):
    form = answer_sheet(blocks=1, rows=30)
    examples = taught(tmp_path, [form.filled(form.answers(0))])
    page = form.filled(form.answers(1))
    cv2.ellipse(page.image, form.blocks[0].middle(8, 1), (24, 80), 0, 0, 360, (205, 150, 125), cv2.FILLED)
    assert (8, 1) in read(page.image, examples).boards[0].unseen


def test_a_page_of_another_form_is_never_ok(sheets):
    same_boxes = answer_sheet("Staff questionnaire", seed=5)
    assert kinds_of(read(same_boxes.filled(same_boxes.answers(1)).image, sheets)) == {"layout"}
    other = read(SURVEY.filled(SURVEY.answers(1)).image, sheets, **{"align.keypoints": "quick"})
    assert (other.status, other.boards) == ("not_found", ())
    assert "another form" in other.message


@pytest.mark.parametrize("step", [(0, 1), (0, -1), (1, 0)])
def test_a_grid_that_is_off_by_a_row_or_a_column_is_a_concern(sheets, step):
    page = Page(load_template(sheets))
    picture = source(SHEET.filled(SHEET.answers(1)).image)
    aligned = align(picture, page, AlignParams())
    slipped = np.roll(aligned.flat, np.multiply(step, round(cell_side(page.meshes[0]))), (1, 0))
    assert aligned.is_sure
    assert _checked(replace(aligned, flat=slipped), picture, most_other_print=1).misplaced == 2


def test_corners_by_hand_stand_in_for_a_page_that_is_not_found(sheets):
    page = SHEET.filled(SHEET.answers(1))
    settings = {"align.keypoints": "quick", "align.ratio": 0.5, "grid.corners": page.corners[0].tolist()}
    bare = page.image.copy()
    bare[:340] = bare[1100:] = 245
    result = read(bare, sheets, **settings)
    assert result.boards[0].cells == page.cells[0]
    assert np.abs(np.subtract(result.boards[0].corners, page.corners[0])).max() < 1


def test_the_matches_are_shown(sheets):
    trace = run(GAMES["grid"], SHEET.filled(SHEET.answers(1)).image, {"read.examples": str(sheets)}, until="align")
    matches, over = trace.step("align").views()
    assert len(matches.shapes[1].paths) == trace.output("align").agreeing.sum() >= 8
    assert len(over.shapes[0].paths) == 2


def test_the_table_has_a_line_for_each_sheet_and_a_column_for_each_question(sheets, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answers = [marks & False for marks in SHEET.answers(0)]
    answers[0][0, 1] = answers[0][1, 0] = answers[0][1, 3] = answers[1][9, 2] = True
    Image.fromarray(SHEET.filled(answers).image).save("=1+1.jpg")
    options = ["--game", "grid", "--set", f"read.examples={sheets}", "--csv", "out.csv"]
    assert main(["read", "gone.jpg", "=1+1.jpg", *options]) == 2
    header, gone, sheet = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert header == ["file", "page", "status", *(f"Q{number}" for number in range(1, 21)), "to check"]
    assert gone[:-1] == ["gone.jpg", "1", "error", *[""] * 20]
    assert sheet == ["'=1+1.jpg", "1", "ok", "B", "AD", *[""] * 17, "C", ""]


def test_a_picture_is_never_overwritten_with_the_table(tmp_path, capsys):
    (tmp_path / "a.jpg").write_text("mine")
    assert main(["read", "--csv", str(tmp_path / "a.jpg"), str(tmp_path / "b.jpg")]) == 2
    assert ((tmp_path / "a.jpg").read_text(), "a picture" in capsys.readouterr().err) == ("mine", True)


def test_questions_that_run_down_are_learned_as_such(tmp_path):
    form = survey(rows=6)
    examples = taught(tmp_path, [form.filled([np.eye(6, dtype=bool)[[0, 0, 2, 2, 0]].T], "cross")])
    page = form.filled([np.eye(6, dtype=bool)[[5, 1, 0, 3, 3]].T], "cross").shot(SCAN)
    assert read(page.image, examples).boards[0].chosen == tuple("FBADD")


@pytest.mark.parametrize(("spoil", "cause"), [(np.flipud, "clockwise"), (lambda quad: quad + 5000, "outside")])
def test_corners_that_can_not_be_right_are_named(tmp_path, spoil, cause):
    page = go_diagram(0, 5, 5)
    with pytest.raises(InputError, match=cause):
        taught(tmp_path, [replace(page, corners=[spoil(page.corners[0])])])


def test_learning_says_what_it_decided(tmp_path, capsys):
    lessons_in(tmp_path, [SHEET.filled(SHEET.answers(0))])
    assert main(["learn", str(tmp_path), "--game", "grid", "--out", str(tmp_path / "out.json")]) == 0
    said = capsys.readouterr().out
    assert "aligned with the printed page, and its 2 grids" in said
    assert "holds a picture of that page" in said


def test_diagrams_share_no_page_and_are_found_in_any_size(stones):
    page = go_diagram(2, 9, 5)
    result = read(page.image, stones)
    assert load_template(stones).page is None
    assert (result.status, cells_of(result)) == ("ok", page.cells)


def test_a_cell_like_no_example_is_doubtful(stones):
    page = go_diagram(3, 7, 7)
    x, y = page.corners[0].mean(axis=0).astype(int)
    cv2.circle(page.image, (x, y), 26, (200, 40, 40), cv2.FILLED)
    assert read(page.image, stones).boards[0].doubtful == ((3, 3),)


def test_a_piece_that_no_lesson_had_is_doubtful_beside_pieces_that_are_just_like_their_examples(stones):
    page = go_diagram(3, 7, 7)
    at = tuple(np.argwhere(page.tokens[0] == "B")[0].tolist())
    middle = mesh_cells(even_mesh(page.corners[0], 7, 7))[at].mean(axis=0)
    cv2.circle(page.image, middle.round().astype(int), 3, (70, 70, 70), cv2.FILLED)
    assert read(page.image, stones).boards[0].doubtful == (at,)


def test_a_frame_that_reaches_into_a_cell_does_not_make_it_strange():
    tiles = np.full((2, 32, 32, 3), 235, np.uint8)
    cv2.circle(tiles[1], (16, 16), 9, (30, 30, 30), cv2.FILLED)
    ridge = Ridge.fitted(tiles, np.arange(2), 2)
    framed = tiles[:1].copy()
    framed[:, :, :2] = 0
    assert ridge.judge(framed).strangeness[0] > 1 > ridge.judge_twice(framed).strangeness[0]


def test_tokens_are_any_text_and_keep_their_case(tmp_path):
    def renamed(page):
        return replace(page, tokens=[np.vectorize({".": ".", "B": "k", "W": "K"}.get)(page.tokens[0])])

    examples = taught(tmp_path / "lessons", [renamed(go_diagram(0, 6, 6))])
    page = renamed(go_diagram(4, 6, 6))
    [board] = read(page.image, examples).boards
    assert board.cells == page.cells[0]
    assert not board.has_cells_of({"cells": [row.upper() for row in page.labels[0]["cells"]]})
    assert main(["crops", str(tmp_path / "lessons"), "--game", "grid", "--out", str(tmp_path / "crops")]) == 0
    assert sorted(folder.name for folder in (tmp_path / "crops").iterdir()) == ["K", "_k", "empty"]


def test_a_users_own_game_is_taught_and_gives_crops(tmp_path):
    renamed = [" ".join(row.lower()) for row in UNIQUE]
    Image.fromarray(drawn(UNIQUE)).save(tmp_path / "a.png")
    (tmp_path / "truth.jsonl").write_text(json.dumps({"file": "a.png", "boards": [{"cells": renamed}]}))
    options = [str(tmp_path), "--game", "resources/games/queens.py", "--jobs", "1", "--out"]
    assert main(["learn", *options, str(tmp_path / "out.json")]) == 0
    assert main(["crops", *options, str(tmp_path / "crops")]) == 0
    assert len(list((tmp_path / "crops").glob("*/*.png"))) == 25
    result = pipeline.read(
        drawn(UNIQUE[::-1], (70, 70)), game=QUEENS, settings={"read.examples": tmp_path / "out.json"}
    )
    assert ([" ".join(row) for row in result.boards[0].cells], result.message) == (renamed[::-1], "Solved.")
    assert "learned for the game queens" in read(drawn(UNIQUE), tmp_path / "out.json").message


@pytest.mark.parametrize(
    "damage",
    [{"page": base64.b64encode(b"no zlib").decode()}, {"page_shape": [9000, 9]}, {"blocks": []}, {"mark": [0, 0]}],
)
def test_a_damaged_page_is_named(sheets, tmp_path, damage):
    content = json.loads(sheets.read_text())
    (tmp_path / "bad.json").write_text(json.dumps(content | {"template": content["template"] | damage}))
    result = read(SHEET.image, tmp_path / "bad.json")
    assert (result.status, "are damaged" in result.message) == ("error", True)


def test_the_size_is_said_to_be_idle_on_a_learned_page(sheets):
    image = SHEET.filled(SHEET.answers(1)).shot(SCAN).image
    trace = run(GAMES["grid"], image, {"read.examples": str(sheets)}, until="grid")
    assert why_idle(trace, "grid.rows") == "a learned page places the grid"
    assert why_idle(run(GAMES["grid"], drawn(UNIQUE), until="grid"), "grid.rows") == ""
