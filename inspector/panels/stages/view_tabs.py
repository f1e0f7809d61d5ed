"""The tabs above the stage's picture."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabBar


class ViewTabs(QTabBar):
    """A tab for each of a stage's views. Only the user's own choice emits `currentChanged`."""

    def __init__(self) -> None:
        super().__init__(expanding=False, drawBase=False)
        self.setAccessibleName("Views of this stage")

    def display(self, titles: Sequence[str], current: int) -> None:
        present = [self.tabText(index) for index in range(self.count())]
        with QSignalBlocker(self):
            if list(titles) != present:
                while self.count():
                    self.removeTab(0)
                for title in titles:
                    self.addTab(title)
            self.setCurrentIndex(current)
        self.setVisible(bool(titles))
