import numpy as np
import pytest

from pipeline.vision.crops import INK_RANGE, PAPER, clean


def blank_crops(noise=0):
    grain = np.random.default_rng(0).integers(-noise, noise + 1, (81, 32, 32, 1))
    return np.repeat(200 + grain, 3, axis=3).astype(np.uint8)


def write(crops, cells, level):
    crops[cells, 8:24, 14:18] = level


def test_the_grain_of_a_blank_board_is_not_taken_for_ink():
    crops = blank_crops()
    crops[:, 10:20:2, 10:20:2] -= 1
    assert clean(crops).ink.max() < 0.33


def test_show_through_stays_faint_on_a_board_with_very_few_symbols():
    crops = blank_crops()
    write(crops, slice(0, 3), 20)
    write(crops, slice(3, 30), 185)
    assert clean(crops).ink[3:30].max() < 0.2


def test_a_speck_is_no_ink():
    crops = blank_crops()
    write(crops, slice(0, 30), 20)
    crops[40, 15:17, 15:17] = 20
    assert clean(crops).ink[40] == pytest.approx(0, abs=0.01)


def test_a_light_fleck_in_an_empty_cell_is_not_taken_for_a_light_symbol():
    crops = blank_crops()
    write(crops, slice(0, 30), 20)
    write(crops, 40, 222)
    assert clean(crops).patches[40].max() <= PAPER


def test_an_empty_cell_is_not_stretched_to_full_contrast():
    crops = blank_crops(noise=3)
    write(crops, slice(0, 30), 20)
    assert clean(crops, evenness=1).patches[30:].max() < PAPER + INK_RANGE / 4


def test_show_through_stays_faint_on_a_board_with_sums_and_no_symbol():
    crops = blank_crops()
    crops[:30, 2:6, 4:6] = 120
    write(crops, slice(20, 50), 180)
    assert clean(crops).ink.max() < 0.33


def test_a_thin_symbol_is_not_lost_to_a_broad_halo():
    crops = blank_crops()
    write(crops, slice(0, 30), 140)
    crops[40, 6:26, 6:10] = crops[40, 6:26, 22:26] = 238
    crops[40, 10:22, 15] = 140
    assert clean(crops).patches[40, 15, 15] > PAPER + INK_RANGE / 2


def test_red_print_is_found_among_ripples_that_are_lighter_than_the_paper():
    crops = blank_crops()
    crops[:, 6:26, 6:10] = crops[:, 6:26, 22:26] = 245
    crops[:10, 8:24, 13:19] = 220, 110, 110
    crops[40, 10:22, 15] = 220, 110, 110
    assert clean(crops).ink[40] > 0.8
