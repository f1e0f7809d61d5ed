"""A game in progress, and hints for it."""
