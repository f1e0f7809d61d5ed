"""The fitting of the confidence, and how well the committed weights hold."""

import numpy as np
import pytest

from models.training.beacon.calibration import judge_tables
from models.training.beacon.fit import Examples, examples_on, fit_weights
from models.training.beacon.tables import table_with
from models.training.generator.camera import Shot
from pipeline.games.beacon.confidence import chances_of
from pipeline.vision.networks import softmax


def test_the_fit_finds_the_weights_that_made_the_answers():
    rng = np.random.default_rng(0)
    terms = {"a": rng.normal(size=(5000, 3)), "b": rng.normal(size=(5000, 3))}
    answers = rng.multinomial(1, softmax(2 * terms["a"] - terms["b"])).argmax(axis=1)
    assert fit_weights([Examples(terms, answers)]) == pytest.approx({"a": 2, "b": -1}, abs=0.1)


def test_the_examples_of_a_clear_table_have_the_answers_that_the_weights_give():
    table = table_with(["o B> o", "L . Bv", "o o L"], Shot((700, 600), 0.65, angle=100, blur=0.6))
    examples = examples_on(table)
    assert np.bincount(examples["direction"].answers).tolist() == [6, 1, 1]
    for question, (terms, answers) in examples.items():
        assert chances_of(question, terms).argmax(axis=1).tolist() == answers.tolist()


def test_new_tables_are_as_often_wrong_as_their_confidence_says_and_never_silently():
    verdicts = list(judge_tables(16))
    confidence, is_right = np.array([claim for verdict in verdicts for claim in verdict.claims]).T
    deviation = np.sqrt((confidence * (1 - confidence)).sum())
    assert abs(is_right.sum() - confidence.sum()) < 3 * deviation
    assert (confidence > 0.93).mean() > 0.9
    assert "not right and ok" not in {verdict.outcome for verdict in verdicts}
