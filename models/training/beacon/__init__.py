"""Drawn games of Beacon Patrol, and the fitting of its confidence to them."""
