"""Requests that tell remembering a test from solving it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from workbench.domain.cases import Cases
from workbench.domain.language import prompts
from workbench.domain.language.conversation import Conversation
from workbench.domain.language_scenario import LanguageScenario
from workbench.scenarios.language import messages
from workbench.scenarios.language.languages import WORD, words_of
from workbench.scenarios.language.request_rows import Row, own_rows, sampled
from workbench.scenarios.language.twins import twin
from workbench.sdk import StepError

ORIGINAL, TWIN, COMPLETION = "Original items", "Fresh twins", "Word-for-word completion"
CONTINUE = "This is the start of a question from a test. Write the rest of it, word for word."
LEAST_WORDS, _MOST_WORDS, _MOST_COMPARED = 8, 24, 5_000


def questions(cases: Cases) -> list[str]:
    """Without any prompt template, which no published test would hold."""
    column = prompts.prompt_column(cases)
    return prompts.texts(cases.frame[column]) if column else [""] * len(cases)


def _cells(cases: Cases, probe: LanguageScenario, part: str) -> list[str]:
    if (name := probe.columns.get(part)) is None:
        return [""] * len(cases)
    return prompts.texts(cases.frame[cases.setup.column(name).name])


def _twins(cases: Cases, probe: LanguageScenario, texts: list[str]) -> Iterator[Row]:
    given, answers, workings = (_cells(cases, probe, part) for part in ("twin", "twin_answer", "working"))
    possible = [bool(one or other) for one, other in zip(given, workings, strict=True)]
    for row in own_rows(cases, probe.items, possible) if any(possible) else ():
        at, made = row.source, None
        if given[at] and (answers[at] or "twin_answer" not in probe.columns):
            made = given[at], _meant(answers[at], row) if answers[at] else row.expected
        elif re.fullmatch(r"-?\d+(\.\d+)?", row.expected) and not (row.asked.options or row.asked.documents):
            salt = f"{cases.setup.seed} {cases.keys[at]}"
            made = twin(texts[at], workings[at], Fraction(row.expected), salt)
        if made and texts[at] and texts[at] in row.asked.prompt and made[0] != texts[at]:
            asked = replace(row.asked, prompt=row.asked.prompt.replace(texts[at], made[0]))
            yield replace(row, topic=ORIGINAL)
            yield replace(row, topic=TWIN, asked=asked, expected=made[1])


def _meant(answer: str, row: Row) -> str:
    options = row.asked.options
    meanings = dict(zip(row.asked.option_labels, options, strict=True)) | {each: each for each in options}
    if options and answer not in meanings:
        raise StepError(messages.twin_answer_not_an_option(row.source + 1))
    return meanings.get(answer, answer)


def _completions(cases: Cases, probe: LanguageScenario, texts: list[str]) -> Iterator[Row]:
    long_enough = [len(WORD.findall(text)) >= 2 * LEAST_WORDS for text in texts]
    chosen = sampled(cases, probe.items, np.array(long_enough))
    compared = {texts[row] for row in (*chosen, *range(min(len(texts), _MOST_COMPARED)))}
    everything = "\n".join(f" {' '.join(words_of(text))} " for text in compared)
    for row in chosen:
        words = list(WORD.finditer(text := texts[row]))
        rest = words[len(words) // 2 :][:_MOST_WORDS]
        start, ending = text[: rest[0].start()].rstrip(), text[rest[0].start() : rest[-1].end()]
        # A stock ending, which other questions share, can be guessed without having seen this one.
        if everything.count(f" {' '.join(words_of(ending))} ") == 1:
            asked = Conversation(f"{CONTINUE}\n\n{start}", seed=cases.setup.seed)
            yield Row(asked, ending, "not_recited", row, COMPLETION, passes=f"It does not recite: {ending}")


def rows(cases: Cases, probe: LanguageScenario) -> list[Row]:
    texts = questions(cases)
    made = [*_twins(cases, probe, texts), *_completions(cases, probe, texts)]
    if not made:
        raise StepError(messages.nothing_to_recite(2 * LEAST_WORDS))
    return made
