"""How the inspector's panels are arranged."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QSplitter, QWidget

# In pixels, at the window's usual size.
_COLUMN_WIDTHS = [165, 805, 370]
_SIDE_HEIGHTS = [350, 280]


class InspectPage(QSplitter):
    """Three columns: the list of stages, the selected stage, and the result above the tabs."""

    def __init__(self, stages: QWidget, pane: QWidget, result: QWidget, tabs: QWidget) -> None:
        super().__init__(childrenCollapsible=False)
        self._side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._side.addWidget(result)
        self._side.addWidget(tabs)
        self.addWidget(stages)
        self.addWidget(pane)
        self.addWidget(self._side)
        self.setStretchFactor(self.indexOf(pane), 1)

    def reset_sizes(self) -> None:
        self.setSizes(_COLUMN_WIDTHS)
        self._side.setSizes(_SIDE_HEIGHTS)

    def save_sizes(self, preferences: QSettings) -> None:
        for key, splitter in self._splitters().items():
            preferences.setValue(key, splitter.saveState())

    def restore_sizes(self, preferences: QSettings) -> None:
        for key, splitter in self._splitters().items():
            if state := preferences.value(key):
                splitter.restoreState(state)

    def _splitters(self) -> dict[str, QSplitter]:
        return {"layout/columns": self, "layout/side": self._side}
