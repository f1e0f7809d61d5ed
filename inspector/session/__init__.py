"""The state that the panels share, with a signal for each change. No widgets."""
