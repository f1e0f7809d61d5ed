"""Sudoku's stages, in the order that `pipeline.games.sudoku.game` lists them."""
