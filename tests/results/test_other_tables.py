"""A training file, another file or an earlier review must not flatter a model. The data is synthetic."""

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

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
        (lambda f: f, []),
        (lambda f: f.assign(y=1 - f.y), ["alike:y"]),
        (lambda f: f.assign(y=f.y.to_numpy()[::-1]), ["alike:y"]),
        (lambda f: f.assign(debt=np.nan), ["alike:debt"]),
    ],
)
def test_a_lead_that_a_poor_training_file_gives_is_asked_about(change, asked):
    cases = loans().assign(risk=lambda f: f.risk * np.random.default_rng(1).lognormal(0, 0.5, len(f)) / 9)
    review = run(cases, scores="risk", train=change(loans(seed=1).drop(columns="risk")), baselines=True)
    assert [each.key for each in review.questions] == asked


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


def numbered(frame):
    return frame.assign(id=[f"L{row}" for row in range(len(frame))])


JOINED = f"{EVALUATE} --id id --join second.csv --require auc>=0.7"


@pytest.mark.parametrize(
    ("marks", "said"),
    [
        ({"split": ["train"] * 1_970 + ["test"] * 30}, "1,970 of the 2,000 rows"),
        ({"is_synthetic": [1] * 1_970 + [0] * 30}, "--assume real:is_synthetic=yes"),
        ({"customer_id": [f"C{row % 400}" for row in range(2_000)]}, "same “customer_id” are not counted"),
    ],
)
def test_a_file_of_scores_may_say_what_its_rows_are(command, marks, said):
    rows = numbered(loans())
    assert (
        said
        in command(JOINED, cases=rows.drop(columns="risk"), second=rows[["id", "risk"]].assign(**marks))[1]
    )


def test_scores_in_two_files_under_one_name_are_told_apart(command):
    rows = numbered(loans())
    poor = rows[["id"]].assign(risk=rows.risk.to_numpy()[::-1])
    status, said = command(JOINED, cases=rows, second=poor)
    assert status == 2 and "“second.risk”" in said
    assert command(f"{JOINED} --ignore second.risk")[0] == 0
    assert command(JOINED, second=rows[["id", "risk"]])[0] == 0
    assert command(f"{JOINED} --study s.study", cases=rows.drop(columns="risk"))[0] == 0
    status, said = command("run s.study --cases next.csv --join second.csv", next=rows[:1_500], second=poor)
    assert status == 1 and "risk: not met" in said


def test_a_rate_can_be_matched_again_on_new_cases(command):
    first, later = loans().assign(points=lambda f: 500 * f.risk), loans(seed=1)
    matched = "--scores points --current risk --same-rate points --require selection_rate<=0.2"
    assert command(f"{EVALUATE} {matched} --study s.study", cases=first)[0] == 0
    assert command("run s.study --cases next.csv", next=later.assign(points=150 + 500 * later.risk))[0] == 1
    assert command("run s.study --same-rate points")[0] == 0


def prices(seed, unit=1):
    random = np.random.default_rng(seed)
    price = random.lognormal(8, 0.7, 600)
    return pd.DataFrame({"y": price, "guess": price + random.normal(0, 500, 600)}) / unit


@pytest.mark.parametrize("table", ["training", "other", "next"])
def test_a_limit_on_error_is_not_met_by_counting_in_thousands(command, table):
    base = "evaluate cases.csv --outcome y --predictions guess --no-baselines"
    pounds, thousands = prices(0), prices(1, 1_000)

    def given(more=""):
        if table == "training":
            return command(f"{base} --train t.csv --require mae<=100 {more}", cases=thousands, t=pounds)
        if table == "other":
            line = f"{base} --other-cases o.csv {more} --require"
            return command(line, "mae<=100 under o", cases=pounds, o=thousands)
        command(f"{base} --require mae<=100 --study s.study --overwrite", cases=pounds)
        return command(f"run s.study --cases n.csv {more}", n=thousands)

    status, said = given()
    assert status and "--assume units:y=yes" in said
    assert given("--assume units:y=yes")[0] == 0


