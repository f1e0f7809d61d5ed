import pytest

from pipeline.files.examples import save_examples
from pipeline.teaching.learning import learn
from pipeline.tuning.trials import Trial
from tests.scripts import NO_GUESSES, folder_of, script_board


@pytest.fixture(scope="session")
def arabic(tmp_path_factory):
    """A file of examples, learned from three boards in Arabic digits."""
    folder = tmp_path_factory.mktemp("arabic") / "pictures"
    cases = folder_of(folder, [script_board(seed) for seed in range(3)])
    learned = learn([Trial(folder / case["file"], "sudoku", NO_GUESSES, case) for case in cases])
    save_examples(learned.examples, folder / "examples.json")
    return folder / "examples.json"
