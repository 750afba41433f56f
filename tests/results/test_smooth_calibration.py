import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit, logit

from workbench.analysis.calibration.smooth_curve import Steps, smooth_curve
from workbench.analysis.intervals.sampling_design import Design
from workbench.charts import calibration_views, messages, smooth_calibration
from workbench.domain.selection import InBins, InGroups, Selection
from workbench.results.performance.tables import group_calibration_grid
from workbench.results.selected_rows import Selected


def risks(size=4_000, level=-3.5, spread=0.6):
    """Synthetic. The true risks are about two and a half times those stated."""
    random = np.random.default_rng(3)
    odds = random.normal(level, spread, size)
    happened = random.random(size) < expit(odds + 1)
    return pd.DataFrame({"p": expit(odds), "y": happened * 1, "sex": random.choice(["F", "M"], size)})


def selected(study, *clauses):
    return Selected(study.evaluation().supplied, Selection(clauses=clauses))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["plain", "weights", "units"])
def test_the_curve_and_band_agree_with_statsmodels(kind):
    import statsmodels.api as sm
    from patsy import dmatrix

    random, units = np.random.default_rng(0), np.arange(6_000) // 20
    odds = random.normal(-2, 1.2, 6_000)
    shared = random.normal(0, 1, 300)[units] * (kind == "units")
    happened = random.random(6_000) < expit(odds + 0.15 * odds**2 + shared)
    weights = random.lognormal(0, 0.7, 6_000) if kind == "weights" else None
    curve = smooth_curve(Steps.of(expit(odds)), happened, Design(weights, units if kind == "units" else None))

    def basis(x):
        given = {"x": x, "k": curve.knots}
        return np.asarray(dmatrix("cr(x, knots=k[1:-1], lower_bound=k[0], upper_bound=k[-1]) - 1", given))

    errors = {"weights": {"cov_type": "HC0"}, "units": {"cov_type": "cluster", "cov_kwds": {"groups": units}}}
    model = sm.GLM(happened * 1.0, basis(odds), sm.families.Binomial(), var_weights=weights)
    at = np.linspace(*curve.span, 9)
    theirs = model.fit(**errors.get(kind, {})).get_prediction(basis(logit(at)))
    rate, low, high = curve.at(at)
    assert rate == approx(theirs.predicted_mean, abs=2e-4)
    widths = (high - low) / np.diff(theirs.conf_int())[:, 0]
    assert widths == approx(1, abs=0.005) if kind == "plain" else 0.99 < widths.min() < widths.max() < 1.3


def test_chances_that_separate_the_outcomes_give_a_finite_curve():
    chance = np.linspace(0, 1, 200)
    rate, low, high = smooth_curve(Steps.of(chance), chance > 0.5).at(np.array([0.1, 0.9]))
    assert rate == approx([0, 1], abs=0.01) and (low <= rate).all() and (rate <= high).all()


def test_rare_risks_fill_the_axes_and_the_counts_lead(build):
    cases = risks()
    chart = calibration_views.chart_of(selected(build(cases, scores=["p"])), "p", "")
    assert chart.bands and chart.x.low == 0 and chart.x.high <= 0.2 and chart.y.high < 0.5
    assert f"expected {cases.p.sum():,.0f}, observed {cases.y.sum():,}" in chart.subtitle
    middle = chart.lines[0].marks[10]
    assert middle.estimate.above(middle.x) and middle.estimate.low < expit(logit(middle.x) + 1)
    assert max(bar.height for bar in chart.bars) == 1 and len(chart.bars) > 25


def test_risks_that_differ_many_times_over_get_log_axes_and_can_be_dragged(build):
    cases = risks(8_000, -5.5, 1.5)
    everything = selected(study := build(cases, scores=["p"]))
    chart = smooth_calibration.smooth_chart(everything)
    assert chart.x.log and chart.y.log and chart.x.value_at(chart.x.place(0.01)) == approx(0.01)
    (bins,) = calibration_views.drag_bins(everything.scored_set, "p", calibration_views.SMOOTH).values()
    low, high = chart.edges[7], chart.edges[-1]
    clause = InBins(model="p", low=low, high=high, wording="", values=bins.ends(low, high))
    assert selected(study, clause).count == (cases.p > low).sum()


def test_it_follows_the_selection_the_weights_and_the_groups(build):
    cases = risks().assign(w=lambda each: 3 - 2 * each.y)
    study = build(cases, scores=["p"], groups=["sex"], weight="w")
    women = cases[cases.sex == "F"]
    counts = [f"{women.p @ women.w:,.0f}", f"{women.y.sum():,}"]
    chart = smooth_calibration.smooth_chart(selected(study, InGroups(column="sex", groups=("F",))))
    assert "expected {}, observed {}".format(*counts) in chart.subtitle
    by_group = calibration_views.chart_of(selected(study), "p", "by:sex")
    assert by_group.lines[0].marks[5].estimate == chart.lines[0].marks[5].estimate
    grid = group_calibration_grid(study.evaluation().supplied, study.evaluation().models[0], "sex")
    assert [each.text for each in grid.rows[0][:4]] == ["F", f"{len(women):,}", *counts]


def test_too_few_events_keep_the_reliability_diagram(build):
    everything = selected(build(risks(100, -5.5, 2), scores=["p"]))
    assert smooth_calibration.smooth_chart(everything).empty.has(messages.too_few_for_curve)
    assert calibration_views.chart_of(everything, "p", "").lines[0].marks[0].estimate.n > 50
