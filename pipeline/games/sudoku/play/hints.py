"""The next step that a person could take, with its reason."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from pipeline.core.sentences import name_position
from pipeline.games.sudoku.rules.alphabets import Alphabet
from pipeline.games.sudoku.rules.candidates import candidates, values_in
from pipeline.games.sudoku.rules.units import Box, Grid, name_unit, units, units_of

_GROUPS = {2: "pair", 3: "triple"}


@dataclass(frozen=True)
class Hint:
    technique: str
    look: str  # where to look, without giving the step away
    region: tuple[int, ...]
    reason: str
    cells: tuple[int, ...]  # those that the reason is about
    write: tuple[int, int] | None = None  # a cell and its value; 0 erases
    rule_out: tuple[tuple[int, int], ...] = ()  # cells, and the bits of the values that they can't hold


def next_hint(grid: Grid, solution: Grid, ruled_out: Sequence[int], box: Box, alphabet: Alphabet) -> Hint | None:
    """The simplest step, or None if the puzzle is finished. `ruled_out` is what earlier hints established."""
    board = _Board(box, alphabet, [bits & ~out for bits, out in zip(candidates(grid, box), ruled_out, strict=True)])
    if (wrong := next((cell for cell, value in enumerate(grid) if value not in (0, solution[cell])), None)) is not None:
        row, reason = units_of(box)[wrong][0], f"The {alphabet[grid[wrong] - 1]} at {board.place(wrong)} is wrong."
        return Hint(
            "wrong entry",
            f"There is a wrong entry in {board.name(row)}.",
            units(box)[row],
            reason,
            (wrong,),
            (wrong, 0),
        )
    if all(grid):
        return None
    techniques = (
        board.hidden_singles(),
        board.naked_singles(),
        board.locked(),
        board.groups(2),
        board.groups(3),
        board.x_wings(),
    )
    if hint := next((hint for technique in techniques for hint in technique), None):
        return hint
    cell = min((cell for cell, value in enumerate(grid) if not value), key=lambda cell: board.open[cell].bit_count())
    look = f"None of the techniques that Gridlens explains applies here. It can give you {board.place(cell)}."
    reason = f"{board.place(cell).capitalize()} is {alphabet[solution[cell] - 1]}."
    return Hint("none", look, (cell,), reason, (cell,), (cell, solution[cell]))


class _Board:
    def __init__(self, box: Box, alphabet: Alphabet, open_values: list[int]) -> None:
        self.box, self.alphabet, self.open, self.size = box, alphabet, open_values, len(alphabet)
        # People scan boxes first.
        self.units = sorted(enumerate(units(box)), key=lambda pair: pair[0] < 2 * self.size)

    def name(self, unit: int) -> str:
        return name_unit(unit, self.size)

    def place(self, cell: int) -> str:
        return name_position(divmod(cell, self.size))

    def symbols(self, bits: int) -> str:
        *most, last = (self.alphabet[value - 1] for value in values_in(bits))
        return f"{', '.join(most)} and {last}" if most else last

    def homes(self, unit: Sequence[int]) -> dict[int, tuple[int, ...]]:
        """For the bit of each value that a unit lacks, the cells where it can go."""
        every = ((1 << value, tuple(c for c in unit if self.open[c] >> value & 1)) for value in range(1, self.size + 1))
        return {bit: cells for bit, cells in every if cells}

    def ruling_out(self, bits: int, cells: Sequence[int], sparing: Sequence[int] = ()) -> tuple[tuple[int, int], ...]:
        return tuple((cell, self.open[cell] & bits) for cell in cells if self.open[cell] & bits and cell not in sparing)

    def hidden_singles(self) -> Iterator[Hint]:
        for index, unit in self.units:
            for bit, (cell, *others) in self.homes(unit).items():
                if not others:
                    reason = f"In {self.name(index)}, {self.symbols(bit)} can go only at {self.place(cell)}."
                    yield Hint(
                        "hidden single",
                        f"Look at {self.name(index)}.",
                        unit,
                        reason,
                        (cell,),
                        (cell, bit.bit_length() - 1),
                    )

    def naked_singles(self) -> Iterator[Hint]:
        for cell, bits in enumerate(self.open):
            if bits.bit_count() == 1:
                reason = f"Every symbol but {self.symbols(bits)} is ruled out at {self.place(cell)}."
                yield Hint(
                    "naked single",
                    f"Look at {self.place(cell)}.",
                    (cell,),
                    reason,
                    (cell,),
                    (cell, bits.bit_length() - 1),
                )

    def locked(self) -> Iterator[Hint]:
        """Pointing, from a box to a line, and claiming, from a line to a box."""
        for index, unit in self.units:
            for bit, cells in self.homes(unit).items():
                for other in set.intersection(*(set(units_of(self.box)[cell]) for cell in cells)) - {index}:
                    if out := self.ruling_out(bit, units(self.box)[other], cells):
                        here, there = self.name(index), self.name(other)
                        reason = (
                            f"In {here}, {self.symbols(bit)} must lie in {there}, so it can go nowhere else in {there}."
                        )
                        technique = "pointing" if index >= 2 * self.size else "claiming"
                        yield Hint(
                            technique, f"Look at the {self.symbols(bit)} in {here}.", unit, reason, cells, rule_out=out
                        )

    def groups(self, count: int) -> Iterator[Hint]:
        """So many cells that share only so many values, and so many values that have only so many cells."""
        for index, unit in self.units:
            here, look = self.name(index), f"Look for a {_GROUPS[count]} in {self.name(index)}."
            for cells in combinations([cell for cell in unit if 0 < self.open[cell].bit_count() <= count], count):
                bits = sum({1 << value for cell in cells for value in values_in(self.open[cell])})
                if bits.bit_count() == count and (out := self.ruling_out(bits, unit, cells)):
                    reason = f"These {count} cells can hold only {self.symbols(bits)}, so no other cell of {here} can."
                    yield Hint(f"naked {_GROUPS[count]}", look, unit, reason, cells, rule_out=out)
            homes = {bit: cells for bit, cells in self.homes(unit).items() if len(cells) <= count}
            for chosen in combinations(homes, count):
                cells = tuple(sorted({cell for bit in chosen for cell in homes[bit]}))
                if len(cells) == count and (out := self.ruling_out(~sum(chosen), cells)):
                    reason = f"In {here}, {self.symbols(sum(chosen))} fit only these cells, so nothing else can."
                    yield Hint(f"hidden {_GROUPS[count]}", look, unit, reason, cells, rule_out=out)

    def x_wings(self) -> Iterator[Hint]:
        table = units(self.box)
        for way in (0, 1):
            seen: dict[tuple[int, ...], tuple[int, tuple[int, ...]]] = {}
            for line in range(way * self.size, (way + 1) * self.size):
                for bit, cells in self.homes(table[line]).items():
                    crossing = [units_of(self.box)[cell][1 - way] for cell in cells]
                    first, corners = seen.setdefault((bit, *crossing), (line, cells))
                    across = [cell for other in crossing for cell in table[other]]
                    if len(cells) == 2 and first != line and (out := self.ruling_out(bit, across, corners + cells)):
                        lines, others = (" and ".join(map(self.name, pair)) for pair in ((first, line), crossing))
                        symbol = self.symbols(bit)
                        reason = f"In {lines}, {symbol} fits only in {others}, and so nowhere else in those."
                        look = f"Look at the {symbol} in {lines}."
                        yield Hint("X-wing", look, table[first] + table[line], reason, corners + cells, rule_out=out)
