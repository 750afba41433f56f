"""Whatever a question withholds is shown nowhere, and the rest stands. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.messages import refused
from workbench.domain import messages
from workbench.domain.message import joined
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.findings import summarise, verdict
from workbench.findings.messages.limitations import models_failed
from workbench.findings.messages.verdict import questions_open
from workbench.results import questions
from workbench.workspace.cases.messages import no_such_answer

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def _cases():
    random = np.random.default_rng(0)
    x, sex = random.normal(size=600), random.choice(["f", "m"], 600)
    y = (random.random(600) < 1 / (1 + np.exp(-2 * x))).astype(int)
    first = 1 / (1 + np.exp(-5 * x - 3 * (sex == "m")))
    return pd.DataFrame({"y": y, "x": x, "sex": sex, "A": first, "B": random.random(600)})


@pytest.fixture
def asking(monkeypatch):
    def asking(withheld, **options):
        choices = Choice("yes", "Yes"), Choice("no", "No")
        question = OpenQuestion("doubt", messages.first_option_unclear("y"), choices, withheld)
        monkeypatch.setattr(questions, "ABOUT_RESULTS", (lambda _: [question],))
        given = {"scores": ["A", "B"], "groups": "sex", "favourable": 1, "require": "auc>=0.5"}
        return workbench.evaluate(_cases(), outcome="y", **given | options)

    return asking


@pytest.mark.parametrize(
    ("withheld", "rows"),
    [
        (Withheld(), "model == model"),
        (Withheld(models=["A"]), "model == 'A' or versus == 'A'"),
        (Withheld(baselines=True), "model.str.startswith('baseline') or versus.str.startswith('baseline')"),
        (Withheld(measures=["auc"]), "metric == 'auc'"),
        (Withheld(columns=["sex"]), "group_by == 'sex'"),
        (Withheld(chances=True), "metric in ('brier', 'ece', 'log_loss')"),
    ],
)
@pytest.mark.slow
def test_only_what_depends_on_the_answer_is_withheld(asking, withheld, rows, tmp_path, pdf_text):
    review, answered = asking(withheld), asking(withheld, assume={"doubt": "no"})
    table = review.results.fillna({"versus": ""})
    waiting = table.query(rows)
    assert len(waiting) and waiting.value.isna().all()
    assert waiting.note.str.contains("--assume doubt=yes").any()
    assert not answered.questions
    if not withheld.chances:  # Which later measures read chances is not this test's business.
        where = ["model", "versus", "group", "metric"]
        rest = table.drop(waiting.index).merge(answered.results, on=where)
        np.testing.assert_array_equal(rest.value_x, rest.value_y)
    summary = summarise(review._study.evaluation())
    said = joined(summary.headline, summary.detail)
    assert said.has(questions_open) and not said.has(models_failed)
    review.save_report(tmp_path / "r.pdf")
    text = pdf_text(tmp_path / "r.pdf")
    assert review.questions[0].asked in text
    hidden = answered.results.query(rows).query(
        "model == 'A' and versus == '' and metric in ('auc', 'brier')"
    )
    others = {f"{value:.3f}" for value in table[["value", "low", "high"]].to_numpy().ravel()}
    assert not [
        figure for value in hidden.value if (figure := f"{value:.3f}") in text and figure not in others
    ]


@pytest.mark.slow
def test_a_criterion_on_a_withheld_figure_needs_an_answer(asking):
    (line,) = verdict.lines(asking(Withheld(models=["B"]))._study.evaluation())
    assert [cell.standing for cell in line.rulings.values()] == ["met", "needs your answer"]


def test_an_answer_that_is_no_choice_is_refused(asking):
    with refused(no_such_answer, answer="maybe"):
        asking(Withheld(), assume={"doubt": "maybe"}, baselines=False)


@pytest.fixture
def one_way(monkeypatch):
    def one_way(answer):
        asked = messages.first_option_unclear("y")
        question = OpenQuestion("doubt", asked, (Choice("yes", "Count every row"),), Withheld(models=["B"]))
        monkeypatch.setattr(questions, "ABOUT_RESULTS", (lambda _: [question],))
        given = {"scores": ["A", "B"], "require": "auc>=0.3", "baselines": False, "assume": {"doubt": answer}}
        return workbench.evaluate(_cases(), outcome="y", **given), asked

    return one_way


def test_a_confirmed_fault_cannot_be_tested_and_needs_no_answer(one_way):
    review, _ = one_way("no")
    (line,) = verdict.lines(evaluation := review._study.evaluation())
    assert [cell.standing for cell in line.rulings.values()] == ["met", "cannot be tested"]
    assert not review.questions and review.results.query("model == 'B'").value.isna().all()
    summary = summarise(evaluation)
    said = joined(summary.headline, summary.detail)
    assert said.has(messages.ruled_out) and not said.has(questions_open, models_failed)


@pytest.mark.slow
def test_the_report_tells_what_was_taken_on_the_reviewers_word(one_way, tmp_path, pdf_text):
    review, asked = one_way("yes")
    review.save_report(tmp_path / "r.pdf")
    text = pdf_text(tmp_path / "r.pdf")
    assert "1 answer taken on the reviewer’s word" in text
    assert asked[:30] in text and "Count every row" in text
