"""The settings, with one control for each kind of parameter."""
