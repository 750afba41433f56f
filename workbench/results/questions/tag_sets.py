"""Outcomes such as `billing;refund`, which may be several labels in no order."""

from collections.abc import Iterable, Iterator

import pandas as pd

from workbench.domain import assumptions
from workbench.domain.assumptions import NO, TAGS, YES, tag_set
from workbench.domain.cases import Cases
from workbench.domain.labels import label_key, label_text
from workbench.domain.message import NO_MESSAGE
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.results.evaluation import Evaluation
from workbench.results.questions import value_messages as messages
from workbench.results.questions.columns import before, saved
from workbench.tasks.scored import Scored

_MOST_LABELS = 20_000


def _reordered(labels: Iterable[object]) -> tuple[str, str] | None:
    """Two labels that differ as texts, and not as sets. Without any, the doubt changes nothing."""
    first: dict[str, str] = {}
    for label in map(label_text, labels):
        if label_key(earlier := first.setdefault(tag_set(label), label)) != label_key(label):
            return earlier, label
    return None


def _agreement(outcomes: pd.Series, predictions: pd.Series, *, as_sets: bool) -> float:
    known, same = outcomes.notna(), tag_set if as_sets else label_key
    one, other = (each[known].astype("category").map(same).astype(object) for each in (outcomes, predictions))
    return float((one == other).mean())


def _question(cases: Cases, given: Iterable[object]) -> Iterator[OpenQuestion]:
    outcome, frame = cases.setup.outcome, before(cases, TAGS)
    if outcome is None or cases.setup.traits.numeric or frame[outcome].dtype.kind in "iufb":
        return
    columns = list(saved(cases, "predictions"))
    outcomes = frame[outcome].dropna().unique()[:_MOST_LABELS]
    tags = [tag_set(each).split("; ") for each in outcomes]
    every = [tag for each in tags for tag in each]
    # Tags recur in other company, as the clauses of sentences do not.
    if len(every) == len(tags) or (cases.setup.traits.language and len(set(every)) > len(every) / 2):
        return
    said = (label for name in columns for label in frame[name].dropna().unique()[:_MOST_LABELS])
    if pair := _reordered((*outcomes, *said, *given)):
        as_sets, as_texts = (
            messages.agrees_in(columns[0], _agreement(frame[outcome], frame[columns[0]], as_sets=way))
            if columns
            else NO_MESSAGE
            for way in (True, False)
        )
        yield OpenQuestion(
            assumptions.key(TAGS, outcome),
            messages.several_labels(outcome),
            (Choice(YES, "Yes, in any order", as_sets), Choice(NO, "No, the order matters", as_texts)),
            evidence=messages.same_but_for_order(pair),
        )


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    return _question(cases, ())


def in_answers(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Of models that are run. Saved answers are columns of the cases."""
    run = [spec.name for spec in evaluation.setup.models if not spec.saved]
    if run and not evaluation.task.language and not any(in_cases(evaluation.cases)):
        results = map(evaluation.supplied.result, run)
        given = (
            label
            for each in results
            for label in (each.names if isinstance(each, Scored) else each.unmatched)
        )
        yield from _question(evaluation.cases, given)
