"""What a Minesweeper cell can be. An array that is called a board holds indexes into TOKENS."""

HIDDEN = "e"
FLAG = "b"
QUESTION = "?"
MINE = "*"
WRONG_FLAG = "x"  # shown when the game is lost
NUMBERS = tuple("012345678")
ZERO = NUMBERS[0]

TOKENS = (HIDDEN, *NUMBERS, FLAG, QUESTION, MINE, WRONG_FLAG)  # The classifier was trained with this order.
INDEX = {token: index for index, token in enumerate(TOKENS)}

UNOPENED = (HIDDEN, FLAG, QUESTION)  # A flag is only the player's opinion.
BLANK_INDEXES = [INDEX[HIDDEN], INDEX[ZERO]]  # the two kinds of cell that show no symbol
DIGIT_INDEXES = [INDEX[number] for number in NUMBERS[1:]]  # the numbers that show one
