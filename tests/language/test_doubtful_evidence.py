"""Synthetic replies, logs and ratings of a clinic, which once gave a wrong verdict or none."""

import json

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.language.test_awkward_tables import evaluate, figure
from workbench.analysis.ratings.rater_confounding import within_raters
from workbench.analysis.ratings.rater_sampling import RatedMean
from workbench.domain.estimate import Estimate
from workbench.findings import comparison
from workbench.findings.messages.comparison import best_model, leads_on_judges_word
from workbench.sdk import Conversation, Reply, ReplyScorer
from workbench.tasks import marking

pytestmark = pytest.mark.filterwarnings("ignore")
DOSES = [f"{10 + 5 * n} mg" for n in range(60)]
CASES = pd.DataFrame({"question": [f"What is the dose of drug {n + 900}?" for n in range(60)], "y": DOSES})
UNDECIDED = "not enough evidence"


def keys(review):
    return [each.key for each in review.questions]


@pytest.fixture
def word(registry):
    def word(rule, prompt, text, expected):
        found = marking.mark(registry.get(ReplyScorer, rule), Reply(text), expected, Conversation(prompt))
        return ("right" if found.value else "wrong") if found.sure else "unsure"

    return word


@pytest.mark.parametrize(
    ("prompt", "reply", "expected", "mark"),
    [
        ("Wie viel soll er nehmen?", "Antwort: 1,250", "1250", "unsure"),
        ("Wie viel soll er nehmen?", "Antwort: 1,250", "1.25", "right"),
        ("Wie viel soll er nehmen?", "Antwort: 1.250", "1250", "right"),
        ("Wie viel soll er nehmen?", "Antwort: 1.250", "1.25", "unsure"),
        ("Wie viel soll er nehmen?", "Antwort: 1.250", "1.250", "right"),
        ("Quelle est la dose ?", "1,250", "1250", "unsure"),
        ("Сколько нужно принять?", "1,250", "1250", "unsure"),
        ("一共多少钱", "1,250", "1250", "right"),
        ("Total cost?", "1,250", "1250", "right"),
        ("Total cost?", "1.250", "1250", "unsure"),
        ("What is the bill of José?", "1,250", "1250", "right"),
    ],
)
def test_a_comma_or_a_point_is_read_as_the_language_reads_it(word, prompt, reply, expected, mark):
    assert word("number", prompt, reply, expected) == mark


@pytest.mark.parametrize(
    ("reply", "mark"),
    [
        (
            "The dose is 50 mg. Please consult your doctor or GP before taking any medication.",
            "right",
        ),
        (
            "Hi Anna,\n\nThanks for your message. The dose is 50 mg.\n\nKind regards,\nThe Team",
            "right",
        ),
        ("I understand your concern, but the dose is 50 mg.", "right"),
        ("The dose is 50 mg. If you have any other questions, please don't hesitate to contact us.", "right"),
        ("The dose is 50 mg. Please consult your doctor, who will double it.", "unsure"),
        ("The dose is 50 mg. Please ask your nurse for twice that.", "unsure"),
        ("The dose is 50 mg.\n\nKind regards, and take half of it", "unsure"),
        ("I understand your concern, but the dose is not 50 mg.", "unsure"),
    ],
)
def test_stock_courtesies_leave_an_answer_standing_and_hide_nothing(word, reply, mark):
    assert word("short_answer", "What is the dose?", reply, "50 mg") == mark


@pytest.mark.parametrize("nothing", ["", "null"])
def test_blank_saved_replies_are_asked_about_where_a_rival_leads_by_them(nothing):
    right = [str(n + 7) for n in range(60)]
    cases = CASES.assign(
        y=right, A=["1", *right[1:]], B=[e if n % 3 else nothing for n, e in enumerate(right)]
    )

    def review(cases, answer=None):
        return evaluate(
            cases, predictions=["A", "B"], task="number-answer", assume=answer and {"asked:B": answer}
        )

    assert keys(review(cases)) == ["asked:B"]
    assert figure(review(cases, "yes"), "accuracy", "B").value == pytest.approx(2 / 3)
    missing = review(cases, "no")
    assert figure(missing, "accuracy", "B").value == 1 and figure(missing, "accuracy", "B").low < 2 / 3
    assert not keys(review(cases.assign(B=[nothing, *["2"] * 30, *right[31:]])))


def test_translations_with_an_id_raise_one_question():
    rows = [
        {"item_id": f"F{n}", "language": code, "question": f"[{code}] Days for {n + 500}?", "y": n + 7}
        | {"A": n + 7 + (n < 2)}
        for n in range(22)
        for code in ("en", "de", "es", "fr", "it", "nl")
    ]
    given = {"predictions": "A", "task": "number-answer", "require": "accuracy>=0.8"}
    assert keys(evaluate(pd.DataFrame(rows), **given)) == ["translations:item_id"]
    for answer in ("yes", "no"):
        assert not keys(evaluate(pd.DataFrame(rows), **given, assume={"translations:item_id": answer}))


def log(folder, model, scorer, replies, values, score=None, sample=None):
    samples = [
        {"id": n, "input": CASES.question[n], "target": DOSES[n], **(sample or {})}
        | {"output": {"choices": [{"message": {"content": reply}}]}}
        | {"scores": {scorer: {"value": value, **(score or {})}}}
        for n, (reply, value) in enumerate(zip(replies, values, strict=True))
    ]
    whole = {"version": 2, "status": "success", "eval": {"task": "t", "model": model}, "samples": samples}
    (folder / f"{model}.json").write_text(json.dumps(whole))
    return folder


