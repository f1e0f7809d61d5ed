"""Sudoku's stages, in the order that `pipeline.games.sudoku.game` lists them, each with the modules that serve it.

enhance
blur
threshold
outline       candidates, completion, extent
warp
lines
projections   box_lines
cells
visibility
read          chances, pose, entries, taught, examples
rules         all of variants/
solve         objections, assembly, concerns, solve_views
"""
