"""How a language model's replies ended, how they were marked, and where its confidence comes from."""

import re
from collections import Counter
from collections.abc import Iterator

from workbench.domain.finding import Finding, worded
from workbench.domain.language.conversation import Reply
from workbench.domain.language.prompts import as_list, columns_read, conversations
from workbench.domain.number_format import shown_estimate
from workbench.domain.wording import counted, listed, quoted, shortened
from workbench.results.answers import profile
from workbench.results.answers.reply_costs import price_per_1000, written
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.scenarios.language.languages import words_of
from workbench.tasks import marking
from workbench.tasks.answer_key import AnswerKey
from workbench.tasks.language import UNREADABLE
from workbench.tasks.messages import open_answers
from workbench.tasks.task import Task

_NOTABLE = 0.02
_MOSTLY_ENGLISH = (
    "These cases are not all in English, but the rule that tells a refusal matches mostly English phrases. "
    "A refusal in another language may be counted as a wrong or unreadable answer, so read some replies."
)
_HELD = {"exact_match": "words", "number": "number"}
_NUMERAL = re.compile(r"(?:(?<![\w)])[-−])?\d+(?:[.,/]\d+)*")
_ANNOUNCES = re.compile(r"(?:answer(?: is)?|\nA:|####|\\boxed)\W*\d[\d.,/]*[^\d\n]{0,20}\s*\Z", re.I)
_WORDS = {
    "failed": "never came",
    "cut off": "cut off at the length limit",
    "empty": "empty",
    "refused": "refused",
    UNREADABLE: "gave no answer that could be read",
}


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
    if parts := [f"{counts[status]:,} {words}" for status, words in _WORDS.items() if counts[status]]:
        text = f"{model.title}, of {counted(counts.total(), 'reply', 'replies')}: {listed(parts)}."
        if counts["cut off"] and answers:
            text += " Allowing longer replies in its settings may raise its score."
        yield worded("answers", "caution", text, model=model.name, page="models")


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
    if (key := task.answer_key) is None or key.rule not in _HELD or scored is None:
        return
    if (wrong := task.mistakes(scored)) is None or scored.reply is None or scored.row is None:
        return
    near = sum(
        _holds_number(key, reply, row) if key.rule == "number" else _holds_words(reply, key.expected[row])
        for reply, row in zip(scored.reply[wrong], scored.row[wrong], strict=True)
        if reply.strip()
    )
    if near > _NOTABLE * scored.known.sum():
        text = (
            f"{model.title} may be better than its score: {near:,} of its {int(wrong.sum()):,} wrong answers "
            f"hold the expected {_HELD[key.rule]} among others. Tell it to give only the answer, under "
            "Prompt and marking, or have its answers rated."
        )
        yield worded("answers", "caution", text, model=model.name, page="cases")


def _how_marked(task: Task, key: AnswerKey) -> Finding:
    if task.open_ended:
        overlap = " Word overlap with the references is given, but does not show that an answer is right."
        return worded("cases", "note", open_answers() + overlap * bool(task.known.any()), page="rating")
    rule = key.scorers.get(key.rule)
    return worded(
        "cases", "note", f"What counts as right: {rule.explanation if rule else key.rule}", page="cases"
    )


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    task, asking = evaluation.task, evaluation.setup.asking
    if task.answer_key:
        yield _how_marked(task, task.answer_key)
    writers = [model for model in evaluation.models if written(evaluation, model.name)]
    if writers:
        first = conversations(evaluation.cases, evaluation.cases.frame.head(1))[0].transcript()
        read = listed(map(quoted, columns_read(evaluation.cases)), most=20)
        shown_only = f"Language models were shown only {read}."
        yield worded(
            "cases",
            "note",
            f"{shown_only} The first case was asked as: {quoted(shortened(first, 600))}",
            page="cases",
            discreet=shown_only,
        )
    # Traps and paired requests bring a caution of their own.
    told = any(
        each.kind in ("traps", "refusals") for each in profile.language_scenarios_with_results(evaluation)
    )
    if (writers or task.language) and not told and profile.beyond_english(evaluation):
        yield worded("cases", "caution", _MOSTLY_ENGLISH)
    for model in evaluation.models if task.language else writers:
        yield from endings(evaluation, model)
        yield from _wordy(evaluation, model)
        scored = evaluation.supplied.scored(model.name)
        if scored is not None and scored.chance is not None:
            source = scored.confidence_from or marking.SOURCES[asking.confidence]
            yield worded(
                "calibration", "note", f"{model.title}’s confidence is taken from {source}.", model=model.name
            )
        if (price := price_per_1000(evaluation, model.name)).defined:
            text = (
                f"At the prices entered, {model.title} costs {shown_estimate(price, 'amount')} per thousand "
                "cases."
            )
            yield worded("answers", "note", text, model=model.name, page="models")
