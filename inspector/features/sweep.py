"""One stage at a series of values of a setting, side by side."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QVBoxLayout

from inspector.features.trials import trial_of, variations
from inspector.jobs.background import Background
from inspector.panels.painting.images import to_icon
from inspector.state.runs import Shown
from inspector.window.widgets import plain_label
from inspector.window.workbench import Workbench
from pipeline.core.parameters import Value, title_of
from pipeline.tuning.processes import Mapper
from pipeline.tuning.trials import Preview, Tried, try_out
from pipeline.tuning.values import series

_COLUMNS = 4
_ROWS = 2
_VALUES = _COLUMNS * _ROWS
# In pixels.
_PICTURE_SIDE = 250
_TILE = QSize(_PICTURE_SIDE + 12, _PICTURE_SIDE + 30)
_BETWEEN_TILES = QSize(4, 4)
_ROUND_THE_TILES = QSize(50, 60)


class Sweep(QDialog):
    """A tile for each value. A click on one takes it."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._session = bench.session
        self._key = ""
        self._values: list[Value] = []
        self.background = Background(self)
        self.tiles = _tile_list()
        layout = QVBoxLayout(self)
        layout.addWidget(plain_label("Click a picture, or press Enter on it, to take its value."))
        layout.addWidget(self.tiles)
        self.resize(QSize(_COLUMNS * _TILE.width(), _ROWS * _TILE.height()) + _ROUND_THE_TILES)
        self.tiles.itemClicked.connect(self._take)
        self.tiles.itemActivated.connect(self._take)
        self.background.yielded.connect(self._fill_tile)
        self.finished.connect(self.background.cancel)
        bench.settings.sweep_asked.connect(self.sweep)
        bench.closing.connect(self.background.close)
        bench.menus.add("Tune", "S&weep the Focused Setting", self._sweep_focused, "Ctrl+E", when=self._sweepable)

    def sweep(self, key: str) -> None:
        """Open the sweep of a setting: a tile for each value, filled in as its trial ends."""
        shown = self._sweepable()
        if shown is None:
            self._bench.status.tell("A sweep needs a still picture whose solution is not hidden.")
            return
        stage, _, _ = key.partition(".")
        self._key = key
        self._values = series(shown.trace.game.parameters[key], _VALUES)
        self.setWindowTitle(f"Sweep: {stage}, {title_of(key).lower()}")
        self.tiles.clear()
        for value in self._values:
            item = QListWidgetItem(f"{value} …", self.tiles)
            item.setSizeHint(_TILE - _BETWEEN_TILES)
        self._try_values(shown, self._preview_of(stage))
        self.show()

    def _sweepable(self) -> Shown | None:
        shown = self._session.shown
        return shown if shown and shown.subject.is_still_picture and not shown.concealed else None

    def _sweep_focused(self) -> None:
        """The setting that has the keyboard, or else the first one on show."""
        controls = self._bench.settings.controls.values()
        on_show = [control for control in controls if control.isVisible() and series(control.parameter, _VALUES)]
        focus = self._bench.focusWidget()
        focused = [control for control in on_show if focus and control.isAncestorOf(focus)]
        if candidates := focused or on_show:
            self.sweep(candidates[0].key)

    def _preview_of(self, stage: str) -> Preview:
        """The view on screen if it is of this stage, and otherwise the stage's first."""
        selection = self._session.selection
        view = selection.view_index if selection.stage == stage else 0
        return Preview(stage, view, side=round(_PICTURE_SIDE * self.devicePixelRatioF()))

    def _try_values(self, shown: Shown, preview: Preview) -> None:
        changes = [(self._key, value) for value in self._values]

        def task(each: Mapper[Tried]) -> Iterator[tuple[int, Tried]]:
            trial = trial_of(shown, self._bench.labels, self.background)
            trial = replace(trial, preview=preview, held=shown.guessed)
            return enumerate(each(try_out, variations(trial, changes)))

        self.background.start(task)

    def _fill_tile(self, result: tuple[int, Tried]) -> None:
        index, tried = result
        outcome = "✓ reads" if tried.right else "✗ " + tried.status.replace("_", " ")
        item = self.tiles.item(index)
        item.setText(f"{self._values[index]}   {outcome}")
        item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, tried.message)
        if tried.preview is not None:
            item.setIcon(to_icon(tried.preview))

    def _take(self, item: QListWidgetItem) -> None:
        self._session.editor.set(self._key, self._values[self.tiles.row(item)])
        self.accept()


def _tile_list() -> QListWidget:
    tiles = QListWidget()
    tiles.setAccessibleName("Values")
    tiles.setIconSize(QSize(_PICTURE_SIDE, _PICTURE_SIDE))
    tiles.setViewMode(QListWidget.ViewMode.IconMode)
    tiles.setMovement(QListWidget.Movement.Static)
    tiles.setResizeMode(QListWidget.ResizeMode.Adjust)
    tiles.setGridSize(_TILE)
    return tiles
