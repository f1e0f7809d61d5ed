"""Work is found under the names that earlier versions gave it. Each key here was printed by one of them."""

import pytest

from inspector.state.snapshot import Snapshot
from inspector.state.store import saved_work
from inspector.state.subject import file_subject
from tests import odd_files as odd

WORK = Snapshot(settings={"blur.kernel": 7})


@pytest.mark.parametrize(
    ("data", "key"),
    [
        pytest.param(odd.encoded("PNG"), "f9a7b49b794427de60124eb090702066", id="a plain picture"),
        pytest.param(odd.form(), "03ab763fae7490f79d7c441ce477c629", id="a form, whose fields were not drawn"),
        pytest.param(odd.bright_floats(), "5f50ccd407f7dc8b45a656d6dafe6fff", id="floats that were taken for black"),
        pytest.param(odd.grey_and_alpha("miniswhite", None), "3abbd18ceea5879d392045708687cee3", id="zero is white"),
        pytest.param(odd.grey_and_alpha("minisblack", "lzw"), "b6570b12c519ab046f511e2f37540aea", id="alpha with LZW"),
    ],
)
def test_work_on_a_file_is_found_and_can_be_changed(tmp_path, capfd, data, key):
    saved_work(key).save(WORK)
    (tmp_path / "file").write_bytes(data)
    subject = file_subject(tmp_path / "file")
    assert capfd.readouterr().err == ""
    saved = saved_work(subject.key, subject.former_key)
    assert saved.load() == (WORK, "")
    assert saved.save(Snapshot()) == ""
    assert saved_work(subject.key, subject.former_key).load() == (Snapshot(), "")
