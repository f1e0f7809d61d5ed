"""The readout, the strip's pages and the projections' plots."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from inspector.state.snapshot import Snapshot
from pipeline.files.assets import SAMPLES
from tests.inspector.mouse import LEFT, button_for, drag, lay_out, on_canvas, pixels_of


def show(window, stage, title=None):
    window.session.selection.show_stage(stage)
    if title:
        window.features.stages.pane.tabs.setCurrentIndex(window.session.shown.views[stage].titles.index(title))
    window.settle()
    lay_out(window)
    return window.features.stages.pane.view


def open_page(qtbot, window, name):
    qtbot.mouseClick(button_for(window, name.lower()), LEFT)
    lay_out(window)
    return window.features.stages.pane.strip.pages[name.lower()]


def readout_at(qtbot, window, widget, place):
    qtbot.mouseMove(widget.viewport(), place)
    return window.status.readout.text()


def open_as(window, game, sample):
    window.session.open_file(SAMPLES / sample, lambda _: Snapshot(game))
    window.settle()


def test_a_sudokus_numbers(qtbot, window):
    canvas = window.features.stages.pane.canvas
    editor = window.session.editor

    # Nothing is measured until it is looked at. Then the readout has the data, and goes with the picture.
    (difference,) = show(window, "threshold").quantities
    assert "values" not in vars(difference)
    assert not window.features.stages.pane.strip.pages
    assert np.array_equal(difference.values >= 5, window.session.shown.trace.output("threshold").raw > 0)
    y, x = np.unravel_index(difference.values.argmax(), difference.values.shape)
    canvas.box.setRange(xRange=(x - 4, x + 4), yRange=(y - 4, y + 4))
    darkest = difference.values.max()
    assert readout_at(qtbot, window, canvas, on_canvas(canvas, (x, y))).startswith(
        f"x {x}, y {y}    darker by {darkest}"
    )
    assert canvas.values.texts(zoom=40)[x, y] == str(darkest)
    assert not canvas.values.texts(zoom=20)
    square = on_canvas(canvas, (x, y))
    assert pixels_of(canvas.viewport())[square.y() - 8 : square.y() + 8, square.x() - 12 : square.x() + 12].min() < 128
    window.use("fit")
    show(window, "overview")
    assert window.status.readout.text() == ""

    # The histogram's threshold is dragged, in one step of Undo.
    show(window, "threshold")
    page = open_page(qtbot, window, "Histogram")
    assert f"{(difference.values >= 5).mean():.1%} reach the offset" in page.figures.text()
    drag(qtbot, page.plot.viewport(), on_canvas(page.plot, (5, 2)), on_canvas(page.plot, (20, 2)))
    window.settle()
    assert window.session.shown.trace.value("threshold.offset") == pytest.approx(20, abs=0.5)
    editor.document.undo()
    assert not editor.document.can_undo
    assert page.threshold.line.isVisible()

    # A line that is drawn across the board crosses its ten lines in another stage too.
    show(window, "source")
    page = open_page(qtbot, window, "Profile")
    first_row = window.session.reading.outlines[0]
    start, end = first_row[0, 0] + (-12, 5), first_row[-1, 1] + (12, 5)
    drag(qtbot, canvas.viewport(), on_canvas(canvas, start), on_canvas(canvas, end))
    assert canvas.line.ends == pytest.approx(np.array([start, end]), abs=2)
    assert len(page.plot.curves) == 3
    show(window, "warp")
    _, levels = page.plot.curves[0].getData()
    is_dark = levels < np.nanmedian(levels) - 25
    assert (np.diff(is_dark.astype(int)) > 0).sum() == 10
    assert "grey" in readout_at(qtbot, window, page.plot, page.plot.rect().center())
    assert canvas.line.marked is not None

    # Display contrast changes the drawing of one view, and not its data.
    page = open_page(qtbot, window, "Contrast")
    assert not canvas.line.isVisible()
    paper = on_canvas(canvas, (10, 10))
    before = readout_at(qtbot, window, canvas, paper), pixels_of(canvas.viewport())[paper.y(), paper.x(), 0]
    drag(qtbot, page.plot.viewport(), on_canvas(page.plot, (255, 2)), on_canvas(page.plot, (150, 2)))
    after = readout_at(qtbot, window, canvas, paper), pixels_of(canvas.viewport())[paper.y(), paper.x(), 0]
    assert (after[0], after[1]) == (before[0], 255)
    assert before[1] < 255
    show(window, "blur")
    assert canvas.item.limits == (0, 255)
    qtbot.mouseClick(page.automatic, LEFT)
    assert canvas.item.limits[0] > 0
    qtbot.mouseClick(page.reset, LEFT)
    assert canvas.item.limits == (0, 255)


def test_the_projections_count_their_lines_and_compare_lists_the_settings(qtbot, window):
    canvas = window.features.stages.pane.projections
    view = show(window, "projections")
    assert window.features.stages.pane.legend.text().startswith("Seen: 10 horizontal lines and 10 vertical.")
    _, binarized = canvas.columns.binarized.getData()
    assert (np.diff(binarized) > 0).sum() == 10
    peak = canvas.mapFromScene(canvas.columns.box.mapViewToScene(QPointF(view.columns.peaks[3], 0.7)))
    assert readout_at(qtbot, window, canvas, peak).endswith("share that is line 1.00, at or over the threshold")

    view = show(window, "projections", "Box lines")
    assert window.features.stages.pane.legend.text().startswith("The lines between boxes of 3x3 stand out.")
    weights = view.columns.values[window.session.shown.trace.output("projections").columns.peaks.round().astype(int)]
    assert sorted(np.argsort(weights)[-2:]) == [3, 6]
    assert not canvas.columns.threshold.line.isVisible()

    window.menus.actions["compare"].trigger()
    assert window.features.stages.pane.comparison.text().endswith("Settings that differ: none.")
    editor = window.session.editor
    editor.edit(editor.now.with_settings({"blur.kernel": 5, "threshold.offset": 7.5, "warp.turn": 0}))
    show(window, "blur")
    assert window.features.stages.pane.comparison.text().endswith(
        "differ: Kernel in Blur, 3 → 5; Offset in Threshold, 5 → 7.5."
    )
    assert readout_at(
        qtbot, window, window.features.stages.pane.canvas, on_canvas(window.features.stages.pane.canvas, (50, 50))
    ).startswith("pinned")


def test_matchs_response_and_templates(qtbot, open_window):
    window = open_window()
    open_as(window, "minesweeper", "minesweeper.png")
    canvas = window.features.stages.pane.canvas
    view = show(window, "match")
    (response,) = view.quantities
    y, x = np.argwhere((response.values > 0.4) & (response.values < 0.6))[0]  # which is drawn dimmed
    canvas.box.setRange(xRange=(x - 4, x + 4), yRange=(y - 4, y + 4))
    assert f"response {response.values[y, x]:.2f}" in readout_at(qtbot, window, canvas, on_canvas(canvas, (x, y)))
    open_as(window, "minesweeper", "minesweeper.png")
    assert window.status.readout.text() == ""

    view = show(window, "match", "Templates")
    wins = [int(caption.rpartition(": ")[2]) for caption in view.captions if caption]
    assert sum(wins) == len(window.session.reading.cells)
    assert np.array_equal(view.patches[0, 0], window.session.shown.trace.output("match").templates[0].image)
    _, reds = open_page(qtbot, window, "Profile").plot.curves[0].getData()
    assert 0 < np.isnan(reds).mean() < 1  # It crosses patches, and the gaps between them.


def test_the_waters_colour_and_the_arrows_templates(qtbot, open_window):
    window = open_window()
    open_as(window, "beacon", "beacon-patrol.jpg")
    canvas = window.features.stages.pane.canvas
    view = show(window, "arrows", "Templates")
    assert view.patches.shape == (1, 4, 15, 15)
    assert sum(int(caption.split()[1]) for caption in view.captions) == len(
        window.session.shown.trace.output("arrows").peaks
    )
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=on_canvas(canvas, (10, 8)))
    assert window.session.selection.cell is None

    view = show(window, "water", "Mask")
    water = view.frame.from_source(window.session.reading.outlines[0, 1].T @ (0.85, 0.05, 0.05, 0.05))
    _, values, _ = readout_at(qtbot, window, canvas, on_canvas(canvas, water)).split("    ")
    hue, saturation, value = values.split(", ")
    assert 180 <= int(hue.removeprefix("hue ").removesuffix("°")) <= 240
    assert saturation.startswith("saturation ") and value.startswith("value ")
    page = open_page(qtbot, window, "Histogram")
    drag(qtbot, page.plot.viewport(), on_canvas(page.plot, (240, 2)), on_canvas(page.plot, (270, 2)))
    assert window.session.editor.now.settings["water.hue"] == pytest.approx((180, 270), abs=1)
