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
    "sudoku-newspaper": Limits(least={"right": 160}, most={"silent": 0, "flagged": 0}),
    "sudoku-creased": Limits(least={"right": 26}, most={"silent": 0, "flagged": 0}),
    "sudoku-wild": Limits(least={"right": 47}, most={"silent": 0, "flagged": 7}),
    "sudoku-filled": Limits(least={"right": 157}, most={"silent": 0, "flagged": 5}),
    "sudoku-handwritten": Limits(least={"right": 80}, most={"silent": 0, "flagged": 2}),
    "sudoku-hard": Limits(least={"right": 5}, most={"silent": 0}),
    "sudoku-missed": Limits(least={"right": 5}, most={"silent": 0}),
    "sudoku-variants": Limits(least={"right": 30}, most={"silent": 0, "flagged": 3}),
    "sudoku-video": Limits(least={"right_percent": 100}, most={"wrong_frames": 0, "misplaced": 0}),
    "minesweeper": Limits(least={"right": 26}, most={"silent": 0, "flagged": 2}),
    "minesweeper-apps": Limits(least={"right": 7}, most={"silent": 0, "flagged": 4}),
    "minesweeper-missed": Limits(least={"right": 3}, most={"silent": 0}),
    "beacon": Limits(least={"right": 7}, most={"silent": 0, "flagged": 2}),
}

GRID_FLOORS = {"untaught": Limits(least={"right": 25}, most={"silent": 0, "flagged": 5})}

# A short run of traps.py: this many pictures of each trap.
TRAP_PICTURES = 5
TRAP_SEED = 1
TRAP_FLOORS = Limits(least={"answered": 14}, most={"silent": 0, "misled": 0})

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
    mishaps = runpy.run_path(str(shared / "mishaps.py"))
    faults = []
    for set_name, limits in MISHAP_FLOORS.items():
        counts = mishaps["suffer"](shared / "boards" / set_name, command, MISHAP_PICTURES, MISHAP_SEED)["all"]
        print(f"{set_name} with mishaps: {mishaps['summary'](counts)}", flush=True)
        faults += broken_limits(f"{set_name} with mishaps", counts, limits)
    return faults


def trap_faults(shared: Path, command: str) -> list[str]:
    counts = runpy.run_path(str(shared / "traps.py"))["suffer"](command, TRAP_PICTURES, TRAP_SEED)["all"]
    print(f"traps: {dict(counts)}", flush=True)
    return broken_limits("traps", counts, TRAP_FLOORS)


def grid_faults(shared: Path, command: str) -> list[str]:
    grids = runpy.run_path(str(shared / "grids.py"))
    faults = []
    for set_name, limits in GRID_FLOORS.items():
        counts, _ = grids["score_set"](shared / "grids" / set_name, command)
        print(f"{set_name}: {grids['summary'](counts)}", flush=True)
        faults += broken_limits(set_name, counts, limits)
    return faults


def main(shared: Path) -> int:
    """Returns the exit status."""
    sys.path.insert(0, str(shared))  # The other scorers import score.py.
    scorer = runpy.run_path(str(shared / "score.py"))
    command = shlex.join([sys.executable, "main.py"])
    faults = []
    for set_name, limits in FLOORS.items():
        figures = scorer["score"](shared / "boards" / set_name, command, "auto")
        print(f"{set_name}: {scorer['summary'](figures)}", flush=True)
        faults += broken_limits(set_name, figures, limits)
    faults += grid_faults(shared, command)
    faults += mishap_faults(shared, command)
    faults += trap_faults(shared, command)
    if faults:
        print("\n".join(faults))
        return 1
    print("Every floor holds.")
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
