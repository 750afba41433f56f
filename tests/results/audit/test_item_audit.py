import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, roc_auc_score

from tests.messages import of_kind, the
from workbench.domain.audit import Source
from workbench.domain.errors import InputError
from workbench.findings import audit as sentences
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.item_tables import ItemLines, items_frame, weights_grid, weights_notes
from workbench.results.audit.items import ItemAudit
from workbench.results.audit.messages import items as messages
from workbench.workspace.audit import items
from workbench.workspace.study import Study

BY_TOPIC = {"welfare": Source(kind="groups", name="topic", levels={"dosing": 5, "trivia": 0.25})}


def specialists():
    """One model knows the many trivia, and the other the few questions on dosing."""
    random = np.random.default_rng(0)
    topic, y = np.repeat(["trivia", "dosing"], [300, 100]), random.integers(2, size=400)

    def answers(trivia, dosing):
        return np.where(random.random(400) < np.where(topic == "trivia", trivia, dosing), y, 1 - y)

    return {
        "id": np.arange(400) + 1,
        "topic": topic,
        "y": y,
        "quiz": answers(0.95, 0.5),
        "medic": answers(0.6, 0.95),
    }


SPECIALISTS = "--id id --predictions quiz --predictions medic --assume real:topic=yes"
# Four items: rising steadily, rising noisily, level, and falling.
SERIES = {
    "y": [1, 1, 1, 0],
    "worth": [1, 1, 3, 1],
    "a1": [0.2, 0.1, 0.5, 0.2],
    "a2": [0.2, 0.3, 0.5, 0.2],
    "b1": [0.8, 0.7, 0.5, 0.4],
    "b2": [0.8, 0.9, 0.5, 0.4],
}
SCORES, STEPS = "--scores a1 --scores a2 --scores b1 --scores b2", {"a1": 1, "a2": 1, "b1": 2, "b2": 2}


def test_with_no_data_every_axis_is_missing_and_nothing_is_made_up(audited):
    audit = items.item_audit(audited(specialists(), SPECIALISTS))
    assert [each.figures for each in audit.axes.values()] == [None] * 3
    assert audit.no_frontier and audit.suggestion is None and audit.weightings == []
    assert ItemLines(audit).header == ("Item",)


def test_a_series_with_seeds_gives_slopes_variances_a_frontier_and_weights(audited):
    study = audited(SERIES, SCORES, series=STEPS, sources={"welfare": Source(kind="column", name="worth")})
    found = items_frame(items.item_audit(study))
    assert found.improvability.tolist() == pytest.approx([0.6, 0.6, 0, -0.2])
    assert found.variance.tolist() == pytest.approx([0, 0.02, 0, 0])
    assert found.dominated_by.tolist() == [0, 1, 0, 2]
    assert found.suggested_weight.tolist() == pytest.approx([1, 2 / (2 + 4), 0, 0])
    assert (found.improvability_rank_low <= found.improvability_rank).all()
    assert of_kind(weights_notes(items.item_audit(study)), messages.own_weights_flatter)


def test_for_numbers_an_item_improves_as_its_error_falls(audited):
    columns = {"y": np.arange(30) * 1.5, "old": np.arange(30) * 2.5, "new": np.arange(30) * 1.5 - 1}
    study = audited(
        columns,
        "--task regression --predictions old --predictions new --assume units:old=yes",
        series={"old": 1, "new": 2},
    )
    assert items.item_audit(study).axes["improvability"].figures.value == pytest.approx(np.arange(30) - 1)


def test_a_model_that_has_left_the_study_is_named(audited):
    axis = items.item_audit(audited(SERIES, SCORES, series={"a1": 1, "gone": 2})).axes["improvability"]
    assert axis.figures is None and the([axis.about], messages.models_left_out)["models"] == ["gone"]


