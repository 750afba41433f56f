"""Whether a criterion on every group, or every class, is met only because one of them has no case."""

from collections.abc import Iterator

import numpy as np

from workbench.domain.assumptions import YES, key
from workbench.domain.cases import Cases
from workbench.domain.labels import label_key
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.results.evaluation import Evaluation
from workbench.results.groups import messages
from workbench.results.groups.membership import BLANKS, FEWEST_IN_REFERENCE, blanks
from workbench.results.performance.impact_ratio import IMPACT
from workbench.results.questions.what_if import met_in_groups

_MOST_NAMED = 5


def sizeable_groups(cases: Cases, column: str) -> tuple[str, ...]:
    """By all their rows, also those that count in no figure."""
    labels = cases.groups(column)
    large = np.bincount(labels.codes, minlength=len(labels.names)) >= FEWEST_IN_REFERENCE
    return tuple(labels.names[code] for code in np.flatnonzero(large & ~blanks(cases, column)))


def _absent(evaluation: Evaluation, column: str) -> list[str]:
    """Not where other groups have taken their place, as the branches of another region do."""
    own = sizeable_groups(evaluation.cases, column)
    earlier = evaluation.run.earlier_groups.get(column, ())
    sets = (look.case_set for _, result in met_in_groups(evaluation, column) for look in result.looks)
    for at in dict.fromkeys(each for each in sets if not each.probe and (each.other or not each.strength)):
        scored_set = evaluation.scored_set(at)
        labels = scored_set.groups(column)
        present = {label_key(name) for name, count in zip(labels.names, labels.counts, strict=True) if count}
        there = set(map(label_key, sizeable_groups(scored_set.evaluation.cases, column)))
        for known in (own, earlier):
            absent = [name for name in known if label_key(name) not in present]
            if absent and there <= set(map(label_key, known)):
                return absent
    return []


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """It may be among the training rows only, or be missing from another file, or from this review's."""
    setup, run = evaluation.setup, evaluation.run
    if evaluation.cases.counted is None and not (run.earlier_groups or any(each.other for each in run.sets)):
        return
    for column in (*setup.groups, *(setup.named("outcome") if setup.has_classes else ())):
        named = any(each.column in (None, column) for each in setup.review.standing)
        if named and (absent := _absent(evaluation, column)):
            yield OpenQuestion(
                key("fewer-groups", column),
                messages.may_groups_be_absent(column),
                (Choice(YES, "Yes, they need no test"),),
                Withheld(measures=(IMPACT, BLANKS), columns=(column,)),
                messages.groups_have_no_case(column, absent[:_MOST_NAMED]),
            )
