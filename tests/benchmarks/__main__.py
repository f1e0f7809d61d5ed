"""python -m tests.benchmarks BOARDS PUZZLES [NAME...]"""

import os
import subprocess
import sys

NAMES = ("speed", "solver", "tracking", "window", "robustness", "tuning")

boards, puzzles, *wanted = sys.argv[1:]
for name in wanted or NAMES:
    print(f"\n== {name}", flush=True)
    # A process each, so that one's memory and threads do not colour the next.
    command = [sys.executable, "-m", f"tests.benchmarks.{name}", puzzles if name == "solver" else boards]
    subprocess.run(command, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"}, check=True)
