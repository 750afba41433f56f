"""Logs of other evaluation tools, as a table of cases with a column of replies for each model."""

import json
import struct
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain.errors import InputError, Question
from workbench.domain.labels import label_order
from workbench.domain.message import untyped
from workbench.domain.table import Logged, Table, endings_column
from workbench.domain.task_traits import CHOICE, TEXT_ANSWER
from workbench.domain.wording import counted, quoted, shortened
from workbench.intake.logs import harness, inspect_ai
from workbench.intake.logs.matching import Asked, Key, by_key
from workbench.intake.logs.record import Log, Sample
from workbench.intake.prompt_guesses import written_task
from workbench.intake.reading.frames import from_frame
from workbench.intake.reading.limits import Unreadable

_SUFFIXES = (".eval", ".json", ".jsonl")
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OSError, RuntimeError)
_MOST_GROUPS = 20
_ENDINGS = {
    "cut off": "had been cut off. Such a reply counts only if it had announced its answer.",
    "failed": "never came, because of an error. That counts as wrong here.",
}


def _start(path: Path) -> bytes:
    try:
        if path.suffix not in _SUFFIXES or not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(1_000)
    except (OSError, ValueError):
        return b""


def _is_log(path: Path) -> bool:
    return bool(start := _start(path)) and (harness.is_samples(start) or inspect_ai.is_log(path, start))


def find_logs(path: Path) -> list[Path]:
    """The logs that a file or folder stands for; none where it is anything else."""
    if harness.is_totals(path, _start(path)):
        if not (found := harness.samples_beside(path)):
            raise InputError(
                f"{path.name} holds only totals. The cases are in the samples file that "
                "lm-evaluation-harness writes beside it when run with --log_samples."
            )
        return found
    inside = (each for depth in ("*", "*/*") for end in _SUFFIXES for each in path.glob(depth + end))
    try:
        return sorted(filter(_is_log, inside if path.is_dir() else [path]))
    except (OSError, ValueError):
        return []


def _read(path: Path) -> Log:
    try:
        log = (harness if harness.is_samples(_start(path)) else inspect_ai).read_log(path)
    except Unreadable as error:
        raise InputError(f"{path.name} cannot be read: {error}") from error
    except (*_DAMAGE, zipfile.BadZipFile, zlib.error, struct.error, pa.ArrowException) as error:
        raise InputError(
            f"{path.name} is a damaged log, or of a kind that cannot be read ({shortened(str(error), 80)})."
        ) from error
    if not log.samples:
        raise InputError(f"{path.name} holds no cases. Run the evaluation again, with its samples logged.")
    return log


def _of_one_task(logs: list[Log], wanted: str | None, name: str) -> list[Log]:
    tasks = list(dict.fromkeys(log.task for log in logs))
    if len(tasks) > 1 and wanted not in tasks:
        question = f"{name} holds the logs of several tasks. Which one is to be reviewed?"
        raise Question(question, "sheet", [(task, task) for task in tasks])
    return [log for log in logs if len(tasks) == 1 or log.task == wanted]


def _details(samples: list[Sample]) -> Iterator[tuple[str, list[object]]]:
    """Fields such as a subject or a level, by which results can be grouped."""
    for name in samples[0].details:
        values = [each.details.get(name) for each in samples]
        short = all(isinstance(value, str) and len(value) < 60 for value in values)
        if (
            short
            and "answer" not in name.casefold()
            and 1 < len(set(values)) <= min(_MOST_GROUPS, len(values) - 1)
        ):
            yield name, values


def _remarks(name: str, samples: list[Sample], total: int) -> Iterator[str]:
    if len(samples) < total:
        yield f"Of the {total:,} cases of {name}, only the {len(samples):,} that every log holds are used."
    if scores := [each.score for each in samples if each.score is not None]:
        yield (
            f"The log’s own score for {name} averages {np.mean(scores):.3f} on "
            f"{counted(len(scores), 'case')}. "
            "The replies are marked afresh here, so figures can differ."
        )
    for status, words in _ENDINGS.items():
        if count := sum(each.status == status for each in samples):
            yield f"{counted(count, 'reply', 'replies')} of {name} {words}"


