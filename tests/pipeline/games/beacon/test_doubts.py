"""Tiles that are hard to make out, and things that are no tiles."""

import cv2
import numpy as np
import pytest

from models.training.beacon.tables import table_with
from models.training.generator.camera import Shot
from pipeline.core.geometry import mesh_from_lines
from pipeline.core.runner import run
from pipeline.games.beacon.finding.arrow import ARROW_PLACES
from pipeline.games.beacon.game import BEACON
from pipeline.games.beacon.rules import TOKENS
from pipeline.games.beacon.stages.balance import Balanced
from pipeline.games.beacon.stages.lattice import Places, Tiling
from pipeline.games.beacon.stages.tiles import TilesParams, tiles
from pipeline.vision.source import source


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


def test_a_half_covered_tile_is_found_by_its_arrow(table):
    image, outlines = table
    covered = image.copy()
    tile = covered[pixels_of(outlines[1, 1])]
    tile[len(tile) // 2 :] = (60, 140, 60)
    assert run(BEACON, covered).reading.board.cells[1][1] != "."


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


def one_place(present, arrows=(0, 0, 0, 0), artwork=1.0, colour=BLUE):
    picture = source(np.full((100, 100, 3), colour, np.uint8))
    mesh = mesh_from_lines(np.array([0, 99]), np.array([0, 99]))
    places = Places(mesh, np.array([[present]]), np.array([[arrows]], float), np.array([[artwork]]))
    tiling = Tiling(places, strays=np.zeros((0, 2)), arrows_off_board=0, tied=False)
    return tiles(tiling, Balanced(picture.image, np.ones(3), picture.frame), picture, TilesParams())


@pytest.mark.parametrize(
    ("arrows", "token"), [((0.2, 0.6, 0, 0), "o"), ((0.7, 0.74, 0, 0), "o"), ((0.6, 0.85, 0, 0), "o>")]
)
def test_it_takes_a_clear_lead_to_call_a_tile_turned(arrows, token):
    assert TOKENS[one_place(True, arrows).chances.argmax()] == token


def test_evidence_against_the_lattices_decision_makes_a_place_doubtful_but_does_not_overturn_it():
    assert one_place(True, artwork=0).chances[0, 0, 0] == pytest.approx(0.4)
    assert one_place(False, artwork=1).chances[0, 0, 0] == pytest.approx(0.6)


def test_red_counts_only_on_a_tile():
    assert one_place(True, colour=(186, 62, 44)).red.all()
    assert not one_place(False, colour=(186, 62, 44)).red.any()


def test_a_clear_arrow_removes_the_doubt_that_scant_artwork_leaves():
    assert one_place(True, artwork=0.5).chances[0, 0, 0] > 0.3
    assert one_place(True, arrows=(0.95, 0, 0, 0), artwork=0.5).chances[0, 0, 0] < 0.05
