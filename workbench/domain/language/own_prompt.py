"""One model's own prompt, which is wrapped around whatever the study or a scenario asks."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from workbench.domain import messages
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.language import prompts
from workbench.domain.language.conversation import Conversation
from workbench.domain.setup import OwnPrompt

QUESTION, DOCUMENT = "question", "document"


def _parts(cases: Cases) -> dict[str, str]:
    """The names that stand for the question or the documents. Theirs too, so that a stress reaches them."""
    asking = cases.setup.asking
    asked = [] if asking.template else prompts.prompt_columns(cases)
    columns = {
        name: part
        for part, names in ((QUESTION, asked), (DOCUMENT, asking.documents))
        for name in names[:1]
        if len(names) == 1
    }
    return columns | {QUESTION: QUESTION, DOCUMENT: DOCUMENT}


def columns_named(prompt: OwnPrompt, cases: Cases) -> list[str]:
    """Those that it shows besides the question and the documents."""
    return [name for name in prompts.slots(prompt.template, cases.setup) if name not in _parts(cases)]


def check(prompt: OwnPrompt, cases: Cases) -> None:
    """Refuses one that leaves the question out, names an unknown column or shows the outcome."""
    parts, names = _parts(cases), prompts.SLOT.findall(prompt.template)
    for name in names:
        if name not in parts and name.isidentifier():
            cases.setup.column(name)
    if cases.setup.outcome in columns_named(prompt, cases):
        raise InputError(messages.prompt_shows_outcome(cases.setup.outcome))
    if prompt.template and QUESTION not in map(parts.get, names):
        raise InputError(messages.prompt_lacks_question())


def applied(
    prompt: OwnPrompt, cases: Cases, frame: pd.DataFrame, asked: Sequence[Conversation]
) -> list[Conversation]:
    """`asked` is what the study asks of each row of `frame`. A scenario's requests have no columns."""
    if prompt == OwnPrompt():
        return list(asked)
    parts, made = _parts(cases), prompts.CONVERSATION in frame.columns
    values = {
        name: prompts.texts(frame[name]) if name in frame.columns and not made else [""] * len(frame)
        for name in columns_named(prompt, cases)
    }
    placed = DOCUMENT in map(parts.get, prompts.SLOT.findall(prompt.template))
    usual = prompts.conversations(cases, cases.frame.head(1))[0].instruction
    stated = prompts.STATE_CONFIDENCE * (cases.setup.asking.confidence == "stated")

    def one(row: int, each: Conversation) -> Conversation:
        own = {QUESTION: each.prompt, DOCUMENT: "\n\n".join(each.documents)}
        given = {name: cells[row] for name, cells in values.items()} | {n: own[p] for n, p in parts.items()}
        if prompt.template:
            text = prompts.SLOT.sub(lambda slot: given.get(slot[1], slot[0]), prompt.template)
            each = replace(each, prompt=text, documents=() if placed else each.documents)
        # A scenario's own line says what its rule will look for.
        if prompt.instruction is None or (made and each.instruction != usual):
            return each
        return replace(each, instruction=f"{prompt.instruction} {stated}".strip())

    return [one(row, each) for row, each in enumerate(asked)]
