import re
from pathlib import Path

import pytest

import pipeline
from pipeline.files.assets import SAMPLES
from pipeline.files.labels import read_cases
from pipeline.presets import load_preset
from resources.manual import parameter_reference
from tests.own_games import QUEENS_SOURCE

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("docs/*.md")), ROOT / "models/README.md"]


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


def test_the_walks_picture_needs_a_person_and_its_slider_mends_it():
    picture = SAMPLES / "thin-paper.jpg"
    assert pipeline.read(picture, game="sudoku").boards[0].solution is None
    assert pipeline.read(picture, settings={"cells.least_ink": 0.58}).status == "ok"


def test_the_examples_of_stored_files_load(tmp_path):
    preset, truth = re.findall(r"```json\n(.*?)```", (ROOT / "docs/formats-and-limits.md").read_text(), re.S)
    (tmp_path / "preset.json").write_text(preset)
    (tmp_path / "truth.jsonl").write_text(truth)
    assert load_preset(tmp_path / "preset.json").settings == {"cells.median": 3}
    assert read_cases(tmp_path)[0]["file"] == "a.jpg"


def links_of(page):
    """Each link's file, and its anchor or an empty text."""
    links = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text())
    return [((page.parent / (file or page.name)).resolve(), anchor) for file, anchor in links]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text().lower(), re.M)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in links_of(page):
        assert file.exists()
        assert not anchor or anchor in anchors_of(file)


def test_the_readme_links_to_every_page():
    linked = [file for file, _ in links_of(ROOT / "README.md")]
    assert [page.name for page in PAGES if page.resolve() not in linked] == []


def test_the_manual_shows_the_queens_game_as_it_is():
    assert (ROOT / "resources/games/queens.py").read_text() == QUEENS_SOURCE
