import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from benchmarks import coverage_studies as studies
from benchmarks.coverage_studies import Plan, evaluated
from tests.messages import has, the
from workbench.findings import weak_spots
from workbench.findings.messages.advice import miscalibration, too_few_cases
from workbench.findings.messages.weak_spot_advice import (
    correct_shift,
    doubtful_labels,
    hard_cases,
    one_fragile_column,
    send_to_a_person,
    shift,
    unhandled_inputs,
    use_rival,
)
from workbench.findings.messages.weak_spots import (
    evidence,
    fault_unknown,
    not_searched,
    predictions_shifted,
    rival_does_better,
    surprising_labels,
    weak_spot,
    worse_slice,
)
from workbench.intake.reading import from_frame
from workbench.results.selected_rows import Selected
from workbench.results.weak_spots.confirmed_slices import weak_spots as search
from workbench.results.weak_spots.messages import no_columns, too_few_to_search, too_few_units
from workbench.results.weak_spots.slicing import Slicer
from workbench.sdk import ModelInfo, Prediction
from workbench.tasks.messages import no_threshold

pytestmark = pytest.mark.slow


def random(seed=0):
    return np.random.default_rng(seed)


def found(plan, level=None):
    """Each finding, with the rows that it opens."""
    with evaluated(plan) as evaluation:
        rows = np.arange(len(plan.cases))
        return [
            (each, each.selection and rows[Selected(evaluation.supplied, each.selection).rows()])
            for each in weak_spots.findings(evaluation)
            if level in (None, each.severity)
        ]


def conditions(finding):
    return (finding.message.part(weak_spot) or finding.message.part(worse_slice)).fields["conditions"]


def wrong_where(cases, inside, **options):
    """A model that states a chance of 90% throughout, and is right that often outside the slice."""
    truth = random(1).integers(2, size=len(cases))
    answer = truth ^ (random(2).random(len(cases)) < np.where(inside, 0.55, 0.1))
    return Plan(cases.assign(y=truth, a=np.where(answer, 0.9, 0.1)), {"scores": ["a"]} | options)


def test_a_planted_slice_is_named_with_held_out_figures_and_opens_its_cases():
    cases = studies.people(random(), 12_000)
    planted = (cases.region == "C") & (cases.sex == "Male")
    ((finding, rows),) = found(wrong_where(cases, planted), "caution")
    assert conditions(finding) == "sex is “Male” and region is “C”"
    assert np.array_equal(rows, np.flatnonzero(planted))
    held_out = the(finding, evidence)["inside"].n
    assert 0.4 < held_out / planted.sum() < 0.6
    assert (finding.model, finding.cause) == ("a", miscalibration())
    assert not finding.advice.has(send_to_a_person)  # That would treat men apart.
    ((unprotected, _),) = found(wrong_where(cases.rename(columns={"sex": "plan"}), planted), "caution")
    assert unprotected.advice.has(send_to_a_person)


@pytest.mark.parametrize(
    ("inside", "words"),
    [
        (lambda cases: cases.years.isna(), "years is blank"),
        (lambda cases: cases.years >= 7, "years is 7 or more"),
        (lambda cases: cases.day >= "2024-12-17", "day is 2024-12-17 or later"),
        (lambda cases: cases.note.str.len() > 80, "note is 85 or more characters long"),
        (lambda cases: cases.region.isna(), "region is blank"),
    ],
)
def test_each_kind_of_condition_opens_just_the_cases_that_it_describes(inside, words):
    cases = studies.people(random(), 3_000)
    cases["day"] = (np.datetime64("2024-12-01") + random(3).integers(20, size=3_000)).astype(str)
    cases["region"] = cases.region.where(cases.region != "D")
    lengths = random(4).integers(3, 20, 3_000)
    cases["note"] = [f"{row:05}" + " word" * (words - 1) for row, words in enumerate(lengths)]
    ((finding, rows),) = found(wrong_where(cases, inside(cases)), "caution")
    assert conditions(finding) == words
    assert np.array_equal(rows, np.flatnonzero(inside(cases)))


