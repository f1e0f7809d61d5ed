import configparser
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It writes where XDG_DATA_HOME says.")


@pytest.fixture
def scripts(tmp_path, monkeypatch):
    """An installation's folder of commands, as yet empty."""
    folder = tmp_path / "my $tools"
    folder.mkdir()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr("sysconfig.get_path", lambda _name: str(folder))
    return folder


def test_the_entry_starts_the_installed_program(open_window, scripts, tmp_path):
    window = open_window()
    window.use("add_to_menu")
    assert "gridlens-window was not found" in window.desk.notice.label.text()

    (scripts / "gridlens-window").touch(0o755)
    window.use("add_to_menu")
    file = configparser.ConfigParser(interpolation=None)
    file.read(tmp_path / "applications/gridlens.desktop")
    entry = file["Desktop Entry"]
    assert entry["Exec"] == rf'"{tmp_path}/my \\$tools/gridlens-window" %f'
    assert Path(entry["Icon"]).is_file()


def test_on_windows_it_is_a_link_in_the_start_menu(open_window, scripts, tmp_path, monkeypatch):
    window = open_window()
    (scripts / "gridlens-window").touch(0o755)
    monkeypatch.setattr("inspector.window.menu_entry.sys", type("Windows", (), {"platform": "win32"}))
    window.use("add_to_menu", "add_to_menu")
    assert (tmp_path / "applications/Gridlens.lnk").resolve() == scripts / "gridlens-window"
