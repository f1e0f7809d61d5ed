"""The board as a solving technique sees it, and the words that a hint uses for its parts."""

from collections.abc import Collection, Iterable, Sequence

from pipeline.core.sentences import name_position
from pipeline.games.sudoku.play.hints import Elimination
from pipeline.games.sudoku.rules.alphabets import Alphabet
from pipeline.games.sudoku.rules.candidates import Bits, bit_of, values_in
from pipeline.games.sudoku.rules.rules import Rules, UnitKind


class CandidateGrid:
    """Each cell's candidates. A unit or a cage is named by its index into `cells_of`."""

    def __init__(self, candidates: Sequence[Bits], rules: Rules, alphabet: Alphabet) -> None:
        self.candidates = candidates
        self.rules = rules
        self.cells_of = rules.groups
        self.groups_of = rules.groups_of
        self._alphabet = alphabet
        self._size = rules.size
        self.rows = self._units_of_kind("row")
        self.columns = self._units_of_kind("column")
        self.diagonals = self._units_of_kind("diagonal")
        self.areas = self._units_of_kind("box", "region", "window")
        self.units = self.areas + self.rows + self.columns + self.diagonals  # People scan boxes first.

    def _units_of_kind(self, *kinds: UnitKind) -> list[int]:
        return [index for index, unit in enumerate(self.rules.units) if unit.kind in kinds]

    def places(self, unit: int) -> dict[int, tuple[int, ...]]:
        """For each value that a unit lacks, the cells where it can go."""
        places = {}
        for value in range(1, self._size + 1):
            bit = bit_of(value)
            cells = tuple(cell for cell in self.cells_of[unit] if self.candidates[cell] & bit)
            if cells:
                places[value] = cells
        return places

    def groups_holding(self, cells: Sequence[int]) -> set[int]:
        """The units and the cage in which all of these cells lie."""
        shared = set(self.groups_of[cells[0]])
        for cell in cells[1:]:
            shared.intersection_update(self.groups_of[cell])
        return shared

    def eliminate(self, values: Bits, cells: Iterable[int], sparing: Collection[int] = ()) -> tuple[Elimination, ...]:
        """What it would change to take these values from these cells."""
        eliminations = []
        for cell in cells:
            present = self.candidates[cell] & values
            if present and cell not in sparing:
                eliminations.append(Elimination(cell, present))
        return tuple(eliminations)

    def name_unit(self, unit: int) -> str:
        return self.rules.name_group(unit)

    def name_units(self, units: Iterable[int]) -> str:
        return " and ".join(self.name_unit(unit) for unit in units)

    def name_cell(self, cell: int) -> str:
        return name_position(divmod(cell, self._size))

    def symbol(self, value: int) -> str:
        return self._alphabet[value - 1]

    def list_symbols(self, values: Bits) -> str:
        """The symbols of two or more values, as in "1, 4 and 7"."""
        symbols = [self.symbol(value) for value in values_in(values)]
        return f"{', '.join(symbols[:-1])} and {symbols[-1]}"
