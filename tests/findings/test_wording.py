"""The only test of how findings are worded: the kinds whose words turn on a sign, a count or a flag."""

from types import SimpleNamespace

import pytest

from workbench.domain.estimate import Estimate
from workbench.findings.messages import (
    attacks,
    calibration,
    comparison,
    fairness,
    history,
    judges,
    language_scenarios,
    missed_outcomes,
    rating_quality,
    regression_bias,
    robustness,
    verdict,
    weak_spot_advice,
    weak_spots,
)

UP, DOWN = Estimate(0.2, 0.1, 0.3, n=50), Estimate(-0.2, -0.3, -0.1, n=50)
ACCURACY = SimpleNamespace(words=SimpleNamespace(full="Accuracy"), unit="share")
WOMEN, MEN = fairness.GroupFigure("F", UP), fairness.GroupFigure("M", Estimate(0.6, 0.5, 0.7, n=80))


def impact(ratio):
    return fairness.low_impact_ratio("m", "sex", "yes", WOMEN, MEN, (), ratio, 0.8)


WORDINGS = [
    (verdict.fails(["a"], 1, 1), "a fails the one criterion."),
    (verdict.fails(["a", "b"], 1, 3), "a and b each fail 1 of 3 criteria."),
    (verdict.meets_all(["a"], 2), "a meets both criteria."),
    (verdict.undecided(["a"], 2, 1, 0), "a meets 2 of 3 criteria; there are too few cases to decide 1."),
    (verdict.untested(["a"], 1, 3), "a cannot be tested on 1 of 3 criteria."),
    (verdict.undecided(["a"], 0, 2, 0), "too few cases to decide either criterion"),
    (verdict.decisive_figure("weakest", "", "sex", "F", "Gaming"), "Weakest: for “F” (sex), Gaming."),
    (verdict.more_cases_would_settle(146, False, "met"), "About 150 more cases would settle it"),
    (verdict.more_cases_would_settle(9, True, "met"), "A few more rated cases may settle it"),
    (verdict.criterion_withdrawn("Finds 90%", {"a": "not met"}), "It would give “not met” for a."),
    (verdict.changed_late(["positive", "rivals"]), "is looked for and the simple methods."),
    (comparison.some_win(["a"], ["b"], False, True), "a beats the simple methods; b does not."),
    (comparison.some_win(["a"], ["b"], True, False), "that could be tried; b is not shown to."),
    (comparison.all_lose(unproven=True), "No model is shown to beat"),
    (comparison.best_model("a", 2, 0.9, "share", [], False), "by more than chance explains"),
    (comparison.best_model("a", 2, 0.9, "share", ["b"], False), "cannot separate it from b"),
    (comparison.figures(ACCURACY, 0.6, 0.8, DOWN), "60.0% against 80.0%, worse by 20.0 points"),
    (calibration.expected_and_observed("m", "“1”", 155.2, 395), "expected 155 “1” cases, observed 395."),
    (calibration.miscalibrated("m", "overconfident", True), "is overconfident, though only"),
    (regression_bias.biased("m", DOWN, 1, False), "m predicts too low"),
    (regression_bias.biased("m", UP, 1, True), "m predicts slightly too high"),
    (regression_bias.range_coverage("m", UP, 80), "of the 50 cases that have one, out of 80"),
    (missed_outcomes.one_answer("m", "no", True, {"yes": UP}), "answers “no” every time, and so finds 20.0%"),
    (fairness.gaps(ACCURACY, [(WOMEN, MEN)]), "20.0% (10.0% to 30.0%) for “F”, against 60.0%"),
    (impact(Estimate(0.3, 0.2, 0.5)), "below the screening line of 0.8"),
    (impact(Estimate(0.7, 0.5, 0.9)), "too few cases to say"),
    (robustness.stressed_figure(ACCURACY, 0.6, UP), "worse by 20.0 points"),
    (robustness.stressed_figure(ACCURACY, 0.6, DOWN), "better by 20.0 points"),
    (robustness.answers_change(0.1, 2_000), "answers change by more than 2,000"),
    (attacks.output_moves("chance", "“1”", UP, "F", UP), "it rises by 20.0 points"),
    (attacks.output_moves("chance", "“1”", UP, "F", DOWN), "it falls by 20.0 points"),
    (weak_spots.evidence("error rate", "share", UP, UP), "It is wrong in 20.0%"),
    (weak_spots.evidence("average shortfall", "index", UP, UP), "Its average shortfall is"),
    (weak_spots.predictions_shifted(15), "predicts too much there"),
    (weak_spot_advice.correct_shift(15, "miss", "amount", UP), "Subtract 15"),
    (weak_spot_advice.correct_shift(-15, "miss", "amount", UP), "Add 15"),
    (
        language_scenarios.may_have_memorised("m", None, UP, None),
        "word for word. This is evidence, not proof.",
    ),
    (language_scenarios.language_gaps("m", True, "English", {"Thai": DOWN}), "worse than in English"),
    (history.cut_off_changed("m", 50, True, None, False), "a cut-off of 50 on a reversed score then"),
    (judges.generosity_bias("j", UP, "share"), "more kindly"),
    (judges.length_bias("j", UP, "share"), "favours long answers"),
    (judges.length_bias("j", DOWN, "share"), "favours short answers"),
    (judges.own_family_bias("j", DOWN, "share", ["a"]), "is harder on its own family’s answers (a)"),
    (judges.group_bias("j", UP, "share", "language", "Thai"), "kinder where language is “Thai”"),
    (judges.missed_critical("j", 6, 12, True), "missed at least 6 of the 12 answers"),
    (rating_quality.panel_set_aside("P", 40, 2, {"a": 2}, ()), "2 answers were marked as critical (2 of a)."),
    (rating_quality.panel_set_aside("P", 40, 0, {"a": 0}, ()), "no answer was marked as critical"),
]


@pytest.mark.parametrize(("message", "words"), WORDINGS, ids=[message.kind for message, _ in WORDINGS])
def test_the_words_follow_the_fields(message, words):
    assert words in message
