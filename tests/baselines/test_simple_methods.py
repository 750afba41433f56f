import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict

from workbench import baselines
from workbench.baselines.models import fit
from workbench.baselines.training_data import gather
from workbench.domain.answers import Answers
from workbench.domain.setup import ModelSpec
from workbench.engine.host.answer_rows import tabulate
from workbench.intake.reading import from_frame, read_table
from workbench.tasks import task_for
from workbench.tasks.scored import ALL
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


@pytest.fixture
def cases_of(tmp_path):
    def cases_of(table, **request):
        with Study.create(tmp_path / "s.study") as study:
            table = from_frame(table, "cases") if isinstance(table, pd.DataFrame) else table
            fill(study, table, Request(**{"outcome": "y"} | request))
            return study.cases()

    return cases_of


def answers(name, cases, training=None):
    model = fit(name, gather(cases, training, cases.setup.task == "regression"))
    return model.predict(cases.frame)


def people(count, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(count, 3)), columns=list("abc"))
    return frame.assign(y=(frame.a - frame.b + random.logistic(size=count) > 3) * 1)


def test_with_a_training_file_the_linear_baseline_is_logistic_regression(cases_of):
    cases, training = people(500, 0), people(2_000, 1)
    expected = LogisticRegression().fit(training[list("abc")], training.y).predict_proba(cases[list("abc")])
    assert answers(baselines.LINEAR, cases_of(cases), training).probabilities == approx(expected, abs=0.01)


