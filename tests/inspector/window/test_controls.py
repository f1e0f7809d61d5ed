"""The settings must fit, and must not mislead."""

from PySide6.QtWidgets import QApplication

from inspector.features.tuning.controls import SliderControl
from inspector.jobs.service import Jobs
from inspector.session.session import Session
from inspector.state.snapshot import Snapshot
from pipeline.core.runner import why_idle
from pipeline.registry import GAMES
from tests.inspector.mouse import lay_out


def test_every_stages_controls_fit_without_scrolling(window):
    assert window.features.rescue.overrides.lists["projections.size"].caption == "Size: 9"
    box = window.features.rescue.overrides.lists["projections.box"]
    box.resize(box.minimumSizeHint())
    assert box.text_that_fits() == "3x3"
    assert window.frame.side.width() < 0.36 * window.width()
    for stage in window.session.shown.trace.game.stages:
        window.session.selection.show_stage(stage.name)
        lay_out(window.features.tuning.settings)
        words = window.features.tuning.settings.groups[stage.name].help
        assert words.height() >= words.heightForWidth(words.width()), stage.name
        assert window.features.tuning.settings.verticalScrollBar().maximum() == 0, stage.name
        assert window.features.tuning.settings.widget().width() <= window.features.tuning.settings.viewport().width()


def test_a_run_that_reads_the_same_board_does_not_repaint_it(window, monkeypatch):
    QApplication.processEvents()
    painted = []
    monkeypatch.setattr(window.features.correcting.board, "paint_cell", lambda *cell: painted.append(cell))
    window.session.editor.set("threshold.offset", 6.0)
    window.settle()
    QApplication.processEvents()
    assert window.session.shown.trace.value("threshold.offset") == 6 and not painted


def test_what_the_finder_leaves_idle_is_greyed_out_with_the_reason(window):
    def greyed_out(stage):
        window.session.selection.show_stage(stage)
        controls = [
            control for key, control in window.features.tuning.settings.controls.items() if key.startswith(stage)
        ]
        return [control.title for control in controls if not control.sweep.isEnabled()]

    assert greyed_out("threshold") == ["Finder size", "Certainty", "Complete"] and greyed_out("lines") == []
    window.session.editor.set("threshold.method", "learned")
    window.settle()
    assert greyed_out("threshold") == ["Window", "Offset"]
    assert (
        "Window and Offset have no effect: the learned finder"
        in window.features.tuning.settings.groups["threshold"].note.text()
    )
    assert greyed_out("lines") == ["Thickness", "Contrast", "Ideal"]
    assert "the learned finder runs again" in window.features.tuning.settings.groups["lines"].note.text()
    assert "finder's drawing" in window.features.stages.pane.view.legend


def test_a_slider_that_a_fallback_left_idle_acts_when_it_is_moved(window):
    window.session.selection.show_stage("threshold")
    control = window.features.tuning.settings.controls["threshold.window"]
    window.session.editor.change(settings={"threshold.offset": 40.0, "threshold.window": 3})
    window.settle()
    assert window.session.shown.guessed["threshold.method"] == "learned"
    assert control.idle_because and control.slider.isEnabled()
    assert f"read {window.session.subject.name} another way" in window.status.remark.text()
    control.slider.setValue(1)
    window.settle()
    assert (window.session.shown.trace.value("threshold.method"), control.idle_because) == ("dark", "")


def test_moving_a_slider_turns_to_a_view_that_it_changes(window):
    shown = window.session.shown
    for key, parameter in shown.trace.game.parameters.items():
        titles = shown.views[key.partition(".")[0]].titles
        assert why_idle(shown.trace, key) or not parameter.seen_in or set(parameter.seen_in) & set(titles), key

    window.session.selection.show_stage("cells")

    def view_after_moving(key):
        slider = window.features.tuning.settings.controls[key].slider
        slider.setValue(slider.value() - 1)
        window.settle()
        return window.features.stages.pane.view.title

    assert view_after_moving("cells.evenness") == "Cleaned"
    window.features.stages.pane.tabs.setCurrentIndex(1)
    assert view_after_moving("cells.margin") == "Crops"
    assert view_after_moving("cells.reach") == "Outlines"


def test_an_automatic_number_that_nothing_chose_is_unknown_and_its_least_value_can_be_typed(qtbot):
    session = Session(None, Jobs(), Snapshot())
    control = SliderControl(session, "solve.mines", GAMES["minesweeper"].parameters["solve.mines"])
    qtbot.addWidget(control)
    control.refresh()
    assert control.number.text() == "unknown"
    control.number.selectAll()
    qtbot.keyClicks(control.number, "1\r")
    assert (control.number.text(), session.editor.now.settings) == ("1", {"solve.mines": 1})
