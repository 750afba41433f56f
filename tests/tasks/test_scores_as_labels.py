import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import workbench
from tests.messages import refused
from workbench.domain import answers as columns
from workbench.domain.answers import Answers
from workbench.domain.setup import ModelSpec
from workbench.tasks import messages

ROWS = np.arange(100)


@pytest.fixture(scope="module")
def score():
    cases = pd.DataFrame({"p": ROWS / 100, "y": ROWS % 2})
    review = workbench.evaluate(cases, outcome="y", scores="p", baselines=False)
    task = review._study.evaluation().task

    def score(labels, **spec):
        table = pa.table({columns.LABEL: pa.array(list(map(str, labels))).dictionary_encode()})
        return task.score(ModelSpec(name="m", **{"loader": "http", **spec}), Answers(table), ROWS)

    yield score
    del review


@pytest.mark.parametrize("labels", [ROWS, ROWS + 300, ROWS % 6, ROWS * (ROWS < 12), ROWS / 100])
@pytest.mark.parametrize(
    ("spec", "remedy"),
    [
        ({}, "setting"),
        ({"loader": "python-file"}, "setting"),
        ({"loader": "saved-predictions", "saved": True}, "column"),
        ({"loader": "onnx"}, "team"),
    ],
)
def test_scores_are_not_read_as_classes_and_the_remedy_fits_the_source(score, labels, spec, remedy):
    with refused(messages.scores_as_labels, remedy=remedy):
        score(labels, **spec)


def test_a_few_error_codes_count_as_unanswered(score):
    assert score([-1, 99, 500, *ROWS[3:] % 2]).answered.sum() == 97


def test_grades_whose_meaning_is_given_are_classes(score):
    assert score(ROWS % 12, label_map={str(n): str(n % 2) for n in range(12)}).answered.all()
