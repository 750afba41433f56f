"""Wide bands must not hide a few at either end who are turned down. The cases are synthetic."""

import numpy as np
import pandas as pd
import pytest

from tests.results.test_evidence import rulings, run
from tests.results.test_sceptical_studies import keys
from workbench.workspace.cases.edit_assumptions import with_answer

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
OPTIONS = {"scores": "score", "groups": "age", "favourable": 1, "require": "impact_ratio>=0.8"}


def applicants(disfavoured):
    random = np.random.default_rng(0)
    age = random.normal(41, 10, 8_000).clip(17, 80).round()
    score = random.random(8_000) * np.where(disfavoured(age), 0.65, 1)
    return pd.DataFrame({"age": age, "score": score, "y": (random.random(8_000) < score) * 1})


def standings(review):
    return [each.standing for each in rulings(review)]


@pytest.mark.parametrize("disfavoured", [lambda age: age > 60, lambda age: age < 21], ids=["old", "young"])
def test_a_few_at_one_end_who_are_selected_half_as_often_are_asked_about(disfavoured):
    cases = applicants(disfavoured)
    asked = run(cases, **OPTIONS)
    assert keys(asked) == ["bands:age"] and standings(asked) == ["needs your answer"]
    assert standings(run(cases, assume={"bands:age": "keep"}, **OPTIONS)) == ["met"]
    (question,), study = asked.questions, asked._study
    study.change(with_answer(study, study.setup, question, question.choices[0]))
    asked.evaluation = study.evaluation()
    assert standings(asked) == ["not met"]


def test_equal_treatment_raises_no_question():
    review = run(applicants(lambda age: age < 0), **OPTIONS)
    assert not keys(review) and standings(review) == ["met"]
