"""Run the benchmarks, or only those named: python -m tests.benchmarks BOARDS PUZZLES [NAME...]"""

import os
import subprocess
import sys

NAMES = (
    "speed",
    "release",
    "attempts",
    "solver",
    "hints",
    "tracking",
    "live_trust",
    "screen",
    "window",
    "robustness",
    "tuning",
    "teaching",
    "forms",
)


def main(boards: str, puzzles: str, *wanted: str) -> None:
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    for name in wanted or NAMES:
        print(f"\n== {name}", flush=True)
        folder = puzzles if name in ("solver", "hints") else boards
        # A process each, so that one's memory and threads do not colour the next.
        subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}", folder], env=environment, check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
