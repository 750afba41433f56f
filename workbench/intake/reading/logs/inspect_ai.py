"""The logs of Inspect, as .eval archives or JSON."""

import io
import json
import re
import struct
import zipfile
from pathlib import Path
from typing import Any

import pyarrow as pa

from workbench.domain.language.conversation import Status
from workbench.domain.language.logged_scores import as_graded
from workbench.domain.message import NO_MESSAGE
from workbench.domain.wording import without_folder
from workbench.intake.reading import file_format, limits
from workbench.intake.reading.logs.record import Log, Sample
from workbench.intake.reading.messages import logs as messages

_ZSTANDARD = 93
_MARKS = {"C": 1.0, "I": 0.0, "P": 0.5, "N": 0.0, "yes": 1.0, "no": 0.0, "true": 1.0, "false": 0.0}
_ENDINGS: dict[str, Status] = {
    "max_tokens": "cut off",
    "model_length": "cut off",
    "content_filter": "refused",
}


def is_log(path: Path, start: bytes) -> bool:
    opening = rb'\s*\{\s*"version"\s*:\s*\d+\s*,\s*"status"\s*:\s*"\w+"\s*,\s*"eval"'
    return path.suffix == ".eval" or bool(re.match(opening, start))


def _from_archive(data: bytes) -> dict[str, Any]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_size(sum(each.file_size for each in archive.infolist()))

    def read(name: str) -> Any:
        entry = archive.getinfo(name)
        if entry.compress_type != _ZSTANDARD:
            return json.loads(archive.read(entry))
        # Python's own zipfile reads this method only from version 3.14.
        start = entry.header_offset + 30 + sum(struct.unpack_from("<HH", data, entry.header_offset + 26))
        packed = data[start : start + entry.compress_size]
        return json.loads(pa.decompress(packed, entry.file_size, "zstd", asbytes=True))

    names = list(dict.fromkeys(archive.namelist()))
    header = read("header.json" if "header.json" in names else "_journal/start.json")
    return {**header, "samples": [read(name) for name in names if re.fullmatch(r"samples/.+\.json", name)]}


def _graders(whole: dict[str, Any]) -> set[str]:
    """The scorers that were given a model, kept its words, or were seen to ask one."""
    found = {
        scorer["name"]
        for scorer in whole["eval"].get("scorers") or ()
        if any("model" in option and value for option, value in (scorer.get("options") or {}).items())
    }
    for record in whole.get("samples") or ():
        scores = record.get("scores") or {}
        found |= {name for name, score in scores.items() if "grading" in (score.get("metadata") or {})}
        scoring = None
        for event in record.get("events") or ():
            if event.get("type") == "scorer" and event.get("action") != "end":
                scoring = event.get("name")
            elif event.get("event") == "model" and scoring:
                found.add(scoring)
    return found


def _scores(scorers: dict[str, Any], graders: set[str]) -> dict[str, float]:
    """A scorer gives one value, or several by name."""
    values: dict[str, Any] = {}
    for name, score in scorers.items():
        own = value if isinstance(value := score.get("value"), dict) else {name: value}
        values |= {as_graded(part) if name in graders else part: each for part, each in own.items()}
    read = {name: _MARKS.get(str(value), value) for name, value in values.items()}
    return {name: float(value) for name, value in read.items() if isinstance(value, int | float)}


def _sample(record: dict[str, Any], graders: set[str]) -> Sample:
    def text(content: Any) -> str:
        if isinstance(content, list):
            return "\n".join(text(part["text"]) for part in content if part.get("type") == "text")
        attached = record.get("attachments") or {}
        return str(attached.get(str(content).removeprefix("attachment://"), content or ""))

    given = record["input"]
    if isinstance(given, str):
        opening = [each for each in (record.get("messages") or [])[:1] if each["role"] == "system"]
        given = [*opening, {"role": "user", "content": given}]
    *earlier, last = [
        {"role": m["role"], "content": text(m["content"])} for m in given if m["role"] != "tool"
    ]
    choice: Any = next(iter((record.get("output") or {}).get("choices") or ()), {})
    target = record.get("target") or ""
    target = target[0] if isinstance(target, list) and len(target) == 1 else target
    return Sample(
        str(record["id"]),
        last["content"],
        json.dumps(target, ensure_ascii=False) if isinstance(target, list) else str(target).strip(),
        text(choice.get("message", {}).get("content")),
        repeat=int(record.get("epoch", 1)),
        options=tuple(map(str, record.get("choices") or ())),
        earlier=tuple(earlier),
        scores=_scores(record.get("scores") or {}, graders),
        status="failed" if record.get("error") and not choice else _ENDINGS.get(choice.get("stop_reason")),
        details=record.get("metadata") or {},
        problem=messages.several_right()
        if record.get("choices") and isinstance(target, list)
        else NO_MESSAGE,
    )


def read_log(path: Path) -> Log:
    data = file_format.load(path)[0]
    whole = _from_archive(data) if data.startswith(b"PK") else json.loads(data)
    status, notes = whole.get("status", "started"), []
    if status != "success":
        notes.append(messages.unfinished_run(path.name, status))
    graders = _graders(whole)
    samples = [_sample(each, graders) for each in whole.get("samples") or ()]
    model = without_folder(str(whole["eval"]["model"]))
    return Log("Inspect", str(whole["eval"]["task"]), model, samples, tuple(notes))