def test_welfare_weights_can_reverse_the_order_of_models_and_page_one_says_so(audited):
    columns = specialists()
    study = audited(columns, SPECIALISTS, sources=BY_TOPIC)
    equal, welfare = items.item_audit(study).weightings
    assert items.item_audit(study).axes["welfare"].about.fields["factors"] == {"dosing": 5, "trivia": 0.25}
    weights = np.where(columns["topic"] == "dosing", 5, 0.25)
    for who, found in welfare.estimates.items():
        assert found.value == pytest.approx(
            accuracy_score(columns["y"], columns[who.name], sample_weight=weights)
        )
        assert found.high - found.low > 0.5 * (equal.estimates[who].high - equal.estimates[who].low)
    assert [each.leaders[0].name for each in (equal, welfare)] == ["quiz", "medic"]
    assert welfare.effective_size == pytest.approx(575**2 / (100 * 25 + 300 / 16))
    (finding,) = sentences.findings(study.evaluation())
    assert (
        finding.severity == "caution"
        and "medic instead of quiz. The lead is beyond chance" in finding.message.full
    )


def test_all_weightings_cover_the_same_items_where_welfare_has_blanks(audited):
    random = np.random.default_rng(1)
    y, worth = (
        random.integers(2, size=200),
        np.where(np.arange(200) < 150, random.integers(4, size=200), np.nan),
    )
    score = (0.3 * y + 0.7 * random.random(200)).round(3)
    welfare = {"welfare": Source(kind="column", name="worth")}
    audit = items.item_audit(audited({"y": y, "p": score, "worth": worth}, "--scores p", sources=welfare))
    for weighting, weights in zip(audit.weightings, (None, worth[:150]), strict=True):
        (found,) = weighting.estimates.values()
        assert found.value == pytest.approx(roc_auc_score(y[:150], score[:150], sample_weight=weights))
    assert the(weights_notes(audit), messages.weightless_items)["count"] == 50
    assert weights_grid(audit).header == ("Model", "Equal weights", "Welfare weights")


def test_negative_welfare_is_missing_with_the_reason(audited):
    study = audited(
        SERIES | {"worth": [1, -1, 2, 3]}, SCORES, sources={"welfare": Source(kind="column", name="worth")}
    )
    assert items.item_audit(study).axes["welfare"].about.has(messages.negative_numbers)


def test_imported_costs_are_matched_by_id_inverted_and_kept_in_the_study(audited, table):
    study = audited(specialists(), SPECIALISTS)
    costs = table(id=[3.0, 1.0, 999.0], cost=[4.0, 0.5, 1.0], secret=["a", "b", "c"])
    assert items.likely_ids(table(topic=["a", "a"], id=[1, 2]), study.setup) == ["id"]
    study.change(items.with_import(study, study.setup, "improvability", costs, "cost", ["id"], inverse=True))
    study.tidy()
    with Study.open(study.file.path, writable=False) as reopened:
        axis = items.item_audit(reopened).axes["improvability"]
        assert list(reopened.frame(reopened.setup.audit.tables[0]).columns) == ["id", "cost"]
    np.testing.assert_equal(axis.figures.value[:4], [2, np.nan, 0.25, np.nan])
    assert the([axis.about], messages.items_without_figure)["count"] == 398 and not study.out_of_date


def test_figures_matched_by_order_are_not_applied_to_other_cases(audited, table):
    study = audited(SERIES, SCORES)
    setup = items.with_import(study, study.setup, "variance", table(s2=[4, 3, 2, 1]), "s2", [])
    turned = setup.but(cases=study.keep(table(**pd.DataFrame(SERIES)[::-1].to_dict("list"))))
    same, other = (
        ItemAudit(AuditedItems(study.cases(each), study.frame)).axes["variance"] for each in (setup, turned)
    )
    assert same.ranks.value.tolist() == [4, 3, 2, 1]
    assert other.figures is None and other.about.has(messages.matched_to_other_cases)


@pytest.mark.parametrize(
    ("columns", "ids", "cause"),
    [
        ({"id": [1, 1], "x": [1, 2]}, ["id"], "different figures for the item “1”"),
        ({"id": [900], "x": [1]}, ["id"], "No row of figures.csv matches"),
        ({"x": [1, 2]}, [], "2 rows for 400 cases"),
        ({"id": [1], "x": [-1]}, ["id"], "below 0"),
        ({"id": [1], "x": ["much"]}, ["id"], "must hold numbers"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_with_its_cause(audited, table, columns, ids, cause):
    study = audited(specialists(), SPECIALISTS)
    with pytest.raises(InputError, match=cause):
        items.with_import(study, study.setup, "welfare", table(**columns), "x", ids)
