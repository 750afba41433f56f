"""First guesses at whether a table holds prompts for a language model, and at their parts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from workbench.domain.labels import label_key
from workbench.domain.language.prompts import as_list, texts
from workbench.domain.setup import Setup
from workbench.domain.task_traits import CHOICE, NUMBER_ANSWER, TEXT_ANSWER, TaskTraits, traits_of
from workbench.intake.column_guesses import words

_SAMPLE = 200
_PROMPTS = {"prompt", "question", "problem", "instruction", "query", "premise", "input", "task"}
_EXPECTED = (
    {"expected", "reference", "truth", "gold", "target", "label", "correct", "best", "key", "outcome"},
    {"answer", "solution", "tests"},
)
_LISTS = {"options", "choices", "endings"}
_DOCUMENTS = re.compile(
    r"(context|doc|document|passage|article|policy|paragraph|excerpt|chunk|snippet)s?|kb|knowledge"
)
_NOT_SHOWN = re.compile(
    r"answer|reply|response|output|solution|expla|rationale|rubric|criteri|grad|judg|note|comment|expected|gold"
    r"|truth|system|prompt|instruction|title|name|url|link|path|(?<![a-z])id(?![a-z])",
    re.I,
)
_TURNS = {"history", "turns", "messages", "conversation"}
_OPTION = re.compile(r"(?:(?:option|choice|ending|sol)[ _.]?(?:[a-j]|\d)|answer[ _.][a-j]|[a-j])", re.I)
_NUMBER = re.compile(r"[-−$€£]{0,2}\d[\d,]*(?:\.\d+)?%?")
_DIGITS = re.compile(r"[-+−\d.,eE]+")
_ANNOUNCES = re.compile(r"answer\W{0,3}(?::|is\b)|\\boxed|</\w+>", re.I)
_WORKED = re.compile(r"(?:####|A:|[Aa]nswer:)\s*[-−$]*\d[\d,.]*\s*$")


@dataclass(frozen=True)
class LanguageGuess:
    prompt: str
    outcome: str | None
    task: str


def _sample(values: pd.Series) -> list[str]:
    return texts(values.dropna().head(_SAMPLE))


def _sentences(values: pd.Series) -> bool:
    cells = _sample(values)
    if 2 * sum(bool(_DIGITS.fullmatch(cell)) for cell in cells) > len(cells):
        return False
    return bool(cells) and sum(map(len, cells)) > 12 * len(cells) and len(set(cells)) > len(cells) / 2


def _free(setup: Setup) -> list[str]:
    return [c.name for c in setup.columns if c.role in ("input", "context") and c.name != setup.main_input]


def _prompt(frame: pd.DataFrame, setup: Setup) -> str | None:
    named = (name for name in setup.named("input") if words(name) & _PROMPTS and "system" not in words(name))
    return next((name for name in named if _sentences(frame[name])), None)


def _options(frame: pd.DataFrame, setup: Setup) -> tuple[str, ...]:
    for name in _free(setup):
        cells = _sample(frame[name]) if words(name) & _LISTS and "label" not in words(name) else []
        if cells and all(as_list(cell) or "|" in cell or "\n" in cell for cell in cells):
            return (name,)
    found = sorted((name for name in _free(setup) if _OPTION.fullmatch(name)), key=str.casefold)
    return tuple(found) if len(found) > 1 and found[0][-1] in "aA01" else ()


def _is_document(name: str, values: pd.Series) -> bool:
    """By its name; or, whatever it is called, a long text that several questions share."""
    cells = _sample(values)
    if not cells or _NOT_SHOWN.search(name) or words(name) & _TURNS:
        return False
    size = sum(map(len, cells)) / len(cells)
    if any(map(_DOCUMENTS.fullmatch, words(name))):
        return size > 40 or (all(map(_DOCUMENTS.fullmatch, words(name))) and _sentences(values))
    return size > 150 and 1 < len(set(cells)) <= len(cells) / 2


def tools_column(frame: pd.DataFrame) -> str | None:
    named = (name for name in frame if words(name) & {"tools", "functions"} and not _NOT_SHOWN.search(name))
    return next((name for name in named if _offers_tools(_sample(frame[name]))), None)


def _offers_tools(cells: Sequence[str]) -> bool:
    lists = [as_list(cell) for cell in cells]
    return any(lists) and all(isinstance(tool, dict) for each in lists for tool in each or ())


def guess_parts(frame: pd.DataFrame, setup: Setup, task: str) -> dict[str, Any]:
    """Fields of `PromptSettings`, for the columns whose names leave little doubt."""

    prompt, tools = _prompt(frame, setup), tools_column(frame[_free(setup)])
    options = _options(frame, setup)
    others = [name for name in _free(setup) if prompt and name not in (prompt, tools, *options)]
    turns = (name for name in others if words(name) and words(name) <= _TURNS and _sentences(frame[name]))
    system = (name for name in _free(setup) if words(name) == {"system", "prompt"})
    found: dict[str, Any] = {
        "options": options if traits_of(task).options else (),
        # Where there is no other prompt, a passage or a conversation is itself the prompt.
        "documents": tuple(name for name in others if _is_document(name, frame[name])),
        "turns": next(turns, None),
        "tools": tools,
        "system": next(system, None),
    }
    return {part: value for part, value in found.items() if value and not getattr(setup.asking, part)} | (
        {"options": found["options"]}
    )


def written_task(outcomes: pd.Series) -> TaskTraits:
    cells = _sample(outcomes)
    if cells and all(_NUMBER.fullmatch(cell) or _WORKED.search(cell) for cell in cells):
        return NUMBER_ANSWER
    return CHOICE if cells and all(re.fullmatch("[A-J]", cell) for cell in cells) else TEXT_ANSWER


def _few(outcomes: pd.Series) -> bool:
    """Outcomes that recur are classes."""
    most = 12 if written_task(outcomes).asks_for_number else len(outcomes)
    return outcomes.nunique() <= max(2, min(most, outcomes.count() / 2))


def _are_replies(frame: pd.DataFrame, columns: Sequence[str], outcomes: pd.Series) -> bool:
    """Columns A and B may be two models' replies. An outcome names an option, or is one."""
    if len(columns) < 2 or (task := written_task(outcomes)).options or task.asks_for_number:
        return False
    rows = zip(
        *(texts(each.head(_SAMPLE)) for each in (outcomes, *(frame[name] for name in columns))), strict=True
    )
    named = [
        len(label_key(wanted).strip("().")) < 2 or label_key(wanted) in map(label_key, (*cells, *columns))
        for wanted, *cells in rows
    ]
    return 2 * sum(named) < len(named)


