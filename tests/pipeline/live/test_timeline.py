import numpy as np

from pipeline.live import recent_frames
from pipeline.live.recent_frames import RecentFrames
from pipeline.live.timeline import Figures, State, Timeline
from pipeline.live.tracker import Tracked

NO_BOARD = Tracked((), "")
NOISE = np.random.default_rng(0).integers(0, 256, (20, 20, 3), np.uint8)


def test_figures_scroll_off_and_a_skipped_frame_has_none():
    line = Timeline(4)
    for index in (0, 1, 2, 3, 5):
        line.add(index, Figures(State.OK, 0, 0, ms=index, seconds=0))
    assert (line.span, line.at(1), line.at(4), line.at(5).ms) == (range(2, 6), None, None, 5)
    np.testing.assert_array_equal(line.table()[:, Figures._fields.index("ms")], [2, 3, np.nan, 5])


def test_kept_frames_are_bounded_in_time_and_in_memory(monkeypatch):
    kept = RecentFrames(lossless=True)
    for index in range(30):
        kept.add(index, index, NOISE.copy(), NO_BOARD)
    assert [frame.index for frame in kept.all()] == list(range(19, 30))
    assert np.array_equal(kept.nearest(0).image, NOISE)
    monkeypatch.setattr(recent_frames, "_MOST_BYTES", 3 * kept.nearest(0).size)
    kept.add(30, 30, NOISE, NO_BOARD)
    assert len(kept.all()) == 3
    kept.add(31, 31, NOISE, NO_BOARD)
    assert len(kept.all()) == 4  # A repeat takes no room.
