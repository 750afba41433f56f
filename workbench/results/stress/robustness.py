"""What a scenario does to the cases and to a model's answers."""

import numpy as np

from workbench.analysis.intervals import mover, proportions, random_groups, unsure_marks
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.evaluation import ScoredSet
from workbench.results.messages import no_decisions
from workbench.results.set_scoring import NoResult
from workbench.results.stress import messages
from workbench.tasks.metrics import Metric
from workbench.tasks.scored import ALL, Rows, Scored, once, within
from workbench.tasks.task import ROUNDING

NOT_READ = messages.changes_not_read()


def changes_inputs(scored_set: ScoredSet) -> bool:
    return bool(scored_set.changed_columns)


def is_counterfactual(scored_set: ScoredSet) -> bool:
    """It changes only what should not matter, so no move of an answer is too small to count."""
    scenario = scored_set.clean.evaluation.setup.scenario(scored_set.case_set.scenario)
    return bool(scenario and scenario.counterfactual)


def is_paired(scored_set: ScoredSet) -> bool:
    """The same cases count equally with and without the stress."""
    return scored_set.mix is None and not scored_set.case_set.other


def changed_share(scored_set: ScoredSet, name: str) -> Estimate:
    """How much of the set the scenario changes, for this model."""
    return scored_set.figure("changed_share", [name], lambda scored: _changed_share(scored_set, name, scored))


def _changed_share(scored_set: ScoredSet, name: str, scored: Scored) -> Estimate:
    if scored_set.case_set.other:
        return Estimate(1.0, n=scored_set.size, note=messages.other_cases())
    if (mix := scored_set.mix) is not None and not changes_inputs(scored_set):
        supplied = scored_set.evaluation.task.design(scored_set.rows)
        moved = supplied.average(np.abs(mix / supplied.average(mix) - 1)) / 2
        return Estimate(
            moved,
            n=scored_set.size,
            note=messages.share_of_mix(),
        )
    rows = within(ALL, scored.present)
    return proportions.share(scored_set.changed_for(name)[rows], scored.design.take(rows))


def untested(scored_set: ScoredSet, name: str) -> Message:
    """Why this stressed set says nothing about the model; empty where it does."""
    if isinstance(found := scored_set.result(name), NoResult):
        return found.reason
    if not is_paired(scored_set):
        return NO_MESSAGE
    if not changes_inputs(scored_set):
        return messages.nothing_changed()
    return NO_MESSAGE if changed_inputs(scored_set, name) else NOT_READ


def changed_inputs(scored_set: ScoredSet, name: str) -> frozenset[str]:
    """The changed columns that the model reads; all of them, where it does not say what it reads."""
    facts = scored_set.evaluation.run.facts.get(name)
    saved = any(spec.saved and spec.name == name for spec in scored_set.evaluation.setup.models)
    if facts and facts.inputs and not saved:
        return scored_set.changed_columns.intersection(facts.inputs)
    return scored_set.changed_columns


def unanswered(scored_set: ScoredSet, name: str) -> float:
    """The share of cases left unanswered, where the stress adds to them; otherwise 0."""
    failed = scored_set.clean.evaluation.task.metrics["failed_share"]
    now, before = (each.estimate(name, failed).value or 0.0 for each in (scored_set, scored_set.clean))
    return now if now > before and (changes_inputs(scored_set) or scored_set.case_set.other) else 0.0


def unstressed(scored_set: ScoredSet, name: str) -> Scored | None:
    """The model's answers to the same cases, as supplied."""
    clean, rows = scored_set.clean.scored(name), scored_set.rows
    if clean is None or isinstance(rows, slice):
        return clean
    return clean.memo(f"sample of {len(rows)}", lambda scored: scored.take(rows))


def flip_rate(scored_set: ScoredSet, name: str, rows: Rows = ALL, *, at_rest: bool = False) -> Estimate:
    """The share of answers that the stress changes. `at_rest` gives one even where no case changed."""
    return scored_set.figure(
        "flip_rate", [name], lambda after: _flip_rate(scored_set, name, after, rows, at_rest)
    )


