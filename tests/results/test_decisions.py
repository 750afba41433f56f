import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn import metrics

from tests.messages import has, the
from workbench.charts import calibration_views, catalogue
from workbench.charts.decision_views import deciding
from workbench.domain.review_settings import ErrorCosts
from workbench.domain.selection import Disagree, InBins, Selection
from workbench.findings import summarise
from workbench.findings.messages.advice import miscalibration, recalibration_gain
from workbench.findings.messages.drift import scores_moved, worse_later
from workbench.results.performance import decisions
from workbench.results.performance.over_time import periods
from workbench.results.selected_rows import Selected
from workbench.tasks.scored import ALL
from workbench.workspace.cases.edit_cases import with_positive


def draw(study, name, *clauses, **choices):
    return catalogue.draw(Selected(study.evaluation().supplied, Selection(clauses=clauses)), name, **choices)


def count(study, *clauses):
    return Selected(study.evaluation().supplied, Selection(clauses=clauses)).count


def at(study, name, cut):
    scored_set = study.evaluation().supplied
    return deciding(scored_set, decisions.deciders(scored_set, ALL), name, cut)


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("reverse", [False, True])
def test_a_trial_cut_off_decides_as_it_would_once_in_use(build, people, reverse, turned):
    study = build(
        people.assign(s=(people.x * 2).round()), scores=["s"], reversed=["s"] * reverse, thresholds=[0]
    )
    if turned:
        study.change(with_positive(study.setup, "0"))
    trial = at(study, "s", 1.0)
    assert trial.trial and not at(study, "s", None).trial
    study.change(study.setup.with_model("s", study.setup.model("s").but(threshold=1)))
    assert np.array_equal(trial.chosen[trial.focus], at(study, "s", None).focus.as_it_decides)
    assert trial.rule == f"a score of 1 or {'less' if reverse else 'more'} means “1”"


def test_consequences_are_counts_per_thousand_overall_and_by_group(build, people):
    found = at(build(people, scores=["p"], groups=["sex"], favourable="0"), "p", 0.3)
    wrongly = (people.p >= 0.3) & (people.y == 0)
    assert f"{round(1_000 * wrongly.mean())} (" in found.consequences
    assert "wrongly called “1”, and so denied the favourable decision" in found.consequences
    assert float(found.by_group.rows[1][2].text) == round(1_000 * wrongly[people.sex == "F"].mean())


def test_costs_and_the_cheapest_cut_off_match_a_plain_search(build, people):
    study = build(people, scores=["p"])
    stakes = ErrorCosts(false_alarm=1, miss=5, positive="1")
    study.change(study.setup.with_review(stakes=stakes))

    def cost(cut):
        return ((people.p >= cut) & (people.y == 0)).sum() + 5 * ((people.p < cut) & (people.y == 1)).sum()

    cheapest = at(study, "p", None).focus.cheapest_cut(stakes)
    assert cost(cheapest) == min(map(cost, people.p[people.p.between(0.1, 0.25)])) and len(str(cheapest)) < 8
    assert at(study, "p", None).costs.rows[0][1].text == f"{cost(0.5) / 4:.0f}"
    study.change(with_positive(study.setup, "0"))
    assert at(study, "p", None).costs.rows[0][1].text == f"{cost(0.5) / 4:.0f}"


def test_at_an_equal_rate_only_the_ranking_counts(build, people):
    study = build(people.assign(shy=people.p / 3), scores=["p", "shy"])
    own, other = at(study, "p", None).equal_rate[1].rows
    assert own[1:3] == other[1:3] and other[3].text == "0"


def test_net_benefit_and_deferral_follow_their_definitions(build, people):
    scored_set = build(people, scores=["p"]).evaluation().supplied
    acted = people.p >= 0.2
    expected = (acted & (people.y == 1)).mean() - (acted & (people.y == 0)).mean() * 0.25
    assert decisions.net_benefit(decisions.deciders(scored_set, ALL)[0], np.array([0.2])) == approx(
        [expected]
    )
    surest = people.loc[(people.p - 0.5).abs().nlargest(2_000).index]
    assert decisions.deferral(scored_set, "p", ALL, (0.5,))[0].value == approx(
        ((surest.p >= 0.5) == surest.y).mean(), abs=1e-3
    )


def test_gini_is_twice_the_auc_less_one(saved, people):
    figure = saved(people, "--scores p").figure
    assert figure("gini").value == approx(2 * metrics.roc_auc_score(people.y, people.p) - 1)
    assert figure("gini").low == approx(2 * figure("auc").low - 1)


def test_each_cell_of_the_confusion_matrix_selects_its_cases(build):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: random.choice(list("abc"), 300) for name in ("y", "m", "n")})
    frame.loc[:4, "m"] = None
    study = build(frame, predictions=["m", "n"])
    chart = draw(study, "comparison", view="confusion:m")
    expected = pd.crosstab(frame.y, frame.m.fillna("z")).to_numpy().tolist()
    assert chart.columns == ("a", "b", "c", "no answer")
    assert [[int(each.text) for each in row] for row in chart.patches] == expected
    assert [[count(study, *each.clauses) for each in row] for row in chart.patches] == expected
    assert count(study, Disagree(model="m", other="n", wording="")) == (frame.m != frame.n).sum()


