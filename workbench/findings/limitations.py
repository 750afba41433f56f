"""What went wrong, what is doubtful about the test itself, and what it does not cover."""

from collections.abc import Iterator

import numpy as np

from workbench.domain.cases import Cases
from workbench.domain.cells import uses
from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE, Message, in_full, joined
from workbench.findings.messages import limitations as messages
from workbench.findings.replies import endings
from workbench.intake.column_guesses import unclaimed_answers
from workbench.intake.messages import screening
from workbench.intake.reading.messages.values import mostly_numbers, numbers_rewritten, strays_blank
from workbench.results.absent_classes import absent_classes
from workbench.results.answers import profile
from workbench.results.evaluation import Evaluation
from workbench.results.groups.gaps import compared_groups
from workbench.results.groups.membership import blanks, membership, set_aside
from workbench.results.performance.impact_ratio import FAVOURABLE_RATE
from workbench.results.set_scoring import NoResult
from workbench.tasks.task import Task

_FEW_CASES = 30
_SLIGHT = 0.005


def failures(evaluation: Evaluation) -> Iterator[Finding]:
    for each in evaluation.model_entries:
        result = evaluation.supplied.result(each.name)
        if isinstance(result, NoResult) and result.failed:
            yield Finding(
                "failure", messages.model_failed(each.title, result.reason), each.name, page="models"
            )
        elif reason := evaluation.run.unreachable.get(each.name):
            yield Finding("failure", messages.not_run_again(each.title, reason), each.name, page="models")


def breakdowns(evaluation: Evaluation) -> list[Message]:
    """One line for each model or scenario that broke, for a terminal or a warning."""
    # Where every reply was cut off or refused, how they ended is the cause.
    failed = (who for who in evaluation.models if evaluation.supplied.scored(who.name) is None)
    ended = {who.name: each.message for who in failed for each in endings(evaluation, who)}
    lines = [
        messages.breakdown(evaluation.title(name), joined(reason, ended.get(name, NO_MESSAGE)))
        for name, reason in evaluation.failures().items()
    ]
    scenarios = {
        each.scenario: each.failure for each in evaluation.run.sets if each.failure and not each.unfit
    }
    if evaluation.setup.judge and (failure := evaluation.run.judged.failure):
        lines.append(messages.breakdown("The judge", failure))
    return [*lines, *(messages.breakdown(name, reason) for name, reason in scenarios.items())]


def about_answers(evaluation: Evaluation) -> Iterator[Finding]:
    """What makes a model's answers incomplete or doubtful."""
    scored_set = evaluation.supplied
    if evaluation.selective_labels and not evaluation.all_withheld:
        yield Finding("answers", evaluation.selective_labels.told)
    for model in evaluation.models:
        scored, facts = scored_set.scored(model.name), evaluation.run.facts.get(model.name)
        if scored is None:
            continue
        notes = [*(facts.notes if facts else ()), *scored.notes]
        # What a service lost is no failure of the model, and is told with how its replies ended.
        lost = scored.marks is not None and scored.marks.blank & (scored.status == "failed")
        if unanswered := int((scored.known & ~(scored.answered | lost)).sum()):
            cases, error = int(scored.known.sum()), in_full(scored_set.errors[model.name])
            message = messages.unanswered(model.title, unanswered, cases, error)
            yield Finding("answers", message, model.name, measure="failed_share")
        for note in notes:
            yield Finding("answers", messages.about_model(model.title, note), model.name, page="models")


def _uncompared(cases: Cases) -> Iterator[Message]:
    for name in cases.setup.groups:
        labels, members = cases.groups(name), membership(cases, name)
        aside = set_aside(cases, name)
        for code, reason in aside.items():
            yield messages.group_set_aside(name, labels.names[code], int(labels.counts[code]), reason)
        unknown = np.flatnonzero(blanks(cases, name) & ~members.compared)
        if blank := int(labels.counts[np.setdiff1d(unknown, list(aside)).astype(int)].sum()):
            yield messages.group_not_recorded(name, blank)


def _left_out(cases: Cases) -> Iterator[Message]:
    matches, total = cases.matches, len(cases)
    trained_on = matches.trained_on.left_out.rows
    for kind, count in (
        (screening.trained_on_left_out, len(trained_on)),
        (screening.copies_left_out, len(np.setdiff1d(matches.copies.left_out.rows, trained_on))),
        (screening.repeats_joined, len(matches.copies.repeats.rows)),
    ):
        if count:
            yield kind(count, total).with_severity("caution" if count >= _SLIGHT * total else "note")