@pytest.mark.parametrize("world", [studies.faultless, studies.overconfident])
def test_hard_cases_are_a_note_even_for_a_model_that_is_overconfident_everywhere(world):
    findings = [each for each, _ in found(world(random(), 4_000)) if each.topic == "weak-spot"]
    assert [(each.severity, each.cause) for each in findings] == [("note", hard_cases())] * 2
    assert "debt is from" in conditions(findings[0])


def test_a_fault_names_the_model_that_does_better_and_the_gain():
    plan = studies.worse_for_a_group(random(), 4_000)
    ((protected, _),) = found(plan, "caution")
    assert has(protected, rival_does_better) and not has(protected.advice, use_rival)
    ((finding, _),) = found(Plan(plan.cases, plan.options | {"groups": []}), "caution")
    assert "region is “B”" in conditions(finding) and has(finding, rival_does_better)
    assert finding.model == "a" and the(finding.advice, use_rival)["gain"].above(0)


def test_a_cautious_cut_off_is_no_weak_spot():
    plan = studies.faultless(random(), 6_000)
    assert found(Plan(plan.cases, plan.options | {"thresholds": [0.1, 0.5]}), "caution") == []


def test_numbers_that_are_off_in_a_slice_get_a_correction():
    plan = studies.numbers_off_in_a_region(random(), 3_000)
    ((finding, _),) = found(
        Plan(plan.cases.drop(columns="b"), plan.options | {"predictions": ["a"]}), "caution"
    )
    assert the(finding, predictions_shifted)["shift"] > 0
    assert the(finding.advice, correct_shift)["shift"] == pytest.approx(15, abs=1.5)


def test_the_sentence_and_the_table_give_one_range_for_the_average_miss_among_repeated_rows():
    plan = studies.numbers_off_in_a_region(random(), 1_500)
    with evaluated(Plan(pd.concat([plan.cases] * 2, ignore_index=True), plan.options)) as evaluation:
        spots = search(evaluation).spots
    assert spots and all(spot.main == (spot.inside, spot.rest) for spot in spots)


def test_cases_that_a_model_cannot_answer_are_named():
    plan = wrong_where(studies.people(random(), 2_000), False)
    ((finding, _),) = found(plan.but(a=plan.cases.a.where(plan.cases.years.notna())), "caution")
    assert "years is blank" in conditions(finding) and finding.cause == unhandled_inputs()


@pytest.mark.parametrize(("size", "kept", "cause"), [(4_000, 0.1, shift()), (400, 1, too_few_cases())])
def test_the_training_file_explains_a_slice_that_it_hardly_holds(size, kept, cause):
    cases, training = studies.people(random(), 3_000), studies.people(random(5), size).assign(y=0)
    training = training[(training.region != "C") | (random(6).random(size) < kept)].reset_index(drop=True)
    plan = wrong_where(cases, cases.region == "C", training=from_frame(training, "training"))
    assert [each.cause for each, _ in found(plan, "caution")] == [cause]


def test_a_bad_period_is_put_down_to_shift():
    assert [each.cause for each, _ in found(studies.worse_late_in_the_year(random(), 3_000), "caution")] == [
        shift()
    ]


def test_outcomes_flipped_in_one_region_are_put_down_to_the_labels():
    plan = studies.faultless(random(), 5_000)
    flipped = (plan.cases.region == "C") & (random(7).random(5_000) < 0.35)
    findings = [each for each, _ in found(plan.but(y=plan.cases.y ^ flipped), "caution")]
    assert {(each.model, each.cause) for each in findings} == {
        (m, doubtful_labels()) for m in ("a", "b", None)
    }


def test_a_model_that_misreads_its_main_column_is_fragile_in_it():
    class Misreading:
        info = ModelInfo()

        def predict(self, cases):
            return Prediction(numbers=10 * cases.x.where(cases.x < 1.5, 0) + cases.z)

    x, z, luck = random().normal(size=(3, 2_000))
    plan = Plan(
        pd.DataFrame({"x": x, "z": z, "y": 10 * x + z + 4 * luck}), {"sources": [("a", Misreading())]}
    )
    assert [each.cause for each, _ in found(plan, "caution")] == [one_fragile_column()]