def test_folds_are_stratified_and_keep_each_person_together(cases_of):
    frame = people(1_000, 0).assign(person=np.arange(1_000) // 4)
    folds = gather(cases_of(frame, unit="person"), None, False).case_folds
    assert frame.assign(fold=folds).groupby("person").fold.nunique().max() == 1
    per_fold = frame.y.groupby(gather(cases_of(people(1_000, 0)), None, False).case_folds).sum()
    assert len(per_fold) == 5 and np.ptp(per_fold) <= 1


@pytest.mark.slow
def test_cases_that_the_training_file_repeats_are_not_judged(saved, tmp_path):
    cases = people(200, 0)
    pd.concat([people(300, 1), cases[:50]]).to_csv(tmp_path / "train.csv", index=False)
    ran = saved(cases.assign(m=cases.y), "--predictions m --train train.csv", "--results -")
    assert ran.figure("accuracy", "baseline:linear").n == 150


def test_other_people_with_the_same_profile_stay_in_the_training_file(cases_of):
    coarse = (people(3_000, 0) * 3).round().clip(-9, 9).assign(y=lambda frame: frame.y // 3)
    assert len(gather(cases_of(coarse[:1_000]), coarse[1_000:], False).outcomes) == 2_000


def test_baselines_see_no_ids_answers_or_ignored_columns(cases_of):
    frame = people(200, 0).assign(id=range(200), predicted=0.5, risk=np.linspace(0, 1, 200))
    assert list(gather(cases_of(frame, scores=["risk"], ignore=["c"]), None, False).inputs) == ["a", "b"]


@pytest.mark.parametrize("main", ["balanced_accuracy", "f1"])
def test_a_baseline_decides_at_its_best_for_the_main_measure(cases_of, main):
    task = task_for(cases := cases_of(people(3_000, 0)))
    given = Answers(tabulate(answers(baselines.LINEAR, cases), (), len(cases), False))
    plain = task.score(ModelSpec(name="", loader=""), given, ALL)
    before, after = (
        task.metrics[main].estimate(s, ALL).value
        for s in (plain, task.fitted_for(main, plain, lambda: given))
    )
    assert after > before + 0.1


@pytest.mark.slow
def test_word_counts_tell_banking77s_intents_apart(cases_of, shared_data):
    cases = cases_of(read_table(shared_data / "banking77" / "test.csv"), outcome="category")
    training = read_table(shared_data / "banking77" / "train.csv").frame
    said = answers(baselines.LINEAR, cases, training)
    assert len(said.classes) == 77
    assert (np.asarray(said.labels) == cases.frame.category.to_numpy()).mean() > 0.85


def test_word_counts_rank_reviews_that_they_were_not_fitted_on(cases_of, shared_data):
    cases = cases_of(read_table(shared_data / "sentiment" / "imdb_labelled.txt"), outcome="column2")
    assert (
        0.8 < roc_auc_score(cases.frame.column2, answers(baselines.LINEAR, cases).probabilities[:, 1]) < 0.9
    )


@pytest.mark.slow
def test_registered_riders_give_away_the_count_until_the_user_restores_them(cases_of, shared_data):
    table = read_table(shared_data / "bike_sharing" / "hour.csv")
    cases = cases_of(table, outcome="cnt")
    assert (cases.setup.task, cases.setup.named("withheld")) == ("regression", ("registered",))
    assert answers(baselines.CONSTANT, cases).numbers == approx(table.frame.cnt.mean(), rel=0.01)
    assert np.abs(answers(baselines.LINEAR, cases).numbers - table.frame.cnt).mean() > 50
    restored = cases_of(table, outcome="cnt", keep=["registered"])
    assert np.abs(answers(baselines.LINEAR, restored).numbers - table.frame.cnt).mean() < 0.1


def test_too_little_to_learn_from_is_no_failure(saved):
    ran = saved({"y": [1, 0, 1, 0], "p": [0.9, 0.1, 0.8, 0.3]}, "--scores p", "--results -")
    assert ran.status == 0 and "no input columns" in ran.figure("auc", "baseline:linear").note
    ran = saved({"y": [1], "p": [0.9]}, "--scores p", "--results -")
    assert ran.status == 0 and set(ran.figure.table.model) == {"p"}  # One outcome: nothing to compare.


def test_stock_phrases_do_not_chain_sites_into_one_fold(cases_of):
    random = np.random.default_rng(0)
    notes = [f"the customer wrote about order number {n} again" for n in random.integers(400, size=1_000)]
    frame = pd.DataFrame({"note": notes, "site": np.arange(1_000) % 10, "y": random.integers(2, size=1_000)})
    assert np.bincount(gather(cases_of(frame, unit="site"), None, False).case_folds).tolist() == [200] * 5


@pytest.mark.slow
def test_text_in_a_thousand_classes_is_learnt_in_little_memory(cases_of):
    random = np.random.default_rng(0)

    def messages(each):
        y = np.repeat(np.arange(1_000), each)
        words = np.c_[
            3 * y[:, None] + random.integers(3, size=(len(y), 2)), random.integers(3_000, 4_000, (len(y), 4))
        ]
        return pd.DataFrame(
            {"text": [" ".join(f"w{n}" for n in row) for row in words], "y": [f"c{n}" for n in y]}
        )

    cases, training = cases_of(messages(2), task="multiclass"), messages(8)
    tracemalloc.start()
    said = answers(baselines.LINEAR, cases, training)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (np.asarray(said.labels) == cases.frame.y.to_numpy()).mean() > 0.9 and peak < 200e6


def test_numbered_branches_are_not_taken_only_for_amounts(cases_of):
    random = np.random.default_rng(0)
    branch = random.integers(0, 40, 1_200)
    effect = random.normal(0, 1.5, 40)[branch]
    frame = pd.DataFrame({"branch_code": branch + 100, "y": (effect + random.logistic(size=1_200) > 0) * 1})
    frame["income"] = random.normal(size=1_200)
    scores = answers(baselines.LINEAR, cases_of(frame)).probabilities[:, 1]
    expected = cross_val_predict(
        LogisticRegression(), pd.get_dummies(branch), frame.y, method="predict_proba"
    )
    assert roc_auc_score(frame.y, scores) == approx(roc_auc_score(frame.y, expected[:, 1]), abs=0.02)
