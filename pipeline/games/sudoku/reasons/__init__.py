"""The account of Sudoku's decisions, for people. No reading depends on anything here."""