def _shared(held: list[dict[Key, Asked]], name: str) -> tuple[list[Key], list[str]]:
    """The cases that every log holds, and notes on how their prompts differ."""
    first = held[0]
    keys = sorted(set(first).intersection(*held), key=lambda key: (label_order(key[0]), key))
    if not keys:
        raise InputError(f"The logs in {quoted(name)} have no case in common. Open one at a time.")
    others = {key: each[key] for each in held[1:] for key in keys if not first[key].same_as(each[key])}
    notes = []
    if others:
        key = next(iter(others))
        # The question stands at the end, after any worked examples.
        texts = (quoted("…" * (len(e.text) > 80) + e.text[-80:]) for e in (first[key], others[key]))
        example = f"case {key[0]} is {' in one and '.join(texts)} in another"
        if len(others) == len(keys):
            raise InputError(
                f"The logs in {quoted(name)} ask different questions under the same ids: {example}. "
                "Open one at a time."
            )
        notes.append(
            f"Left out: {counted(len(others), 'case')} whose question differs between the logs ({example})."
        )
    keys = [key for key in keys if key not in others]
    if worded := sum(
        any(
            (e[key].text, e[key].sample.earlier) != (first[key].text, first[key].sample.earlier) for e in held
        )
        for key in keys
    ):
        notes.append(
            f"The logs word {counted(worded, 'case')} differently, so a gap between the models may come from "
            "their prompts. The prompts shown are those of the first model."
        )
    return keys, notes


def read_logs(paths: list[Path], name: str, wanted: str | None) -> Table:
    every = list(map(_read, paths))
    logs = _of_one_task(every, wanted, name)
    for log in logs:
        if odd := next((each for each in log.samples if each.problem), None):
            raise InputError(
                f"The log of {log.model} for the task {quoted(log.task)} cannot be marked afresh: case "
                f"{odd.id} {odd.problem}. Use a task with one right option to a question."
            )
    held = list(map(by_key, logs))
    keys, differences = _shared(held, name)
    cases = [held[0][key].sample for key in keys]
    given: dict[str, list[object]] = {
        "id": [each.id for each in cases],
        "prompt": [each.prompt for each in cases],
        "options": [each.options and json.dumps(each.options, ensure_ascii=False) for each in cases],
        "history": [each.earlier and json.dumps(each.earlier, ensure_ascii=False) for each in cases],
        "expected": [each.expected for each in cases],
    }
    columns: dict[str, list[object]] = {
        k: [cell or None for cell in v] for k, v in given.items() if any(v) or k == "prompt"
    }
    columns |= {title: values for title, values in _details(cases) if title not in given}
    notes, models, seen = (
        [f"Read from the logs of {logs[0].tool}, for the task {quoted(logs[0].task)}.", *differences],
        [],
        Counter(list(columns)),
    )
    for log, found in zip(logs, held, strict=True):
        seen[log.model] += 1
        models.append(model := log.model + f" ({seen[log.model]})" * (seen[log.model] > 1))
        samples = [found[key].sample for key in keys]
        columns[model] = [each.reply or None for each in samples]
        if any(each.status for each in samples):
            columns[endings_column(model)] = [each.status for each in samples]
        notes += [*log.notes, *_remarks(model, samples, len(found))]
    frame = pd.DataFrame(columns)
    task = TEXT_ANSWER
    if "expected" in frame:
        task = CHOICE if "options" in frame else written_task(frame["expected"])
    tasks = tuple(dict.fromkeys(log.task for log in every))
    return replace(
        from_frame(frame, name),
        notes=tuple(dict.fromkeys(map(untyped, notes))),
        sheets=tasks if len(tasks) > 1 else (),
        logged=Logged(task.name, tuple(models)),
    )
