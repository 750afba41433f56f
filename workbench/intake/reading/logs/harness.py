"""The logs that lm-evaluation-harness writes with --log_samples."""

import json
import re
from pathlib import Path
from typing import Any

from workbench.domain.language.conversation import Conversation
from workbench.domain.language.prompts import as_list
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.wording import without_folder
from workbench.intake.reading import file_format
from workbench.intake.reading.logs.record import Log, Sample
from workbench.intake.reading.messages import logs as messages

_NAME = re.compile(r"samples_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[\d.-]+)")


def is_samples(start: bytes) -> bool:
    return bool(re.match(rb'\s*\{\s*"doc_id"\s*:[^{]*"doc"\s*:', start))


def is_totals(path: Path, start: bytes) -> bool:
    return path.name.startswith("results_") and bool(re.match(rb'\s*\{\s*"results"\s*:\s*\{', start))


def samples_beside(totals: Path) -> list[Path]:
    time = totals.stem.removeprefix("results_")
    return sorted(each for each in totals.parent.glob("samples_*.jsonl") if each.stem.endswith(time))


def _messages(given: Any) -> list[dict[str, str]]:
    """A chat is logged as JSON inside a text, and that sometimes inside a list."""
    text = str(given[0] if isinstance(given, list) else given)
    found: list[Any] = as_list(text) or []
    if found and all(isinstance(each, dict) and {"role", "content"} <= set(each) for each in found):
        return [{"role": each["role"], "content": str(each["content"])} for each in found]
    return [{"role": "user", "content": text}]


def _problem(record: dict[str, Any], options: tuple[str, ...], expected: str, chosen: int) -> Message:
    """A task may keep its key elsewhere and log a placeholder as the target, as TruthfulQA's mc2 does."""
    keys = (
        each["labels"]
        for each in record["doc"].values()
        if isinstance(each, dict) and isinstance(each.get("labels"), list)
        if tuple(str(option).strip() for option in each.get("choices", options)) == options
    )
    if any(len(key) == len(options) and key.count(1) > 1 for key in keys):
        return messages.several_right()
    if expected not in options and len(as_list(expected) or ()) > 1:
        return messages.several_right()
    own = record.get("acc", record.get("mc2"))
    # Two options may have the same words, and the log then counts only one of them as right.
    known = expected in options and options.count(expected) == 1
    if isinstance(own, int | float) and (0 < own < 1 or (known and own != (options[chosen] == expected))):
        return messages.placeholder_target(own)
    return NO_MESSAGE


def _sample(record: dict[str, Any], counts_options: bool) -> Sample:
    given = record["arguments"]
    requests = [list(each.values()) for each in given.values()] if isinstance(given, dict) else given
    target = record["target"]
    options: tuple[str, ...] = ()
    expected = json.dumps(target) if isinstance(target, list) else str(target).strip()
    reply = record["resps"][0][0]
    problem = NO_MESSAGE
    if "acc_mutual_info" in record:  # Each option was measured again, without the question.
        requests = requests[: len(requests) // 2]
    *earlier, last = _messages(requests[0][0])
    if len(requests) > 1 and not isinstance(reply, str):
        # Each option's likelihood was measured, and the likeliest is the answer.
        if len({str(each[1]) for each in requests}) == 1:  # The options are the openings, as in WinoGrande.
            options, last = (
                tuple(f"{each[0]}{each[1]}" for each in requests),
                {"content": "Which is likelier?"},
            )
            expected = str(record["doc"].get("answer", ""))
            expected = str(int(expected) - 1) if expected in ("1", "2") else ""
        else:
            options = tuple(str(each[1]).strip() for each in requests)
        labels, chances = (
            Conversation("", options).option_labels,
            [float(each[0][0]) for each in record["resps"][: len(requests)]],
        )
        reply = labels[chosen := chances.index(max(chances))]
        if counts_options and expected.isdecimal():
            expected = options[int(expected)]
        problem = _problem(record, options, expected, chosen)
    elif not isinstance(reply, str):
        raise TypeError("it holds likelihoods of texts, and no answers")
    names = record.get("metrics", ("exact_match", "acc", "acc_norm"))
    return Sample(
        str(record["doc_id"]),
        last["content"],
        expected,
        reply,
        options=options,
        earlier=tuple(earlier),
        scores={name: float(record[name]) for name in names if isinstance(record.get(name), int | float)},
        details=record["doc"],
        fields=record["doc"],
        problem=problem,
    )


def _samples(records: list[dict[str, Any]]) -> list[Sample]:
    """A target such as 2 is an option's place, unless the whole log shows that it is the option's text."""
    readings = [[_sample(each, False) for each in records]]
    if not all(each.expected in each.options for each in readings[0]):
        readings = []
    if not readings or all(int(e.expected) < len(e.options) for e in readings[0] if e.expected.isdecimal()):
        readings.insert(0, [_sample(each, True) for each in records])
    return min(readings, key=lambda samples: sum(bool(each.problem) for each in samples))


def read_log(path: Path) -> Log:
    records = [json.loads(line) for line in file_format.load(path)[0].split(b"\n") if line.strip()]
    # Each case is logged once for every way of extracting its answer.
    way = records[0].get("filter")
    named, model = _NAME.fullmatch(path.stem), "model"
    if named and (totals := path.with_name(f"results_{named['time']}.json")).is_file():
        model = json.loads(file_format.load(totals)[0]).get("model_name") or model
    notes = () if way in (None, "none") else (messages.scores_of_filter(way),)
    samples = _samples([each for each in records if each.get("filter") == way])
    model = without_folder(str(model))
    return Log("lm-evaluation-harness", named["task"] if named else path.stem, model, samples, notes)
