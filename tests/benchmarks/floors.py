"""Fail if accuracy on the labelled sets has fallen: python -m tests.benchmarks.floors FOLDER_WITH_SCORE_PY"""

import runpy
import shlex
import sys
from pathlib import Path

# For each set: figures that may not fall, and figures that may not rise.
FLOORS: dict[str, tuple[dict[str, float], dict[str, float]]] = {
    "sudoku-newspaper": ({"right": 160}, {"silent": 0, "flagged": 4}),
    "sudoku-creased": ({"right": 26}, {"silent": 0, "flagged": 2}),
    "sudoku-wild": ({"right": 46}, {"silent": 0, "flagged": 8}),
    "sudoku-filled": ({"right": 157}, {"silent": 0, "flagged": 30}),
    "sudoku-handwritten": ({"right": 80}, {"silent": 0, "flagged": 4}),
    "sudoku-video": ({"right_percent": 99}, {"wrong_frames": 0, "misplaced": 0}),
    "minesweeper": ({"right": 26}, {"silent": 0, "flagged": 5}),
    "beacon": ({"right": 7}, {"silent": 0, "flagged": 3}),
}


def main(shared: Path) -> int:
    scorer, faults = runpy.run_path(str(shared / "score.py")), []
    command = shlex.join([sys.executable, "main.py"])
    for name, (least, most) in FLOORS.items():
        figures = scorer["score"](shared / "boards" / name, command, "auto")
        print(f"{name}: {scorer['summary'](figures)}", flush=True)
        faults += [f"{name}: {key} is under {limit}" for key, limit in least.items() if figures[key] < limit]
        faults += [f"{name}: {key} is over {limit}" for key, limit in most.items() if figures[key] > limit]
    print("\n".join(faults) or "Every floor holds.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
