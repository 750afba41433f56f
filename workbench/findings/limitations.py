"""What went wrong, what is doubtful about the test itself, and what it does not cover."""

from collections.abc import Iterator

import numpy as np

from workbench.domain.finding import Finding, worded
from workbench.domain.message import Severity
from workbench.domain.number_format import shown_estimate
from workbench.domain.setup import Setup
from workbench.domain.wording import counted, listed, quoted
from workbench.findings.replies import endings
from workbench.intake.reading.messages.values import mostly_numbers
from workbench.results.answers import profile
from workbench.results.evaluation import Evaluation
from workbench.results.scored_set import NoResult
from workbench.tasks.task import Task

_FEW_CASES = 30


def failures(evaluation: Evaluation) -> Iterator[Finding]:
    for each in evaluation.model_entries:
        result = evaluation.supplied.result(each.name)
        if isinstance(result, NoResult) and result.failed:
            text = f"{each.title} could not be evaluated. {result.reason}"
            yield worded("failure", "problem", text, model=each.name, page="models")
        elif reason := evaluation.run.unreachable.get(each.name):
            text = f"{each.title} was not run again, so its earlier answers are shown. {reason}"
            yield worded("failure", "caution", text, model=each.name, page="models")


def breakdowns(evaluation: Evaluation) -> list[str]:
    """One line for each model or scenario that broke, for a terminal or a warning."""
    # Where every reply was cut off or refused, how they ended is the cause.
    failed = (who for who in evaluation.models if evaluation.supplied.scored(who.name) is None)
    ended = {who.name: each.text for who in failed for each in endings(evaluation, who)}
    lines = [
        f"{evaluation.title(name)}: {reason} {ended.get(name, '')}".strip()
        for name, reason in evaluation.failures().items()
    ]
    scenarios = {
        each.scenario: each.failure for each in evaluation.run.sets if each.failure and not each.unfit
    }
    return [*lines, *(f"{name}: {reason}" for name, reason in scenarios.items())]


def about_answers(evaluation: Evaluation) -> Iterator[Finding]:
    scored_set, task = evaluation.supplied, evaluation.task
    for model in evaluation.models:
        scored, facts = scored_set.scored(model.name), evaluation.run.facts.get(model.name)
        if scored is None:
            continue
        notes = [*(facts.notes if facts else ()), *scored.notes]
        if unanswered := int((scored.known & ~scored.answered).sum()):
            cases = counted(int(scored.known.sum()), "case")
            text = f"{model.title} gave no usable answer for {unanswered:,} of {cases}."
            text += (
                f" Its own message was: {scored_set.errors[model.name]}"
                if scored_set.errors[model.name]
                else ""
            )
            yield worded("answers", "problem", text, model=model.name, measure="failed_share")
        denied = [
            name for name in (facts.inputs if facts else ()) if name in evaluation.setup.named("ignored")
        ]
        if denied and evaluation.baselines and not evaluation.setup.model(model.name).saved:
            notes.append(
                f"It reads {listed(map(quoted, denied))}, which the simple methods were not given, "
                "so that comparison favours it."
            )
        auc = scored_set.estimate(model.name, task.metrics["auc"]) if "auc" in task.metrics else None
        if auc and auc.value is not None and auc.value < 0.5:
            side = "high" if evaluation.setup.model(model.name).reversed else "low"
            notes.append(
                f"Its ranking quality (AUC) is {shown_estimate(auc, 'index')}, below the 0.5 of a coin toss. "
                f"Check the direction of its score: does a {side} score mean {task.chance_of}?"
            )
        for note in notes:
            yield worded("answers", "caution", f"{model.title}: {note}", model=model.name, page="models")


def _set_aside(setup: Setup) -> list[str]:
    """Columns kept from the simple methods on the strength of their names alone."""
    values = (value for spec in setup.models if spec.saved for value in spec.settings.values())
    used = {name for value in values for name in (value if isinstance(value, list) else [value])}
    guessed = (column for column in setup.columns if not column.chosen and column.name not in used)
    return [column.name for column in guessed if column.role == "answers"] if setup.baselines else []


