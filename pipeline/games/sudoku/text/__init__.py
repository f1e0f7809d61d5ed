"""Puzzles as text and as clean drawings."""
