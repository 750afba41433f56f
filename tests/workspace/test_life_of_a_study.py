"""What was said or chosen of one file must hold for that file, and for no other. The data is synthetic."""

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import workbench
from tests.messages import has
from tests.results.test_sceptical_studies import keys, risks
from workbench.findings import summarise
from workbench.findings.messages.verdict import untested
from workbench.intake.reading import read_table
from workbench.workspace.cases.edit_cases import with_new_cases
from workbench.workspace.models.edit_models import with_cut_off, without_model
from workbench.workspace.report.reduced_copy import contents, save_reduced
from workbench.workspace.report.reduced_copy.messages import taken_on_word
from workbench.workspace.study import Study

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
ASKED = "needs your answer: m"


def test_a_model_file_is_vouched_for_until_it_is_replaced(command, tmp_path):
    random, odds, cases = risks(400)
    inputs = pd.DataFrame({"a": odds, "b": random.normal(size=400)})
    inputs.assign(y=cases.y).to_csv(tmp_path / "cases.csv", index=False)
    joblib.dump(LogisticRegression().fit(inputs, odds > 0), tmp_path / "m.joblib")
    start = "evaluate cases.csv --model m.joblib --trust"
    first = "--outcome y --require auc>=0.95 --no-baselines --assume unseen:m=yes"
    assert "not met" in command(f"{start} {first} --study s.study --save-template t.review", tmp_path).err
    with Study.open(tmp_path / "s.study") as study:
        assert study.setup.assumptions and not without_model(study.setup, "m").assumptions

    def memorise(seed):
        forest = RandomForestClassifier(20, random_state=seed).fit(inputs, cases.y)
        joblib.dump(forest, tmp_path / "m.joblib")

    memorise(0)
    assert ASKED in command("run s.study --trust", tmp_path).err
    assert ASKED in command(f"{start} --template t.review", tmp_path).err
    memorise(1)
    assert command("run s.study --trust --assume unseen:m=yes", tmp_path).status == 0
    assert command("run s.study --trust", tmp_path).status == 0


def test_other_cases_test_a_model_that_saw_the_first(command, tmp_path):
    _, _, cases = risks(800)
    cases[:400].assign(risk=(cases.y + cases.risk) / 2).to_csv(tmp_path / "seen.csv", index=False)
    cases[400:].to_csv(tmp_path / "fresh.csv", index=False)
    given = "--outcome y --scores risk --require auc>=0.6 --no-baselines --assume unseen:risk=no"
    assert command(f"evaluate seen.csv {given} --study s.study", tmp_path).status == 1
    with Study.open(tmp_path / "s.study") as study:
        assert has(summarise(study.evaluation()).headline, untested)
    assert command("run s.study --cases fresh.csv --study t.study", tmp_path).status == 0
    assert command("run s.study --cases fresh.csv --assume unseen:risk=no", tmp_path).status == 1


def test_a_cut_off_stays_tuned_until_most_cases_are_new(tmp_path):
    _, _, cases = risks(1_200)
    cases, path = cases.assign(id=np.arange(1_200), risk=cases.risk.round(4)), tmp_path / "cases.csv"
    (first := cases[:600]).to_csv(path, index=False)
    review = workbench.evaluate(path, outcome="y", id="id", scores="risk", baselines=False)
    study = review._study
    setup = study.setup.with_model("risk", with_cut_off(study, study.setup.model("risk"), 0.3))

    def tuned(table):
        table.to_csv(path, index=False)
        return with_new_cases(study, setup, read_table(path)).model("risk").tuned

    assert tuned(first.assign(more=1)) and tuned(cases[:650])
    assert tuned(first.sort_values("risk").assign(id=range(600)))
    assert not tuned(cases[600:]) and not tuned(cases[600:].assign(id=range(600)))


def test_a_copy_for_mailing_tells_of_a_doubt_about_a_column_that_it_lacks(tmp_path):
    random, _, cases = risks(1_000)
    made = random.random(1_000) < 0.4
    cases = cases.assign(is_synthetic=made * 1, risk=np.where(made, (cases.y + cases.risk) / 2, cases.risk))
    given = {"require": "auc>=0.85", "assume": {"real:is_synthetic": "yes", "unseen:risk": "yes"}}
    review = workbench.evaluate(cases, outcome="y", scores="risk", baselines=False, **given)
    save_reduced(review._study, contents(review._study), tmp_path / "copy.study")
    with Study.open(tmp_path / "copy.study") as copy:
        assert has([each.message for each in summarise(copy.evaluation()).findings], taken_on_word)


def test_a_small_kind_of_case_that_the_model_knows_to_be_safe_raises_no_doubt():
    random = np.random.default_rng(1)
    safe = random.random(1_500) < 0.06
    risk = expit(-1.3 + random.normal(size=1_500) - 1.3 * safe)
    cases = pd.DataFrame({"y": (random.random(1_500) < risk) * 1, "risk": risk, "degree": safe * 1})
    given = {"outcome": "y", "scores": "risk", "threshold": 0.25, "baselines": False}
    low = workbench.evaluate(cases, **given).results.query("metric == 'accuracy'").low.iloc[0]
    assert not keys(workbench.evaluate(cases, require=f"accuracy>={low - 0.001:.4f}", **given))


def test_a_column_may_be_called_self(tmp_path):
    random, odds, cases = risks(300)
    cases = cases.assign(x=odds, own=random.choice(["yes", "no"], 300))

    def figures(name):
        given = {"scores": "risk", "groups": name, "favourable": 0, "baselines": False}
        review = workbench.evaluate(cases.rename(columns={"own": name}), outcome="y", **given)
        save_reduced(review._study, contents(review._study), tmp_path / f"{name}.study")
        return review.results.value

    pd.testing.assert_series_equal(figures("self"), figures("own"))