def test_outcomes_known_only_to_pass_a_limit_are_asked_about(command):
    rows, line = (
        prices(0),
        "evaluate cases.csv --outcome y --predictions guess --no-baselines --require mae<=600",
    )
    high = rows.assign(
        y=rows.y.round().astype(str).where(rows.y < 7_000, ">7000"), guess=rows.guess.clip(0, 7_000)
    )
    assert "--assume ceiling:y=yes" in command(line, cases=high)[1]
    assert command(f"{line} --assume ceiling:y=yes")[0] == 0
    assert (
        command(line, cases=rows.assign(y=rows.y.round().astype(str).where(rows.y > 1_000, "<1000")))[0] == 0
    )


def test_a_quick_check_that_misses_a_class_meets_no_criterion_on_each(command):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"y": random.choice(list("abc"), 20_000), "size": random.normal(size=20_000)})
    rows["said"] = rows.y.where(random.random(20_000) < 0.8, "a")
    line = "evaluate cases.csv --outcome y --predictions said --no-baselines --quick --require"
    assert command(line, "recall>=0.5 in each y", cases=rows)[0] == 0
    rows.loc[7, "y"] = "d"
    status, said = command(line, "recall>=0.5 in each y", cases=rows)
    assert status == 1 and "It needs the full run" in said


def test_a_quick_check_takes_the_last_value_from_all_the_cases(command):
    random = np.random.default_rng(0)
    sales = 100 + np.cumsum(random.normal(size=5_000))
    rows = pd.DataFrame({"date": pd.date_range("2000-01-01", periods=5_000), "y": sales})
    line = (
        "evaluate cases.csv --outcome y --predictions guess --quick --assume last-value=yes --results r.csv"
    )
    command(line, cases=rows.assign(guess=sales + random.normal(0, 1.5, 5_000)))
    found = pd.read_csv("r.csv").query("model == 'baseline:last' and metric == 'mae' and versus != versus")
    assert found.value.item() == pytest.approx(np.abs(np.diff(sales)).mean(), rel=0.08)


def test_a_group_of_few_rows_and_much_weight_is_not_left_out(command):
    few = np.arange(2_000) < 25
    rows, line = loans().assign(w=np.where(few, 40, 1)), f"{EVALUATE} --weight w --group sex --favourable 0"
    assert "By weight they are 33.6%" in command(line, cases=rows.assign(sex=rows.sex.mask(few)))[1]
    status, said = command(f"{line} --set-aside sex=X few", cases=rows.assign(sex=rows.sex.mask(few, "X")))
    assert status == 2 and "can be set aside" in said


def test_an_ignored_column_that_a_model_reads_gives_it_no_lead_and_no_stability(command):
    training = loans(seed=1).drop(columns="risk")
    joblib.dump(LogisticRegression().fit(training[["debt", "income"]], training.y), "m.joblib")
    line = "evaluate cases.csv --outcome y --model m.joblib --trust --ignore debt --train t.csv"
    moved = loans().drop(columns="risk").assign(debt=lambda f: f.debt + 1)
    status, said = command(f"{line} --require input_psi<=0.1", cases=moved, t=training)
    assert status == 1 and "m: not met" in said
    assert "--assume input:debt=no" in said and "m beats" not in said
    assert "m beats" in command(f"{line} --assume input:debt=no")[1]


def test_a_model_that_is_flawless_on_another_file_is_asked_about(command):
    north = loans(seed=1).drop(columns="risk")
    joblib.dump(KNeighborsClassifier(1).fit(north[["debt", "income"]], north.y), "m.joblib")
    line = "evaluate cases.csv --outcome y --model m.joblib --trust --no-baselines --other-cases north.csv"
    status, said = command(
        f"{line} --require", "auc>=0.9 under north", cases=loans()[north.columns], north=north
    )
    assert status == 1 and "--assume unseen:m=yes" in said