def test_intersections_match_pandas_and_small_ones_look_uncertain(build, people):
    study = build(people, scores=["p"], groups=["sex"], bands={"age": [19, 50]})
    chart = draw(study, "fairness", measure="accuracy", down="sex", across="age", model="p")
    right = ((people.p >= 0.5) == people.y).groupby([pd.cut(people.age, [0, 18, 49, 99]), people.sex])
    patches = [each for row in chart.patches for each in row]
    assert [each.text for each in patches] == [f"{each:.1%}" for each in right.mean()]
    assert [each.unsure for each in patches] == (right.size() < 30).tolist()


def test_equal_count_bins_hold_equal_counts_and_select_them(build, people):
    study = build(people, scores=["p"], groups=["sex"])
    chart = draw(study, "calibration", model="p", view=calibration_views.COUNTS)
    sizes = [mark.estimate.n for mark in chart.lines[0].marks]
    assert sizes == approx([400] * 10, abs=4)
    assert (
        count(
            study, InBins(model="p", low=chart.edges[2], high=chart.edges[3], wording="", equal_counts=True)
        )
        == sizes[2]
    )
    lines = draw(study, "calibration", model="p", view="by:sex").lines
    assert {line.who.title: line.marks[0].estimate.n for line in lines} == people.sex.value_counts().to_dict()


def test_advice_on_calibration_carries_its_measured_gain(build, people):
    (found,) = summarise(build(people.assign(p=expit(7 * people.x)), scores=["p"]).evaluation()).about(
        "calibration"
    )
    gain = the(found.advice, recalibration_gain)["gain"].value
    best = np.mean((expit(7 * people.x) - people.y) ** 2 - (people.p - people.y) ** 2)
    assert found.cause == miscalibration() and gain == approx(best, abs=0.002)


def dated(people):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(4_000) * 366 // 4_000, "D")
    return people.assign(when=days.strftime("%Y-%m-%d"))


def test_periods_are_calendar_ones_and_select_their_cases(build, people):
    frame = dated(people)
    frame.loc[0, "when"] = None
    study = build(frame, scores=["p"])
    found, march = periods(study.evaluation(), "when"), frame[frame.when.str.startswith("2024-03", na=False)]
    chart = draw(study, "time", column="when")
    assert found.names[2] == "Mar 2024" and count(study, found.clause(2, 2)) == len(march)
    assert chart.lines[0].marks[2].estimate.value == approx(metrics.roc_auc_score(march.y, march.p))
    assert "1 case with no date" in chart.subtitle
    assert [each.severity for each in summarise(study.evaluation()).about("time")] == ["good"]


def test_decay_and_moved_scores_are_both_named(build, people):
    late = np.arange(4_000) > 2_700
    frame = dated(people).assign(p=np.where(late, np.random.default_rng(0).beta(5, 2, 4_000), people.p))
    said = summarise(build(frame, scores=["p"]).evaluation()).concerns
    assert has(said, worse_later) and has(said, scores_moved, since="Jan 2024")


def test_costs_cover_models_without_scores_and_say_what_they_leave_out(build, people):
    frame = people.assign(gaps=people.p.mask(people.y.eq(1) & (people.x < 0)), said=(people.age >= 40) * 1)
    study = build(frame, scores=["gaps"], predictions=["said"])
    study.change(study.setup.with_review(stakes=ErrorCosts(false_alarm=1, miss=5, positive="1")))
    found, silent = at(study, "gaps", None), frame.gaps.isna().sum()
    gaps, said, everyone, _ = found.costs.rows
    assert (
        gaps[0].detail == f"leaves out {silent} unanswered"
        and f"leaves out {silent} cases" in found.consequences
    )
    (_, alarms), (misses, _) = metrics.confusion_matrix(frame.y, frame.said)
    assert said[1].text == f"{(alarms + 5 * misses) / 4:,.0f}"
    assert everyone[1].text == f"{1_000 * (frame.y == 0).mean():.0f}"
    assert "Leaves out what gaps did not answer" in draw(study, "tradeoff", view="roc").subtitle


def test_differences_are_listed_under_the_rival(build, people):
    study = build(people.assign(q=expit(people.age / 50)), scores=["p", "q"])
    heading, row = draw(study, "comparison", view="differences").rows
    behind = metrics.roc_auc_score(people.y, people.age) - metrics.roc_auc_score(people.y, people.p)
    assert (heading.label, row.label, row.marks[0].estimate.value) == ("Lead over p", "q", approx(behind))


def test_a_placeholder_date_does_not_hide_the_periods(build, people):
    frame = dated(people)
    frame.loc[:2, "when"] = "1900-01-01"
    study = build(frame, scores=["p"])
    assert periods(study.evaluation(), "when").names[::11] == ("Jan 2024", "Dec 2024")
    assert "3 cases dated far from the rest" in draw(study, "time", column="when").subtitle


def test_dates_of_birth_say_nothing_of_later_cases(build, people):
    frame = dated(people).rename(columns={"when": "date_of_birth"})
    assert summarise(build(frame, scores=["p"]).evaluation()).about("time") == []


def test_scores_that_were_nearly_all_at_the_top_can_be_seen_to_move(build, people):
    place = np.arange(4_000)
    low = np.where(place < 2_000, place % 20 == 0, place % 2 == 0)
    study = build(dated(people).assign(p=np.where(low, 0.2, 0.9)), scores=["p"])
    last = draw(study, "time", column="when", view="stability").lines[0].marks[-1].estimate
    assert last.value == approx(0.45 * np.log(0.5 / 0.05) + 0.45 * np.log(0.95 / 0.5), rel=0.1)
