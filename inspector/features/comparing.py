"""Pinning a run, to see what a change does."""

from PySide6.QtCore import QObject

from inspector.state.runs import Shown
from inspector.window.widgets import plain_label
from inspector.window.workbench import Workbench
from pipeline.core.sentences import count_of, name_position
from pipeline.tuning.compare import changed_cells, first_difference

_CELLS_NAMED = 4


class Comparing(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._session = bench, bench.session
        self.summary = plain_label()
        self.summary.hide()
        bench.add_above_pages(self.summary)
        self._pin = bench.menus.add("Tune", "&Pin to Compare", self._toggle, "Ctrl+D", when=self._still, checkable=True)
        bench.session.ran.connect(self._refresh)

    def _still(self) -> bool:
        return bool(self._session.shown and not self._session.shown.subject.live)

    def _toggle(self) -> None:
        self._bench.pane.pin(self._session.shown if self._pin.isChecked() else None)
        self._refresh()

    def _refresh(self) -> None:
        pinned, shown = self._bench.pane.pinned, self._session.shown
        if pinned and shown and pinned.subject is not shown.subject:
            self._pin.setChecked(False)
            self._bench.pane.pin(pinned := None)
        self.summary.setVisible(pinned is not None)
        self._bench.result.board.ring(())
        if pinned and shown:
            self.summary.setText(
                f"Pinned run on the left of the wipe, this one on the right. {self._describe(pinned, shown)}"
            )

    def _describe(self, pinned: Shown, shown: Shown) -> str:
        if (stage := first_difference(pinned.trace, shown.trace)) is None:
            return "They are the same so far."
        if not (pinned.reading and shown.reading):
            return f"They first differ at {stage}. Pinned: {pinned.trace.message}"
        changed = changed_cells(pinned.reading, shown.reading)
        self._bench.result.board.ring(changed)
        named = [f"{name_position(p)}: {was} → {shown.reading.cells[p].token}" for p, was in changed.items()]
        details = f", ringed on the board ({'; '.join(named[:_CELLS_NAMED])})" if named else ""
        return f"They first differ at {stage}. {count_of(len(changed), 'cell')} changed{details}."
