"""How a language model's replies ended, how they were marked, and where its confidence comes from."""

import re
from collections import Counter
from collections.abc import Iterator

from workbench.domain.finding import Finding, with_details
from workbench.domain.language.conversation import Reply
from workbench.domain.language.prompts import as_list, columns_read, conversations
from workbench.domain.message import NO_MESSAGE, joined
from workbench.findings.messages import replies as messages
from workbench.results.answers import profile
from workbench.results.answers.reply_costs import price_per_1000, written
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.scenarios.language.languages import words_of
from workbench.tasks import marking
from workbench.tasks.answer_key import AnswerKey
from workbench.tasks.messages import open_answers
from workbench.tasks.task import Task

_NOTABLE = 0.02
_STRICT_RULES = ("exact_match", "number")
_NUMERAL = re.compile(r"(?:(?<![\w)])[-−])?\d+(?:[.,/]\d+)*")
_ANNOUNCES = re.compile(r"(?:answer(?: is)?|\nA:|####|\\boxed)\W*\d[\d.,/]*[^\d\n]{0,20}\s*\Z", re.I)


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
            messages.allow_longer_replies() if counts["cut off"] and answers else NO_MESSAGE,
        )
        yield Finding("answers", message, model.name, page="models")


def _holds_words(reply: str, expected: str) -> bool:
    said = f" {' '.join(words_of(reply))} "
    return any(f" {' '.join(words_of(str(each)))} " in said for each in as_list(expected) or [expected])


def _holds_number(key: AnswerKey, reply: str, row: int) -> bool:
    """Not where it ends by announcing another: the expected number was then a step of its working."""
    if _ANNOUNCES.search(reply[-80:]):
        return False
    scorer, expected, asked = key.scorer(key.rule), key.expected[row], key.asked[row]
    numbers = set(_NUMERAL.findall(reply.rpartition("</think>")[2]))
    return any(marking.mark(scorer, Reply(each), expected, asked).value for each in numbers)


def _wordy(evaluation: Evaluation, model: ModelEntry) -> Iterator[Finding]:
    """Chat models answer in sentences, which an exact match counts as wrong and any rule can misread."""
    task, scored = evaluation.task, evaluation.supplied.scored(model.name)
    if (key := task.answer_key) is None or key.rule not in _STRICT_RULES or scored is None:
        return
    if (wrong := task.mistakes(scored)) is None or scored.reply is None or scored.row is None:
        return
    near = sum(
        _holds_number(key, reply, row) if key.rule == "number" else _holds_words(reply, key.expected[row])
        for reply, row in zip(scored.reply[wrong], scored.row[wrong], strict=True)
        if reply.strip()
    )
    if near > _NOTABLE * scored.known.sum():
        message = messages.answer_among_other_words(model.title, near, int(wrong.sum()), key.rule == "number")
        yield Finding("answers", message, model.name, page="cases")


def _how_marked(task: Task, key: AnswerKey) -> Finding:
    if task.open_ended:
        overlap = messages.word_overlap() if task.known.any() else NO_MESSAGE
        return Finding("cases", joined(open_answers(), overlap).with_severity("note"), page="rating")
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
    # Traps and paired requests bring a caution of their own.
    told = any(
        each.kind in ("traps", "refusals") for each in profile.language_scenarios_with_results(evaluation)
    )
    if (writers or task.language) and not told and profile.beyond_english(evaluation):
        yield Finding("cases", messages.english_refusal_rule())
    for model in evaluation.models if task.language else writers:
        yield from endings(evaluation, model)
        yield from _wordy(evaluation, model)
        scored = evaluation.supplied.scored(model.name)
        if scored is not None and scored.chance is not None:
            source = scored.confidence_from or marking.SOURCES[asking.confidence]
            yield Finding("calibration", messages.confidence_source(model.title, source), model.name)
        if (price := price_per_1000(evaluation, model.name)).defined:
            yield Finding("answers", messages.price(model.title, price), model.name, page="models")
