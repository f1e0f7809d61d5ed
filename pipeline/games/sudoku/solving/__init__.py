"""Solving a grid, and letting the rules choose among readings of one."""
