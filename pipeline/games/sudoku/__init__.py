"""Sudoku: its stages, rules, solver and text forms."""
