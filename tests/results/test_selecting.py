import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from workbench.domain.review_settings import SavedSlice
from workbench.domain.selection import InBins, InGroups, InRange, Picked, Selection
from workbench.results.performance.calibration import bins_of
from workbench.results.selected_rows import Selected, applicable
from workbench.workspace.cases.edit_cases import with_positive
from workbench.workspace.models.edit_models import with_name
from workbench.workspace.study import Study


@pytest.fixture
def cases():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"p": random.random(500).round(2), "age": random.integers(20, 70, 500)})
    return frame.assign(y=(random.random(500) < frame.p) * 1, sex=random.choice(["F", "M"], 500))


@pytest.fixture
def evaluation(saved, cases, tmp_path):
    saved(cases, "--scores p --group sex", "--no-baselines --study s.study")
    with Study.open(tmp_path / "s.study") as study:
        yield study.evaluation()


def test_clauses_are_joined_by_and_and_a_view_ignores_its_own(evaluation, cases):
    bins = InBins(model="p", low=0.3, high=0.7, wording="")
    clauses = InGroups(column="sex", groups=("F",)), InRange(column="age", low=30, high=50), bins
    selected = Selected(evaluation.supplied, Selection(clauses=clauses))
    others = cases.query("sex == 'F' and 30 <= age <= 50")
    chosen = others.query("0.3 < p <= 0.7")
    assert selected.rows().tolist() == list(chosen.index)
    assert selected.rows(bins.view).tolist() == list(others.index)
    auc = evaluation.supplied.estimate("p", evaluation.main, selected.rows())
    assert (auc.value, auc.n) == (approx(roc_auc_score(chosen.y, chosen.p)), len(chosen))


def test_matching_nothing_gives_undefined_figures_unlike_no_selection(evaluation):
    nothing = Selected(evaluation.supplied, Selection(clauses=(Picked(rows=()),)))
    assert (nothing.count, Selected(evaluation.supplied, Selection()).count) == (0, 500)
    for metric in evaluation.task.metrics.values():
        assert not evaluation.supplied.estimate("p", metric, nothing.rows()).defined


def test_clauses_about_what_is_gone_are_dropped(evaluation):
    gone = InGroups(column="race", groups=("A",)), InBins(model="old", low=0, high=1, wording="")
    assert applicable(Selection(clauses=gone), evaluation) == Selection()


def test_a_saved_slice_follows_a_renamed_model_and_lapses_when_the_other_outcome_becomes_yes(build, people):
    study = build(people, scores=["p"])
    high = InBins(model="p", low=0.8, high=1, wording="p gives a high chance", positive="1")
    saved = SavedSlice(name="High", selection=Selection(clauses=(high,)))
    study.change(with_name(study.setup.with_review(slices=(saved,)), "p", "risk"))
    selection = study.setup.review.slices[0].selection
    assert selection.describe() == "risk gives a high chance"
    assert Selected(study.evaluation().supplied, selection).count == (people.p > 0.8).sum()
    study.change(with_positive(study.setup, "0"))
    assert not applicable(selection, study.evaluation()).clauses


def test_a_dragged_range_of_numbers_keeps_its_meaning_when_the_answers_change(saved, tmp_path):
    truth = np.random.default_rng(0).normal(100, 20, 300).round(5)
    frame = pd.DataFrame({"y": truth, "old": truth + 1, "new": truth / 2 + 55 + np.resize([-5, 0, 5], 300)})
    saved(frame, "--predictions old --predictions new", "--no-baselines --study s.study")
    with Study.open(tmp_path / "s.study") as study:
        scored_set = study.evaluation().supplied
        bins = bins_of(scored_set.scored("old"), scored_set.evaluation.task)
        low, high = bins.edges[-3:][::2]
        least, most = bins.ends(low, high)
        counts = [
            Selected(scored_set, Selection(clauses=(clause,))).count
            for name in ("old", "new")
            for clause in [InBins(model=name, low=low, high=high, values=(least, most), wording="")]
        ]
    assert counts == [60, frame.new.between(least, most).sum()] and counts[1] < 60
