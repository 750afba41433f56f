import numpy as np
import pandas as pd
import pytest

from tests.messages import of_kind
from workbench.sdk import ModelError, ModelInfo, messages, wrap_function

CASES = pd.DataFrame({"x": [1, 2]}, index=[7, 3])
TABLE = [[0.9, 0.1], [0.2, 0.8]]


def read(answers, classes=None, **options):
    return wrap_function(lambda cases: answers, ModelInfo(classes=classes), **options).predict(CASES)


@pytest.mark.parametrize(
    "answers",
    [
        ["a", "b"],
        ("a", "b"),
        np.array([["a"], ["b"]]),
        pd.Series(["b", "a"], index=[1, 0]),
        pd.Categorical(["a", "b"]),
        pd.DataFrame({"verdict": ["a", "b"]}),
        {"Prediction": ["a", "b"], "id": [1, 2]},
        [{"label": "a"}, {"label": "b"}],
        [{"0": "a"}, {"0": "b"}],
    ],
)
def test_labels_come_in_any_container(answers):
    assert list(read(answers).labels) == ["a", "b"]


@pytest.mark.parametrize(
    ("answers", "declared"),
    [
        (TABLE, ["a", "b"]),
        (pd.DataFrame(TABLE), ["a", "b"]),
        ((["a", "b"], np.array(TABLE)), ["a", "b"]),
        ({"probabilities": TABLE, "classes": np.array(["a", "b"])}, None),
        (pd.DataFrame(TABLE, columns=["a", "b"]), ["b", "a"]),
        (pd.DataFrame(TABLE, columns=["p_a", "p_b"]).assign(label=["a", "b"]), None),
        ([{"a": 0.9, "b": 0.1}, {"b": 0.8, "a": 0.2}], None),
        (
            [{"label": "a", "probs": {"a": 0.9, "b": 0.1}}, {"label": "b", "probs": {"a": 0.2, "b": 0.8}}],
            None,
        ),
        ([[{"label": "a", "score": p}, {"label": "b", "score": q}] for p, q in TABLE], None),
    ],
)
def test_probabilities_keep_their_classes(answers, declared):
    found = read(answers, declared)
    assert (list(found.classes), found.probabilities.tolist()) == (["a", "b"], TABLE)


def test_a_lone_chance_belongs_to_the_second_of_two_declared_classes():
    assert read([0.1, 0.8], ["a", "b"]).probabilities == pytest.approx(np.array(TABLE))
    assert read([-0.1, 0.8], ["a", "b"]).probabilities is None


def test_classes_may_be_named_low_and_high():
    assert list(read(pd.DataFrame(TABLE, columns=["low", "high"])).classes) == ["low", "high"]


def test_quantities_come_with_their_interval():
    found = read(pd.DataFrame({"prediction": [1.5, 2.0], "lower": [1, 1], "upper": [3, 4]}))
    assert (found.numbers.tolist(), found.low.tolist(), found.high.tolist()) == ([1.5, 2], [1, 1], [3, 4])


def test_none_is_an_unanswered_case():
    assert np.isnan(read([None, 0.5]).scores[0])
    assert np.isnan(read([None, [0.5, 0.5]]).probabilities[0]).all()
    assert np.isnan(read([None, {"a": 0.5, "b": 0.5}]).probabilities[0]).all()


def test_whole_numbers_are_classes_until_a_fraction_has_been_seen():
    batches = iter([[0.0, 1.0], [0.5, 1.0], [0.0, 1.0]])
    model = wrap_function(lambda cases: next(batches), ModelInfo())
    assert [model.predict(CASES).scores is None for _ in range(3)] == [True, False, False]


def test_a_score_beside_a_label_is_used_only_once_its_meaning_is_stated():
    answers = [{"label": "no", "score": 0.9}, {"label": "yes", "score": 0.8}]
    model = wrap_function(lambda cases: answers, ModelInfo())
    found = model.predict(CASES)
    assert (found.scores, found.confidence) == (None, None)
    assert of_kind(model.info.notes, messages.score_unused)
    assert read(answers, gives="confidence").confidence.tolist() == [0.9, 0.8]
    assert read(answers, gives="scores").scores.tolist() == [0.9, 0.8]


@pytest.mark.parametrize(
    "answers",
    [None, "ab", [1, 2, 3], [[2.0, -1.0], [0.3, 4.0]], {"id": [1, 2], "when": [3, 4]}, {"label": ["a"]}],
)
def test_answers_that_cannot_be_read_stop_the_model(answers):
    with pytest.raises(ModelError) as raised:
        read(answers)
    assert raised.value.message.has(messages.unreadable_answers, messages.miscounted_answers)


def test_the_function_cannot_change_the_cases():
    def careless(cases):
        cases.loc[:, "x"] = 0
        return cases.pop("x")

    wrap_function(careless, ModelInfo()).predict(CASES)
    assert CASES.x.tolist() == [1, 2]
