"""Tiles that are hard to make out, and things that are no tiles."""

import cv2
import numpy as np
import pytest

from models.training.beacon.tables import table_with
from models.training.generator.camera import Shot
from pipeline.core.runner import run
from pipeline.games.beacon.arrows import ARROW_PLACES, DIRECTIONS
from pipeline.games.beacon.confidence import chances_of, direction_terms
from pipeline.games.beacon.game import BEACON

BLUE = (92, 146, 205)
SHOT = Shot((900, 700), 0.6, blur=0.6, noise=2)
ROWS = "B B B", "B B B"


@pytest.fixture(scope="module")
def table():
    """A picture of six tiles, and the outlines of those."""
    image = table_with(ROWS, SHOT).image
    return image, run(BEACON, image).reading.outlines


def pixels_of(quad):
    left, top = quad.min(axis=0).round().astype(int)
    right, bottom = quad.max(axis=0).round().astype(int)
    return slice(top, bottom), slice(left, right)


def arrow_of(quad):
    """Its centre, and a radius that takes in its halo."""
    side = np.linalg.norm(quad[1] - quad[0])
    return (quad.mean(axis=0) + ARROW_PLACES[0] * side).astype(int).tolist(), round(0.1 * side)


def test_a_tile_whose_arrow_is_covered_is_found_by_its_artwork(table):
    image, outlines = table
    covered = cv2.circle(image.copy(), *arrow_of(outlines[0, 0]), BLUE, cv2.FILLED)
    assert str(run(BEACON, covered).reading.board).split() == ["B"] * 6


def test_a_half_covered_tile_is_found_by_its_arrow_but_not_read(table):
    image, outlines = table
    covered = image.copy()
    tile = covered[pixels_of(outlines[1, 1])]
    tile[len(tile) // 2 :] = (60, 140, 60)
    trace = run(BEACON, covered)
    assert trace.output("visibility").extent.laid.all()
    assert trace.reading.board.unseen == ((1, 1),)


@pytest.mark.parametrize(("radius", "shade"), [(0.18, 1.06), (0.33, 1)], ids=["a faint edge", "no waves"])
def test_a_cover_in_the_colour_of_the_water_leaves_its_tile_doubtful(radius, shade):
    image = table_with(["o o o", "o o o"], SHOT, land=0).image
    clear = run(BEACON, image).reading
    quad = clear.outlines[1, 1]
    water = np.median(image[pixels_of(quad)], axis=(0, 1))
    pixels = round(radius * np.linalg.norm(quad[1] - quad[0]))
    covered = cv2.circle(image.copy(), quad.mean(axis=0).astype(int), pixels, (shade * water).tolist(), cv2.FILLED)
    board = run(BEACON, covered).reading.board
    assert (clear.status, board.doubtful + board.unseen) == ("ok", ((1, 1),))


def test_a_tile_that_touches_no_other_is_not_in_play_but_needs_a_look():
    reading = run(BEACON, table_with(["B B . B", "B B . ."], Shot((1000, 800), 0.7, blur=0.6)).image).reading
    assert (reading.shape, reading.status) == ((2, 2), "check")
    assert "1 clear arrow found off the board" in reading.message


def test_arrows_on_white_paper_are_no_board(table):
    image, outlines = table
    arrows = np.zeros(image.shape[:2], np.uint8)
    for quad in outlines.reshape(-1, 4, 2):
        centre, radius = arrow_of(quad)
        cv2.circle(arrows, centre, 2 * radius, 255, cv2.FILLED)
    paper = np.where(arrows[..., None] > 0, image, np.uint8(235))
    assert "do not lie on tiles with water" in run(BEACON, paper).failure


def test_noise_on_plain_water_matches_no_arrow():
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 6, (400, 400)), (0, 0), 1.5)
    image = (noise[..., None] + BLUE).astype(np.uint8)
    image[:30, :30] = 235
    image[10:20, 10:20] = 0
    settings = {"arrows.size": 2.5, "arrows.angle": 0.0, "arrows.threshold": 0.55}
    peaks = run(BEACON, image, settings, until="arrows").output("arrows").peaks
    assert (peaks.places < 200).all()


def test_a_picture_without_ink_or_water_says_so_even_if_no_blue_is_asked_for():
    plain = np.full((100, 100, 3), 128, np.uint8)
    assert "0.0% of the picture is blue" in run(BEACON, plain, {"water.least_blue": 0}).failure


@pytest.mark.parametrize(
    ("arrows", "direction"), [((0.2, 0.6, 0, 0), "up"), ((0.7, 0.74, 0, 0), "up"), ((0.6, 0.85, 0, 0), "right")]
)
def test_it_takes_a_clear_lead_to_call_a_tile_turned(arrows, direction):
    assert DIRECTIONS[chances_of("direction", direction_terms(np.array(arrows), blur=0)).argmax()] == direction


def test_red_counts_only_on_a_tile():
    image = table_with(["B B B", "B . B"], SHOT).image
    quad = run(BEACON, image).reading.outlines[1, 1]
    cv2.circle(image, quad.mean(axis=0).astype(int).tolist(), 10, (186, 62, 44), cv2.FILLED)
    assert run(BEACON, image).output("tiles").red.any(axis=(2, 3)).tolist() == [[1, 1, 1], [1, 0, 1]]


def test_a_threshold_that_is_moved_decides_the_kind_and_one_near_the_measurement_leaves_doubt(table):
    image, _ = table
    red = 100 * (run(BEACON, image).output("tiles").red[0, 0] > 0).mean()
    board = run(BEACON, image, {"tiles.lighthouse": 0.95 * red}).reading.board
    assert board.cells[0][0] == "L"
    assert (0, 0) in board.doubtful
