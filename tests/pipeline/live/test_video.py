import os
import re
import struct
import sys
from contextlib import closing

import numpy as np
import pytest

from pipeline.files.errors import InputError
from pipeline.live.containers import is_cut_short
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


def numbered(count):
    """Frames that all differ."""
    return [np.full((32, 48, 3), 3 * index, np.uint8) for index in range(count)]


def frames_sought(video, indexes):
    found = []
    for index in indexes:
        video.seek(index)
        found.append(video.read())
        assert video.index == index
    return found


def assert_it_seeks_exactly(path, count):
    with Video(path) as video:
        in_order = list(video)
        video.count_frames()
        assert video.length == len(in_order) == count
        indexes = [55, 3, 4, 41, 0, count - 1, 20]
        assert np.array_equal(frames_sought(video, indexes), [in_order[index] for index in indexes])
        assert not video.warning


def test_a_frame_that_cannot_be_decoded_is_left_out_with_a_warning(tmp_path):
    path = tmp_path / "a.avi"
    record(path, numbered(6))
    content = bytearray(path.read_bytes())
    start, end = [match.start() for match in re.finditer(b"\xff\xd8\xff", content)][2:4]
    content[start : end - 8] = bytes(end - 8 - start)  # The next chunk's header stays.
    path.write_bytes(content)
    with Video(path) as video:
        assert [video.index for _ in video] == [0, 1, 3, 4, 5]
        assert video.warning == "1 frame could not be decoded, starting at frame 2."


def test_a_file_with_no_duration_is_counted_and_can_be_scrubbed(tmp_path):
    path = tmp_path / "a.mkv"
    record(path, numbered(60))
    duration = b"\x44\x89\x88"
    void_of_that_size = b"\xec\x89\x00"
    path.write_bytes(path.read_bytes().replace(duration, void_of_that_size, 1).replace(b"DURATION", b"XURATION"))
    with Video(path) as video:
        assert video.length == 0
    assert_it_seeks_exactly(path, 60)


def test_a_variable_frame_rate_does_not_throw_seeking_off(tmp_path):
    path = tmp_path / "a.mp4"
    record(path, numbered(60))
    content = bytearray(path.read_bytes())
    table = content.index(b"stts") - 4
    _, _, _, _, count, tick = struct.unpack_from(">I4sIIII", content, table)
    content[table : table + 24] = struct.pack(">I4s6I", 32, b"stts", 0, 2, 30, tick * 7 // 4, count - 30, tick // 4)
    for parent in (b"moov", b"trak", b"mdia", b"minf", b"stbl"):
        at = content.index(parent) - 4
        struct.pack_into(">I", content, at, struct.unpack_from(">I", content, at)[0] + 8)
    path.write_bytes(content)
    assert_it_seeks_exactly(path, 60)


def test_the_odd_rate_of_slow_motion_can_be_written(tmp_path):
    record(tmp_path / "a.mp4", numbered(3), rate=211.222)
    with Video(tmp_path / "a.mp4") as video:
        assert (round(video.rate), video.length) == (211, 3)


@pytest.mark.parametrize("suffix", [".avi", ".mkv", ".mp4"])
def test_a_file_is_called_cut_short_only_if_it_is(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    record(path, numbered(20))
    assert not is_cut_short(path)
    path.write_bytes(path.read_bytes()[:-100])
    assert is_cut_short(path)


def test_a_recording_that_never_knew_its_size_is_called_cut_short_only_if_it_is(tmp_path):
    path = tmp_path / "a.mkv"
    record(path, numbered(20))
    content = bytearray(path.read_bytes())
    segment_size = content.index(b"\x18S\x80g") + 4
    content[segment_size : segment_size + 8] = b"\x01" + b"\xff" * 7
    path.write_bytes(content)
    assert not is_cut_short(path)
    path.write_bytes(content[:-100])
    assert is_cut_short(path)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such name.")
def test_a_path_that_is_not_utf8_is_written_and_read(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9") / os.fsdecode(b"\xe9.avi")
    path.parent.mkdir()
    record(path, numbered(60))
    assert_it_seeks_exactly(path, 60)
