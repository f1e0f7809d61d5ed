"""Fail if accuracy on the labelled sets has fallen: python -m tests.benchmarks.floors FOLDER_WITH_SCORE_PY"""

import runpy
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

Figures = dict[str, float]  # by the names that score.py gives them


class Limits(NamedTuple):
    """The figures of a set that may not fall, and those that may not rise."""

    least: Figures
    most: Figures


FLOORS = {
    "sudoku-newspaper": Limits(least={"right": 160}, most={"silent": 0, "flagged": 4}),
    "sudoku-creased": Limits(least={"right": 26}, most={"silent": 0, "flagged": 2}),
    "sudoku-wild": Limits(least={"right": 47}, most={"silent": 0, "flagged": 8}),
    "sudoku-filled": Limits(least={"right": 157}, most={"silent": 0, "flagged": 20}),
    "sudoku-handwritten": Limits(least={"right": 80}, most={"silent": 0, "flagged": 4}),
    "sudoku-hard": Limits(least={"right": 4}, most={"silent": 0}),
    "sudoku-variants": Limits(least={"right": 29}, most={"silent": 0, "flagged": 5}),
    "sudoku-video": Limits(least={"right_percent": 99}, most={"wrong_frames": 0, "misplaced": 0}),
    "minesweeper": Limits(least={"right": 26}, most={"silent": 0, "flagged": 4}),
    "minesweeper-apps": Limits(least={"right": 6}, most={"silent": 0, "flagged": 4}),
    "beacon": Limits(least={"right": 7}, most={"silent": 0, "flagged": 3}),
}

# A short run of mishaps.py: this many pictures of each set, each with every mishap.
MISHAP_PICTURES = 3
MISHAP_SEED = 1
MISHAP_FLOORS = {
    "sudoku-newspaper": Limits(least={"answered": 4}, most={"silent": 0, "misled": 0}),
    "sudoku-wild": Limits(least={"answered": 4}, most={"silent": 0, "misled": 0}),
    "minesweeper": Limits(least={"answered": 26}, most={"silent": 0, "misled": 0}),
}


def broken_limits(set_name: str, figures: Figures, limits: Limits) -> list[str]:
    """A line for each figure that is out of bounds."""
    lines = []
    for name, least in limits.least.items():
        if figures[name] < least:
            lines.append(f"{set_name}: {name} is under {least}")
    for name, most in limits.most.items():
        if figures[name] > most:
            lines.append(f"{set_name}: {name} is over {most}")
    return lines


def mishap_faults(shared: Path, command: str) -> list[str]:
    sys.path.insert(0, str(shared))  # It imports score.py.
    mishaps = runpy.run_path(str(shared / "mishaps.py"))
    faults = []
    for set_name, limits in MISHAP_FLOORS.items():
        counts = mishaps["suffer"](shared / "boards" / set_name, command, MISHAP_PICTURES, MISHAP_SEED)["all"]
        print(f"{set_name} with mishaps: {mishaps['summary'](counts)}", flush=True)
        faults += broken_limits(f"{set_name} with mishaps", counts, limits)
    return faults


def main(shared: Path) -> int:
    """Returns the exit status."""
    scorer = runpy.run_path(str(shared / "score.py"))
    command = shlex.join([sys.executable, "main.py"])
    faults = []
    for set_name, limits in FLOORS.items():
        figures = scorer["score"](shared / "boards" / set_name, command, "auto")
        print(f"{set_name}: {scorer['summary'](figures)}", flush=True)
        faults += broken_limits(set_name, figures, limits)
    faults += mishap_faults(shared, command)
    if faults:
        print("\n".join(faults))
        return 1
    print("Every floor holds.")
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
