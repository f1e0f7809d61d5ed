"""A widget for each kind of view."""
