import itertools

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pipeline
from models.training.generator.camera import Shot, expose
from models.training.generator.clutter import texture
from models.training.generator.mine_skins import Skin
from models.training.generator.minefields import draw_minefield, play
from pipeline.core.corrections import Correction
from pipeline.core.geometry import centre
from pipeline.core.search import search
from pipeline.files.assets import SAMPLES
from pipeline.games.minesweeper.game import MINESWEEPER
from pipeline.games.minesweeper.looks.classic import classic_cell
from pipeline.games.minesweeper.rules import Clue
from pipeline.games.minesweeper.solving.odds import mine_odds
from resources import draw

ROWS, MINED = play(np.random.default_rng(2), (10, 14), mines=22, clicks=3)


def classic(rows=ROWS, frame=24):
    cells = np.vstack([np.hstack([classic_cell(token) for token in row]) for row in rows])
    return np.pad(cells, ((frame, frame), (frame, frame), (0, 0)), constant_values=192)


def text_of(result):
    return str(result.boards[0]).split()


@pytest.mark.parametrize("zoom", [0.75, 1, 1.25, 1.37, 2, 4])
@pytest.mark.parametrize("quality", [0, 85])
def test_any_zoom_gives_the_same_board(zoom, quality):
    image = cv2.resize(classic(), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    result = pipeline.read(expose(image, Shot(quality=quality), np.random.default_rng(0)), game="minesweeper")
    assert text_of(result) == ROWS


@pytest.mark.parametrize(
    "skin",
    [
        Skin(),
        Skin("none", (165, 210, 75), (225, 190, 155)),
        Skin("bevel", (150, 150, 150), (20, 90, 20), (0, 0, 0), ink=(255, 255, 255)),
    ],
)
def test_unknown_skins_are_read_on_a_desktop(skin):
    desktop = texture(np.random.default_rng(3), (1400, 900))
    field = cv2.resize(draw_minefield(ROWS, skin), None, fx=0.55, fy=0.55, interpolation=cv2.INTER_AREA)
    desktop[260:600, 470:900] = 235
    desktop[300 : 300 + field.shape[0], 500 : 500 + field.shape[1]] = field
    result = pipeline.read(desktop)
    assert (result.game, text_of(result)) == ("minesweeper", ROWS)


@pytest.mark.parametrize("blur", [0.7, 1.5, 3])
def test_the_grain_of_a_photo_is_no_board(blur):
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(900, 1200)), (0, 0), blur)
    result = pipeline.read((128 + 25 * grain / grain.std()).clip(0, 255).astype(np.uint8), game="minesweeper")
    assert (result.status, result.boards) == ("not_found", ())


def test_the_sample_is_read_and_its_game_is_found():
    result = pipeline.read(SAMPLES / "minesweeper.png")
    assert (result.game, result.status, text_of(result)) == ("minesweeper", "ok", draw.MINEFIELD)


def test_what_is_called_certain_is_true():
    board = pipeline.read(classic(), game="minesweeper").boards[0]
    assert board.safe and board.mines
    assert not any(MINED[position] for position in board.safe)
    assert all(MINED[position] for position in board.mines)


def test_with_the_count_every_hidden_cell_has_a_chance_and_they_add_up():
    board = pipeline.read(classic(), game="minesweeper", settings={"solve.mines": 22}).boards[0]
    assert sum(chance for row in board.chances for chance in row if chance is not None) == pytest.approx(22)
    assert "Check the count" in pipeline.read(classic(), game="minesweeper", settings={"solve.mines": 1}).message


def test_an_absent_kind_has_no_peaks():
    def peaks(kind):
        return len(search(MINESWEEPER, classic(), {"match.show": kind})[0].step("match").views()[0].shapes[0].paths)

    assert (peaks("1"), peaks("8"), peaks("*")) == ("".join(ROWS).count("1"), 0, 0)


def test_a_wrong_number_is_marked_but_a_wrong_flag_and_a_crops_edge_are_allowed():
    row, column = next((r, c) for r in range(10) for c in range(14) if ROWS[r][c] == "1")
    wrong = [*ROWS[:row], f"{ROWS[row][:column]}8{ROWS[row][column + 1 :]}", *ROWS[row + 1 :]]
    result = pipeline.read(classic(wrong), game="minesweeper")
    assert (result.status, result.boards[0].contradictions) == ("check", ((row, column),))
    assert pipeline.read(classic([r.replace("e", "b") for r in ROWS]), game="minesweeper").status == "ok"
    crop = [line[3:11] for line in ROWS[2:8]]
    board = pipeline.read(classic(crop, frame=0), game="minesweeper").boards[0]
    assert (str(board).split(), board.contradictions) == (crop, ())
    assert not any(MINED[r + 2, c + 3] for r, c in board.safe) and all(MINED[r + 2, c + 3] for r, c in board.mines)


def test_one_correction_mends_its_look_alikes_and_can_be_saved_as_a_skin(tmp_path):
    image = draw_minefield([row.replace("b", "?") for row in ROWS], Skin())  # a skin whose flags look like this
    first = search(MINESWEEPER, image)[0].reading
    flag = next(position for position, cell in first.cells.items() if cell.token == "?")
    taught = search(MINESWEEPER, image, corrections=[Correction(centre(first.outlines[flag]), first.shape, "b")])[
        0
    ].reading
    assert str(taught.board).split() == ROWS
    taught.forms.exports[0].write(tmp_path / "skin.json")
    other = draw_minefield([row.replace("b", "?") for row in ROWS[::-1]], Skin())
    assert (
        text_of(pipeline.read(other, game="minesweeper", settings={"match.skin": tmp_path / "skin.json"})) == ROWS[::-1]
    )
    assert "no such file" in pipeline.read(other, game="minesweeper", settings={"match.skin": "gone"}).message


CELLS = list(itertools.product(range(2), range(5)))


@given(
    st.sets(st.sampled_from(CELLS)),
    st.lists(st.sets(st.sampled_from(CELLS), min_size=1, max_size=4), max_size=4),
    st.booleans(),
)
def test_chances_agree_with_counting_every_arrangement(mines, groups, counted):
    clues = [Clue(frozenset(group), len(group & mines)) for group in groups]
    every = (set(c) for size in ([len(mines)] if counted else range(11)) for c in itertools.combinations(CELLS, size))
    fitting = [laid for laid in every if all(len(group & laid) == count for group, count in clues)]
    cells = CELLS if counted else set().union(*groups)
    expected = {cell: sum(cell in laid for laid in fitting) / len(fitting) for cell in cells}
    assert mine_odds(clues, CELLS, len(mines) if counted else None).chances == pytest.approx(expected)


def test_counting_stops_at_its_budget_and_knows_the_impossible():
    chain = [Clue(frozenset({(0, i), (0, i + 1), (0, i + 2)}), 1) for i in range(30)]
    assert mine_odds(chain, [], None, budget=20).verdict == "gave_up"
    triangle = [Clue(frozenset(pair), 1) for pair in itertools.combinations(CELLS[:3], 2)]
    assert mine_odds(triangle, CELLS, None).culprits == set(CELLS[:3])
