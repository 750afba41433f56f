"""Ordered classes, on synthetic cases."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import workbench
from benchmarks.coverage import simulate
from tests.messages import has, refused, the
from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.intervals.weighted_kappa import weighted_kappa
from workbench.domain.level_order import likely_order, order_text, parse_order
from workbench.domain.open_question import question_in
from workbench.results.questions import output_messages
from workbench.tasks import ordinal_messages as messages
from workbench.workspace.study import Study

LEVELS = ["none", "mild", "moderate", "severe", "critical"]
BOTH = "--predictions near --predictions far"
ORDERED = f"{BOTH} --task ordinal --order {','.join(LEVELS)}"


def steps(size=300):
    """`far` is right more often, and `near` is never more than one level off."""
    random = np.random.default_rng(0)
    y = random.integers(0, 5, size)
    near = np.clip(y + random.choice([-1, 0, 1], size, p=[0.4, 0.45, 0.15]), 0, 4)
    return pd.DataFrame({"y": y, "near": near, "far": np.where(random.random(size) < 0.7, y, 4 - y)})


def named(frame, levels=LEVELS):
    return frame.map(levels.__getitem__)


def kappa(frame, model, **options):
    return cohen_kappa_score(frame.y, frame[model], weights="quadratic", labels=range(5), **options)


@pytest.mark.parametrize("absent", [None, 1])
def test_figures_follow_the_order_even_past_a_level_with_no_case(saved, absent):
    frame = steps().query("y != @absent")
    figure = saved(named(frame).assign(y=lambda d: d.y.str.upper()), ORDERED).figure
    assert figure("weighted_kappa", "near").value == pytest.approx(kappa(frame, "near"))
    lead = figure("weighted_kappa", "near", versus="far")
    assert lead.value == pytest.approx(kappa(frame, "near") - kappa(frame, "far")) and lead.low > 0
    miss = frame.far - frame.y
    for name, hits in {"within_one_step": miss.abs() <= 1, "too_low": miss < 0, "too_high": miss > 0}.items():
        assert figure(name, "far").value == pytest.approx(hits.mean())


def test_weights_count_and_copies_within_a_unit_add_nothing():
    frame, weights = steps(), np.random.default_rng(1).gamma(1, 1, 300)
    y, far = frame.y.to_numpy(), frame.far.to_numpy()
    weighted = weighted_kappa(y, far, Design(weights))
    assert weighted.value == pytest.approx(kappa(frame, "far", sample_weight=weights))
    once = weighted_kappa(y, far)
    copied = weighted_kappa(y.repeat(9), far.repeat(9), Design(units=np.arange(300).repeat(9)))
    assert (copied.low, copied.high) == pytest.approx((once.low, once.high), abs=0.005)


def test_kappa_at_its_edges():
    y = np.arange(30) % 3
    perfect, constant = weighted_kappa(y, y), weighted_kappa(y, np.ones(30, int))
    assert perfect.low < 0.95 < perfect.value == 1
    assert (constant.low, constant.value, constant.high) == (0, 0, 0)
    assert not weighted_kappa(np.ones(30, int), y).defined


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Weighted kappa", "Difference of weighted kappas"])
@pytest.mark.parametrize("column", [("plain", 500, 200), ("sites", 500, 200)])
def test_intervals_cover(name, column):
    assert min(rate.share for rate in simulate(name, *column)) >= 0.9


def test_an_unknown_level_is_refused_by_its_row(saved):
    frame = named(steps())
    frame.loc[6, "y"] = "sever"
    ran = saved(frame, ORDERED)
    found = the(ran.messages, messages.unknown_level)
    assert (ran.status, found["level"], found["row"]) == (2, "sever", 7)


def test_an_unknown_answer_is_refused_unless_it_is_said_to_be_none(saved):
    frame = named(steps())
    frame.loc[3, "near"] = "unsure"
    assert has(saved(frame, ORDERED).messages, messages.unknown_level_answered, level="unsure", row=4)
    found = saved(frame, f"{ORDERED} --match unsure=").figure("weighted_kappa", "near")
    assert found.value == pytest.approx(kappa(steps().drop(3), "near"))


@pytest.mark.parametrize(
    ("order", "kind"), [([0], messages.too_few_levels), ([0, 1, 0], messages.level_repeated)]
)
def test_a_bad_order_is_refused(order, kind):
    with refused(kind):
        workbench.evaluate(steps(), outcome="y", predictions="near", task="ordinal", order=order)


@pytest.mark.slow
def test_the_simple_methods_are_fitted_for_kappa(saved, tmp_path):
    y = steps(600).y
    frame = {"x": y + np.random.default_rng(2).normal(0, 3, 600), "y": y.clip(0, 2), "m": 1}
    ran = saved(frame, "--predictions m --task ordinal --order 0,1,2", "--results - --study s.study")
    with Study.open(tmp_path / "s.study") as study:
        likeliest = study.evaluation().supplied.scored("baseline:linear")
    unfitted = weighted_kappa(likeliest.truth, likeliest.answer).value
    assert ran.figure("weighted_kappa", "baseline:linear").value > unfitted + 0.05


@pytest.mark.parametrize(
    "levels", [LEVELS, [1, 2, 3, 4, 5], [f"Stage {n}" for n in ("I", "II", "III", "IV", "V")]]
)
def test_it_asks_where_an_order_would_change_who_is_best(saved, tmp_path, levels):
    ran = saved(named(steps(), levels), f"{BOTH} --require 'accuracy>=0.2' --study s.study")
    assert ran.status == 1
    with Study.open(tmp_path / "s.study") as study:
        evaluation = study.evaluation()
        [question] = evaluation.questions
        assert has(question.asked, output_messages.are_levels, levels=list(map(str, levels)))
        assert question_in(evaluation.supplied.estimate("far", evaluation.main).note)
    ordered, unordered = (
        saved(named(steps(), levels), f"{BOTH} {question.flag_of(each)}") for each in question.choices
    )
    assert ordered.figure("weighted_kappa", "near").value == pytest.approx(kappa(steps(), "near"))
    assert unordered.status == 0


@pytest.mark.parametrize(
    ("levels", "options"),
    [
        (["cat", "dog", "fox", "hen", "owl"], BOTH),
        (LEVELS, "--predictions near --predictions y2"),
        (LEVELS, f"{BOTH} --task multiclass"),
    ],
)
def test_it_does_not_ask_otherwise(saved, levels, options):
    ran = saved(named(steps().assign(y2=lambda d: d.y), levels), options)
    assert ran.status == 0 and ran.figure("accuracy", "near").value > 0


def test_orders_are_read_and_guessed():
    assert parse_order(order_text(["<5", "5, or so", "more"])) == ["<5", "5, or so", "more"]
    assert likely_order(["High risk", "Low risk", "Medium risk"]) == ["Low risk", "Medium risk", "High risk"]
    assert likely_order(["250", "401", "428"]) == []
