"""Telling tiles from the table, and both from whatever hides them."""
