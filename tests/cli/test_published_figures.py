import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, false_negative_rate, false_positive_rate, selection_rate
from pytest import approx
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from tests.messages import has, of_kind
from workbench.findings.messages.fairness import errors_differ_but_ranks_alike, gaps, low_impact_ratio
from workbench.intake.messages.screening import copies_left_out, leaks_outcome


@pytest.fixture(scope="module")
def compas(command, shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compas")
    outputs = f"--results - --report '{folder / 'compas.pdf'}' --study '{folder / 's.study'}'"
    options = "--outcome two_year_recid --scores decile_score --threshold 5 --group race --favourable 0"
    return command(f"evaluate compas/two_years.csv {options} {outputs}", shared_data), folder


@pytest.mark.parametrize(
    ("group", "false_positive", "false_negative"),
    [("", 0.3235, 0.3740), ("African-American", 0.4485, 0.2799), ("Caucasian", 0.2345, 0.4772)],
)
@pytest.mark.slow
def test_compas_gives_propublicas_error_rates(compas, group, false_positive, false_negative):
    figure = compas[0].figure
    assert figure("false_positive_rate", group=group).value == approx(false_positive, abs=5e-5)
    assert figure("false_negative_rate", group=group).value == approx(false_negative, abs=5e-5)


def test_compas_agrees_with_fairlearn_and_statsmodels_in_every_group(compas, shared_data):
    cases, figure = pd.read_csv(shared_data / "compas" / "two_years.csv"), compas[0].figure
    oracles = {
        "selection_rate": selection_rate,
        "false_positive_rate": false_positive_rate,
        "false_negative_rate": false_negative_rate,
        "precision": metrics.precision_score,
        "f1": metrics.f1_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
    }
    truth, said = cases.two_year_recid, (cases.decile_score >= 5) * 1
    expected = MetricFrame(metrics=oracles, y_true=truth, y_pred=said, sensitive_features=cases.race).by_group
    expected["impact_ratio"] = (1 - expected.selection_rate) / (1 - expected.selection_rate).max()
    for (race, metric), value in expected.stack().items():
        assert figure(metric, group=race).value == approx(value)
    assert figure("auc").value == approx(metrics.roc_auc_score(truth, cases.decile_score))
    wilson = proportion_confint((truth == said).sum(), len(cases), method="wilson")
    assert (figure("accuracy").low, figure("accuracy").high) == approx(wilson)


def test_compas_warns_of_is_recid_and_not_of_people_with_equal_profiles(compas):
    ran = compas[0]
    assert ran.status == 0
    assert has(ran.messages, leaks_outcome, column="is_recid") and not has(ran.messages, copies_left_out)
    assert 0.7 < ran.figure("auc", "baseline:linear").value < 0.74


def test_compas_findings_speak_of_the_two_largest_groups(compas, command, pdf_text):
    said = command("export s.study", compas[1]).messages
    pairs = [
        pair
        for each in said
        for part in each.walk()
        if part.kind == gaps.name
        for pair in part.fields["pairs"]
    ]
    assert ("African-American", 0.448, 0.426, 0.472, 0.235) in [
        (
            worse.group,
            *(
                round(x, 3)
                for x in (
                    worse.estimate.value,
                    worse.estimate.low,
                    worse.estimate.high,
                    better.estimate.value,
                )
            ),
        )
        for worse, better in pairs
    ]
    ratio = next(each.fields for each in of_kind(said, low_impact_ratio) if each.fields["column"] == "race")
    assert [(each.group, round(each.estimate.value, 3), each.estimate.n) for each in ratio["largest"]] == [
        ("African-American", 0.412, 3_696),
        ("Caucasian", 0.652, 2_454),
    ]
    alike = next(
        each.fields
        for each in of_kind(said, errors_differ_but_ranks_alike)
        if each.fields["column"] == "race"
    )
    assert [each.name for each in alike["measures"]] == ["false_positive_rate", "false_negative_rate"]
    assert list(alike["alike"]) == ["African-American", "Caucasian"] and alike["has_more_groups"]
    assert "is_recid" in pdf_text(compas[1] / "compas.pdf")


@pytest.mark.parametrize(
    ("name", "ece"),
    [("snacks", 0.0244), ("probs_resnet110_c10_logits", 0.0475), ("resnext101_32x8d", 0.0807)],
)
def test_image_classifiers_give_their_published_ece(command, shared_data, name, ece):
    options = "--outcome true_label --predictions pred_label --confidence confidence --no-baselines"
    figure = command(f"evaluate calibration/{name}.csv {options} --results -", shared_data).figure
    cases = pd.read_csv(shared_data / "calibration" / f"{name}.csv")
    assert figure("ece").value == approx(ece, abs=5e-5)
    assert figure("f1").value == approx(metrics.f1_score(cases.true_label, cases.pred_label, average="macro"))
