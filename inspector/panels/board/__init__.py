"""The board as it was read, and what is said of it and of its cells."""
