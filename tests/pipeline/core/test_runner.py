import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.training.generator.scene import plain_scene
from models.training.generator.style import Style
from pipeline.core.geometry import UNIT_SQUARE, ImageFrame, clockwise, homography
from pipeline.core.parameters import SettingError
from pipeline.core.runner import run
from pipeline.core.settings import validate
from pipeline.games.sudoku.game import SUDOKU
from tests.boards import PUZZLE, plain


def test_a_rerun_reuses_the_stages_before_the_change_and_equals_a_cold_run():
    first = run(SUDOKU, plain())
    warm, cold = (run(SUDOKU, plain(), {"lines.length": 21}, previous) for previous in (first, None))
    reused = [new.stage.name for old, new in zip(first.steps, warm.steps, strict=True) if old is new]
    assert reused[:7] == ["source", "enhance", "blur", "threshold", "outline", "measure", "warp"]
    assert "lines" not in reused
    assert warm.reading.board == cold.reading.board


@pytest.mark.parametrize(
    ("settings", "rerun"),
    [({"lines.ideal": 0.3}, ["lines"]), ({"cells.margin": 0.1}, ["cells", "visibility", "read", "rules", "solve"])],
)
def test_a_change_goes_only_as_far_as_it_has_an_effect(settings, rerun):
    first = run(SUDOKU, plain())
    warm = run(SUDOKU, plain(), settings, first)
    assert [step.stage.name for step in warm.steps if step not in first.steps] == rerun
    assert warm.reading.board == run(SUDOKU, plain(), settings).reading.board


def test_another_picture_reuses_nothing():
    first = run(SUDOKU, plain())
    assert run(SUDOKU, np.zeros_like(plain()), previous=first).failure


def test_outputs_are_read_only_but_the_callers_array_is_not():
    image = plain().copy()
    trace = run(SUDOKU, image)
    assert not trace.step("threshold").outcome.output.lines.flags.writeable
    assert image.flags.writeable


def test_a_failure_keeps_the_earlier_stages_and_its_own_views():
    faint = plain_scene(PUZZLE.sheet(), Style(line_ink=(200, 198, 190))).image
    trace = run(SUDOKU, faint, {"lines.ideal": 1.0, "lines.contrast": 50.0})
    assert trace.steps[-1].stage.name == "projections"
    assert "6x6 needs 7" in trace.failure
    assert all(step.views() for step in trace.steps)


def test_automatic_choices_are_visible():
    trace = run(SUDOKU, plain())
    assert [trace.value(key) for key in SUDOKU.overrides] == [9, "3x3", "classic", 0]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"blur.kernel": 4}, "an odd number from 1 to 21, not 4"),
        ({"threshold.offset": "nan"}, "a number from 0 to 40"),
        ({"blur.size": 3}, "Try blur.kernel"),
        ({"warp.turn": 45}, "one of 0, 90, 180, 270, or auto"),
        ({"outline.corners": "0,0,9,9,9,0,0,9"}, "convex"),
    ],
)
def test_a_wrong_setting_is_named_with_what_it_allows(settings, words):
    with pytest.raises(SettingError, match=words):
        validate([SUDOKU], settings)


@given(st.lists(st.floats(-0.02, 0.02), min_size=32, max_size=32))
def test_a_bent_frame_maps_back_to_where_it_came_from(bend):
    frame = ImageFrame(homography(UNIT_SQUARE, [[10, 20], [300, 0], [340, 330], [0, 280]]), np.reshape(bend, (4, 4, 2)))
    points = np.random.default_rng(0).random((20, 2))
    assert frame.from_source(frame.to_source(points)) == pytest.approx(points, abs=1e-3)


@given(st.floats(0, 6.3), st.permutations(range(4)))
def test_corners_are_never_ordered_as_a_mirror_image(angle, order):
    spin = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    a, b, c, _ = clockwise((UNIT_SQUARE @ spin)[list(order)])
    assert np.linalg.det([b - a, c - b]) == pytest.approx(1)
