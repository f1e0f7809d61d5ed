"""Why the solver says what it does: its search, step by step, and the givens to blame."""

from contextlib import suppress
from itertools import islice

from pipeline.core.sentences import count_of, name_position
from pipeline.core.views import Move, Replay
from pipeline.games.sudoku.rules.alphabets import Alphabet
from pipeline.games.sudoku.rules.units import Box, Grid, name_unit, units
from pipeline.games.sudoku.solving.dancing_links import OutOfBudgetError
from pipeline.games.sudoku.solving.solver import candidates, exact_cover, missing_from, solve_grid

MOST_RECORDED = 3000  # steps
_BLAME_WORK, _BLAME_STEPS = 40_000, 1500  # in all, as cells and steps; and for one solve


def record_search(givens: Grid, box: Box, alphabet: Alphabet) -> Replay:
    """Dancing links on the whole puzzle, with no singles filled in first, up to its second solution."""
    size = len(alphabet)
    links, options = exact_cover(givens, candidates(givens, box), box)
    blanks = [divmod(cell, size) for cell, value in enumerate(givens) if not value]
    needs = [(f"{name_position(p).capitalize()} needs a symbol", [p]) for p in blanks] + [
        (
            f"{name_unit(index, size).capitalize()} needs its {alphabet[value - 1]}",
            [divmod(cell, size) for cell in unit],
        )
        for index, unit in enumerate(units(box))
        for value in missing_from(unit, givens)
    ]
    moves: list[Move] = []

    def observe(depth: int, constraint: int, choices: list[int], tried: int) -> None:
        need, region = needs[constraint]
        listed = tuple((divmod(options[choice][0], size), alphabet[options[choice][1] - 1]) for choice in choices)
        position, token = listed[choices.index(tried)]
        undone = moves[-1].depth + 1 - depth if moves else 0
        back = f"Back {count_of(undone, 'step')}. " if undone else ""
        how = "it is forced" if len(choices) == 1 else f"guess {choices.index(tried) + 1}"
        sentence = (
            f"{back}{need}, with {count_of(len(choices), 'option')}: {token} at {name_position(position)}, {how}."
        )
        moves.append(Move(depth, position, token, listed, tuple(region), sentence))

    with suppress(OutOfBudgetError):
        found = len(list(islice(links.covers(MOST_RECORDED, observer=observe), 2)))
        return Replay(
            tuple(moves), ("No solution.", "One solution, and no other.", "A second solution was found.")[found]
        )
    return Replay(tuple(moves), f"The recording stops at {MOST_RECORDED:,} steps.")


def blame(givens: Grid, box: Box) -> list[int]:
    """Of givens with no solution, a few that can't all be right. Each is dropped if the rest still have none."""
    kept, work = list(givens), 0
    for cell in [cell for cell, value in enumerate(givens) if value]:
        if work > _BLAME_WORK:
            break
        kept[cell] = 0
        solved = solve_grid(kept, box, _BLAME_STEPS)
        kept[cell], work = givens[cell] * (solved.verdict != "none"), work + solved.steps + len(kept)
    return [cell for cell, value in enumerate(kept) if value]
