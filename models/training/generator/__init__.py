"""A seeded generator of whole boards, for training, tests and the bundled samples.

A Sudoku's picture is made in steps, which `scene` strings together: a `sheet` says what is written and a `style` how
it looks; `board` draws it on a page; `pose` lays the page in the picture; and `camera` lights and degrades it.
Minesweeper starts from `minefields` and `mine_cells`, and `mine_scenes` puts a board on a screen.

The tests and samples rest on what each seed draws, so any change to the order of the random draws changes them.
The ranges of the draws are wide on purpose, and stand where they are used. A "roll" is a draw from 0 to 1 that
chooses among several cases.
"""
