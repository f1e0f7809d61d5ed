"""The tabs under the board."""

from PySide6.QtWidgets import QTabWidget, QWidget

from inspector.session.selection import Selection


class SideTabs(QTabWidget):
    """A stage's settings or a cell's details: whichever of the two was selected last."""

    def __init__(self, selection: Selection, settings: QWidget, details: QWidget) -> None:
        super().__init__()
        self.setAccessibleName("Details")
        self._selection = selection
        self._settings = settings
        self._details = details
        self.addTab(settings, "Settings")
        self.addTab(details, "Cell")
        selection.stage_changed.connect(self._follow_stage)
        selection.cell_changed.connect(self._follow_cell)

    def _follow_stage(self) -> None:
        if self.currentWidget() is self._details:  # A tab that a feature has added stays open.
            self.setCurrentWidget(self._settings)

    def _follow_cell(self) -> None:
        if self._selection.cell is None:
            self._follow_stage()
        else:
            self.setCurrentWidget(self._details)
