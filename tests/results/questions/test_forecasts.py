"""Forecasts are held against repeating an earlier outcome. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest

from tests.messages import has
from tests.results.test_evidence import FIGURES, findings, rulings, run
from workbench.baselines.last_values import repeated_outcomes
from workbench.domain.baseline_names import LAST, SEASON
from workbench.domain.cases import Cases
from workbench.domain.criterion import Criterion
from workbench.domain.setup import Setup
from workbench.findings.messages import comparison
from workbench.intake.column_guesses import guess_columns
from workbench.intake.reading import from_frame
from workbench.results.results_table import results_table
from workbench.workspace.report import reduced_copy
from workbench.workspace.study import Study

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def walks(shops=1, items=1, days=120):
    random = np.random.default_rng(0)
    rows = pd.MultiIndex.from_product([range(shops), list("abc")[:items], range(days)])
    frame = rows.to_frame(index=False, name=["shop", "item", "t"])
    y = (
        500
        + 40 * random.normal(size=(shops * items, 1))
        + random.normal(0, 3, (shops * items, days)).cumsum(1)
    )
    return frame.assign(y=y.ravel().round(3), x=random.normal(size=len(frame)))


def dated(frame):
    return frame.assign(date=pd.Timestamp("2023-01-02") + pd.to_timedelta(frame.t, "D")).drop(columns="t")


def repeated(frame, training=None, **assumptions):
    table = from_frame(frame.reset_index(drop=True), "cases")
    setup = Setup(columns=guess_columns(table), assumptions=assumptions).with_column("y", role="outcome")
    other = None if training is None else from_frame(training.reset_index(drop=True), "training").frame
    return {name: each.values for name, each in repeated_outcomes(Cases(table.frame, setup), other).items()}


CLOCKS = {
    "dates": dated,
    "a counter": lambda f: f,
    "year and month": lambda f: f.assign(year=2000 + f.t // 12, month=f.t % 12 + 1).drop(columns="t"),
    "weeks as text": lambda f: f.assign(week=[f"{2020 + t // 50}-W{t % 50 + 1}" for t in f.t]).drop(
        columns="t"
    ),
    "date and hour": lambda f: dated(f.assign(hr=f.t % 24, t=f.t // 24)),
}


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize("shape", [(1, 1), (6, 1), (4, 3)])
def test_each_series_repeats_its_own_last_value_however_the_rows_are_sorted(clock, shape):
    frame = walks(*shape)
    expected = frame.groupby(["shop", "item"]).y.shift()
    mixed = CLOCKS[clock](frame).sample(frac=1, random_state=0)
    found = pd.Series(repeated(mixed)[LAST], mixed.index).sort_index()
    assert found[expected.notna()].tolist() == expected.dropna().tolist()


def test_the_order_of_the_rows_serves_where_there_is_no_clock():
    frame = walks(3).drop(columns="t")
    assert repeated(frame)[LAST][1:120].tolist() == frame.y[:119].tolist()
    assert not repeated(frame.sort_values("y")) and not repeated(frame.sample(frac=1, random_state=0))


def test_a_season_is_found_where_there_is_one():
    frame = walks(4)
    assert set(repeated(dated(frame))) == {LAST}
    frame["y"] += 80 * (frame.t % 7 > 4)
    assert repeated(dated(frame))[SEASON][7:120].tolist() == frame.y[:113].tolist()
    assert set(repeated(dated(frame), **{"last-value": "season"})) == {SEASON}


def test_dated_cases_that_are_no_series_get_no_such_baseline():
    random = np.random.default_rng(1)
    for size in (60, 400, 3_000):
        frame = pd.DataFrame(
            {"t": random.integers(20 * size, size=size), "grade": random.integers(5, size=size)}
        )
        assert not repeated(dated(frame.assign(y=10 * frame.grade + random.normal(size=size))))
    frame = pd.DataFrame({"t": random.integers(366, size=500), "age": random.integers(20, 70, 500)})
    assert not repeated(dated(frame.assign(y=frame.age + random.normal(size=500))))


def test_the_training_file_is_history_too():
    frame = dated(walks(30, days=20))
    later = frame.date > "2023-01-18"
    before = frame.groupby("shop").y.shift()[later].tolist()
    assert repeated(frame[later], frame[~later])[LAST].tolist() == before
    at_origin = frame[~later].groupby("shop").y.last().repeat(3).tolist()
    assert repeated(frame[later], frame[~later], **{"last-value": "no"})[LAST].tolist() == at_origin


@pytest.mark.slow
def test_a_forecast_worse_than_the_last_value_beats_nothing_until_its_horizon_is_known(
    figures, tmp_path, pdf_text
):
    frame, noise = walks(5), np.random.default_rng(2).normal(size=600)
    steps = frame.groupby("shop").y.diff()
    cases = dated(frame.assign(pred=frame.y + 4 * noise))
    options = {"predictions": "pred", "baselines": True}

    def judged(cases, **more):
        review = run(cases, **options, **more)
        study = review._study
        study.change(study.setup.with_review(criteria=(Criterion(metric="mae", form="baselines", limit=0),)))
        review.evaluation = study.evaluation()
        return review

    review = judged(cases)
    assert [each.key for each in review.questions] == ["last-value"]
    assert rulings(review)[0].verdict == "not enough evidence"
    assert not has(findings(review), comparison.beats_all_baselines)

    further = judged(cases, assume={"last-value": "no"})
    assert not further.evaluation.questions
    assert rulings(further)[0].verdict == "met" and LAST not in set(further.results.model)
    known = judged(cases, assume={"last-value": "yes"}, scenarios="entry-errors")
    assert rulings(known)[0].verdict == "not met" and has(findings(known), comparison.worse_than_baseline)
    assert figures(known.results)("mae", LAST).value == pytest.approx(steps.abs().mean(), rel=0.02)
    known.save_report(tmp_path / "r.pdf")
    assert "Last value" in pdf_text(tmp_path / "r.pdf")
    reduced_copy.save_reduced(known._study, reduced_copy.contents(known._study), tmp_path / "r.study")
    with Study.open(tmp_path / "r.study") as copy:
        pd.testing.assert_frame_equal(
            *(results_table(e)[FIGURES] for e in (copy.evaluation(), known.evaluation))
        )

    better = judged(cases.assign(pred=cases.y + noise))
    assert not better.questions and rulings(better)[0].verdict == "met"