def _doubts(task: Task) -> Iterator[Message]:
    setup = task.setup
    for column in setup.columns:
        if column.caution and column.role == "withheld":
            yield messages.suspect_column_withheld(column.name, column.caution)
        elif column.caution and column.role == "input":
            yield messages.suspect_column_used(column.name, column.caution)
    if setup.review.reduced_from:
        yield from (caution.with_severity("caution") for caution in setup.cautions)
        yield from (remark.with_severity("note") for remark in setup.remarks)
    yield from _left_out(task.cases)
    rows = task.cases.count
    if setup.outcome and (unknown := rows - int(task.known.sum())):
        yield messages.no_outcome(unknown, decides=setup.has_classes and not task.language)
    if (known := int(task.known.sum()) if setup.outcome else rows) < _FEW_CASES:
        yield messages.few_cases(known)
    if (units := task.cases.units) is not None and task.cases.unit_columns:
        names, count = task.cases.unit_columns, len(np.unique(units))
        expected = setup.only("id") not in names and count >= _FEW_CASES
        yield messages.clustered_rows(names, count).with_severity("note" if expected else "caution")
    if setup.baselines and (aside := unclaimed_answers(setup)):
        yield messages.taken_for_answers(aside)
    yield from _uncompared(task.cases)


def about_cases(task: Task) -> Iterator[Finding]:
    """These need no run."""
    yield from (Finding("cases", message, page="cases") for message in _doubts(task))
    yield from about_reading(task)


def _about_unused_reading(note: Message, as_text: set[str]) -> bool:
    """A label or an answer is not read as a number, whatever the reader made of it."""
    parts = note.part(mostly_numbers), note.part(numbers_rewritten), note.part(strays_blank)
    return any(part and part.fields["column"] in as_text for part in parts)


def about_reading(task: Task) -> Iterator[Finding]:
    """What was tidied in the files."""
    setup = task.setup
    as_text = set(uses(setup))
    for table in (setup.cases, setup.training):
        for note in table.notes if table else ():
            if not _about_unused_reading(note, as_text):
                message = note if table is setup.cases else messages.about_training_file(note)
                yield Finding("cases", message.with_severity("note"))


def not_tested(evaluation: Evaluation) -> Iterator[Finding]:
    setup, task = evaluation.setup, evaluation.task

    def missing(message: Message, page: str | None = None) -> Finding:
        return Finding("untested", message, page=page)

    if setup.models and not setup.review.standing:
        yield missing(messages.no_criteria(), "criteria")
    if absent := absent_classes(evaluation.supplied):
        yield missing(messages.absent_classes(absent), "cases")
    if not setup.baselines:
        yield missing(messages.no_baselines(), "models")
    if not setup.protected:
        yield missing(messages.no_groups(), "cases")
    elif FAVOURABLE_RATE in task.metrics and task.favourable is None:
        yield missing(messages.no_impact_ratios(), "cases")
    for column in setup.protected:
        if len(compared_groups(evaluation.supplied, column)) < 2:
            yield missing(messages.one_group(column), "cases")
    if len(evaluation.run.sets) == 1:
        yield missing(messages.no_scenarios(), "scenarios")
    abilities = {"chance": messages.no_calibration, "answer": messages.no_error_rates}
    for ability, untested in abilities.items() if task.chance_of else ():
        reasons: dict[Message, list[str]] = {}
        for model in evaluation.models:
            scored = evaluation.supplied.scored(model.name)
            if scored and getattr(scored, ability) is None:
                reasons.setdefault(scored.lacks[ability], []).append(model.title)
        for reason, names in reasons.items():
            yield missing(untested(names, reason), "models")
    probed = {
        each.kind
        for each in profile.language_scenarios_run(evaluation)
        if profile.profile_rows(evaluation, each)
    }
    if setup.training is None and setup.models and "memorisation" not in probed:
        yield missing(messages.overlap_with_training(), "cases")
    shifted = any(
        (each.weighted or each.other) and not (each.failure or each.probe) for each in evaluation.run.sets
    )
    yield missing(messages.population_in_use(others_tried=shifted))
    if all(spec.saved for spec in setup.models):  # Saved answers can be neither attacked nor timed.
        return
    if not any(entry.attack for entry in evaluation.run.entries):
        yield missing(messages.no_attacks(traps_tried="traps" in probed), "scenarios")
    if not evaluation.run.costs:
        yield missing(messages.no_costs())
