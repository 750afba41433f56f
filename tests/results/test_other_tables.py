"""A training file, another file or an earlier review must not flatter a model. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.results.test_evidence import run
from workbench.cli import main

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]


def loans(size=2_000, seed=0, level=-1.5):
    random = np.random.default_rng(seed)
    debt, income = random.normal(size=(2, size))
    risk = expit(level + 1.3 * debt - 0.5 * income)
    frame = pd.DataFrame({"debt": debt, "income": income, "sex": random.choice(["F", "M"], size)})
    return frame.assign(y=(random.random(size) < risk) * 1, risk=risk)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def given(*words, **tables):
        for name, table in tables.items():
            table.to_csv(f"{name}.csv", index=False)
        status = main([*words[0].split(), *words[1:]])
        return status, " ".join(" ".join(capsys.readouterr()).split())

    return given


EVALUATE = "evaluate cases.csv --outcome y --scores risk --no-baselines"
NORTH = f"{EVALUATE} --other-cases north.csv"


@pytest.mark.parametrize(
    ("change", "asked"),
    [
        (lambda f: f, False),
        (lambda f: f.assign(y=1 - f.y), True),
        (lambda f: f.assign(y=f.y.to_numpy()[::-1]), True),
        (lambda f: f.assign(debt=np.nan), True),
    ],
)
def test_a_lead_that_a_poor_training_file_gives_is_asked_about(change, asked):
    cases = loans().assign(risk=lambda f: f.risk * np.random.default_rng(1).lognormal(0, 0.5, len(f)) / 9)
    review = run(cases, scores="risk", train=change(loans(seed=1).drop(columns="risk")), baselines=True)
    assert [each.key for each in review.questions] == ["alike:y"] * asked


def test_a_model_that_is_really_better_is_not_asked_about_its_training_file():
    rows = loans(3_000).assign(risk=lambda f: expit(3 * np.sin(3 * f.debt) * f.income))
    rows["y"] = (np.random.default_rng(1).random(3_000) < rows.risk) * 1
    review = run(rows[:1_500], scores="risk", train=rows[1_500:], baselines=True)
    leads = review.results.query("metric == 'auc' and model == 'risk' and versus != ''")
    assert not review.questions and leads.low.min() > 0


def test_another_file_is_asked_what_its_blanks_mean_and_only_its_figures_wait(command):
    north = loans(seed=1).assign(risk=lambda f: f.risk[::-1].to_numpy(), y=lambda f: f.y.where(f.y == 1))
    required = "--require", "precision>=0.55 under north", "--require", "auc>=0.7"
    status, said = command(NORTH, *required, cases=loans(), north=north)
    assert status == 1 and "--blank-outcome 0" in said and "risk: met" in said
    assert "not met" in command(f"{NORTH} --blank-outcome 0", *required)[1]


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda f: f, 0, "risk: met"),
        (lambda f: f.assign(region="north"), 0, "risk: met"),
        (lambda f: f[f.sex == "M"], 1, "fewer-groups:sex=yes"),
        (lambda f: pd.concat([loans(), f[:200]]), 1, "91% of these cases"),
        (lambda f: f.assign(sample_weight=np.where(f.y, 1, 10)), 2, "“sample_weight” seems"),
        (lambda f: f.assign(customer_id=f.index % 50), 2, "“customer_id” seems"),
        (lambda f: f.assign(split=np.where(f.index % 2, "train", "test")), 2, "“split” seems"),
    ],
)
def test_another_file_meets_a_criterion_only_if_it_is_sound(command, change, status, words):
    required = "auc>=0.7 in each sex under north"
    found = command(f"{NORTH} --require", required, cases=loans(), north=change(loans(seed=1)))
    assert found[0] == status and words in found[1]


def test_a_group_that_the_next_review_lacks_is_asked_about(command):
    assert command(f"{EVALUATE} --study s.study --require", "auc>=0.7 in each sex", cases=loans())[0] == 0
    status, said = command("run s.study --cases new.csv", new=loans(seed=1).query("sex == 'M'"))
    assert status == 1 and "fewer-groups:sex=yes" in said
    assert command("run s.study --assume fewer-groups:sex=yes")[0] == 0


def test_a_class_that_the_next_review_lacks_is_asked_about(command):
    def sorted_mail(*kinds):
        frame = loans(seed=len(kinds))[["debt"]].assign(y=np.random.default_rng(0).choice(kinds, 2_000))
        return frame.assign(said=frame.y.mask(frame.debt > 1.3, kinds[0]))

    first = "evaluate cases.csv --outcome y --predictions said --no-baselines --study s.study --require"
    assert command(first, "recall>=0.8 in each y", cases=sorted_mail("card", "loan", "fee", "fraud"))[0] == 0
    status, said = command("run s.study --cases new.csv", new=sorted_mail("card", "loan", "fee"))
    assert status == 1 and "“fraud”" in said


@pytest.mark.parametrize("added_to", [False, True])
def test_a_file_that_was_only_added_to_does_not_show_stability(command, added_to):
    command(f"{EVALUATE} --study s.study --require psi<=0.1", cases=loans())
    new = pd.concat([loans(), loans(400, 1, level=-0.5)]) if added_to else loans(seed=1)
    status, said = command("run s.study --cases new.csv", new=new)
    assert status == added_to and ("83% of these cases" in said) == added_to


def test_codes_that_were_put_in_bands_do_not_hide_a_group(command):
    cases = loans(12_000).assign(origin=lambda f: f.index % 24 + 1)
    cases["risk"] = cases.risk.mask(cases.origin == 9, (cases.risk + 0.2).clip(0, 0.99))
    first = f"{EVALUATE} --threshold 0.3 --favourable 0 --group origin --require impact_ratio>=0.8"
    assert "--bands origin=" in command(first, cases=cases)[1]
    assert "not met" in command(f"{first} --bands origin=")[1]


@pytest.mark.parametrize("codes", [False, True])
def test_a_band_does_not_vouch_for_each_of_its_codes(command, codes):
    values = np.sort(np.random.default_rng(0).choice(900, 24, replace=False)) if codes else np.arange(20, 44)
    cases = loans(2_400).assign(area=np.tile(values, 100))
    status, said = command(f"{EVALUATE} --require", "accuracy>=0.73 in each area", cases=cases)
    assert status == codes and ("--bands area=" in said) == codes


def test_balances_that_were_written_off_give_no_loss_rate(command):
    cases = loans().assign(balance=lambda f: 1_000 * ((f.y == 0) | (f.index % 3 == 0)))
    first = f"{EVALUATE} --threshold 0.3 --favourable 0 --exposure balance --require loss_rate<=0.07"
    status, said = command(first, cases=cases)
    assert status == 1 and "written off" in said


def test_a_counterfactual_does_not_pass_a_model_that_reads_a_twin_of_the_column(command, tmp_path):
    (tmp_path / "m.py").write_text("def predict(t):\n    return (0.2 + 0.6 * t['is_female']).to_numpy()\n")
    cases = loans().drop(columns="risk").assign(is_female=lambda f: (f.sex == "F") * 1)
    first = "evaluate cases.csv --outcome y --model m.py --trust --no-baselines --scenario counterfactual"
    status, said = command(
        f"{first} --part sensitive=sex --require", "flip_rate<=0.01 under counterfactual", cases=cases
    )
    assert status == 1 and "also reads “is_female”" in said


@pytest.mark.parametrize("centred", [False, True])
def test_a_model_that_reads_the_next_row_is_asked_about(command, tmp_path, centred):
    level = pd.Series(np.random.default_rng(0).normal(100, 10, 400))
    average = f"t['before'].rolling(3, center={centred}, min_periods=1).mean().to_numpy()"
    (tmp_path / "m.py").write_text(f"def predict(t):\n    return {average}\n")
    cases = pd.DataFrame({"y": level, "before": level.shift(1)})[1:]
    said = command("evaluate cases.csv --outcome y --model m.py --trust --no-baselines", cases=cases)[1]
    assert ("neighbours:m=yes" in said) == centred
