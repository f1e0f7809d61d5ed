from dataclasses import replace
from itertools import combinations

import numpy as np
from PySide6.QtGui import QFontMetrics, QTransform

from inspector.features.stages.overview import describe_choices
from inspector.ui.drawing import Drawing
from pipeline.core.geometry import UNIT_SQUARE
from pipeline.core.views import Shape
from pipeline.render.sheets import Sheet
from tests.inspector.mouse import LEFT, lay_out


def test_the_stages_are_either_tiles_or_a_list(qtbot, window):
    def icon_of(stage):
        row = window.session.pages.index(stage)
        image = window.features.stages.list.item(row).icon().pixmap(48).toImage()
        return np.array(image.constBits(), np.uint8).reshape(48, 48, 4)

    assert describe_choices(window.session.shown.trace.step("projections"), {}).startswith("size 9, box 3x3")
    enhance = window.session.shown.trace.step("enhance")
    assert describe_choices(enhance, {"enhance.median": 3, "blur.median": 5}) == "median 3, channel grey"
    unshaken = replace(enhance.outcome, chosen={**enhance.outcome.chosen, "unshake": "yes"})
    assert describe_choices(replace(enhance, outcome=unshaken), {}) == "unshake, channel grey"
    assert not window.features.stages.list.isVisible()

    tile = window.features.stages.pane.overview.tiles()["read"].toRect()
    qtbot.mouseClick(window.features.stages.pane.overview, LEFT, pos=tile.center())
    assert window.session.selection.stage == "read"
    lay_out(window)
    assert window.features.stages.list.isVisible() and not window.features.stages.list.verticalScrollBar().isVisible()
    assert (icon_of("warp")[..., 3] > 0).all()
    assert icon_of("read")[..., :3].mean() > 150


def test_labels_of_nested_outlines_do_not_overlap(qapp):
    nested = [Shape(100 + inset + UNIT_SQUARE[None] * 300, "rejected", label="no grid inside") for inset in range(6)]
    drawing = Drawing(Sheet(np.zeros((500, 500), np.uint8), tuple(nested)))
    boxes = [box for _, box in drawing.label_boxes(QFontMetrics(qapp.font()), QTransform())]
    assert len(boxes) == 6
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_in_a_drag_the_thumbnails_follow_the_board_a_little_later(qtbot, window):
    session = window.session
    session.selection.show_stage("blur")
    row = window.features.stages.list.item(session.pages.index("threshold"))
    before = row.icon().pixmap(48).toImage()
    session.editor.drag_to("threshold.offset", session.shown.trace.value("threshold.offset") + 8)
    window.settle()
    qtbot.waitUntil(lambda: row.icon().pixmap(48).toImage() != before, timeout=60_000)
    assert session.editor.dragging
