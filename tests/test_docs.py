import re
from pathlib import Path

import pytest

from pipeline.files.labels import read_cases
from pipeline.presets import load_preset
from resources.manual import parameter_reference

ROOT = Path(__file__).parents[1]


def test_the_parameter_reference_is_current():
    assert (ROOT / "docs/parameters.md").read_text() == parameter_reference(), "Run `make docs`."


def test_the_librarys_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)[1], {})
    assert sorted(re.findall(r"\d", capsys.readouterr().out)) == list("123456789")


def test_the_librarys_look_inside_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)[1], {})
    assert " ok Kept" in capsys.readouterr().out


def test_the_examples_of_stored_files_load(tmp_path):
    preset, truth = re.findall(r"```json\n(.*?)```", (ROOT / "docs/formats-and-limits.md").read_text(), re.S)
    (tmp_path / "preset.json").write_text(preset)
    (tmp_path / "truth.jsonl").write_text(truth)
    assert load_preset(tmp_path / "preset.json").settings == {"cells.median": 3}
    assert read_cases(tmp_path)[0]["file"] == "a.jpg"


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [link for link in re.findall(r"\]\(([^)#]+)", page.read_text()) if not (page.parent / link).exists()] == []