def _flip_rate(scored_set: ScoredSet, name: str, after: Scored, rows: Rows, at_rest: bool) -> Estimate:
    before, reason = unstressed(scored_set, name), NO_MESSAGE if at_rest else untested(scored_set, name)
    if reason or before is None:
        return Estimate.undefined(reason or messages.no_unstressed_answers())
    if not is_paired(scored_set) and not changes_inputs(scored_set):
        return Estimate.undefined(messages.only_mix_changes())
    if after.answer is None or before.answer is None:
        return Estimate.undefined(after.lacks.get("answer") or no_decisions())
    task, strict = scored_set.evaluation.task, is_counterfactual(scored_set)
    rows = within(rows, before.present)
    flips = task.flips(before.answer, after.answer, any_move=strict)
    unsure = blank = np.zeros(len(flips), dtype=bool)
    if before.marks is not None and after.marks is not None:
        reworded = before.reply != after.reply
        unsure = reworded & (before.marks.unsure | after.marks.unsure)
        blank = reworded & (before.marks.blank | after.marks.blank)
    found = unsure_marks.share(unsure_marks.Hits(flips, unsure, blank).take(rows), after.design.take(rows))
    return found.noted(
        messages.flip_tolerance(task.tolerance) if task.tolerance and not strict else NO_MESSAGE
    )


def moves(scored_set: ScoredSet, name: str) -> tuple[str, np.ndarray] | None:
    """Which of its outputs can move, "prediction", "chance" or "score", and each case's move or NaN."""
    after, before, task = scored_set.scored(name), unstressed(scored_set, name), scored_set.evaluation.task
    # A language model's chances vary from one asking to the next.
    if after is None or before is None or after.reply is not None:
        return None
    for word, field in (("prediction", "answer"),) if task.numeric else (("chance",) * 2, ("score",) * 2):
        old, new = getattr(before, field), getattr(after, field)
        if old is not None and new is not None:
            moved = np.where(np.abs(new - old) <= ROUNDING * np.nanmax(np.abs(old)), 0.0, new - old)
            return word, np.where(before.present, moved, np.nan)
    return None


def _reweighted(metric: Metric, after: Scored, before: Scored) -> Estimate | None:
    """Both figures rest on the same cases, so their difference is far surer than either."""

    def difference(rows: np.ndarray) -> float | None:
        new, old = metric.estimate(after, rows).value, metric.estimate(before, rows).value
        return None if new is None or old is None else new - old

    all_count = metric.counts_failures or not metric.needs
    rows = np.flatnonzero(before.known & (all_count | (after.answered & before.answered)))
    return random_groups.by_groups(difference, rows, before.design.units)


def change_in(scored_set: ScoredSet, name: str, metric: Metric, rows: Rows = ALL) -> Estimate:
    """The measure under stress minus the measure as supplied."""
    return scored_set.figure(
        metric.name, [name], lambda after: _change_in(scored_set, name, after, metric, rows)
    )


def _change_in(scored_set: ScoredSet, name: str, after: Scored, metric: Metric, rows: Rows) -> Estimate:
    before, reason = unstressed(scored_set, name), untested(scored_set, name)
    if reason or before is None:
        return Estimate.undefined(reason or messages.no_unstressed_answers())
    if scored_set.mix is not None and (
        found := after.memo(f"reweighted {metric.name}", lambda _: _reweighted(metric, after, before))
    ):
        return found
    if not is_paired(scored_set):
        return mover.difference(scored_set.estimate(name, metric), scored_set.clean.estimate(name, metric))
    return once(after, rows, f"change in {metric.name}", lambda: metric.compare(after, before, rows))


def loss(scored_set: ScoredSet, name: str, rows: Rows = ALL) -> Estimate:
    """How much worse the model does under stress: above 0 is worse, whichever way the measure runs."""
    change = change_in(scored_set, name, scored_set.main, rows)
    return change.negated() if scored_set.main.better > 0 else change
