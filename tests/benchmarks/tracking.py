"""The tracker on generated 1280x720 clips with known corners, beside reading every frame afresh."""

import cv2
import numpy as np

import pipeline
from models.training.generator.camera import Shot
from models.training.generator.clips import film, hand_held, page_with
from models.training.generator.puzzles import make_puzzle
from pipeline.core.arrays import Rgb
from pipeline.live.tracker import Tracked, Tracker
from tests.benchmarks.common import timed

SHOT = Shot((1280, 720), 0.7, tilt=0.1, blur=0.8, noise=6)


def main() -> None:
    cv2.setNumThreads(1)
    tracker, puzzles = Tracker(), [make_puzzle(seed) for seed in range(11)]
    seen: list[Tracked] = []

    def feed(frame: Rgb) -> float:
        return timed(lambda: seen.append(tracker.feed(frame)))

    clip = list(film(*page_with(puzzles[0].sheet()), hand_held(SHOT, 240)))
    times = [feed(frame) for frame, _ in clip]
    errors = [
        np.abs(t.reading.board.corners - true).max() for t, (_, true) in zip(seen, clip, strict=True) if t.reading
    ]
    afresh = np.median([pipeline.read(frame).ms for frame, _ in clip[::12]])
    print(f"moving: median {np.median(times):.1f} ms, p95 {np.percentile(times, 95):.1f}; afresh {afresh:.1f}")
    print(f"moving: shown on {len(errors)} of {len(clip)} frames, worst corner {max(errors):.1f} px off")

    still = [frame for frame, _ in film(*page_with(puzzles[0].sheet()), [SHOT] * 60)]
    tracker = Tracker()
    corners = [reading.board.corners for frame in still if (reading := tracker.feed(frame).reading)]
    fresh = [pipeline.read(frame).boards[0].corners for frame in still[:20]]
    jitter, baseline = (np.linalg.norm(np.std(c, axis=0), axis=1).max() for c in (corners, fresh))
    print(f"still: jitter {jitter:.2f} px; afresh {baseline:.2f} px")

    stale, waits = 0, []
    for puzzle in puzzles[1:]:
        readings = [tracker.feed(frame).reading for frame, _ in film(*page_with(puzzle.sheet()), [SHOT] * 10)]
        shown = [getattr(reading.board, "solution", None) if reading else None for reading in readings]
        stale += sum(solution not in (None, puzzle.solution) for solution in shown)
        waits.append(shown.index(puzzle.solution))
    print(f"swapped in place {len(waits)} times: {stale} stale frames; the new solution within {max(waits) + 1} frames")


if __name__ == "__main__":
    main()
