"""Check Beacon Patrol's confidence on tables that it was not fitted to: python -m models.training.beacon.calibration"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from models.training.beacon.fit import SEEDS
from models.training.beacon.tables import random_table
from pipeline.core.runner import run
from pipeline.games.beacon.game import BEACON
from pipeline.games.beacon.rules import NO_TILE

_TABLES = 400
_BANDS = (0, 0.5, 0.8, 0.93, 0.99, 1)


class Claim(NamedTuple):
    """The confidence of a cell that was seen, and whether its token was right."""

    confidence: float
    is_right: bool


class Verdict(NamedTuple):
    """How one table was read."""

    outcome: str
    claims: list[Claim]


def judge_tables(count: int) -> Iterator[Verdict]:
    """Their seeds follow those that were used for fitting."""
    for seed in range(SEEDS.stop, SEEDS.stop + count):
        table = random_table(np.random.default_rng(seed))
        trace = run(BEACON, table.image)
        if trace.reading is None:
            yield Verdict("not found", [])
            continue
        board = trace.reading.board
        truth = table.tokens_on(trace.output("visibility").mesh)
        claims = [
            Claim(cell.confidence, cell.token == truth[position])
            for position, cell in trace.reading.cells.items()
            if position not in board.unseen
        ]
        has_every_tile = np.count_nonzero(truth != NO_TILE) == np.count_nonzero(table.tokens != NO_TILE)
        is_right = has_every_tile and np.array_equal(truth, board.cells)
        yield Verdict(f"{'right' if is_right else 'not right'} and {trace.reading.status}", claims)


def print_bands(claims: Iterable[Claim]) -> None:
    """In each band of confidence, as many cells should be wrong as their confidence leads one to expect."""
    confidence, is_right = np.array(list(claims)).T
    bands = np.digitize(confidence, _BANDS[1:-1])
    for band, (low, high) in enumerate(pairwise(_BANDS)):
        expected = (1 - confidence[bands == band]).sum()
        wrong = (1 - is_right[bands == band]).sum()
        print(f"{low} to {high}: {(bands == band).sum()} cells, {expected:.1f} expected to be wrong, {wrong:.0f} wrong")


def main() -> None:
    cv2.setNumThreads(1)
    verdicts = list(judge_tables(_TABLES))
    for outcome, count in Counter(verdict.outcome for verdict in verdicts).most_common():
        print(f"{outcome}: {count} tables")
    print_bands(claim for verdict in verdicts for claim in verdict.claims)


if __name__ == "__main__":
    main()
