"""Judging settings: on one picture, against another run, and over a labelled folder."""
