"""Which decision benefits the person, and what to do with many cases whose group is not recorded."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np

from workbench.domain.cases import Cases
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.domain.setup import Setup
from workbench.domain.wording import quoted
from workbench.results.evaluation import Evaluation
from workbench.results.groups import messages
from workbench.results.groups.membership import (
    AS_A_GROUP,
    BLANKS,
    FEWEST_IN_REFERENCE,
    MOST_BLANK,
    blank_key,
    blanks,
    blanks_to_tell,
    membership,
    sizes,
)
from workbench.results.performance.impact_ratio import FAVOURABLE_RATE, IMPACT, ratios_of
from workbench.tasks.metrics import Share


def _blank_count(cases: Cases, name: str) -> int:
    return int(cases.groups(name).counts[blanks(cases, name)].sum())


def _about_blanks(cases: Cases, name: str, further: Message = NO_MESSAGE) -> OpenQuestion:
    count = blanks_to_tell(cases, name)
    return OpenQuestion(
        blank_key(name),
        messages.compare_the_blanks(name),
        (
            Choice("leave-out", "Leave them out", messages.blanks_left_out(count and len(cases) - count)),
            Choice(AS_A_GROUP, "Compare them as a group", messages.blanks_compared()),
        ),
        Withheld(measures=(IMPACT, BLANKS), columns=(name,)),
        joined(messages.many_blanks(name, count, len(cases)), further),
    )


def blank_groups(cases: Cases) -> Iterator[OpenQuestion]:
    """A breakdown is asked about only where a criterion must hold in each of its groups."""
    setup = cases.setup
    covered = {each.column for each in setup.review.standing if each.group is None}
    for name in (name for name in setup.groups if name in setup.protected or name in covered):
        count, by_weight = _blank_count(cases, name), float(sizes(cases, name)[blanks(cases, name)].sum())
        if MOST_BLANK * len(cases) < count < len(cases):
            yield _about_blanks(cases, name)
        elif count <= MOST_BLANK * len(cases) < by_weight:
            yield _about_blanks(cases, name, messages.blanks_weigh_more(by_weight / cases.count))


def blanks_fare_worse(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Where a group is recorded less often for those turned down, even a few blanks can hide a gap."""
    setup, cases, supplied = evaluation.setup, evaluation.cases, evaluation.supplied
    limits = [each.limit for each in setup.review.standing if each.metric == IMPACT and each.at_least]
    if not limits or (metric := evaluation.task.metrics.get(FAVOURABLE_RATE)) is None:
        return
    for name in setup.protected:
        asked = sizes(cases, name)[blanks(cases, name)].sum() > MOST_BLANK * len(cases)
        if asked or _blank_count(cases, name) < FEWEST_IN_REFERENCE:
            continue
        blank = blanks(cases, name)[cases.groups(name).codes]
        for who in evaluation.models:
            own, rest = (
                supplied.estimate(who.name, metric, np.flatnonzero(each)) for each in (blank, ~blank)
            )
            if own.below(max(limits) * (rest.value or 0)):
                yield _about_blanks(
                    cases, name, messages.blanks_seldom_favoured(own.value or 0, rest.value or 0)
                )
                break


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
            f"Being called {quoted(setup.naming.choice(name))}",
            messages.lowest_ratio_would_be(*found) if found else NO_MESSAGE,
            flag("favourable", name),
            partial(_benefiting, decision=name),
        )
        for name, found in zip(task.classes, lowest, strict=True)
    )
    asked = messages.which_decision_benefits(str(setup.outcome))
    yield OpenQuestion("favourable", asked, choices, Withheld(measures=(IMPACT, FAVOURABLE_RATE)))
