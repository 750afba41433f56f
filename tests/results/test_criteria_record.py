import pytest

from tests.messages import has
from workbench.domain.criterion import MAIN, Criterion
from workbench.findings import summarise, verdict
from workbench.findings.messages.verdict import changed_late, late_criteria
from workbench.workspace import running
from workbench.workspace.cases.edit_cases import with_positive
from workbench.workspace.criteria import edit_criteria
from workbench.workspace.models import rules_of_thumb
from workbench.workspace.study import Study

RECALL = Criterion(metric="recall", limit=0.9)
BEATS = Criterion(metric=MAIN, form="baselines", limit=0)
IMPACT = Criterion(metric="impact_ratio", limit=0.8)


@pytest.fixture
def set_in_advance(build, people):
    def make(*wanted, **options):
        frame, options = people[:300].assign(q=people.p**2), {"favourable": "1"} | options
        study = build(frame, scores=["p", "q"], groups=["sex"], bands={"age": [40]}, run=False, **options)
        study.change(
            edit_criteria.with_current(rules_of_thumb.with_rule(study, study.setup, "x over 0 means 1"), "p")
        )
        for each in wanted:
            study.change(edit_criteria.with_criterion(study, study.setup, each))
        running.run_now(study)
        return study

    return make


@pytest.mark.parametrize(
    ("criterion", "edit", "subject"),
    [
        (RECALL, lambda s: with_positive(s, "0"), "positive"),
        (BEATS, lambda s: s.but(main_measure="accuracy"), "main"),
        (BEATS, lambda s: s.with_review(rules=()), "rivals"),
        (IMPACT, lambda s: s.but(favourable="0"), "favourable"),
        (IMPACT, lambda s: s.with_column("sex", group=False), "groups"),
        (RECALL.but(column="age"), lambda s: s.with_column("age", bands=(20,)), "groups"),
        (
            RECALL.but(form="current", limit=0),
            lambda s: edit_criteria.with_current(s, "q"),
            "current",
        ),
    ],
)
def test_changing_what_a_criterion_refers_to_marks_it_until_that_is_undone(
    set_in_advance, criterion, edit, subject
):
    study = set_in_advance(criterion, Criterion(metric="accuracy", limit=0.5))
    study.change(edit(study.setup))
    with Study.open(study.file.path, writable=False) as again:
        moved, untouched = verdict.lines(again.evaluation())
        (caution,) = summarise(again.evaluation()).about("criteria")
    assert moved.mark == changed_late([subject])
    assert moved.history.part(changed_late) == moved.mark and not untouched.mark
    assert has(caution, late_criteria, late=1, criteria=2)
    study.undo()
    assert not study.setup.review.standing[0].marked


def test_a_weakened_scenario_marks_the_criteria_under_it(set_in_advance):
    study = set_in_advance(RECALL.but(under="*"), scenarios=[("entry-errors", 1.0)])
    study.change(study.setup.but(scenarios=(study.setup.scenarios[0].but(strengths=(0.1,)),)))
    assert "its scenario" in verdict.lines(study.evaluation())[0].mark


def test_renaming_and_raising_the_bar_leave_no_mark(set_in_advance):
    study = set_in_advance(BEATS, RECALL.but(form="current", limit=0), IMPACT)
    study.change(study.setup.with_model("p", study.setup.model("p").but(name="In use")))
    study.change(rules_of_thumb.with_rule(study, study.setup, "x over 1 means 1").but(favourable="1"))
    assert not any(each.marked for each in study.setup.review.standing)


def test_undo_cannot_erase_or_backdate_a_criterion(build, people):
    study = build(people[:300], scores=["p"], require=["recall>=0.5"], run=False)
    study.change(edit_criteria.with_criterion(study, study.setup, RECALL, study.setup.review.standing[0]))
    running.run_now(study)
    study.undo()
    lenient, strict = study.setup.review.criteria
    assert (lenient.limit, lenient.late, strict.limit, bool(strict.withdrawn_at)) == (0.5, True, 0.9, True)
    study.redo()
    (strict,) = study.setup.review.criteria
    assert strict.limit == 0.9 and not (strict.marked or strict.withdrawn_at)
