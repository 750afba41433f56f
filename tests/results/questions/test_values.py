"""Codes for missing, blank outcomes, percentages and sets of labels. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

import workbench
from tests.messages import refused, the
from workbench.domain.messages import open_question
from workbench.intake.sentinels import codes_among
from workbench.results.questions import value_messages
from workbench.workspace.report.reduced_copy import contents, save_reduced
from workbench.workspace.study import Study

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RANDOM = np.random.default_rng(1)
CHANCE = RANDOM.beta(1.2, 2, 300).round(2)
Y = (RANDOM.random(300) < CHANCE).astype(int)
AMOUNT = RANDOM.normal(100, 10, 300).round(1)
FORECAST = (AMOUNT + RANDOM.normal(0, 5, 300)).round(1)
SOME = np.arange(300) % 20 == 0


def evaluate(columns, **options):
    return workbench.evaluate(pd.DataFrame(columns), outcome="y", **{"baselines": False} | options)


def keys(review):
    return [question.key for question in review.questions]


def value(review, metric):
    return review.results.query("metric == @metric and group == ''").value.iloc[0]


@pytest.mark.parametrize(
    "codes", [[-999], [9999], [-1], [999], [-9999, 9999], [998, 999], [1e9], [-99.9], [3.4e38]]
)
def test_codes_are_found(codes):
    for numbers in (CHANCE, AMOUNT):
        assert sorted(codes_among(np.r_[numbers, codes * 4])) == codes


def test_minus_one_among_counts():
    assert codes_among(np.r_[np.random.default_rng(0).geometric(0.2, 500) - 1.0, [-1] * 12]) == [-1]


@pytest.mark.parametrize(
    "numbers",
    [
        np.arange(100),
        np.r_[np.arange(18, 92), 99, 99],
        np.r_[np.arange(300, 995), [999] * 30],
        np.r_[np.linspace(0, 5000, 200), [999] * 30],
        np.r_[np.linspace(-0.95, 1, 200), -1, -1],
        np.r_[[-1, 0, 1, 2, 3] * 20],
        np.r_[[-1, 1] * 20],
        np.r_[[0, 1, 2, 3] * 20, 9],
        np.r_[RANDOM.lognormal(8, 1, 500), 250_000],
    ],
)
def test_plausible_values_are_not_codes(numbers):
    assert not codes_among(numbers.astype(float))


def test_a_code_among_outcomes_withholds_everything_until_it_is_answered(saved):
    columns = {"y": np.where(SOME, -999, AMOUNT), "p": FORECAST}
    ran = saved(columns, "--predictions p")
    assert ran.status == 2 and the(ran.messages, value_messages.is_missing_code)["code"] == "-999"
    assert np.isnan(ran.figure("mae").value) and "--missing -999" in ran.figure("mae").note
    ran = saved(columns, "--predictions p --missing -999")
    assert ran.status == 0 and ran.figure("mae").value == pytest.approx(abs(AMOUNT - FORECAST)[~SOME].mean())
    real = saved(columns, "--predictions p --assume missing:y:-999=no").figure("mae").value
    assert real == pytest.approx(abs(columns["y"] - FORECAST).mean())


def test_a_code_among_scores_withholds_only_that_model(saved):
    columns = {"y": Y, "a": np.where(SOME, 9999, CHANCE), "b": CHANCE}
    ran = saved(columns, "--scores a --scores b --require auc>=0.5")
    assert ran.status == 1
    assert [ran.figure("auc", each).verdict for each in "ab"] == ["not enough evidence", "met"]
    answered = evaluate(columns, scores="a", missing=9999)
    assert value(answered, "auc") == pytest.approx(roc_auc_score(Y[~SOME], CHANCE[~SOME]))


def test_a_code_that_is_a_real_outcome_is_blanked_in_its_own_column_only():
    columns = {"y": 2 * Y - 1, "a": np.where(SOME, -1, CHANCE)}
    (question,) = evaluate(columns, scores="a").questions
    assert question.flag_of(question.choices[0]) == "--assume missing:a:-1=yes"
    answered = evaluate(columns, scores="a", assume={question.key: "yes"})
    assert value(answered, "auc") == pytest.approx(roc_auc_score(Y[~SOME], CHANCE[~SOME]))


@pytest.mark.parametrize("code", [-1, 9, -999, "NA", "unknown"])
def test_a_code_among_classes(code):
    words = np.array(["no", "yes"] if isinstance(code, str) else [0, 1])
    columns = {"y": np.where(SOME, code, words[Y]), "s": CHANCE, "p": words[Y]}
    with refused(open_question):
        evaluate(columns, scores="s")
    assert evaluate(columns, predictions="p").questions
    assert value(evaluate(columns, predictions="p", missing=code), "accuracy") == 1


@pytest.mark.parametrize("labels", [[-1, 0, 1], ["NA", "EU", "Asia"], [1, 2, 99], ["unknown", "a", "b"]])
def test_a_label_that_the_model_gives_is_a_class(labels):
    assert not evaluate({"y": labels * 30, "p": labels * 29 + labels[::-1]}, predictions="p").questions


class _Coding:
    def __init__(self, scores):
        self.scores = scores

    def predict(self, cases):
        return self.scores[np.asarray(cases).astype(int).ravel()]


def test_a_model_that_is_run_can_give_a_code():
    columns, models = {"y": AMOUNT, "row": np.arange(300)}, {"m": _Coding(np.where(SOME, -9999, FORECAST))}
    assert keys(evaluate(columns, models=models)) == ["missing:m:-9999"]
    answered = evaluate(columns, models=models, missing=-9999)
    assert value(answered, "mae") == pytest.approx(abs(AMOUNT - FORECAST)[~SOME].mean())


@pytest.mark.parametrize(("mark", "blank"), [("yes", "no"), (1, 0), (True, False), ("x", "no")])
def test_blanks_beside_one_outcome(mark, blank):
    columns = {"y": [mark if each else None for each in Y], "s": CHANCE}
    try:
        assert keys(evaluate(columns, scores="s", positive=mark)) == ["blank:y"]
    except workbench.InputError as error:
        assert error.message.has(value_messages.what_blank_means)
    answered = evaluate(columns, scores="s", positive=mark, blank_outcome=blank)
    assert not answered.questions and value(answered, "auc") == pytest.approx(roc_auc_score(Y, CHANCE))


def test_blanks_that_may_be_no_claim_or_no_defect():
    claims = {"y": np.where(Y, AMOUNT, np.nan), "p": FORECAST * CHANCE}
    assert keys(evaluate(claims, predictions="p")) == ["blank:y"]
    answered = evaluate(claims, predictions="p", blank_outcome=0)
    assert value(answered, "mae") == pytest.approx(abs(Y * AMOUNT - claims["p"]).mean())
    defects = {"y": ["dent", "rust", None, None] * 30, "p": ["dent", "rust", "fine", "fine"] * 30}
    assert evaluate(defects, predictions="p", task="multiclass").questions[0].choices[0].value == "fine"


def test_a_model_that_also_leaves_no_blank():
    columns = {"x": AMOUNT, "y": np.where(Y, "fraud", None), "p": np.where(CHANCE > 0.5, "fraud", None)}
    answered = evaluate(columns, predictions="p", positive="fraud", blank_outcome="no")
    assert value(answered, "accuracy") == pytest.approx(((CHANCE > 0.5) == Y).mean())


@pytest.mark.slow
def test_a_later_answer_refits_the_simple_methods_and_holds_in_a_reduced_copy(saved, command, tmp_path):
    columns = {"y": np.where(SOME, -999, AMOUNT), "x": FORECAST, "p": FORECAST}
    assert saved(columns, "--predictions p", "--study s.study").status == 2
    ran = command("run s.study --missing -999 --results -", tmp_path)
    assert ran.figure("mae", "baseline:linear").value < 1.1 * ran.figure("mae").value
    with Study.open(tmp_path / "s.study") as study:
        save_reduced(study, contents(study), tmp_path / "copy.study")
    assert command("export copy.study --results -", tmp_path).figure("mae").value == ran.figure("mae").value


def test_blanks_beside_both_outcomes_are_unknown():
    assert not evaluate({"y": np.where(CHANCE > 0.4, Y, np.nan), "s": CHANCE}, scores="s").questions


def test_scores_up_to_100_withhold_only_calibration_and_the_answer_carries_over(saved, command, tmp_path):
    columns = {"y": Y, "s": (100 * CHANCE).round()}
    ran = saved(columns, "--scores s")
    assert ran.status == 0 and ran.figure("auc").value == pytest.approx(roc_auc_score(Y, CHANCE))
    assert np.isnan(ran.figure("brier").value) and "--percent s" in ran.figure("brier").note
    ran = saved(columns, "--scores s --percent s --study s.study")
    assert ran.figure("brier").value == pytest.approx(brier_score_loss(Y, CHANCE))
    assert ran.figure("accuracy").value == pytest.approx(((CHANCE >= 0.5) == Y).mean())
    later = {"y": Y[:200], "s": [f"{each:.0%}" for each in CHANCE[:200]]}
    pd.DataFrame(later).to_csv(tmp_path / "next.csv", index=False)
    ran = command("run s.study --cases next.csv --results -", tmp_path)
    assert ran.figure("brier").value == pytest.approx(brier_score_loss(Y[:200], CHANCE[:200]))


def test_a_cut_off_under_1_for_scores_up_to_100():
    columns = {"y": Y, "s": (100 * CHANCE).round()}
    assert keys(evaluate(columns, scores="s", percent="s", threshold=0.3)) == ["cut-off:s:0.3"]
    answered = evaluate(columns, scores="s", percent="s", threshold=30)
    assert value(answered, "accuracy") == pytest.approx(((CHANCE >= 0.3) == Y).mean())


@pytest.mark.parametrize("scores", [np.ceil(CHANCE * 10), 300 + 550 * CHANCE, CHANCE * 8 - 4])
def test_deciles_and_points_are_not_asked_about(scores):
    assert not evaluate({"y": Y, "s": scores}, scores="s").questions


def test_plain_numbers_beside_percentages(saved):
    signed = np.array([f"{each:.0%}" for each in CHANCE])
    columns = {"y": Y, "s": np.where(SOME, np.char.rstrip(signed, "%"), signed)}
    assert the(saved(columns, "--scores s").messages, value_messages.are_percentages)["column"] == "s"
    brier = pytest.approx(brier_score_loss(Y, CHANCE))
    assert saved(columns, "--scores s --percent s").figure("brier").value == brier
    assert (
        saved(columns | {"s": np.where(SOME, CHANCE.astype(str), signed)}, "--scores s").figure("brier").value
        == brier
    )


@pytest.mark.parametrize("form", ["{};{}", "{}, {}", "{}|{}", "['{}', '{}']"])
def test_labels_in_any_order(form):
    pairs = [("billing", "refund"), ("login", "outage"), ("billing", "login"), ("outage", "refund")] * 20
    columns = {"y": [form.format(*each) for each in pairs], "p": [form.format(*each[::-1]) for each in pairs]}
    assert keys(evaluate(columns, predictions="p")) == ["tags:y"]
    assert value(evaluate(columns, predictions="p", assume={"tags:y": "yes"}), "accuracy") == 1
    assert not evaluate(columns | {"p": columns["y"][::-1]}, predictions="p").questions


@pytest.mark.slow
def test_a_code_among_inputs_does_not_weaken_the_simple_methods():
    columns = {"y": AMOUNT, "x": np.where(SOME, -9999, FORECAST), "p": FORECAST}
    review = evaluate(columns, predictions="p", baselines=True)
    linear = review.results.query(
        "model == 'baseline:linear' and metric == 'mae' and versus == ''"
    ).value.item()
    assert not review.questions and linear < 1.1 * value(review, "mae")


def test_a_code_that_piles_up_among_real_values_is_asked_about():
    real = np.random.default_rng(0).lognormal(6.5, 0.6, 300).round()
    columns = {"y": np.where(SOME, 999, real), "said": real + FORECAST - AMOUNT}
    [question] = evaluate(columns, predictions="said").questions
    assert question.evidence.has(value_messages.piles_up)
    answered = evaluate(columns, predictions="said", missing=[999])
    assert value(answered, "mae") == pytest.approx(np.abs(FORECAST - AMOUNT)[~SOME & (real != 999)].mean())


def test_prices_and_counts_that_reach_a_code_are_not_piled_up():
    random = np.random.default_rng(0)
    prices = np.r_[random.choice([49, 99, 199, 499, 999], 300), random.uniform(1, 2_000, 700)]
    for numbers in (prices, random.poisson(99, 5_000), random.normal(0, 8, 5_000).round()):
        assert not codes_among(numbers.astype(float), inside=True)
