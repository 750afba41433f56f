"""Whether rows that a column marks as made up or trained on, by its words or their results, are evidence."""

from collections.abc import Iterator

import pandas as pd

from workbench.domain.assumptions import YES, key
from workbench.domain.labels import label_key, label_text
from workbench.domain.message import Message
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.intake.column_guesses import may_mark_rows, words
from workbench.results.evaluation import Evaluation
from workbench.results.questions import parts, stacked_models
from workbench.results.questions import row_messages as messages
from workbench.results.questions.what_if import rests_on, rests_on_rows, scored_models

_MADE_UP = {
    *("synthetic", "synth", "synthesised", "synthesized", "augmented", "augmentation", "aug", "smote"),
    *("adasyn", "oversampled", "upsampled", "resampled", "simulated", "generated", "artificial", "fake"),
    *("dummy", "mock", "demo", "sandbox", "paraphrase", "paraphrased", "duplicate", "duplicated"),
    *("inferred", "pseudo", "exclude", "excluded", "simulation"),
}
_TRIALS = {"test", "testing", "qa", "uat", "staging"}
"""Also a held-out part, a blood test or a team, so these need more to go by."""
_REAL = {"real", "original", "genuine", "live", "prod", "production"}
_OF_A_ROW = {
    *("is", "was", "flag", "ind", "indicator", "yn", "row", "record", "data", "case", "sample", "example"),
    *("account", "user", "patient", "customer", "ticket", "order", "transaction", "application", "entry"),
    *("candidate", "employee", "loan", "internal", "llm", "ai", "gpt", "machine", "model", "reject"),
}
_YES, _NO = {"1", "y", "yes", "t", "true", "x"}, {"0", "n", "no", "f", "false"}
_MOST_LABELS = 12


def _marks(name: str, labels: list[object]) -> list[list[object]]:
    """The sets of labels that may mark such rows."""
    named = words(name) - _OF_A_ROW
    if set(map(label_key, labels)) <= _YES | _NO:
        on, off = ([each for each in labels if label_key(each) in side] for side in (_YES, _NO))
        if named and named <= _TRIALS and named != words(name):
            # A bare "is_test" may as well mark the rows that were held out from training.
            return [on, off] if words(name) <= {"is", "test", "flag"} else [on]
        if words(name) - {"is", "flag"} in ({"in", "sample"}, {"insample"}):
            return [on]
        if "training" in named and named - {"training"} in ({"selected", "for"}, {"in"}, {"for"}):
            return [on]  # It may be a course, so these rows are not simply left out.
        return [on] if named and named <= _MADE_UP else [off] if named and named <= _REAL else []
    said = [words(label_text(each)) for each in labels]
    if (how := named - {"type", "method", "kind"}) and how <= _MADE_UP:  # As "flip" under "aug_type".
        return [[label for label, own in zip(labels, said, strict=True) if not own & {*_REAL, "none", "no"}]]
    beside_real = any(each & _REAL for each in said)
    return [
        [
            label
            for label, own in zip(labels, said, strict=True)
            if (own & _MADE_UP and not own & {"not", "non"})
            or (own & _TRIALS and (beside_real or own & (_OF_A_ROW - {"data", "sample"})))
        ]
    ]


def _are_real(name: str, values: list[object]) -> Message:
    """Several values are a range of folds."""
    ends = ("" if pd.isna(each) else label_text(each) for each in (values[0], values[-1]))
    return messages.are_they_real(name, " to ".join(dict.fromkeys(ends)))


def _by_words(evaluation: Evaluation) -> Iterator[tuple[str, Message, Message]]:
    frame = evaluation.cases.frame
    for column in may_mark_rows(evaluation.setup):
        values: pd.Series | None = frame.get(column.name)
        if values is None or len(labels := list(values.dropna().unique())) > _MOST_LABELS:
            continue
        for marks in filter(None, _marks(column.name, labels)):
            marked = values.isin(marks).to_numpy(dtype=bool)
            if not marked.all() and rests_on_rows(evaluation, marked):
                evidence = messages.seem_made_up(int(marked.sum()), len(frame))
                yield column.name, _are_real(column.name, marks[:1]), evidence
                break


def _by_results(evaluation: Evaluation) -> Iterator[tuple[str, Message, Message]]:
    """Not for written answers, whose subjects differ in difficulty and in no other column."""
    frame, setup = evaluation.cases.frame, evaluation.setup
    models = {} if setup.traits.language else scored_models(evaluation)
    for who in (each for each in evaluation.models if each.name in models):
        scored, found = models[who.name], []
        for name, values in parts.flattering(evaluation, who.name, scored):
            if key("stacked", name) not in (each.key for each in stacked_models.in_cases(evaluation.cases)):
                marked = frame[name].isin(values).to_numpy(dtype=bool)
                found.append((name, _are_real(name, values), marked))
        if setup.has_classes and (last := parts.appended(scored)) is not None and scored.known[-1]:
            outcome = setup.naming.outcome(evaluation.task.classes[int(scored.truth[-1])])
            found.append((str(setup.outcome), messages.are_the_last_real(int(last.sum()), outcome), last))
        for name, asked, marked in found:
            if rests_on(evaluation, who.name, scored.only(~marked)):
                yield name, asked, messages.far_better_on(who.title, int(marked.sum()))


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    marked = list(_by_words(evaluation))
    # The last rows need no question of their own where a column says what they are.
    others = (
        each for each in _by_results(evaluation) if not (marked and each[0] == evaluation.setup.outcome)
    )
    for name, (asked, evidence) in {name: rest for name, *rest in (*others, *marked)}.items():
        counted = Choice(YES, "Count every row", messages.answers_are_pooled())
        yield OpenQuestion(key("real", name), asked, (counted,), evidence=evidence)
