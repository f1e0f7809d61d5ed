"""For the solve stage: what a person should know about a board before trusting it."""

from collections.abc import Sequence

import numpy as np

from pipeline.core.arrays import Floats, Ints, Position, positions_where
from pipeline.core.concerns import Concern
from pipeline.core.sentences import count_of, join_words, list_positions
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.rules.candidates import clashes, excess_of_sums, repeats
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Box, box_name, boxes_of
from pipeline.games.sudoku.solving.decide import Decision
from pipeline.games.sudoku.solving.player import LIKELY
from pipeline.games.sudoku.solving.solver import FOR_PICTURE, solve_grid
from pipeline.games.sudoku.stages.read import Symbols
from pipeline.games.sudoku.stages.variants.printed import PrintedRules
from pipeline.grid.cells import Cells
from pipeline.grid.visibility import Sides

_ENTRIES_ARE_NO_GIVENS = (
    "The print alone has several solutions, so the entries can't be checked. A given may be hidden or taken for an "
    "entry, or the puzzle may have rules that Gridlens does not know."
)
_A_MISSED_GIVEN = "It has several solutions, so a given may have been missed."
_UNKNOWN_RULES = (
    "It has several solutions, though its symbols are clear. It may have rules that Gridlens does not know, "
    "or lack a given."
)

SHAKEN = Concern("no_answer", (), "The picture is shaken, so one symbol can pass for another. Take it again.")
NOT_UPRIGHT = Concern("pose", (), "The symbols do not look upright.")

_SIGN_OF_A_PLAYER = 0.3  # A board with no entry may yet have been written on, if two givens have this chance of it.
_OVERSTATED = 2.5  # A given with a chance of up to 0.2 of being an entry turns out to be one in about 6% of cases.
_MOST_UNSEEN = 0.6  # With more of its cells unseen, too little is left to tell that it is a Sudoku.
_CELLS_PER_SYMBOL = 12  # A grid with more cells than this for each symbol is as good as empty,
_CELLS_PER_SYMBOL_UNBOXED = 5  # and one without box lines must be as full as the sparsest puzzles.
_LEAST_LEGIBLE = 0.6  # With less, the cells are cut in the wrong places or hold something else.
_CLASHES_UNBOXED = 0.5  # The share of the allowed clashes that is left to a grid without box lines.
_PLAINLY_LEGIBLE = 0.9  # With more, the cells are surely cut in the right places.
_SMALLEST_SIZE = 4
_USUAL_SIZE = 9  # A smaller table of numbers may well be free of clashes by chance.


def about_the_rules(
    board: SudokuBoard, decision: Decision, at_fault: Sequence[Position], doubt: float, all_rules_seen: bool = True
) -> list[Concern]:
    """What the solver makes of the givens. `at_fault` are a person's corrections that spoil them."""
    if at_fault:
        message = f"It has no solution with what you typed at {list_positions(at_fault)}"
        return [Concern("wrong_correction", tuple(at_fault), message)]
    if board.verdict == "conflict":
        clashing = tuple(divmod(cell, len(board.cells)) for cell in decision.solved.clashes)
        what = "Symbols clash" if repeats(decision.givens, board.rules) else "A cage can't make its sum"
        return [Concern("broken_rule", clashing, f"{what} at {list_positions(clashing)}")]
    if board.verdict == "none":
        return [Concern("broken_rule", (), _why_no_solution(board))]
    if board.unseen and board.verdict != "unique":
        return [Concern("unsure_answer", (), "What can be seen does not settle the solution.")]
    if not all_rules_seen and board.verdict != "unique":
        return [Concern("no_answer", (), "What could be read does not settle the solution.")]
    if board.verdict == "gave_up":
        return [Concern("no_answer", (), "The solver gave up: the search is too large.")]
    if board.verdict == "several" and decision.has_entries:
        return [Concern("several_answers", (), _ENTRIES_ARE_NO_GIVENS)]
    if board.verdict == "several":
        return [Concern("several_answers", (), _A_MISSED_GIVEN if board.doubtful else _UNKNOWN_RULES)]
    is_finished = decision.values == decision.solution  # Then the entries bear the givens out.
    if not is_finished and (decision.agreement < doubt or _rests_on_doubtful_givens(board, decision)):
        message = "No solution is shown, since it would rest on givens that are hard to read."
        return [Concern("unsure_answer", tuple(divmod(cell, len(board.cells)) for cell in decision.rests_on), message)]
    if board.mistakes:
        wrong_entries = count_of(len(board.mistakes), "wrong entry", "wrong entries")
        return [Concern("mistake", board.mistakes, f"{wrong_entries}: {list_positions(board.mistakes)}")]
    return []


