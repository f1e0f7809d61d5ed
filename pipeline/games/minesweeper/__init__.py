"""Minesweeper: from a screenshot to the matrix, and what follows from it."""