def guess_language_task(frame: pd.DataFrame, setup: Setup) -> str | None:
    """None where the outcome looks like a class or a quantity to be predicted."""
    if setup.outcome is None or _prompt(frame, setup) is None:
        return None
    outcomes = frame[setup.outcome]
    if (options := _options(frame, setup)) and not _are_replies(frame, options, outcomes):
        return CHOICE.name
    task = written_task(outcomes)
    if pd.api.types.is_numeric_dtype(outcomes) and not words(setup.outcome) & {
        "answer",
        "expected",
        "solution",
    }:
        return None
    return None if _few(outcomes) and not task.options else task.name


def guess_language(frame: pd.DataFrame, setup: Setup) -> LanguageGuess | None:
    """The prompt, the expected answer and the task, if the table looks like questions to a language model."""
    if (prompt := _prompt(frame, setup)) is None:
        return None
    free = [name for name in setup.named("input") if name != prompt and name not in _options(frame, setup)]
    outcome = next((name for known in _EXPECTED for name in free if words(name) & known), None)
    if outcome is None:
        asks = words(prompt) & {"prompt", "question", "instruction"}
        return LanguageGuess(prompt, None, TEXT_ANSWER.name) if asks else None
    task = guess_language_task(frame, setup.with_column(outcome, role="outcome"))
    return LanguageGuess(prompt, outcome, task) if task else None


def _names_outcomes(replies: pd.Series, outcomes: pd.Series) -> bool:
    """Whether over a fifth of the replies are an outcome within a sentence, or are announced as answers."""
    known = sorted(set(texts(outcomes.dropna().drop_duplicates().head(_SAMPLE))), key=len, reverse=True)
    named = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, known))})(?!\w)", re.I)

    def is_sentence(cell: str) -> bool:
        found, more = named.search(cell), 1 if cell.endswith((".", "!")) else 3
        return bool(found and (len(cell.split()) >= len(found[0].split()) + more or _ANNOUNCES.search(cell)))

    cells = _sample(replies)
    return bool(known) and 5 * sum(is_sentence(cell) and cell not in known for cell in cells) > len(cells)


def task_from_replies(outcomes: pd.Series, saved: Sequence[pd.Series], servers: bool) -> TaskTraits | None:
    """The task, where the answers show that they are written rather than predicted."""
    if any(_names_outcomes(each, outcomes) for each in saved):
        return written_task(outcomes)
    known = set(map(label_key, outcomes.dropna().unique()[:5_000]))
    wordy = any(
        _sentences(each) and sum(label_key(cell) in known for cell in _sample(each)) < len(_sample(each)) / 2
        for each in saved
    )
    if _few(outcomes) and len(known) > 1 and not written_task(outcomes).one_right_answer:
        return None  # Classes. Answers that match none of them bring a question, and not a score of 0.
    return written_task(outcomes) if wordy or (servers and (len(known) == 1 or not _few(outcomes))) else None