def _rests_on_doubtful_givens(board: SudokuBoard, decision: Decision) -> bool:
    size = len(board.cells)
    sure = tuple(0 if divmod(cell, size) in board.doubtful else value for cell, value in enumerate(decision.givens))
    return sure != decision.givens and solve_grid(sure, board.rules, FOR_PICTURE).verdict != "unique"


def _why_no_solution(board: SudokuBoard) -> str:
    if excess := excess_of_sums(board.rules):
        total = sum(cage.sum for cage in board.cages or ())
        return f"It has no solution, since its sums add up to {total}, and not to {total - excess}."
    suspect = "a symbol or a rule" if board.variants else "a symbol"
    return f"It has no solution, so {suspect} may be misread or wrong."


def about_the_entries(decision: Decision, entry: Floats, size: int, doubt: float) -> list[Concern]:
    """The symbols that could as well be the other kind: a given for an entry, or an entry for a given."""
    is_given = np.not_equal(decision.givens, 0)
    is_written = np.not_equal(decision.values, 0)
    is_one_hand = (entry[is_given] > LIKELY).any()  # Then entries count as givens.
    has_player = decision.has_entries or (entry[is_given] > _SIGN_OF_A_PLAYER).sum() > 1
    is_unsure = is_written & (np.where(is_given, 1 - entry / _OVERSTATED, entry) < doubt)
    unsure = positions_where(is_unsure.reshape(size, size))
    if is_one_hand or not has_player or not unsure:
        return []
    return [Concern("given_or_entry", unsure, f"Could be a given or an entry: {list_positions(unsure)}")]


def about_the_alphabet(board: SudokuBoard, symbols: Symbols) -> list[Concern]:
    """The symbols that the board shows nowhere: they may have been taken for others, or not be the puzzle's at all."""
    unshown = [symbol for symbol in symbols.alphabet if not any(symbol in row for row in board.cells)]
    if untaught := [symbol for symbol in unshown if symbol in symbols.untaught]:
        message = (
            f"The examples lack {join_words(untaught)}, which may have been taken for another symbol. "
            "Type one in, or teach a picture that has it."
        )
        return [Concern("unsure_answer", (), message)]
    if board.solution and len(unshown) == len(symbols.open_symbols) == 1:
        message = f"It shows no {unshown[0]}, so that may stand for {symbols.open_symbols[0]}. Set the alphabet."
        return [Concern("alphabet", (), message)]
    return []


def about_the_layout(board: SudokuBoard, boxed: bool, line_may_be_lost: bool, unchecked: Sides) -> list[Concern]:
    """Whether the board may have another size or place. It may go on beyond the `unchecked` sides.

    Lines that show the boxes bear a layout out. So does a solution that needed no help, if all sides are in view.
    """
    if boxed and not line_may_be_lost:
        return []
    if any(unchecked):
        message = f"The board may go on beyond the picture's edge at its {join_words(unchecked.names)}. Show all of it."
        return [Concern("layout", (), message)]
    if board.solution and not (board.repaired and board.doubtful):
        return []
    if boxed:
        return [Concern("layout", (), "A line strays too far to be followed. Flatten the page.")]
    if board.box is None:
        return [Concern("layout", (), "The lines do not bear out its regions.")]
    return [Concern("layout", (), f"The lines show no boxes of {box_name(board.box)}.")]


# For the solve stage: reasons to say that a grid is no Sudoku. Each is part of a sentence, or empty if there is none.
#
# A grid without box lines could be any table, so it must look the more like a Sudoku.


