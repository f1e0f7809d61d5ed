"""Sudoku's stages, in the order that `pipeline.sudoku.game` lists them."""
