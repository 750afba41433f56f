"""What every task must do, in the manner of scikit-learn's estimator checks.

A task is checked once it is registered. The window's part is in `tests/ui/test_task_conformance.py`.
"""

import shutil

import pytest

from tests.tasks.examples import CASES, example_of
from workbench.domain.task_traits import TASK_TRAITS
from workbench.findings import regression_bias
from workbench.results.criteria.verdicts import check_criterion
from workbench.tasks import TASKS
from workbench.workspace.criteria import edit_criteria, starting_sets
from workbench.workspace.criteria.menus import menus_for
from workbench.workspace.report import reduced_copy
from workbench.workspace.study import Study

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=TASKS)
def example(request, command, tmp_path_factory):
    return example_of(request.param, command, tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def study(example):
    with Study.open(example.study, writable=False) as study:
        yield study


def test_each_declared_task_has_a_class():
    assert {name: task.traits for name, task in TASKS.items()} == TASK_TRAITS


def test_what_it_declares_exists(study):
    evaluation = study.evaluation()
    task = evaluation.task
    assert type(task) is TASKS[study.setup.task]
    assert evaluation.main.name in task.main_choices
    assert {*task.main_choices, *task.gap_measures, "failed_share"} <= task.metrics.keys()
    assert all(each.words.title and each.words.explanation for each in task.metrics.values())
    assert bool(task.classes) == task.traits.classes
    assert len(task.truth) == len(task.known) == len(task.strata()) == CASES


def test_every_model_and_baseline_is_scored(study):
    evaluation = study.evaluation()
    task = evaluation.task
    for name in ("good", "poor", *task.baselines):
        scored = evaluation.supplied.scored(name)
        assert scored, evaluation.supplied.result(name)
        assert scored.answered.all() and task.cell(scored, 0)
        assert len(task.mistakes(scored)) == CASES
        assert not task.flips(scored.answer, scored.answer).any()


def test_each_measure_has_a_figure_or_a_reason(study, example):
    evaluation = study.evaluation()
    for name, metric in evaluation.task.metrics.items():
        found = evaluation.supplied.estimate("good", metric)
        if found.defined:
            assert example.ran.figure(name, "good").value == pytest.approx(found.value)
            assert found.low is None or found.low <= found.value <= found.high, name
        else:
            assert found.note, name


def test_the_findings_on_bias_need_no_metric_that_a_task_may_lack(study, monkeypatch):
    evaluation = study.evaluation()
    monkeypatch.setitem(vars(evaluation.task), "metrics", {})
    assert list(regression_bias.findings(evaluation)) == []


def test_the_better_model_wins_on_each_main_measure(study, example):
    task, figure = study.evaluation().task, example.ran.figure
    for name in task.main_choices:
        lead = figure(name, "good", versus="poor")
        assert lead.value * task.metrics[name].better > 0 and lead.p < 0.05, name
    for name in task.gap_measures:
        north, south = (figure(name, "good", group=site).n for site in ("north", "south"))
        assert north + south == figure(name, "good").n


def test_a_limit_between_the_models_passes_one_and_fails_the_other(study, example):
    evaluation = study.evaluation()
    main = evaluation.main
    limit = sum(example.ran.figure(main.name, model).value for model in ("good", "poor")) / 2
    criterion = edit_criteria.parse_requirement(f"{main.name}{'>=' if main.better > 0 else '<='}{limit}")
    verdicts = [check_criterion(evaluation, model, criterion).verdict for model in ("good", "poor")]
    assert verdicts == ["met", "not met"]


def test_every_criterion_on_offer_is_decided_or_says_why_not(study):
    evaluation, menus = study.evaluation(), menus_for(study, study.setup)
    ready = [each for offer in starting_sets.offers(evaluation.task, "sets") for each in offer.criteria]
    built = [
        menus.criterion(name, must, menus.cases(name, must)[0][0], menus.conditions(name)[0][0], typed="1")
        for name, _ in menus.measures()
        for must, _ in menus.musts(name)
    ]
    assert ready and built
    for criterion in (*ready, *built):
        found = check_criterion(evaluation, "good", criterion)
        assert found.looks or found.why, criterion


def test_the_reopened_study_gives_the_same_figures_and_a_report(study, example, command, pdf_text, tmp_path):
    shutil.copy(example.study, tmp_path)
    again = command("export example.study --results - --report report.pdf", tmp_path)
    assert (again.status, again.out) == (0, example.ran.out)
    text, traits = pdf_text(tmp_path / "report.pdf"), study.setup.traits
    assert traits.title.lower() in text and study.evaluation().main.words.title in text
    assert all(f"{each.title} {each.example}" in text for each in traits.settings)


def test_a_reduced_copy_keeps_what_the_task_needs(study, tmp_path):
    """It is written only if it gives the same figures."""
    reduced_copy.save_reduced(study, reduced_copy.contents(study), tmp_path / "reduced.study")
    with Study.open(tmp_path / "reduced.study") as copy:
        assert (copy.setup.task, copy.setup.task_settings) == (study.setup.task, study.setup.task_settings)
