"""The values that a blank can still take.

A set of values is held as the bits of an int, with value v as bit v. Bit 0 is never set.
"""

from collections.abc import Iterable, Sequence

from pipeline.games.sudoku.rules.rules import Rules

Bits = int  # a set of values


def bit_of(value: int) -> Bits:
    return 1 << value


def bits_of(values: Iterable[int]) -> Bits:
    bits = 0
    for value in values:
        bits |= bit_of(value)
    return bits


def only_value(bits: Bits) -> int:
    """The value in a set of one."""
    return bits.bit_length() - 1


def values_in(bits: Bits) -> list[int]:
    return [value for value in range(1, bits.bit_length()) if bits >> value & 1]


def candidates(grid: Sequence[int], rules: Rules) -> list[Bits]:
    """For each blank, the values that no peer has. A filled cell has none."""
    every_value = bit_of(rules.size + 1) - bit_of(1)
    found = [0 if value else every_value for value in grid]
    for group in rules.groups:
        used = 0
        for cell in group:
            used |= 1 << grid[cell]
        unused = ~used
        for cell in group:
            found[cell] &= unused
    return found


def candidates_left(grid: Sequence[int], rules: Rules, ruled_out: Sequence[Bits]) -> list[Bits]:
    """The candidates, without those that have been ruled out by reasoning."""
    return [bits & ~out for bits, out in zip(candidates(grid, rules), ruled_out, strict=True)]
