"""How a language model's replies ended, how they were marked, and where its confidence comes from."""

from collections import Counter
from collections.abc import Iterator

from workbench.domain.finding import Finding, with_details
from workbench.domain.language.prompts import columns_read, conversations
from workbench.domain.message import NO_MESSAGE, joined
from workbench.findings.messages import replies as messages
from workbench.results.answers.reply_costs import price_per_1000, written
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.marks.mark_messages import marked_by_judge
from workbench.tasks import marking
from workbench.tasks.answer_key import AnswerKey
from workbench.tasks.messages import open_answers
from workbench.tasks.task import Task

_NOTABLE = 0.02


def endings(evaluation: Evaluation, model: ModelEntry) -> Iterator[Finding]:
    scored, answers = evaluation.supplied.scored(model.name), written(evaluation, model.name)
    if scored is not None and scored.status is not None:
        counts = Counter(scored.status.tolist())
    else:
        replies = marking.with_refusals(answers.replies or () if answers else ())
        read = scored.answered if scored is not None else [False] * len(replies)
        counts = Counter(
            "complete" if answered and each.status == "refused" else each.status
            for each, answered in zip(replies, read, strict=False)
        )
    if bad := {status: counts[status] for status in messages.BAD_ENDINGS if counts[status]}:
        message = with_details(
            messages.bad_endings(model.title, counts.total(), bad),
            answers.commonest_error if counts["failed"] and answers else NO_MESSAGE,
            messages.allow_longer_replies() if counts["cut off"] and answers else NO_MESSAGE,
        )
        yield Finding("answers", message, model.name, page="models")


def _unsure(evaluation: Evaluation, model: ModelEntry) -> Iterator[Finding]:
    scored = evaluation.supplied.scored(model.name)
    if scored is None or scored.marks is None or scored.answer is None or scored.status is None:
        return
    count = int((scored.marks.unsure & scored.known & (scored.status != "failed")).sum())
    if count > _NOTABLE * scored.known.sum():
        yield Finding(
            "answers", messages.marks_unsure(model.title, count, int(scored.known.sum())), model.name
        )


def _how_marked(task: Task, key: AnswerKey) -> Finding:
    if task.open_ended:
        overlap = messages.word_overlap() if task.known.any() else NO_MESSAGE
        return Finding("cases", joined(open_answers(), overlap).with_severity("note"), page="answers")
    judge = task.setup.judge
    if judge and judge.deciding and (judge.overrides_rules or task.unruled):
        return Finding("cases", marked_by_judge(judge.deciding, judge.question), page="answers")
    if task.logged:
        return Finding("cases", messages.marked_by_log(), page="cases")
    rule = key.scorers.get(key.rule)
    return Finding("cases", messages.marking_rule(key.rule, rule.explanation if rule else ""), page="cases")


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    task, asking = evaluation.task, evaluation.setup.asking
    if task.answer_key:
        yield _how_marked(task, task.answer_key)
    writers = [model for model in evaluation.models if written(evaluation, model.name)]
    if writers:
        first = conversations(evaluation.cases, evaluation.cases.frame.head(1))[0].transcript()
        yield Finding("cases", messages.columns_shown(columns_read(evaluation.cases), first), page="cases")
    for model in evaluation.models if task.language else writers:
        yield from endings(evaluation, model)
        yield from _unsure(evaluation, model)
        scored = evaluation.supplied.scored(model.name)
        if scored is not None and scored.chance is not None:
            source = scored.confidence_from or marking.SOURCES[asking.confidence]
            yield Finding("calibration", messages.confidence_source(model.title, source), model.name)
        if (price := price_per_1000(evaluation, model.name)).defined:
            yield Finding("answers", messages.price(model.title, price), model.name, page="models")