def about_cases(task: Task) -> Iterator[Finding]:
    """These need no run."""
    setup = task.setup

    def finding(level: Severity, text: str) -> Finding:
        return worded("cases", level, text, page="cases")

    for column in setup.columns:
        if column.caution and column.role == "withheld":
            yield finding("caution", f"{column.caution} It is left out of the simple methods and scenarios.")
        elif column.caution and column.role == "input":
            yield finding("caution", f"{column.caution} It is still used as an input.")
    for caution in setup.cautions:
        yield finding("caution", caution)
    for remark in setup.remarks:
        yield finding("note", remark)
    if setup.outcome and (unknown := int((~task.known).sum())):
        cases, verb = counted(unknown, "case"), "is" if unknown == 1 else "are"
        yield finding("caution", f"{cases} with no true outcome {verb} left out of the figures.")
    if (known := int(task.known.sum()) if setup.outcome else len(task.cases)) < _FEW_CASES:
        yield finding("caution", f"With only {counted(known, 'case')}, every figure is very uncertain.")
    if (units := task.cases.units) is not None:
        names, count = task.cases.unit_columns, len(np.unique(units))
        size = f"It has {counted(count, 'different value')}" if len(names) == 1 else f"That leaves {count:,}"
        unit = listed(map(quoted, names), last="or")
        text = f"Rows with the same {unit} are not counted as separate evidence. {size}."
        yield finding("note" if setup.only("id") not in names and count >= _FEW_CASES else "caution", text)
    if aside := _set_aside(setup):
        text = "Taken for a model’s answers, and so not used by the simple methods"
        yield finding("note", f"{text}: {listed(map(quoted, aside))}.")
    if task.favourable and setup.groups and not setup.favourable:
        favourable = quoted(task.favourable)
        yield finding("note", f"Impact ratios take {favourable} to be the decision that benefits the person.")
    yield from about_reading(task)


def about_reading(task: Task) -> Iterator[Finding]:
    """What was tidied in the files."""
    setup = task.setup
    for table in (setup.cases, setup.training):
        for note in table.notes if table else ():
            # Following that advice would blank the replies that are sentences.
            if not (task.language and note.has(mostly_numbers)):
                start = "" if table is setup.cases else "Training file: "
                yield worded("cases", "note", start + note.full, discreet=start + note)


def not_tested(evaluation: Evaluation) -> Iterator[Finding]:
    setup, task = evaluation.setup, evaluation.task

    def missing(text: str, page: str | None = None) -> Finding:
        return worded("untested", "note", text, page=page)

    if setup.models and not setup.review.standing:
        yield missing("Whether the models are good enough for your purpose: no criteria are set.", "criteria")
    if not setup.baselines:
        yield missing("Whether a simple method would do as well: these were left out.", "models")
    if not setup.groups:
        yield missing("Whether groups are served differently: no group column is chosen.", "cases")
    for column in setup.groups:
        if np.count_nonzero(evaluation.cases.groups(column).counts) < 2:
            yield missing(f"Differences by {column}: all the cases are in one group.", "cases")
    if len(evaluation.run.sets) == 1:
        yield missing("How the models cope with errors in their inputs: no scenario was run.", "scenarios")
    for ability, what in (
        (("chance", "Calibration of"), ("answer", "Error rates of")) if task.chance_of else ()
    ):
        reasons: dict[str, list[str]] = {}
        for model in evaluation.models:
            scored = evaluation.supplied.scored(model.name)
            if scored and getattr(scored, ability) is None:
                reasons.setdefault(scored.lacks[ability], []).append(model.title)
        for reason, names in reasons.items():
            yield missing(f"{what} {listed(names)}. {'For each: ' * (len(names) > 1)}{reason}", "models")
    probed = {
        each.kind
        for each in profile.language_scenarios_run(evaluation)
        if profile.profile_rows(evaluation, each)
    }
    if setup.training is None and setup.models and "memorisation" not in probed:
        yield missing(
            "Whether the models were trained on any of these cases, which would flatter them.", "cases"
        )
    shifted = any(
        (each.weighted or each.other) and not (each.failure or each.probe) for each in evaluation.run.sets
    )
    tail = "" if shifted else " No other population was tried."
    yield missing(f"Whether these cases resemble those that the models will meet in use.{tail}")
    if not any(entry.attack for entry in evaluation.run.entries):
        beyond = ", beyond the ready-made traps" * ("traps" in probed)
        yield missing(f"Deliberate manipulation of the inputs{beyond}.", "scenarios")
    if not evaluation.run.costs:
        yield missing("What the models cost to run, in time, memory and energy.")
