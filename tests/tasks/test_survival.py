"""Time to an event, from the command line and Python. The cases are synthetic."""

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.messages import has, refused, the
from workbench.analysis.survival.kaplan_meier import Cohort
from workbench.domain import follow_up_messages as errors
from workbench.domain.cases import Cases
from workbench.domain.follow_up import named_as_follow_up, read_horizon
from workbench.domain.open_question import question_in
from workbench.domain.setup import Column, Setup
from workbench.engine.models.messages import reads_follow_up
from workbench.findings import summarise
from workbench.findings.messages import survival as said
from workbench.results.measures import measures
from workbench.results.questions import about_cases
from workbench.results.questions.follow_up_messages import is_follow_up
from workbench.tasks.survival_messages import not_followed_long_enough
from workbench.workspace.study import Study

GIVEN = {"outcome": "died", "follow_up": "years", "horizon": 5, "baselines": False}
OPTIONS = "--scores true --follow-up years --horizon 5"


def patients(size=1_500, longest=9):
    """`true` is each one's risk by five years. `low` is under half of it, and `noisy` ranks less well."""
    random = np.random.default_rng(0)
    x, sex = random.normal(size=size), random.choice(["F", "M"], size)
    hazard = 0.3 * np.exp(0.9 * x)
    event, leaves = 5 * random.exponential(size=size) / hazard, random.uniform(0, longest, size)
    risks = {"true": hazard, "low": 0.35 * hazard, "noisy": hazard * np.exp(random.normal(size=size))}
    frame = pd.DataFrame(
        {"x": x, "sex": sex, "years": np.minimum(event, leaves), "died": 1 * (event <= leaves)}
    )
    return frame.assign(**{name: -np.expm1(-each) for name, each in risks.items()})


def evaluated(frame, **options):
    options = GIVEN | options
    unused = [name for name in ("true", "low", "noisy") if name not in options.get("scores", ())]
    return workbench.evaluate(frame.drop(columns=unused), **options)


@pytest.mark.slow
def test_a_sound_model_passes_and_one_that_is_too_low_is_told_by_how_much(figures):
    frame = patients()
    limits = ["observed_expected>=0.8", "observed_expected<=1.25"]
    review = evaluated(frame, scores=["true", "low", "noisy"], groups="sex", threshold=0.3, require=limits)
    figure, risk = figures(review.results), Cohort.of(frame.years.values, frame.died.values == 1, 5).risk[0]
    assert risk == pytest.approx(frame.true.mean(), abs=0.03) and frame.died.mean() < 0.85 * risk
    assert [figure("observed_expected", name).verdict for name in ("true", "low")] == ["met", "not met"]
    assert figure("c_index", "true", versus="noisy").low > 0 == figure("c_index", "true", versus="low").value
    for name in ("auc", "brier", "observed_expected", "calibration_slope", "recall", "npv", "net_benefit"):
        assert figure(name, "true", versus="noisy").p < 1 and figure(name, "true", group="F").n < len(frame)
    found = summarise(review._study.evaluation())
    counts = the([f for f in found.concerns if f.model == "low"], said.expected_and_observed)
    assert (counts["expected"], counts["observed"]) == (f"{frame.low.sum():.0f}", f"{1_500 * risk:.0f}")
    assert not [each for each in found.concerns if each.model == "true"]
    assert has(found.about("untested"), said.competing_risks)


@pytest.mark.slow
def test_baselines_allow_for_censoring_and_never_read_the_follow_up(figures):
    review = evaluated(patients(), scores=["true"], baselines=True)
    figure, facts = figures(review.results), review._study.run.facts
    for name in ("baseline:constant", "baseline:linear"):
        assert figure("observed_expected", name).value == pytest.approx(1, abs=0.05)
    assert figure("c_index", "baseline:linear").value == pytest.approx(
        figure("c_index", "true").value, abs=0.02
    )
    assert facts["baseline:linear"].inputs == ("x", "sex")


@pytest.mark.slow
def test_a_model_that_reads_the_follow_up_is_refused():
    from sklearn.linear_model import LogisticRegression

    frame = patients(200)
    with pytest.warns(UserWarning):
        review = evaluated(frame, models={"m": LogisticRegression().fit(frame[["x", "years"]], frame.died)})
    assert has(review._study.evaluation().failures()["m"], reads_follow_up)


@pytest.mark.slow
def test_risks_that_are_off_for_one_sex_only_are_found_and_fail_a_gap():
    frame = patients(3_000)
    frame["noisy"] = frame.true.where(frame.sex == "M", frame.low)
    review = evaluated(frame, scores=["true", "noisy"], groups="sex", favourable=1)
    evaluation = review._study.evaluation()
    found = [each for each in summarise(evaluation).findings if each.message.has(said.risks_differ)]
    assert [(each.model, each.selection.clauses[0].groups) for each in found] == [("noisy", ("F",))]
    gap = measures(evaluation.task)["observed_expected"].across_groups
    assert gap(evaluation.supplied, "noisy", "sex").low > 0.5 > gap(evaluation.supplied, "true", "sex").high


