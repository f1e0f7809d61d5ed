import numpy as np

from pipeline.core.views import GalleryView, ImageView, Shape
from pipeline.render.raster import rasterize
from pipeline.render.sheets import flatten

BLACK = np.zeros((100, 200), np.uint8)
LINE = np.array([[[10, 50], [190, 50]]], float)


def gallery(caption, columns=3):
    return flatten(GalleryView("", np.zeros((2, columns, 20, 20), np.uint8), (caption,) * 2 * columns))


def with_line(label="", most=None):
    return rasterize(flatten(ImageView("", BLACK, shapes=(Shape(LINE, label=label),))), most)


def test_a_gallery_finds_its_cells_and_no_others():
    sheet = gallery("7")
    centre = sheet.outline_of((1, 2), None).mean(axis=0)
    assert sheet.cell_at(tuple(centre), None) == (1, 2)
    assert sheet.outline_of((2, 0), None) is None
    assert sheet.outline_of((0, 3), None) is None


def test_a_gallery_has_room_for_captions_only_if_it_has_any():
    assert gallery("").image.shape == (48, 72)
    assert gallery("7").image.shape == (64, 96)


def test_only_a_sheet_with_something_drawn_on_it_is_enlarged():
    assert rasterize(flatten(ImageView("", BLACK))).shape == (100, 200, 3)
    assert with_line().shape == (400, 800, 3)
    assert rasterize(gallery("7")).shape[1] == 800


def test_a_wide_gallery_is_enlarged_until_its_captions_are_legible():
    sheet = gallery("7", columns=25)
    scale = rasterize(sheet).shape[1] / sheet.image.shape[1]
    assert round(scale * sheet.caption_height) == 14


def test_a_thumbnail_has_no_labels_or_captions():
    assert not np.array_equal(with_line("name"), with_line())
    assert np.array_equal(with_line("name", most=200), with_line(most=200))
    assert rasterize(gallery("7")).max() > 200
    assert rasterize(gallery("7"), most=96).max() < 50
