"""The forms that hold a whole puzzle, with its rules, on one line.

forms      the list of them, and which one a puzzle is copied in
barred     givens|regions|rules|cages
arrows     a killer's sums and arrows
jsudoku    3x3::k:...
solo       the game ids of Simon Tatham's Solo
"""
