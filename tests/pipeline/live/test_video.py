from contextlib import closing

import numpy as np
import pytest

from pipeline.files.errors import InputError
from pipeline.live.recorder import Recorder
from pipeline.live.video import Video

FRAME = np.zeros((33, 49, 3), np.uint8)


def record(path, frames, rate=25):
    with closing(Recorder(path, rate)) as recorder:
        for frame in frames:
            recorder.write(frame)


def test_every_frame_gets_the_even_size_of_the_first(tmp_path):
    record(tmp_path / "a.mp4", [FRAME, np.zeros((80, 80, 3), np.uint8)])
    with Video(tmp_path / "a.mp4") as video:
        assert (video.rate, video.length) == (25, 2)
        assert [frame.shape for frame in video] == [(32, 48, 3)] * 2


def test_an_unbelievable_rate_is_replaced_by_the_usual_one(tmp_path):
    record(tmp_path / "a.avi", [FRAME] * 2, rate=500)
    with Video(tmp_path / "a.avi") as video:
        assert video.rate == 30


def test_a_video_that_could_not_be_written_replaces_nothing(tmp_path):
    path = tmp_path / "a.mp4"
    path.write_text("old")
    with pytest.raises(InputError, match="could not be written"):
        record(path, [FRAME], rate=0)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_video_needs_a_suffix_that_can_be_written(tmp_path):
    with pytest.raises(InputError, match="must end in"):
        Recorder(tmp_path / "a.webm", 25)


@pytest.mark.parametrize(("content", "words"), [(b"", "empty"), (b"hello", "not an MP4"), (b"RIFF....", "damaged")])
def test_a_file_that_is_no_video_is_refused_with_the_cause(tmp_path, content, words):
    (tmp_path / "a.avi").write_bytes(content)
    with pytest.raises(InputError, match=words):
        Video(tmp_path / "a.avi")
