"""A player is never shown a solution that they did not ask for."""

import pytest

from inspector.state.store import data_folder
from models.training.generator.scene import plain_scene
from models.training.generator.style import Style
from tests.boards import PUZZLE
from tests.inspector.games.test_play import paste

RIGHT = {(row, column): PUZZLE.solution[row][column] for row, column in PUZZLE.blanks[:6]}


def photo(entries):
    return plain_scene(PUZZLE.sheet(entries), Style()).image


def shows_answers(window):
    return any(cell.answer for cell in window.session.reading.cells.values())


def verdict(window):
    return window.features.rescue.banner.label.text()


def started(open_window, path=None):
    """A new window, and whether each of its runs showed an answer."""
    window = open_window()
    answers = set()
    window.session.ran.connect(lambda: answers.add(shows_answers(window)))
    if path:
        window.features.open_path(path)
    else:
        window.features.start()
    window.settle()
    return window, answers


@pytest.mark.parametrize("way", ["no file", "the same file", "a typed puzzle"])
def test_a_start_returns_to_the_game(window, open_window, picture, way):
    if way == "a typed puzzle":
        paste(window, PUZZLE.givens)
    window.use("play", "fill_marks")
    game = window.features.playing.moves.now
    window.close()
    later, answers = started(open_window, picture if way == "the same file" else None)
    assert (later.session.mode, later.features.playing.moves.now, answers) == ("play", game, {False})


def test_a_game_that_was_left_keeps_its_solution_hidden_and_a_finished_one_does_not(window, open_window):
    window.use("play", "inspect")
    assert not shows_answers(window) and verdict(window) == "It has one solution, which is hidden."
    window.close()
    later, answers = started(open_window)
    assert (later.session.mode, answers) == ("inspect", {False})
    later.use("play", "reveal_all")
    later.close()
    last, answers = started(open_window)
    assert (last.session.mode, answers, verdict(last)) == ("inspect", {True}, "Solved.")


def test_a_half_finished_photo_offers_a_hint_play_or_the_solution(open_window):
    window = open_window(photo(RIGHT))
    offers = window.features.playing.hidden.offers
    assert verdict(window) == "No mistakes so far." and not shows_answers(window)
    assert len(window.session.shown.views["solve"]) == 1 and not window.menus.actions["copy_solution"].isEnabled()
    assert list(offers.buttons) == ["Give a Hint", "Play It", "Show the Solution"]
    offers.buttons["Give a Hint"].click()
    window.settle()
    assert window.session.mode == "play" and window.features.playing.page.message.text().startswith("Look at")
    window.use("solve")
    offers.buttons["Show the Solution"].click()
    window.settle()
    assert verdict(window) == "Solved." and shows_answers(window)


def test_mistakes_are_named_but_not_mended_unless_the_solution_is_always_wanted(open_window):
    row, column = PUZZLE.blanks[6]
    window = open_window(photo(RIGHT | {(row, column): "3" if PUZZLE.solution[row][column] == "4" else "4"}))
    assert verdict(window).startswith(f"1 wrong entry: row {row + 1}, col {column + 1}") and not shows_answers(window)
    window.use("greet_solution")
    assert verdict(window).startswith("Solved. 1 wrong entry") and shows_answers(window)


def test_one_entry_hides_nothing(window):
    row, column = next((row, 0) for row in range(9) if PUZZLE.givens[row][0] == ".")
    window.session.correct((row, column), token=PUZZLE.solution[row][column], given=False)
    window.settle()
    assert window.session.reading.cells[row, column].entry and shows_answers(window)


@pytest.mark.parametrize(
    ("stored", "chosen"),
    [("offer=false", "unless_begun"), ("offer=true", "hidden"), ("offer=true\ndefault=true", "play")],
)
def test_the_two_switches_of_the_last_release_become_one_choice(open_window, stored, chosen):
    data_folder().mkdir()
    (data_folder() / "window.ini").write_text(f"[play]\n{stored}\n")
    window = open_window()
    choices = window.menus.actions["greeting"].menu().actions()
    assert [action for action in choices if action.isChecked()] == [window.menus.actions[f"greet_{chosen}"]]
    window.use("greet_solution")
    assert [action for action in choices if action.isChecked()] == [window.menus.actions["greet_solution"]]
