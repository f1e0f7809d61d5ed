"""Beacon Patrol: from a photo of the table to the score."""
