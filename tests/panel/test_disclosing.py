"""Critical answers are never hidden, and their cases are never named without leave."""

import json

import pytest

from tests.messages import has
from tests.panel.judged import QUALITY
from tests.panel.panels import give, started
from workbench.domain.criterion import Criterion
from workbench.domain.rating.panel import Draw
from workbench.domain.rating.rubric import Rubric, RubricQuestion
from workbench.domain.selection import InGroups, Selection
from workbench.findings import ratings as findings
from workbench.findings.messages.rating_quality import not_rated, panel_set_aside
from workbench.findings.messages.ratings import critical_by_model
from workbench.findings.messages.verdict import set_in_advance
from workbench.findings.verdict import criterion_history
from workbench.report import outline
from workbench.results.ratings import quality_checks
from workbench.results.ratings import tables as rating_tables
from workbench.workspace.criteria import edit_criteria
from workbench.workspace.rating import edit_panel, stages
from workbench.workspace.report import exporting, reduced_copy
from workbench.workspace.results.history import summary_of
from workbench.workspace.start.simulated_ratings import simulate_panel
from workbench.workspace.study import Study

RUBRIC = Rubric(questions=(QUALITY, RubricQuestion(key="comment", kind="comment", title="Comment")))
GOOD, POOR, HARMFUL = {"quality": "5"}, {"quality": "2"}, {"quality": "1", "comment": "Mrs Tell-tale"}

NOT_RATED = [not_rated(begun, reduced_copy=False) for begun in (False, True)]


def rated(study):
    """Of 20 items, both raters mark the first as critical and one the second. They dispute the third."""
    items = started(study, RUBRIC, models=("Kestrel",)).items
    give(study, [HARMFUL, HARMFUL, POOR] + [GOOD] * 17)
    give(study, [HARMFUL] + [GOOD] * 19, rater=1)
    return items


def printed(study, **layout):
    return json.dumps(outline.report(exporting._context(study, layout)), ensure_ascii=False)


def listing(study):
    rows = rating_tables.critical_grid(study.evaluation().panel).rows
    return [(*(cell.text for cell in row), row[-1].detail) for row in rows]


def test_critical_answers_are_listed_without_their_cases_unless_single_cases_are_allowed(study):
    first = rated(study)[0]
    stages.unblind(study)
    study.select(Selection(clauses=(InGroups(column="ticket", groups=("SRC-00007", "SRC-00008")),)))
    edit_panel.add_cases(study, Draw(how="selection", cases=2))
    study.select(Selection())
    private = (f"SRC-{first.row:05}", f"cough for {first.row} days", "Tell-tale", "SRC-00007")
    discreet, full = printed(study), printed(study, appendices=("cases",))
    assert not [words for words in (*private, "SRC-") if words in discreet]
    assert all(words in full for words in private)
    assert "tick “Single cases”" in discreet and "1 of 2 raters" in discreet
    assert listing(study) == [
        ("1", "Kestrel", "Quality", "2 of 2 raters", ""),
        ("2", "Kestrel", "Quality", "1 of 2 raters", ""),
    ]


def test_settling_adds_a_critical_mark_and_removes_none_without_a_reason(study):
    items = rated(study)
    stages.settle(study, items[1], GOOD)
    stages.settle(study, items[2], {"quality": "1"})
    stages.move_to(study, "closed")
    results = study.evaluation().panel
    assert [each.item for each in quality_checks.critical_answers(results.ratings)] == list(items[:3])
    assert results.ratings.estimate("critical", "Kestrel").value == pytest.approx(3 / 20)
    assert listing(study)[2] == ("3", "Kestrel", "Quality", "0 of 2 raters", "settled as critical")
    assert has(findings.headline(results), critical_by_model, standing={"Kestrel": 3})


def test_a_panel_that_is_set_aside_is_disclosed_until_it_is_in_use_again(study):
    rated(study)
    first = study.ratings.panel
    said = panel_set_aside("Triage review", ratings=40, critical=2, by_model={"Kestrel": 2}, outdated=())
    assert not summary_of(study).about("criteria")
    for begin in (lambda: edit_panel.draft(study, Rubric()), lambda: started(study)):
        begin()
        assert [(each.severity, each.message) for each in summary_of(study).about("criteria")] == [
            ("caution", said)
        ]
        short = printed(study, full=False)
        assert said in short and not any(each in short for each in NOT_RATED)
    with Study.open(study.file.path, writable=False) as reopened:
        assert summary_of(reopened).about("criteria")[0].message == said
    study.keep_ratings(panel=first)
    assert not summary_of(study).about("criteria")


def test_a_reduced_copy_discloses_the_panels_that_it_leaves_out(study, tmp_path):
    rated(study)
    edit_panel.draft(study, Rubric())
    reduced_copy.save_reduced(study, reduced_copy.contents(study), tmp_path / "copy.study", lambda: None)
    with Study.open(tmp_path / "copy.study") as copy:
        short = printed(copy, full=False)
    assert panel_set_aside("Triage review", 40, 2, {"Kestrel": 2}, ()) in short and not any(
        each in short for each in NOT_RATED
    )


def test_a_criterion_on_ratings_is_in_advance_until_someone_has_rated(study):
    def add(metric, limit):
        study.change(edit_criteria.with_criterion(study, study.setup, Criterion(metric=metric, limit=limit)))
        return study.setup.review.criteria[-1]

    edit_panel.draft(study, RUBRIC)
    study.change(edit_criteria.without_criterion(study, study.setup, add("rating:quality", 2)))
    assert not study.setup.review.criteria
    early = add("rating:quality", 4)
    assert (
        not early.marked
        and add("accuracy", 0.5).late
        and has(criterion_history(early), set_in_advance, rated=True)
    )
    rated(study)
    assert add("rating:quality", 3).late
    study.change(edit_criteria.without_criterion(study, study.setup, early))
    assert study.setup.review.criteria[-1].withdrawn_at


def test_a_samples_simulated_panel_is_no_evidence_to_disclose(study):
    simulate_panel(study, "clinical", 10)
    started(study)
    assert not summary_of(study).about("criteria")
