"""Undo, corrections and the choice of game."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QComboBox

from inspector.window.widgets import guard
from inspector.window.workbench import Workbench
from pipeline.core.parameters import AUTO
from pipeline.registry import GAMES


class Editing:
    def __init__(self, bench: Workbench) -> None:
        self._session = session = bench.session
        menus, keys = bench.menus, QKeySequence.StandardKey
        menus.add(
            "Edit", "&Undo", lambda: bench.pages.history.undo(), keys.Undo, when=lambda: bench.pages.history.can_undo
        )
        menus.add(
            "Edit", "&Redo", lambda: bench.pages.history.redo(), keys.Redo, when=lambda: bench.pages.history.can_redo
        )
        menus["Edit"].addSeparator()
        menus.add("Edit", "&Next Cell to Check", bench.result.board.next_to_check, "F8", when=lambda: session.reading)
        menus.add("Edit", "Switch &Given and Entry", self._switch_given, "Ctrl+G", when=lambda: session.selection.cell)
        menus.add(
            "Edit", "&Forget This Correction", self._forget, "Ctrl+Backspace", when=lambda: session.selection.cell
        )
        menus.add("Edit", "Forget &All Corrections", self._forget_all, when=lambda: session.editor.now.corrections)
        menus.add("Edit", "&Turn the Board", self._turn, "Ctrl+R", when=self._can_turn)
        menus.add("Edit", "Next &Board", bench.result.next_board, "Ctrl+B", when=self._several_boards)

        self.game = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        guard(self.game, "Game")
        games = menus["Edit"].addMenu("Ga&me")
        for index, name in enumerate((AUTO, *GAMES)):
            self.game.addItem(f"Game: {name}", name)
            games.addAction(name.capitalize(), partial(self._choose_game, index))
        self.game.activated.connect(self._choose_game)
        session.ran.connect(self._show_game)

    def _switch_given(self) -> None:
        if (reading := self._session.reading) and (position := self._session.selection.cell):
            self._session.correct(position, given=reading.cells[position].entry)

    def _forget(self) -> None:
        if self._session.selection.cell:
            self._session.correct(self._session.selection.cell)

    def _forget_all(self) -> None:
        self._session.editor.edit(replace(self._session.editor.now, corrections=()))

    def _several_boards(self) -> bool:
        return bool(self._session.shown and len(self._session.shown.boards) > 1)

    def _can_turn(self) -> bool:
        return bool(self._session.shown and self._session.shown.trace.game.turn)

    def _turn(self) -> None:
        if (shown := self._session.shown) and (key := shown.trace.game.turn):
            turn = self._session.editor.now.settings.get(key, shown.trace.value(key))
            self._session.editor.set(key, (turn + 90) % 360 if isinstance(turn, int) else 90)

    def _choose_game(self, index: int) -> None:
        self._session.editor.edit(replace(self._session.editor.now, game=self.game.itemData(index)))

    def _show_game(self) -> None:
        shown = self._session.shown
        assert shown
        found = f" ({shown.trace.game.name})" if shown.reading and shown.snapshot.game == AUTO else ""
        self.game.setItemText(0, f"Game: {AUTO}{found}")
        self.game.setCurrentIndex(self.game.findData(shown.snapshot.game))
