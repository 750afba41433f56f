"""The verdict at a glance, and page one."""

from math import inf

import pytest
from pypdf import PdfReader
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score, roc_auc_score

import workbench
from tests.messages import has, the
from tests.report.models import SLOPE, glance, reviewed, scored
from workbench.findings.messages import comparison, verdict
from workbench.report.overview import messages
from workbench.results.credit.cut_off_table import round_cuts
from workbench.results.criteria.remedies import remedies
from workbench.results.performance.decisions import deciders
from workbench.tasks.scored import ALL

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_each_criterion_shows_every_models_own_figure_against_its_limit():
    frame = scored()
    auc, slope = glance(reviewed(["sound", "noisy"], ["auc>=0.7", *SLOPE], frame)).board.strips
    assert (auc.passing, slope.passing) == ((0.7, inf), (0.8, 1.25))
    assert [each.sign for each in (*auc.entries, *slope.entries)] == ["✓", "✕", "✓", "✕"]
    for entry in auc.entries:
        found = entry.cell.estimate
        assert found.value == pytest.approx(roc_auc_score(frame.y, frame[entry.who.name]))
        assert 0 < auc.axis.place(found.low) < auc.axis.place(found.high) < 1


def test_recalibration_is_tried_and_promised_only_where_it_is_enough():
    found = glance(reviewed(["extreme", "noisy"], ["auc>=0.7", *SLOPE]))
    assert found.headline == verdict.none_passes()
    assert found.lead == messages.would_pass("extreme", None)
    first = found.concerns[0]
    assert first.who.name == "extreme" and first.step == messages.recalibrating_passes()
    assert first.chart.callout.who == first.who


def test_another_cut_off_that_is_said_to_pass_does_so_on_new_cases():
    found = glance(reviewed(["sound"], ["recall>=0.8"]))
    cut_off = the(found.lead, messages.would_pass)["cut_off"]
    fresh = scored(50_000, seed=1)
    assert 0.8 < recall_score(fresh.y, fresh.sound >= cut_off) < 0.92
    assert the(found.concerns[0].step, messages.cut_off_passes)["after"] == pytest.approx(
        (fresh.sound >= cut_off).mean(), abs=0.03
    )


def test_a_cut_off_that_would_break_another_criterion_is_no_remedy():
    review = reviewed(["sound"], ["recall>=0.85", "specificity>=0.8"])
    evaluation = review._study.evaluation()
    assert remedies(evaluation, evaluation.models[0]) == []


def test_a_cut_off_that_overturns_most_decisions_is_no_remedy():
    review = reviewed(["sound"], ["recall>=0.97"])
    evaluation = review._study.evaluation()
    assert remedies(evaluation, evaluation.models[0]) == []


def test_what_is_wrong_with_a_model_that_passes_comes_before_the_failures_of_others():
    found = glance(reviewed(["noisy", "uneven"], ["auc>=0.6"], groups=["sex"], favourable="0"))
    assert has(found.headline, verdict.meets_all, models=["uneven"])
    assert [each.who.name for each in found.concerns[:2]] == ["uneven", "noisy"]


def test_a_concern_about_a_group_marks_that_group():
    (concern, *_) = glance(
        reviewed(["uneven"], ["auc>=0.7 in each sex"], groups=["sex"], favourable="0")
    ).concerns
    assert has(concern.title, messages.worse_for_group, group="Female")
    assert [(row.label, row.selected) for row in concern.chart.rows] == [("Female", True), ("Male", False)]
    assert concern.chart.reference == 0.7


def test_the_best_is_named_only_among_those_that_pass():
    frame = scored()
    frame["blurred"] = (0.6 * frame.sound + 0.4 * frame.noisy).round(5)
    frame["dull"] = (0.4 * frame.sound + 0.6 * frame.noisy).round(5)
    found = glance(reviewed(["extreme", "blurred", "dull"], ["auc>=0.6", "calibration_slope>=0.6"], frame))
    assert has(found.lead, comparison.best_that_passes, model="blurred", level_with=[])


def first_page(review, path):
    review.save_report(path)
    pages, sizes = PdfReader(path).pages, []

    def note(text, matrix, text_matrix, font, size):
        if text.strip():
            sizes.append(size * abs(matrix[0] * text_matrix[0]))

    return pages[0].extract_text(visitor_text=note), min(sizes), len(pages)


