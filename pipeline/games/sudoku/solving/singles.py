"""Filling in what is forced, which solves most printed puzzles far quicker than a search.

A naked single is a blank with one candidate. A hidden single is a value that has one place left in a unit.
"""

from pipeline.games.sudoku.rules.candidates import Bits, only_value
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import blank_cells

_Single = tuple[int, Bits]  # a cell, and the one value that it must take; or no value, if none is left for it


def fill_singles(grid: list[int], candidates: list[Bits], rules: Rules) -> bool:
    """Fill in singles until there are none, changing both lists. False if that leads to a contradiction."""
    peers_of = rules.peers
    singles = _naked_singles(grid, candidates) or _hidden_singles(candidates, rules)
    while singles:
        cell, bit = singles.pop()
        if candidates[cell] & bit:
            grid[cell] = only_value(bit)
            candidates[cell] = 0
            for peer in peers_of[cell]:
                if candidates[peer] & bit:
                    candidates[peer] ^= bit
                    if candidates[peer].bit_count() <= 1:
                        singles.append((peer, candidates[peer]))
        elif grid[cell] != only_value(bit):  # The same single may be found twice, which does no harm.
            return False
        if not singles:
            singles = _hidden_singles(candidates, rules)
    return True


def _naked_singles(grid: list[int], candidates: list[Bits]) -> list[_Single]:
    return [(cell, candidates[cell]) for cell in blank_cells(grid) if candidates[cell].bit_count() <= 1]


def _hidden_singles(candidates: list[Bits], rules: Rules) -> list[_Single]:
    singles = []
    for unit in rules.unit_cells:
        seen = 0
        seen_again = 0
        for cell in unit:
            seen_again |= seen & candidates[cell]
            seen |= candidates[cell]
        seen_once = seen & ~seen_again
        if not seen_once:
            continue
        for cell in unit:
            only_here = candidates[cell] & seen_once
            if only_here:
                lowest_bit = only_here & -only_here  # If there are two, the other is left with no place.
                singles.append((cell, lowest_bit))
    return singles
