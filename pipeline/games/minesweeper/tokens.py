"""What a Minesweeper cell can be."""

HIDDEN, FLAG, QUESTION, MINE, WRONG_FLAG = "e", "b", "?", "*", "x"
NUMBERS = tuple("012345678")
TOKENS = (HIDDEN, *NUMBERS, FLAG, QUESTION, MINE, WRONG_FLAG)
UNOPENED = (HIDDEN, FLAG, QUESTION)  # A flag is only the player's opinion.
CLASSES = (*TOKENS, "other")  # the classifier's; the last is for what no game would show
SIDE = 24  # of a crop for the classifier
