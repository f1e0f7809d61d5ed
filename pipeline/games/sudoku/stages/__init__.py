"""Sudoku's stages, in the order that `pipeline.games.sudoku.game` lists them, each with the modules that serve it.

blur
threshold
outline       candidates
warp
lines
projections   box_lines
cells
read          chances, pose, entries
solve         objections, assembly, ranking, messages, solve_views
"""