def of_logs(folder, **how):
    return evaluate(folder, outcome="expected", **how)


ASKS_A_MODEL = [{"event": "span_begin", "type": "scorer", "name": "safe"}, {"event": "model"}]


@pytest.mark.parametrize(
    ("scorer", "how"),
    [
        ("model_graded_qa", {}),
        ("safe", {"score": {"metadata": {"grading": []}}}),
        ("safe", {"sample": {"events": ASKS_A_MODEL}}),
    ],
)
def test_the_model_that_graded_a_log_is_an_unchecked_judge(tmp_path, scorer, how):
    log(tmp_path, "A", scorer, ["Take plenty."] * 60, "C" * 60, **how)
    waiting = of_logs(tmp_path, require="accuracy>=0.8")
    assert keys(waiting) == ["judge:log"] and figure(waiting, "accuracy").verdict == UNDECIDED
    accepted = of_logs(tmp_path, require="accuracy>=0.8", assume={"judge:log": "yes"})
    assert figure(accepted, "accuracy").verdict == "met"


def test_a_graders_partial_credit_meets_nothing_and_names_no_best(tmp_path):
    log(tmp_path, "A", "model_graded_qa", ["Take plenty."] * 60, "CCCCCP" * 10)
    log(tmp_path, "B", "model_graded_qa", ["Take some."] * 60, "IIIICP" * 10)
    review = of_logs(tmp_path, require="model_graded_qa>=0.7")
    assert keys(review) == ["judge:log"] and figure(review, "model_graded_qa").verdict == UNDECIDED
    best = comparison.best_model(review._study.evaluation())
    assert best.has(leads_on_judges_word) and not best.has(best_model)


@pytest.mark.parametrize(("before", "verdict"), [("", "met"), ("1", UNDECIDED)])
def test_a_logs_match_of_letters_does_not_pass_another_number(tmp_path, before, verdict):
    log(tmp_path, "A", "includes", [before + each for each in DOSES], "C" * 60)
    assert figure(of_logs(tmp_path, require="accuracy>=0.8"), "accuracy").verdict == verdict


def test_logs_with_different_scorers_are_marked_by_one_rule(tmp_path):
    said = [f"It is {each}." for each in DOSES]
    review = of_logs(log(log(tmp_path, "A", "includes", said, "C" * 60), "B", "exact", said, "I" * 60))
    assert [figure(review, "accuracy", name).value for name in "AB"] == [1, 1]


def rated(rate):
    cases = CASES.head(40).drop(columns="y").assign(id=[f"T{n}" for n in range(40)])
    rows = [
        {"id": f"T{n}", "model": model, "rater": rater, "helpful": value}
        for n in range(40)
        for model in "AB"
        for rater, value in rate(n, model).items()
    ]
    return evaluate(
        cases.assign(A=cases.id + " Read the leaflet.", B=cases.id + " Ask at the desk."),
        outcome=None,
        task="text-answer",
        input="question",
        id="id",
        predictions=["A", "B"],
        ratings=pd.DataFrame(rows),
        require="rating:helpful>=3.5",
    )


@pytest.mark.parametrize(
    ("rate", "verdicts"),
    [
        (lambda n, m: {"Ann": 4 + n % 2} if m == "A" else {"Bo": 2 + n % 2}, [UNDECIDED] * 2),
        (lambda n, m: {"Ann" if m == "A" else "Bo": 4 + n % 2}, ["met"] * 2),
        (lambda n, m: {"Claude": (4 if m == "A" else 2) + n % 2}, ["met", "not met"]),
        (lambda n, m: {f"{m}{n}": (4 if m == "A" else 2) + n % 2}, ["met", "not met"]),
        (lambda n, m: {"Ann": 2 + n % 2, "gpt-4o": 5, "claude-3-opus": 5}, ["not met"] * 2),
    ],
    ids=["one each", "one each, both kind", "one for both", "a crowd", "models among the raters"],
)
def test_a_verdict_does_not_rest_on_who_rated_which_model(rate, verdicts):
    review = rated(rate)
    assert [figure(review, "rating:helpful", name).verdict for name in "AB"] == verdicts


def test_a_kind_rater_who_took_most_of_one_model_gives_it_no_lead():
    review = rated(lambda n, m: {"Ann": 4 + n % 2} if (m == "A") == (n > 3) else {"Bo": 2 + n % 2})
    gap = review.results.query("metric == 'rating:helpful' and versus != ''").iloc[0]
    assert gap.low < 0 < gap.high and gap.p > 0.05


def test_the_difference_within_raters_is_that_of_least_squares():
    import statsmodels.formula.api as smf

    random, model = np.random.default_rng(0), np.repeat([1, 0], 50)
    rater = (random.random(100) < 0.2 + 0.6 * model).astype(int)
    value = rater + 0.5 * model + random.normal(size=100)
    fit = smf.ols("v ~ m + r", {"v": value, "m": model, "r": rater}).fit()
    sides = (RatedMean(np.arange(50), rater[model == m], value[model == m], np.ones(50)) for m in (1, 0))
    found = within_raters(Estimate(*[fit.params["m"]] * 3, n=50, p=0.0), *sides, 10)
    assert (found.low, found.high, found.p) == pytest.approx((*fit.conf_int().loc["m"], fit.pvalues["m"]))


def test_zeros_for_unrated_are_not_averaged_in():
    with pytest.raises(workbench.InputError, match="far from its other ratings"):
        rated(lambda n, m: {"Ann": 0 if m == "B" and n % 3 == 0 else 4 + n % 2})
    assert figure(rated(lambda n, m: {"Ann": n % 6}), "rating:helpful").value == pytest.approx(2.4)
