"""Which decision benefits the person, and what to do with many cases whose group is not recorded."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import cast

from workbench.domain.cases import Cases
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.domain.setup import Setup
from workbench.domain.wording import quoted
from workbench.results.evaluation import Evaluation
from workbench.results.groups import messages
from workbench.results.groups.membership import AS_A_GROUP, BLANKS, MOST_BLANK, blank_key, blanks, membership
from workbench.results.performance.impact_ratio import FAVOURABLE_RATE, IMPACT, ratios_of
from workbench.tasks.metrics import Share


def blank_groups(cases: Cases) -> Iterator[OpenQuestion]:
    """A breakdown is asked about only where a criterion must hold in each of its groups."""
    setup = cases.setup
    covered = {each.column for each in setup.review.standing if each.group is None}
    for name in (name for name in setup.groups if name in setup.protected or name in covered):
        count = int(cases.groups(name).counts[blanks(cases, name)].sum())
        if MOST_BLANK * len(cases) < count < len(cases):
            yield OpenQuestion(
                blank_key(name),
                messages.compare_the_blanks(name),
                (
                    Choice("leave-out", "Leave them out", messages.blanks_left_out(len(cases) - count)),
                    Choice(AS_A_GROUP, "Compare them as a group", messages.blanks_compared()),
                ),
                Withheld(measures=(IMPACT, BLANKS), columns=(name,)),
                messages.many_blanks(name, count, len(cases)),
            )


def _ratios(evaluation: Evaluation, decision: int) -> Iterator[tuple[Estimate, str]]:
    """Each model's lowest impact ratio in each protected column, were that decision the favourable one."""
    scored_set = evaluation.supplied
    metric = replace(
        cast(Share, evaluation.task.metrics[FAVOURABLE_RATE]),
        name=f"rate of decision {decision}",
        value=lambda scored: scored.said(decision),
        problem=None,
    )
    for scored in (scored_set.scored(who.name) for who in evaluation.models):
        for name in evaluation.setup.protected if scored and scored.answer is not None else ():
            assert scored
            found = ratios_of(metric, scored, scored_set.groups(name), membership(evaluation.cases, name))
            if found.lowest.defined:
                yield found.lowest, name


def _benefiting(setup: Setup, *, decision: str) -> Setup:
    return setup.but(favourable=decision)


def favourable_decision(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Asked where a criterion needs it, or where one of the answers puts a group under the screening line."""
    task, setup = evaluation.task, evaluation.setup
    if task.favourable is not None or FAVOURABLE_RATE not in task.metrics:
        return
    lowest = [
        min(_ratios(evaluation, code), key=lambda each: each[0].value or 0, default=None)
        for code in range(len(task.classes))
    ]
    needed = any(each.metric in (IMPACT, FAVOURABLE_RATE) for each in setup.review.standing)
    if not (needed or any(each and (each[0].value or 0) < setup.impact_limit for each in lowest)):
        return
    choices = tuple(
        Choice(
            name,
            f"Being called {quoted(setup.naming.decision(name))}",
            messages.lowest_ratio_would_be(*found) if found else NO_MESSAGE,
            flag("favourable", name),
            partial(_benefiting, decision=name),
        )
        for name, found in zip(task.classes, lowest, strict=True)
    )
    asked = messages.which_decision_benefits(str(setup.outcome))
    yield OpenQuestion("favourable", asked, choices, Withheld(measures=(IMPACT, FAVOURABLE_RATE)))
