"""What a Sudoku is: its units and its symbols."""
