"""Playing a Sudoku, and typing one in."""
