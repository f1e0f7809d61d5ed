"""Labelled cells as a data set: a folder of PNG files for each token."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from pipeline.registry import GAMES
from pipeline.teaching.gathering import Gathered


def write_data_set(gathered: Sequence[Gathered], out: Path) -> Counter[str]:
    """Returns how many crops each folder got. Several games get a folder each, since their crops differ."""
    games = {cell.example.game for picture in gathered for cell in picture.cells}
    counts: Counter[str] = Counter()
    for number, picture in enumerate(gathered, start=1):
        for example, board, (row, column) in picture.cells:
            teaching = GAMES[example.game].teaching
            assert teaching is not None
            folder = Path(example.game if len(games) > 1 else "", teaching.names[example.token])
            # The number keeps apart pictures that have the same stem.
            name = f"{number}-{picture.trial.path.stem}-b{board + 1}-r{row + 1}-c{column + 1}.png"
            (out / folder).mkdir(parents=True, exist_ok=True)
            Image.fromarray(example.crop).save(out / folder / name)
            counts[folder.as_posix()] += 1
    return counts
