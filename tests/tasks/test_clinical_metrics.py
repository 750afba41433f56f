"""Specificity, NPV, average precision and net benefit, on synthetic cases."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score, confusion_matrix, precision_score, recall_score

from benchmarks.coverage import simulate
from workbench.analysis.intervals.average_precision import average_precision
from workbench.analysis.intervals.roc_auc import ranks
from workbench.analysis.intervals.sampling_design import Design
from workbench.tasks.clinical_messages import cut_offs_differ
from workbench.workspace.study import Study

_random = np.random.default_rng(0)
RISK = expit(_random.normal(-1, 1.5, 600)).round(2)
Y = (_random.random(600) < RISK).astype(int)
OTHER = np.clip(RISK + _random.normal(0, 0.2, 600), 0, 1).round(2)


def net_benefit(said, threshold):
    _, false_alerts, _, found = confusion_matrix(Y, said).ravel()
    return (found - false_alerts * threshold / (1 - threshold)) / len(Y)


def expected(risk):
    return {
        "specificity": recall_score(Y, risk >= 0.2, pos_label=0),
        "npv": precision_score(Y, risk >= 0.2, pos_label=0),
        "average_precision": average_precision_score(Y, risk),
        "net_benefit": net_benefit(risk >= 0.2, 0.2),
    }


def test_figures_and_differences_agree_with_scikit_learn(saved, tmp_path):
    saved({"y": Y, "a": RISK, "b": OTHER}, "--scores a --scores b --threshold 0.2 --study s.study")
    with Study.open(tmp_path / "s.study") as study:
        evaluation = study.evaluation()
        for name, value in expected(RISK).items():
            found = evaluation.supplied.estimate("a", evaluation.task.metrics[name])
            assert found.low < found.value == pytest.approx(value) and found.value < found.high
            lead = evaluation.supplied.compare("a", "b", evaluation.task.metrics[name])
            assert lead.low < lead.value == pytest.approx(value - expected(OTHER)[name])


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"s": (100 * RISK).round()}, "--percent s --threshold 19.5"),
        ({"s": (1 - RISK).round(2)}, "--reversed s --threshold 0.805"),
        ({"s": RISK, "predict": (RISK > 0.195).astype(int)}, ""),
        ({"s": (900 - 500 * RISK).round(), "pd": RISK}, "--chances s=pd --threshold 802"),
    ],
)
def test_net_benefit_takes_the_cut_off_as_a_chance(saved, columns, options):
    found = saved({"y": Y, **columns}, f"--scores s {options}").figure("net_benefit")
    assert found.value == pytest.approx(net_benefit(RISK > 0.195, 0.195))


def test_net_benefit_is_not_compared_across_cut_offs(saved, tmp_path):
    options = "--scores a --scores b --threshold 0.2 --threshold 0.3 --study s.study"
    saved({"y": Y, "a": RISK, "b": OTHER}, options)
    with Study.open(tmp_path / "s.study") as study:
        evaluation = study.evaluation()
        lead = evaluation.supplied.compare("a", "b", evaluation.task.metrics["net_benefit"])
    assert not lead.defined and lead.note.has(cut_offs_differ)


def test_average_precision_with_weights_and_at_its_edges():
    weights = np.random.default_rng(1).gamma(1, 1, 600) * (np.arange(600) % 7 > 0)
    found = average_precision(ranks(RISK), Y == 1, Design(weights))
    assert found.value == pytest.approx(average_precision_score(Y, RISK, sample_weight=weights))
    perfect = average_precision(np.arange(100), np.arange(100) >= 95)
    assert perfect.low < 0.6 and perfect.value == 1
    assert not average_precision(np.arange(5), np.zeros(5, bool)).defined


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Average precision", "Difference of average precisions"])
@pytest.mark.parametrize("column", [("sites", 500, 100), ("weights", 50, 200)])
def test_intervals_of_average_precision_cover(name, column):
    assert min(rate.share for rate in simulate(name, *column)) >= 0.9