def refusal(size: int, objection: str) -> Concern:
    return Concern("other_game", (), f"The {size}x{size} grid is no Sudoku: {objection}.")


def objection_to_symbols(symbols: Symbols, cells: Cells, printed: PrintedRules, most_clashes: float) -> str:
    """What speaks against a grid before it is solved."""
    objection = _first_objection(symbols, cells, printed, most_clashes)
    if objection and not symbols.upright:  # Then that is the likelier cause.
        return "its symbols are not upright"
    return objection


def objection_to_board(board: SudokuBoard, printed: PrintedRules) -> str:
    """What speaks against a grid once the solver has had its turn."""
    adds_up = printed.cages is not None and printed.cages.add_up  # Any small drawings may pass for a few sums.
    if printed.cages and not adds_up and board.verdict != "unique" and len(board.cells) <= _SMALLEST_SIZE:
        return "its cages do not add up"  # One line each way is little to go by.
    if board.verdict == "unique" or printed.boxed or adds_up or len(board.cells) >= _USUAL_SIZE:
        return ""
    return "it has neither box lines nor one solution"


def clash_share(values: Ints, rules: Rules) -> float:
    """The share of a grid's symbols that clash with another."""
    symbol_count = int(np.count_nonzero(values))
    return len(clashes(values.tolist(), rules)) / max(symbol_count, 1)


def clash_plainly(symbols: Symbols, printed: PrintedRules, most_clashes: float) -> bool:
    """Whether its symbols are so clear, and clash so much, that no other look could make it a Sudoku."""
    values = symbols.by_cell.argmax(axis=1)
    are_clear = symbols.legible > _PLAINLY_LEGIBLE and symbols.upright
    return are_clear and clash_share(values, Rules.of_unknown_regions(printed.rules.size)) > most_clashes


def other_boxes(symbols: Symbols, printed: PrintedRules, most_clashes: float) -> list[Box]:
    """Where the lines show no boxes: the other shape in which its symbols clash least, if that could be a Sudoku's."""
    rules = printed.rules
    values = symbols.by_cell.argmax(axis=1)
    if printed.boxed or not (printed.cages or np.count_nonzero(values) >= _fewest_symbols(rules.size, boxed=False)):
        return []
    shares = {box: clash_share(values, Rules.of_box(box)) for box in boxes_of(rules.size) if box != rules.box}
    return [box for box in sorted(shares, key=shares.__getitem__)[:1] if shares[box] <= most_clashes * _CLASHES_UNBOXED]


def _first_objection(symbols: Symbols, cells: Cells, printed: PrintedRules, most_clashes: float) -> str:
    visibility = symbols.visibility
    if visibility.unseen.mean() > _MOST_UNSEEN:
        where = "lies outside the picture" if visibility.outside.sum() > visibility.covered.sum() else "seems covered"
        return f"too much of it {where}"

    if printed.cages:  # They show what it is, and it needs no symbol.
        return ""

    values = symbols.by_cell.argmax(axis=1)
    symbol_count = int(np.count_nonzero(values))
    if symbol_count < _fewest_symbols(cells.size, printed.boxed) * (1 - visibility.unseen.mean()):
        return f"it holds {count_of(symbol_count, 'symbol')}"

    if symbols.legible < _LEAST_LEGIBLE:
        return f"only {symbols.legible:.0%} of its symbols are legible"

    in_print = np.where(symbols.entry.ravel() > LIKELY, 0, values)  # A player may write anything.
    has_print = printed.boxed and np.count_nonzero(in_print) >= _fewest_symbols(cells.size, boxed=False)
    clashing = clash_share(in_print if has_print else values, printed.rules)
    allowed = most_clashes if printed.boxed else most_clashes * _CLASHES_UNBOXED
    if clashing > allowed:
        return f"{clashing:.0%} of its symbols clash"
    return ""


def _fewest_symbols(size: int, boxed: bool) -> int:
    """Never under size - 1: two symbols that no given shows could be swapped in any solution."""
    cells_per_symbol = _CELLS_PER_SYMBOL if boxed else _CELLS_PER_SYMBOL_UNBOXED
    return max(size - 1, size * size // cells_per_symbol)