@pytest.mark.slow
def test_follow_up_that_is_too_short_meets_no_criterion(saved, tmp_path):
    limits = "--require c_index>=0.5 --require failed_share<=0.5"
    frame = patients(longest=5.3).rename(columns={"died": "y"})
    ran = saved(frame, f"{OPTIONS} {limits}", "--no-baselines --results - --study s.study --report r.pdf")
    assert ran.status == 1 and np.isnan(ran.figure("c_index", "true").value)
    assert {ran.figure(name, "true").verdict for name in ("c_index", "failed_share")} == {
        "not enough evidence"
    }
    assert has(ran.messages, not_followed_long_enough)
    with Study.open(tmp_path / "s.study", writable=False) as study:
        assert has(summarise(study.evaluation()).caveats, said.some_too_short)


@pytest.mark.slow
def test_weights_count_and_a_patients_repeated_rows_add_nothing(figures):
    frame = patients(400).assign(w=lambda d: np.where(d.died, 1, 3), patient=range(400))
    weighted = figures(evaluated(frame, scores=["true"], weight="w", ignore="patient").results)
    rows = frame.loc[frame.index.repeat(frame.w)].assign(x=lambda d: np.arange(len(d)) % 7)
    repeated = figures(evaluated(rows.drop(columns="w"), scores=["true"], unit="patient").results)
    for name in ("c_index", "auc", "brier", "observed_expected"):
        one, other = weighted(name, "true"), repeated(name, "true")
        assert one.value == pytest.approx(other.value)
        assert one.high - one.low == pytest.approx(other.high - other.low, rel=0.2)


@pytest.mark.parametrize(
    ("column", "value", "options", "kind", "fields"),
    [
        ("years", -1, {}, errors.not_a_time, {"row": 8, "blank": False}),
        ("years", np.nan, {}, errors.not_a_time, {"row": 8, "blank": True}),
        ("years", 20, {"horizon": 21}, errors.past_all_follow_up, {"row": 8}),
        ("died", 2, {}, errors.third_outcome, {"row": 8}),
        ("died", 2, {"positive": 1}, errors.third_outcome, {"row": 8}),
        ("x", 0, {"horizon": None}, errors.no_horizon, {}),
        ("x", 0, {"horizon": 0}, errors.not_a_horizon, {}),
        ("x", 0, {"horizon": "soon"}, errors.not_a_horizon, {}),
        ("x", 0, {"follow_up": None}, errors.no_follow_up_column, {}),
        ("x", 0, {"keep": "years"}, errors.follow_up_has_role, {}),
        ("x", 0, {"task": "binary"}, errors.follow_up_unsuited, {}),
    ],
)
def test_bad_input_is_refused_with_its_row(column, value, options, kind, fields):
    frame = patients(60)
    frame.loc[7, column] = value
    with refused(kind, **fields):
        evaluated(frame, scores=["true"], **options)


@pytest.mark.parametrize(
    ("column", "typed", "time", "words"),
    [
        ("follow_up_years", "5", 5, "5 years"),
        ("fu_days", "5 years", 1825, "5 years"),
        ("OS_MONTHS", "2y", 24, "2 years"),
        ("time", "2,5", 2.5, "time 2.5"),
        ("time", "1 year", 1, "1 year"),
    ],
)
def test_a_horizon_may_have_a_unit(column, typed, time, words):
    setup = Setup(
        columns=(Column(name=column, kind="number", role="follow_up"),), task_settings={"horizon": typed}
    )
    assert (read_horizon(setup).time, read_horizon(setup).words) == (time, words)


def test_names_that_plainly_mean_follow_up():
    plain = "followup follow_up_years FollowUpDays futime fu_time time_to_event survival_months os_months"
    plain += " days_to_last_follow_up years_followed event_time days_to_death time_at_risk"
    other = "follow_up_visits days_to_follow_up duration tenure age_years event time_in_hospital os survival"
    assert [name for name in f"{plain} {other}".split() if named_as_follow_up(name)] == plain.split()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["follow_up_years", "time"])
def test_a_yes_no_study_with_early_censoring_is_asked_about(name):
    frame = patients(300).rename(columns={"years": name})
    with pytest.warns(UserWarning):
        review = evaluated(frame, scores=["true"], follow_up=None, horizon=None)
    [question] = review.questions
    assert has(question.asked, is_follow_up, column=name)
    evaluation = review._study.evaluation()
    assert question_in(evaluation.supplied.estimate("true", evaluation.main).note)
    answered = evaluated(frame, scores=["true"], follow_up=None, horizon=None, assume={question.key: "no"})
    assert not answered.questions


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("follow_up_years", lambda d: np.where(d.died, d.years.clip(upper=5), 5)),
        ("time", lambda d: np.arange(len(d))),
        ("loan_duration", lambda d: d.years),
    ],
)
def test_complete_follow_up_and_other_times_raise_no_question(name, times):
    frame = patients(300).assign(**{name: times})[["died", name]]
    columns = Column(name="died", kind="category", role="outcome"), Column(name=name, kind="number")
    assert not about_cases(Cases(frame, Setup(columns=columns, positive="1")))
