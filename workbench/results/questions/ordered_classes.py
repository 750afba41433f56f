"""Classes that look like levels, where counting a far miss as worse would change who does best."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from workbench.analysis.intervals.weighted_kappa import paired_weighted_kappa, weighted_kappa
from workbench.domain import assumptions
from workbench.domain.cases import Cases
from workbench.domain.level_order import likely_order, order_text
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.domain.setup import Setup
from workbench.domain.task_traits import ORDER, ORDINAL
from workbench.results.evaluation import Evaluation
from workbench.results.model_entry import ModelEntry
from workbench.results.performance.model_ranking import clear, ranked
from workbench.results.questions import output_messages as messages


def order_key(outcome: str) -> str:
    return assumptions.key("ordered", outcome)


def unused_order(cases: Cases) -> list[str]:
    """The classes from lowest to highest, where they look ordered and the task takes no order."""
    setup = cases.setup
    if not setup.has_classes or ORDER in setup.traits.settings:
        return []
    return likely_order([*cases.classes.names, *setup.other_classes])


def _ordered(setup: Setup, *, order: str) -> Setup:
    return setup.but(task=ORDINAL.name, main_measure=None).with_task_setting(ORDER.name, order)


def _overtaken(
    evaluation: Evaluation, entries: list[ModelEntry], levels: list[str]
) -> tuple[ModelEntry, ModelEntry] | None:
    """The best of them now, and the best by weighted kappa, where that one is clearly ahead of it."""
    task = evaluation.task
    place = {name: step for step, name in enumerate(levels)}
    truth = np.array([*(place.get(name, -1) for name in task.classes), -1])[task.truth]
    best_first = [who for who, _ in ranked(evaluation.supplied, entries)]
    said = {}
    for who in best_first:
        scored = evaluation.supplied.scored(who.name)
        assert scored and scored.answer is not None
        steps = np.array([*(place.get(name, -1) for name in scored.names), -1])[scored.answer]
        said[who.name] = np.where(scored.usable, steps, -1)
    if len(said) < 2:
        return None
    rows = np.flatnonzero(np.all([steps >= 0 for steps in said.values()], axis=0))
    leader = max(best_first, key=lambda who: weighted_kappa(truth[rows], said[who.name][rows]).value or 0)
    ahead, behind = (said[who.name][rows] for who in (leader, best_first[0]))
    lead = paired_weighted_kappa(truth[rows], ahead, behind, task.design(rows))
    return (best_first[0], leader) if clear(lead) > 0 else None


def in_answers(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Whoever has chosen the main measure has said what "best" means."""
    setup = evaluation.setup
    if setup.main_measure or not (levels := unused_order(evaluation.cases)):
        return
    for entries in (evaluation.models, evaluation.model_entries):
        found = _overtaken(evaluation, entries, levels)
        if found and any(who in evaluation.models for who in found):
            order = order_text(levels)
            yield OpenQuestion(
                order_key(str(setup.outcome)),
                messages.are_levels(str(setup.outcome), levels),
                (
                    Choice(
                        assumptions.YES,
                        "Yes, a far miss is worse",
                        messages.would_lead(found[1].title),
                        f"{flag('task', ORDINAL.name)} {flag(ORDER.name, order)}",
                        partial(_ordered, order=order),
                    ),
                    Choice(assumptions.NO, "No, all misses are alike", messages.would_lead(found[0].title)),
                ),
                Withheld(measures=(evaluation.main.name,)),
                messages.order_changes_the_lead(),
            )
            return
