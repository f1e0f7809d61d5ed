"""What the controls for all kinds of parameter have in common."""

from PySide6.QtWidgets import QHBoxLayout, QLabel, QToolButton, QVBoxLayout, QWidget

from inspector.session.session import Session
from inspector.window.widgets import configured, plain_label, set_bold
from pipeline.core.parameters import AUTO, Parameter, Value


def title_of(key: str) -> str:
    """A setting's name for people: "Least ink" for "cells.least_ink"."""
    _, _, name = key.partition(".")
    return name.replace("_", " ").capitalize()


class Control(QWidget):
    """A heading with the setting's name, Sweep and Reset, and a line of help. Subclasses add what edits it."""

    def __init__(self, session: Session, key: str, parameter: Parameter) -> None:
        super().__init__()
        self._session = session
        self._editor = session.editor
        self.key = key
        self.parameter = parameter
        self.title = title_of(key)
        self._name = configured(QLabel(self.title), toolTip=key)
        self._automatic = plain_label(small=True)
        self.sweep = self._tool_button("Sweep", "See this stage at a series of values")
        self.reset = self._tool_button("Reset", f"Back to {AUTO if parameter.automatic else parameter.default}")
        self.reset.clicked.connect(lambda: self._editor.set(key, None))
        self._lay_out()

    def _tool_button(self, text: str, tip: str) -> QToolButton:
        return configured(QToolButton(autoRaise=True), text=text, toolTip=tip, accessibleName=f"{text} {self.title}")

    def _lay_out(self) -> None:
        self._heading = QHBoxLayout()
        self._heading.setSpacing(3)
        self._heading.addWidget(self._name, stretch=1)
        for widget in (self._automatic, self.sweep, self.reset):
            self._heading.addWidget(widget)
        self._help = plain_label(self.parameter.help, small=True)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 6)
        self._column.setSpacing(1)
        self._column.addLayout(self._heading)
        self._column.addWidget(self._help)

    def _add_to_heading(self, widget: QWidget) -> None:
        self._heading.insertWidget(self._heading.indexOf(self.sweep), widget)

    def _add_row(self, *widgets: QWidget) -> None:
        """Add a row of widgets above the help."""
        row = QHBoxLayout()
        for widget in widgets:
            row.addWidget(widget)
        self._column.insertLayout(self._column.indexOf(self._help), row)

    def refresh(self) -> None:
        pinned = self.key in self._editor.now.settings
        self.reset.setEnabled(pinned)
        self._automatic.setText(AUTO if self.parameter.automatic and not pinned else "")
        set_bold(self._name, pinned)
        self._display(self._value(), pinned)

    def _value(self) -> Value | None:
        """The user's, or else the default, or else what the run on screen chose."""
        value = self._editor.now.settings.get(self.key, self.parameter.default)
        shown = self._session.shown
        if value is None and shown and self.key in shown.trace.game.parameters:
            return shown.trace.value(self.key)
        return value

    def _display(self, value: Value | None, pinned: bool) -> None:
        """Show a value without that counting as an edit. It is `pinned` if the user has set it."""
        raise NotImplementedError
