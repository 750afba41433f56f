"""A column of whole conversations, taken apart into what is asked and the reply or call that is expected."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from workbench.domain.errors import InputError
from workbench.domain.language import turns
from workbench.domain.language.prompts import PROMPT_NAME, as_list, texts
from workbench.domain.table import Table
from workbench.intake.column_guesses import words
from workbench.intake.messages import conversations as messages

QUESTION, EXPECTED = "question", "expected answer"
PARTS = {"system": "system prompt", "turns": "earlier turns", "steps": "tool results"}
"""The other columns that are made, by their field of `PromptSettings`."""
_HOLDS = {"messages", "conversation", "conversations", "chat", "dialogue", "dialog"}
_OUTCOMES = {"expected", "reference", "truth", "gold", "target", "label", "ideal", "outcome", "answer", "y"}


def _are_messages(values: pd.Series) -> bool:
    first = as_list(next(iter(texts(values.dropna().head(1))), ""))
    return bool(first and all(isinstance(each, dict) and each.keys() & {"role", "from"} for each in first))


def _apart(said: Sequence[turns.Turn], row: int) -> dict[str, str]:
    system = "\n\n".join(text for role, text in said if role == "system")
    said = [turn for turn in said if turn[0] != "system"]
    expected = said.pop()[1] if said and said[-1][0] in ("assistant", "call") else ""
    while said and said[-1][0] == "assistant":  # Words that came with the call.
        said.pop()
    asks = [place for place, (role, _) in enumerate(said) if role == "user"]
    if not asks:
        raise InputError(messages.nothing_asked(row + 1))
    return {
        PARTS["system"]: system,
        PARTS["turns"]: turns.as_cell(said[: asks[-1]]),
        QUESTION: said[asks[-1]][1],
        PARTS["steps"]: turns.as_cell(said[asks[-1] + 1 :]),
        EXPECTED: expected,
    }


def taken_apart(table: Table) -> Table:
    """The table as it is, unless its conversations are all that it asks."""
    frame = table.frame
    name = next((n for n in frame if words(n) and words(n) <= _HOLDS and _are_messages(frame[n])), None)
    others = [each for each in frame if each != name]
    asked_elsewhere = any(PROMPT_NAME.search(each) and table.kinds[each] == "text" for each in others)
    if name is None or asked_elsewhere or {QUESTION, EXPECTED, *PARTS.values()} & set(others):
        return table
    cells = texts(frame[name])
    try:
        said = [turns.from_list(as_list(cell) or (), cell) for cell in cells]
        parts = pd.DataFrame([_apart(each, row) for row, each in enumerate(said)], frame.index, dtype="str")
    except InputError as error:
        return replace(table, notes=(*table.notes, messages.left_whole(name, error.message)))
    parts = parts.mask(parts == "").dropna(axis="columns", how="all")
    # With an outcome of its own, a finished conversation is the thing to be classed.
    if QUESTION not in parts or (
        EXPECTED in parts and any(words(n) and words(n) <= _OUTCOMES for n in others)
    ):
        return table
    return replace(
        table,
        frame=pd.concat([frame[others], parts], axis="columns"),
        kinds={each: table.kinds[each] for each in others} | dict.fromkeys(parts, "text"),
        written={each: cells for each, cells in table.written.items() if each != name},
        types={each: kind for each, kind in table.types.items() if each != name},
        notes=(*table.notes, messages.read_as_conversations(name, EXPECTED in parts)),
        conversations=True,
    )
