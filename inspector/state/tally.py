"""How a folder reads at each value of a setting."""

from dataclasses import dataclass

from pipeline.core.parameters import Value
from pipeline.tuning.trials import Tried


@dataclass
class Tally:
    """The pictures that have been read with one value."""

    value: Value
    right: int = 0
    silent: int = 0  # wrong without saying so
    read: int = 0

    def count(self, tried: Tried) -> None:
        self.read += 1
        self.right += tried.right
        self.silent += tried.judgement is not None and tried.judgement.silent
