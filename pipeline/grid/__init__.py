"""One grid for all games: finding it, cutting its cells, scoring them, and making the reading.

    picture -> find -> Grid -> Cells -> visibility -> classify -> CellScores -> a game's rules -> assemble -> Reading

`game.py` lists the stages in the order in which they run, and `retries.py` what to try when they fall short.
"""
