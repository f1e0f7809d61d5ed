"""The processor time of a reading, beside an earlier commit's in the same run.

python -m tests.benchmarks.release BOARDS [COMMIT [FOLDER...]] also reads the pictures in these further folders.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from pipeline.files.assets import SAMPLE
from tests.benchmarks.common import present

LAST_RELEASE = "c8a8ed0"
_CHECKOUT = Path(__file__).resolve().parents[2]
_SETS = "sudoku-newspaper", "sudoku-wild", "beacon", "../grids/untaught"
_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp"}
_COLD_STARTS = 15
_IMPORT_LIBRARIES = "import numpy, cv2, onnxruntime, PIL.Image"
_READER = """
import sys, time, cv2, pipeline
from tests.benchmarks.speed import bare_pass
cv2.setNumThreads(1)
for line in sys.stdin:
    start = time.process_time()
    pipeline.read(line.strip())
    read = time.process_time()
    bare_pass(line.strip())
    print(read - start, time.process_time() - read, flush=True)
"""


def _environment(scratch: Path) -> dict[str, str]:
    """With compiled modules, as an installed package has them."""
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return kept | {"PYTHONPYCACHEPREFIX": str(scratch / "compiled"), "ORT_DISABLE_TELEMETRY": "1"}


def _ms_in(reader: subprocess.Popen, path: Path) -> list[float]:
    """Of the reading, and of a bare OpenCV pass."""
    print(path.resolve(), file=reader.stdin, flush=True)
    return [1000 * float(seconds) for seconds in reader.stdout.readline().split()]


def readings(folders: list[Path], trees: list[Path], environment: dict[str, str]) -> None:
    """The two take turns at each picture, so that a busy machine slows both alike."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    readers = [subprocess.Popen([sys.executable, "-c", _READER], cwd=tree, env=environment, **pipes) for tree in trees]
    for sample in sorted(path for path in SAMPLE.parent.iterdir() if path.suffix in _SUFFIXES):
        for reader in readers:
            _ms_in(reader, sample)  # These load the models.
    for folder in folders:
        paths = sorted(path for path in folder.iterdir() if path.suffix in _SUFFIXES)
        (now, bare), (then, _) = np.mean([[_ms_in(reader, path) for reader in readers] for path in paths], axis=0)
        print(f"{folder.name}: {now:.0f} ms against {then:.0f}, or {now / then:.2f}; {now / bare:.1f} bare passes")
    for reader in readers:
        reader.communicate()


def _process_ms(arguments: list[str], tree: Path, environment: dict[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.check_output([sys.executable, *arguments], cwd=tree, env=environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def cold_starts(trees: list[Path], environment: dict[str, str]) -> None:
    commands = [(["main.py", "read", str(SAMPLE)], tree) for tree in trees] + [(["-c", _IMPORT_LIBRARIES], trees[0])]
    rounds = [[_process_ms(*command, environment) for command in commands] for _ in range(_COLD_STARTS)]
    now, then, libraries = np.median(rounds, axis=0)
    print(f"cold start: {now:.0f} ms against {then:.0f}; {now / libraries:.1f} times the libraries' import")


def main(boards: str, commit: str = LAST_RELEASE, *further: str) -> None:
    folders = [Path(boards, name) for name in _SETS] + [Path(folder) for folder in further]
    with TemporaryDirectory() as name:
        earlier = Path(name)
        archive = subprocess.check_output(["git", "archive", commit], cwd=_CHECKOUT)
        subprocess.run(["tar", "-x"], input=archive, cwd=earlier, check=True)
        environment = _environment(earlier) | {"OPENBLAS_NUM_THREADS": "1"}
        readings([folder for folder in folders if present(folder)], [_CHECKOUT, earlier], environment)
        cold_starts([_CHECKOUT, earlier], environment)


if __name__ == "__main__":
    main(*sys.argv[1:])
