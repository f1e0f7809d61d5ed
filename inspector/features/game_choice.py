"""Choosing which game the picture shows."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox

from inspector.window.widgets import ignore_wheel
from inspector.window.workbench import Workbench
from pipeline.core.parameters import AUTO
from pipeline.registry import GAMES


class GameChoice(QComboBox):
    """A box for the toolbar, and the same choice in the Edit menu. "auto" also says which game was found."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._session = bench.session
        self.setAccessibleName("Game")
        ignore_wheel(self)
        menu = bench.menus["Edit"].addMenu("Ga&me")
        for name in (AUTO, *GAMES):
            self.addItem(f"Game: {name}", name)
            menu.addAction(name.capitalize(), partial(self._choose, name))
        self.activated.connect(lambda index: self._choose(self.itemData(index)))
        bench.session.ran.connect(self._refresh)

    def _choose(self, name: str) -> None:
        editor = self._session.editor
        editor.edit(replace(editor.now, game=name))

    def _refresh(self) -> None:
        shown = self._session.shown
        assert shown
        automatic = f"Game: {AUTO}"
        if shown.reading and shown.snapshot.game == AUTO:
            automatic += f" ({shown.trace.game.name})"
        self.setItemText(self.findData(AUTO), automatic)
        self.setCurrentIndex(self.findData(shown.snapshot.game))
