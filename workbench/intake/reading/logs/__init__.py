"""Logs of other evaluation tools, as a table of cases with a column of replies for each model."""

import json
import struct
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from workbench.domain.errors import InputError, Question
from workbench.domain.labels import label_order
from workbench.domain.language.logged_scores import score_column
from workbench.domain.message import Message
from workbench.domain.table import Logged, Table, endings_column
from workbench.domain.task_traits import CHOICE, TEXT_ANSWER
from workbench.intake.prompt_guesses import written_task
from workbench.intake.reading.frames import from_frame
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.logs import harness, inspect_ai
from workbench.intake.reading.logs.matching import Key, LoggedQuestion, by_key
from workbench.intake.reading.logs.record import Log, Sample
from workbench.intake.reading.messages import logs as messages
from workbench.intake.reading.messages import refusals

_SUFFIXES = (".eval", ".json", ".jsonl")
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OSError, RuntimeError)
_MOST_GROUPS = 20
_ENDINGS = {"cut off": messages.replies_cut_off, "failed": messages.replies_failed}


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
            raise InputError(messages.only_totals(path.name))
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
        raise InputError(refusals.unreadable(path.name, error.message)) from error
    except (*_DAMAGE, zipfile.BadZipFile, zlib.error, struct.error, pa.ArrowException) as error:
        raise InputError(messages.damaged_log(path.name, str(error))) from error
    if not log.samples:
        raise InputError(messages.no_samples(path.name))
    return log


def _of_one_task(logs: list[Log], wanted: str | None, name: str) -> list[Log]:
    tasks = list(dict.fromkeys(log.task for log in logs))
    if len(tasks) > 1 and wanted not in tasks:
        raise Question(messages.which_task(name), "sheet", [(task, task) for task in tasks])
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


def _scores(samples: list[Sample]) -> Iterator[tuple[str, list[object]]]:
    """Those from 0 to 1. Others, such as a count of words, say nothing of being right."""
    for measure in dict.fromkeys(name for each in samples for name in each.scores):
        if all(0 <= each.scores.get(measure, 0) <= 1 for each in samples):
            yield measure, [each.scores.get(measure) for each in samples]


def _alike(scores: list[dict[str, list[object]]]) -> list[dict[str, list[object]]] | None:
    """With the same main score for every log that has any. None where they share none."""
    if not (scored := list(filter(None, scores))):
        return scores
    main = next((name for name in scored[0] if all(name in each for each in scored)), None)
    return None if main is None else [each and {main: each[main]} | each for each in scores]


def _remarks(name: str, samples: list[Sample], total: int) -> Iterator[Message]:
    if len(samples) < total:
        yield messages.only_shared_cases(name, len(samples), total)
    for status, kind in _ENDINGS.items():
        if count := sum(each.status == status for each in samples):
            yield kind(name, count)


def _shared(held: list[dict[Key, LoggedQuestion]], name: str) -> tuple[list[Key], list[Message]]:
    """The cases that every log holds, and notes on how their prompts differ."""
    first = held[0]
    keys = sorted(set(first).intersection(*held), key=lambda key: (label_order(key[0]), key))
    if not keys:
        raise InputError(messages.nothing_in_common(name))
    others = {key: each[key] for each in held[1:] for key in keys if not first[key].same_as(each[key])}
    notes = []
    if others:
        key = next(iter(others))
        texts = first[key].text, others[key].text
        if len(others) == len(keys):
            raise InputError(messages.different_questions(name, key[0], texts))
        notes.append(messages.differing_cases_left_out(len(others), key[0], texts))
    keys = [key for key in keys if key not in others]
    if worded := sum(
        any(
            (e[key].text, e[key].sample.earlier) != (first[key].text, first[key].sample.earlier) for e in held
        )
        for key in keys
    ):
        notes.append(messages.worded_differently(worded))
    return keys, notes


def read_logs(paths: list[Path], name: str, wanted: str | None) -> Table:
    every = list(map(_read, paths))
    logs = _of_one_task(every, wanted, name)
    for log in logs:
        if odd := next((each for each in log.samples if each.problem), None):
            raise InputError(messages.cannot_be_marked(log.model, log.task, odd.id, odd.problem))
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
    notes = [messages.logs_read(logs[0].tool, logs[0].task), *differences]
    models, seen = [], Counter(list(columns))
    scores = _alike([dict(_scores([found[key].sample for key in keys])) for found in held])
    notes += [] if scores else [messages.scored_differently()]
    for log, found, own in zip(logs, held, scores or [{} for _ in logs], strict=True):
        seen[log.model] += 1
        models.append(model := log.model + f" ({seen[log.model]})" * (seen[log.model] > 1))
        samples = [found[key].sample for key in keys]
        columns[model] = [each.reply or None for each in samples]
        if any(each.status for each in samples):
            columns[endings_column(model)] = [each.status for each in samples]
        columns |= {score_column(model, measure): values for measure, values in own.items()}
        notes += [*log.notes, *_remarks(model, samples, len(found))]
    frame = pd.DataFrame(columns)
    task = TEXT_ANSWER
    if "expected" in frame:
        task = CHOICE if "options" in frame else written_task(frame["expected"])
    tasks = tuple(dict.fromkeys(log.task for log in every))
    return replace(
        from_frame(frame, name),
        notes=tuple(dict.fromkeys(notes)),
        sheets=tasks if len(tasks) > 1 else (),
        logged=Logged(task.name, tuple(models)),
    )
