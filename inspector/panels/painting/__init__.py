"""Painting views with Qt, the same way in a thumbnail, in the overview and on the canvas."""