@pytest.mark.slow
@pytest.mark.parametrize(("count", "words", "pages"), [(1, 300, 10), (8, 400, 14), (20, 700, 30)])
def test_page_one_holds_the_picture_and_the_signatures_in_few_words(count, words, pages, tmp_path):
    frame = scored()
    for n in range(count):
        frame[f"model {n}"] = ((1 - n / 25) * frame.sound + n / 25 * frame.noisy).round(5)
    names = [f"model {n}" for n in range(count)]
    review = reviewed(
        names, ["auc>=0.78", *SLOPE, "impact_ratio>=0.8"], frame, groups=["sex"], favourable="0"
    )
    text, smallest, length = first_page(review, tmp_path / "a.pdf")
    assert all(each in text for each in (names[-1], "Signature", "Decision"))
    assert len(text.split()) <= words and smallest >= 7 and length <= pages


@pytest.mark.slow
def test_full_tables_are_an_appendix(tmp_path, pdf_text):
    review = reviewed(["sound", "extreme"], ["auc>=0.7"])
    review.save_report(tmp_path / "short.pdf")
    review.save_report(tmp_path / "long.pdf", full_tables=True)
    short, long = (pdf_text(tmp_path / f"{name}.pdf") for name in ("short", "long"))
    assert "log loss" in long and "log loss" not in short and "too extreme" in short
    fonts = PdfReader(tmp_path / "short.pdf").pages[1]["/Resources"]["/Font"].values()
    assert all("SourceSansPro" in each.get_object()["/BaseFont"] for each in fonts)


def test_cut_offs_between_ninths_are_short_and_decide_alike():
    frame = scored(600)
    frame["votes"] = (frame.sound * 9).round() / 9
    (found,) = deciders(reviewed(["votes"], [], frame)._study.evaluation().supplied, ALL)
    cuts = round_cuts(found, 1)
    assert all(len(str(cut)) <= 6 for cut in cuts)
    assert [(frame.votes >= cut).sum() for cut in cuts] == [
        (frame.votes >= each).sum() for each in sorted(set(frame.votes))
    ]


@pytest.mark.slow
def test_a_scenario_is_not_blamed_for_a_limit_that_was_never_reached():
    frame = scored(600)[["sound", "y"]]
    models = {"m": LogisticRegression().fit(frame[["sound"]], frame.y)}
    review = workbench.evaluate(
        frame, outcome="y", models=models, scenarios="entry-errors", require="auc>=0.97 under entry-errors"
    )
    (concern,) = (each for each in glance(review).concerns if has(each.title, messages.worse_under))
    assert concern.chart.callout.x == 0


@pytest.mark.slow
def test_chances_that_are_off_in_one_group_are_called_that():
    frame = scored()
    frame["low"] = frame.sound.where(frame.sex == "Male", frame.sound / 2)
    found = glance(reviewed(["low"], ["observed_expected<=1.25 in each sex"], frame, groups=["sex"]))
    assert any(has(each.title, messages.misstates_for_group, group="Female") for each in found.concerns)


@pytest.mark.slow
def test_a_model_that_refuses_blanks_is_said_to_leave_cases_unanswered():
    frame = scored(600)[["sound", "noisy", "y"]]
    models = {"m": LogisticRegression().fit(frame[["sound", "noisy"]], frame.y)}
    review = workbench.evaluate(
        frame, outcome="y", models=models, scenarios="missing-information", baselines=False
    )
    (concern,) = (each for each in glance(review).concerns if each.finding.topic == "robustness")
    assert has(concern.title, messages.gives_no_answer)
    assert concern.chart.callout.y == pytest.approx(1 - 0.8**2, abs=0.06)


def test_the_headline_says_when_there_is_nothing_to_choose_or_the_model_in_use_fails():
    found = glance(reviewed(["sound", "extreme"], ["auc>=0.8"], scored(100)))
    assert found.headline == verdict.none_shown_to_pass() and has(found.lead, verdict.undecided)
    found = glance(reviewed(["sound", "noisy"], ["auc>=0.7"], current="noisy"))
    assert found.lead == messages.current_fails("noisy")


def test_a_figure_undecided_on_both_sides_is_one_concern():
    found = glance(reviewed(["sound"], ["calibration_slope>=0.9", "calibration_slope<=1.1"], scored(200)))
    assert [
        each.standing
        for each in (line.rulings[found.board.models[0]] for line in found.board.strips[0].lines)
    ] == ["too few cases"] * 2
    assert sum(has(each.title, messages.undecided) for each in found.concerns) == 1