def test_with_nothing_to_compare_with_a_slice_is_not_called_hard_or_a_fault():
    finding, _ = found(studies.weak_in_a_region(random(), 2_000))[0]
    assert (finding.severity, finding.cause) == ("note", "") and has(finding, fault_unknown)


def test_no_person_or_copy_is_in_both_halves():
    plan = studies.evenly_wrong(random(), 600).but(person=np.arange(600) // 3)
    for cases, options, family in (
        (plan.cases, {"unit": "person"}, np.arange(600) // 3),
        (pd.concat([plan.cases.drop(columns="person")] * 2, ignore_index=True), {}, np.arange(1_200) % 600),
    ):
        with evaluated(Plan(cases, plan.options | options)) as evaluation:
            slicer = Slicer(evaluation.task)
        assert len(slicer.searched) == len(slicer.confirming) == 600 / 2
        assert not set(family[slicer.searched]) & set(family[slicer.confirming])


def test_sorting_the_file_changes_no_finding():
    plan = studies.weak_in_a_region(random(), 1_500).but(id=np.arange(1_500))
    orders = (plan.cases, plan.cases.sort_values("income", ignore_index=True))
    first, second = (
        [each.message.full for each, _ in found(Plan(cases, plan.options | {"id": "id"}))] for cases in orders
    )
    assert first == second and "region is “B”" in first[0]


def test_flipped_outcomes_are_offered_for_re_checking():
    plan, flipped = studies.faultless(random(), 5_000), random(7).random(5_000) < 0.06
    ((finding, rows),) = found(plan.but(y=plan.cases.y ^ flipped), "caution")
    assert has(finding, surprising_labels, too_many=True)
    assert (finding.model, finding.cause) == (None, doubtful_labels())
    assert flipped[rows].mean() > 0.7


@pytest.mark.parametrize(
    ("size", "options", "reason"),
    [
        (60, {}, too_few_to_search),
        (300, {"ignore": ["x", "site"]}, no_columns),
        (300, {"unit": "site"}, too_few_units),
        (300, {"scores": ["points"]}, no_threshold),
    ],
)
def test_a_search_that_cannot_be_made_is_listed_as_not_tested(size, options, reason):
    x = random().normal(size=size)
    cases = pd.DataFrame({"x": x, "site": np.arange(size) % 2, "y": (x > random(1).normal(size=size)) * 1})
    scores = {"points": 100 * x} if "scores" in options else {"a": expit(x)}
    finding, _ = found(Plan(cases.assign(**scores), {"scores": list(scores)} | options))[0]
    assert finding.topic == "untested" and the(finding, not_searched)["reason"].has(reason)


@pytest.mark.parametrize(("main", "is_error_rate"), [("accuracy", True), ("token_f1", False)])
def test_a_language_model_that_fails_on_long_prompts_is_found_out(main, is_error_rate):
    lengths = random().choice([3, 6, 9, 40], 600)
    prompts = [f"Item {row:03}:" + " word" * words for row, words in enumerate(lengths)]
    cases = pd.DataFrame({"prompt": prompts, "y": [f"answer {row % 150}" for row in range(600)]})
    replies = {
        name: cases.y.where(random(seed).random(600) > np.where(lengths > 20, long, 0.1), "no idea")
        for seed, (name, long) in enumerate({"a": 0.7, "b": 0.1}.items(), start=1)
    }
    options = {"task": "text-answer", "predictions": ["a", "b"], "main_measure": main}
    ((finding, rows),) = found(Plan(cases.assign(**replies), options), "caution")
    assert finding.model == "a" and "characters long" in conditions(finding)
    assert (the(finding, evidence)["unit"] == "share") is is_error_rate
    assert np.array_equal(rows, np.flatnonzero(lengths > 20))
