"""The parts of the window. They draw views and readings, and know no game."""
