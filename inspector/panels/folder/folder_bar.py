"""The film strip, with a line above it on how the folder reads."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QProgressBar, QPushButton, QVBoxLayout, QWidget

from inspector.panels.folder.film_strip import FilmStrip
from inspector.panels.folder.folder_model import FolderModel
from inspector.state.folder import FolderResults
from inspector.window.widgets import button, configured, plain_label
from pipeline.core.parameters import name_setting
from pipeline.core.sentences import count_of


class FolderBar(QWidget):
    """The film strip with the folder's controls and progress. It is hidden while no folder is open."""

    def __init__(self) -> None:
        super().__init__()
        self._results = FolderResults()
        self.model = FolderModel()
        self.strip = FilmStrip(self.model)
        self.summary = plain_label()
        self.own_settings = plain_label(small=True)
        self.own_settings.setWordWrap(False)
        self.change = button("", self._go_to_a_changed_picture)
        self.change.setToolTip(
            "What the last change of settings did to the confirmed pictures. Click for a broken one."
        )
        self.only_doubtful = QCheckBox("Only those that need a look")
        self.only_doubtful.toggled.connect(self.strip.filter)
        self.progress = configured(QProgressBar(format="%v of %m"), maximumWidth=160, accessibleName="Pictures read")
        self.cancel = QPushButton("Cancel")
        self._lay_out()
        self.hide()

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        top.addWidget(self.summary, stretch=1)
        for widget in (self.own_settings, self.change, self.only_doubtful, self.progress, self.cancel):
            top.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addLayout(top)
        layout.addWidget(self.strip)

    def display(self, results: FolderResults) -> None:
        self._results = results
        self.model.fill(results.entries)
        self.only_doubtful.setChecked(False)
        self.setVisible(bool(results.entries))

    def name_own_settings(self, keys: Sequence[str]) -> None:
        self.own_settings.setText(f"Not counted: {count_of(len(keys), 'setting')} of this picture" if keys else "")
        self.own_settings.setToolTip(f"The folder is read without {', '.join(map(name_setting, keys))}.")

    def refresh(self, reading_on: bool) -> None:
        self._show_progress(reading_on)
        self._show_summary()
        self._show_change()

    def _show_progress(self, reading_on: bool) -> None:
        entries = self._results.entries
        read = sum(entry.up_to_date for entry in entries)
        self.progress.setMaximum(len(entries))
        self.progress.setValue(read)
        self.cancel.setText("Cancel" if reading_on else "Resume")
        for widget in (self.progress, self.cancel):
            widget.setVisible(read < len(entries))

    def _show_summary(self) -> None:
        entries = self._results.entries
        doubtful = sum(entry.needs_a_look for entry in entries)
        confirmed = sum(entry.confirmed for entry in entries)
        right = sum(1 for entry in entries if entry.judged and entry.right)
        self.summary.setText(
            f"{len(entries)} pictures, {doubtful} need a look. Confirmed: {right} of {confirmed} right."
        )

    def _show_change(self) -> None:
        results = self._results
        text = f"mended {len(results.mended_rows())}, broke {len(results.broken_rows())}"
        more_to_come = any(entry.confirmed and not entry.up_to_date for entry in results.entries)
        self.change.setText(f"{text}…" if more_to_come else text)
        self.change.setVisible(any(entry.right_before is not None for entry in results.entries))

    def _go_to_a_changed_picture(self) -> None:
        rows = self._results.broken_rows() or self._results.mended_rows()
        if rows:
            self.strip.go_to_next_of(rows)
