"""A rater's packet, built afresh from what they may see; and the way back from their entries to ratings."""

import base64
import re
from collections.abc import Callable, Iterable, Sequence

import pandas as pd

from workbench.domain.cases import Cases
from workbench.domain.labels import label_text
from workbench.domain.language import prompts
from workbench.domain.language.conversation import SPEAKERS
from workbench.domain.rating.packet import Entry, Packet, PacketItem, Shown, Turn
from workbench.domain.rating.panel import Assignment, Item, PanelRecord, Rater, Rating, Source
from workbench.domain.rating.rubric import FIRST, SECOND, Rubric
from workbench.domain.setup import Column
from workbench.domain.wording import listed

_LONGEST_VALUE = 80
_OTHER_SIDE = {FIRST: SECOND, SECOND: FIRST}
# Families and makers that a chatbot may call itself by, whatever the study calls it.
_FAMILIES = (
    "ChatGPT|GPT-?\\d\\w*|OpenAI|Claude|Anthropic|Gemini|Gemma|Bard|Llama|Meta AI|Mistral|Mixtral|Qwen"
    "|Alibaba|DeepSeek|Grok|Copilot|SmolLM\\w*|Hugging Face|Google"
)
_INTRODUCTION = re.compile(
    rf"\b(?:I am|I['’]m|my name is|as|(?:made|built|created|developed|trained) by)"
    rf"\s+(?:an? )?({_FAMILIES})\b",
    re.IGNORECASE,
)


def _shown(column: Column, value: object, picture: Callable[[str], bytes | None]) -> Shown:
    if pd.isna(value):
        return Shown(name=column.name, text="(blank)")
    text = f"{value:.10g}" if isinstance(value, float) and not value.is_integer() else label_text(value)
    if column.kind == "image":
        # Never the path: its folder is often the true class.
        if data := picture(text):
            return Shown(name=column.name, kind="image", image=base64.b64encode(data).decode())
        return Shown(name=column.name, text="(the image could not be read)")
    long = column.kind == "text" or len(text) > _LONGEST_VALUE or "\n" in text
    return Shown(name=column.name, kind="text" if long else "value", text=text)


def _turns(name: str, cell: str) -> Shown:
    turns = (
        Turn(speaker=SPEAKERS.get(role, role.capitalize()), text=text)
        for role, text in prompts.read_turns(cell)
    )
    return Shown(name=name, kind="turns", turns=tuple(turns))


def case_fields(
    cases: Cases, row: int, columns: Sequence[Column], picture: Callable[[str], bytes | None]
) -> tuple[Shown, ...]:
    """A conversation reads in the order in which it was held, with options lettered as the model saw them."""
    how, found = cases.setup.asking, []
    order = {how.system: 0, how.tools: 0, how.turns: 2, how.steps: 4} | dict.fromkeys(how.documents, 1)
    options = [column for column in columns if column.name in how.options and cases.setup.traits.options]
    for column in sorted(columns, key=lambda column: order.get(column.name, 3)):
        value = cases.frame[column.name].iat[row]
        if column in options or (column.name in order and pd.isna(value)):
            continue
        found.append(
            _turns(column.name, str(value))
            if column.name in (how.turns, how.steps)
            else _shown(column, value, picture)
        )
    if options and len(options) == len(how.options):
        (asked,) = prompts.conversations(cases, cases.frame.iloc[[row]])
        lines = (f"{label}. {text}" for label, text in zip(asked.option_labels, asked.options, strict=True))
        found.append(Shown(name="Options", kind="text", text="\n".join(lines)))
    else:
        found += (_shown(column, cases.frame[column.name].iat[row], picture) for column in options)
    if (outcome := cases.setup.outcome) and not cases.setup.traits.language:
        # An answer such as "3" or "no" means nothing without this.
        among = f" ({listed(cases.classes.names, last='or')})" if cases.setup.has_classes else ""
        found.append(Shown(name="To be predicted", kind="text", text=outcome + among))
    return tuple(found)


def sided(rubric: Rubric, answers: dict[str, str], swapped: bool) -> dict[str, str]:
    """Answers with A and B exchanged where the item was swapped. It is its own inverse."""
    two = {question.key for question in rubric.questions if question.kind == "preference" and swapped}
    return {key: _OTHER_SIDE.get(value, value) if key in two else value for key, value in answers.items()}


def _turned(rubric: Rubric, entry: Entry, swapped: bool) -> dict[str, object]:
    """The fields of an entry that name sides."""
    replaces = entry.replaces and {
        part: tuple(sided(rubric, {part: value}, swapped)[part] for value in old)
        for part, old in entry.replaces.items()
    }
    return {"answers": sided(rubric, entry.answers, swapped), "replaces": replaces}


def unblinded(rubric: Rubric, rater: Rater, given: Assignment, entry: Entry, source: Source) -> Rating:
    """A rater's entry as a rating of the panel's own item."""
    changes = {"item": given.item} | _turned(rubric, entry, given.swapped)
    return Rating.model_validate(dict(entry) | changes | {"rater": rater.id, "source": source})


def packet_for(record: PanelRecord, rater: Rater, fields: Callable[[int], Sequence[Shown]]) -> Packet:
    """`fields` gives what is shown of the case in a row."""
    panel, by_item = record.panel, {each.item: each for each in rater.queue}
    items = []
    for each in rater.queue:
        item = record.items[each.item]
        texts = tuple(answer.shown for answer in item.answers)[:: -1 if each.swapped else 1]
        items.append(PacketItem(id=each.id, fields=tuple(fields(item.row)), answers=texts))
    entries = (
        Entry.model_validate(
            {name: getattr(rating, name) for name in Entry.model_fields}
            | {"item": given.id}
            | _turned(panel.rubric, rating, given.swapped)
        )
        for rating in sorted(record.history, key=lambda rating: rating.at)
        if rating.rater == rater.id and (given := by_item.get(rating.item))
    )
    return Packet(
        panel=panel.id,
        title=panel.title,
        rater=rater.id,
        rater_name=rater.name,
        rubric=panel.rubric,
        items=tuple(items),
        entries=tuple(entries),
    )


def name_in(text: str, models: Iterable[str]) -> str:
    """The first of these models' names that stands in the text as a word, if any does."""
    for model in models:
        words = re.findall(r"[^\W_]+", model.rpartition("/")[2])
        # A name as short as "A" or "new" is an everyday word too.
        pattern = r"(?<![^\W_])" + r"[\W_]?".join(map(re.escape, words)) + r"(?![^\W_])"
        if len("".join(words)) > 3 and (found := re.search(pattern, text, re.IGNORECASE)):
            return found[0]
    return ""


def giveaways(items: Iterable[Item]) -> list[tuple[Item, str, str]]:
    """Answers that name their own model: the item, the model, and the words that give it away."""
    found = {}
    for item in items:
        for answer in item.answers if item.drawn != "check" else ():
            introduced = _INTRODUCTION.search(answer.text)
            if words := name_in(answer.text, answer.models) or (introduced and introduced[0]):
                found[item.row, answer.model] = item, answer.model, words
    return list(found.values())
