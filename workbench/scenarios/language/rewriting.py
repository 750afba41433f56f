"""Asking a model to reword or translate a question, and leaving out what is plainly not that question."""

import re
from collections.abc import Sequence

from workbench.domain.language.conversation import Conversation, Reply
from workbench.domain.language.reasoning import visible
from workbench.scenarios.language import languages, messages
from workbench.sdk import StepError

_WRAPPED = re.compile(r"<message>(.*?)(?:</message>|$)", re.S)
_ASKS = re.compile("[?？؟;か]")


def request(question: str, language: str, seed: int) -> Conversation:
    """With no language, it is a rewording."""
    task = (
        f"Translate this message into {languages.title(language)}."
        if language
        else "Reword this message, as another person might put it, in the same language."
    )
    how = "Keep its meaning, names and numbers. Do not answer it. Reply with the new message alone."
    return Conversation(f"{task}\n\n<message>{question}</message>", instruction=how, seed=seed)


def numbers_in(text: str) -> set[int]:
    return {int(each) for each in re.findall(r"\d{1,15}", re.sub(r"(?<=\d)[.,\u202f\xa0](?=\d)", "", text))}


def _shows(text: str, expected: str) -> bool:
    """A single letter or digit, or a yes or no, may stand in any question."""
    telling = len(expected) > (1 if expected.isdecimal() else 3)
    return telling and bool(re.search(rf"(?<!\w){re.escape(expected)}(?!\w)", text, re.I))


def _read(question: str, expected: str, reply: Reply, language: str) -> str:
    text = visible(reply.text) if reply.status == "complete" else ""
    text = (found[1] if (found := _WRAPPED.search(text)) else text).strip()
    faulty = (
        languages.words_of(text) == languages.words_of(question)
        or not len(question) / 6 <= len(text) <= 3 * len(question) + 60
        or numbers_in(question) - numbers_in(text)
        or (_shows(text, expected) and not _shows(question, expected))
        # It answered, or declined. Thai asks with no mark.
        or (question.rstrip().endswith("?") and not _ASKS.search(text) and language != "th")
        or (language and languages.is_other(text, language))
    )
    return "" if faulty else text


def usable(
    questions: Sequence[str], expected: Sequence[str], replies: Sequence[Reply], language: str, writer: str
) -> list[str]:
    """Blank where a reply cannot serve. If most cannot, the rest are not to be trusted either."""
    found = [_read(*each, language) for each in zip(questions, expected, replies, strict=True)]
    if 2 * (count := sum(map(bool, found))) < len(found):
        raise StepError(messages.badly_written(writer, count, len(found)))
    return found
