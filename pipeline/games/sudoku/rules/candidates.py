"""The values that a blank can still take.

A set of values is held as the bits of an int, with value v as bit v. Bit 0 is never set.
"""

from collections.abc import Iterable, Sequence

from pipeline.games.sudoku.rules.units import Box, size_of, units, units_of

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


def candidates(grid: Sequence[int], box: Box) -> list[Bits]:
    """For each blank, the values that no peer has. A filled cell has none."""
    used = [0] * len(units(box))
    for value, own_units in zip(grid, units_of(box), strict=True):
        if value:
            for unit in own_units:
                used[unit] |= 1 << value

    every_value = bit_of(size_of(box) + 1) - bit_of(1)
    found = [0] * len(grid)
    for cell, (row_unit, column_unit, box_unit) in enumerate(units_of(box)):
        if not grid[cell]:
            found[cell] = every_value & ~(used[row_unit] | used[column_unit] | used[box_unit])
    return found


def candidates_left(grid: Sequence[int], box: Box, ruled_out: Sequence[Bits]) -> list[Bits]:
    """The candidates, without those that have been ruled out by reasoning."""
    return [bits & ~out for bits, out in zip(candidates(grid, box), ruled_out, strict=True)]
