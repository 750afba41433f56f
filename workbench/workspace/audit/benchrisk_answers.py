"""Answers to the BenchRisk questions, and the files in which they and the user's own risks travel."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import ValidationError

from workbench.analysis.audit.benchrisk_catalogue import catalogue
from workbench.domain.audit import OwnMode
from workbench.domain.errors import InputError, Question
from workbench.domain.frozen import Frozen
from workbench.domain.labels import label_key
from workbench.domain.message import Message
from workbench.domain.setup import Setup
from workbench.domain.table import ReadOptions
from workbench.intake.reading import read_table
from workbench.report.spreadsheet import as_csv
from workbench.scenarios.messages import unreadable_file
from workbench.storage.writing import write_bytes
from workbench.workspace.audit import messages

_MOST_BYTES = 2_000_000
_ADOPTED = {"1": True, "y": True, "0": False, "n": False}


def with_audit(setup: Setup, **changes: Any) -> Setup:
    """New settings, with those fields of the audit's changed."""
    return setup.but(audit=setup.audit.but(**changes))


def with_answers(setup: Setup, answers: Mapping[int, bool | None]) -> Setup:
    """None takes an answer back."""
    merged = {**setup.audit.answers, **answers}
    return with_audit(setup, answers={n: merged[n] for n in sorted(merged) if merged[n] is not None})


def only_a_header(path: Path) -> bool:
    """A list of nothing adopted is a fair answer, though no table of cases may be empty."""
    try:
        lines = path.read_text(encoding="utf-8-sig").strip().splitlines()
    except (OSError, ValueError):
        return False
    return len(lines) == 1 and "mitigation" in (
        name.strip(' "') for name in re.split(r"[,;\t]", lines[0].lower())
    )


def read_answers(path: Path) -> tuple[dict[int, bool], list[Message]]:
    """The answers in a table, and any cautions. Without a column `adopted`, each number listed is a yes."""
    if only_a_header(path):
        return {}, []
    try:
        frame = read_table(path, ReadOptions(header=True)).frame
    except Question as question:
        raise InputError(messages.needs_plain_csv(question.message)) from None
    frame = frame.set_axis([name.strip().lower() for name in frame.columns], axis=1)
    if list(frame.columns).count("mitigation") != 1:
        raise InputError(messages.no_mitigation_column(path.name, list(frame.columns)))
    frame = frame[frame["mitigation"].notna()]
    known, keys = {str(number) for number in catalogue().numbers}, list(map(label_key, frame["mitigation"]))
    if unknown := [key for key in dict.fromkeys(keys) if key not in known]:
        raise InputError(messages.unknown_mitigations(path.name, unknown, max(catalogue().numbers)))
    said = frame["adopted"] if "adopted" in frame.columns else ["yes"] * len(frame)
    answers: dict[int, bool] = {}
    for key, word in zip(keys, said, strict=True):
        if pd.isna(word):
            continue
        if (key_said := label_key(word)) not in _ADOPTED:
            raise InputError(messages.adoption_unclear(path.name, str(word)))
        if answers.setdefault(int(key), _ADOPTED[key_said]) != _ADOPTED[key_said]:
            raise InputError(messages.adoption_contradicted(path.name, int(key)))
    several = "benchmark" in frame.columns and frame["benchmark"].nunique() > 1
    return answers, [messages.several_benchmarks(path.name)] * several


def write_answers(path: Path, answers: Mapping[int, bool]) -> None:
    """Every mitigation, so that the rest can be filled in by someone else."""
    words = {True: "yes", False: "no", None: ""}
    rows = sorted(
        (each.number, words[answers.get(each.number)], each.question, mode.description)
        for mode in catalogue().modes
        for each in mode.mitigations
    )
    table = pd.DataFrame(rows, columns=["mitigation", "adopted", "question", "failure_mode"])
    write_bytes(path, as_csv(table).encode("utf-8-sig"))


class _SharedModes(Frozen):
    format: Literal["workbench failure modes"] = "workbench failure modes"
    version: Literal[1] = 1
    modes: tuple[OwnMode, ...]


def unanswered(mode: OwnMode) -> OwnMode:
    """The mode without this study's answers, as it is shared."""
    return mode.but(safeguards=tuple(each.but(adopted=None) for each in mode.safeguards))


def write_own_modes(path: Path, modes: Iterable[OwnMode]) -> None:
    """Without the answers, which are about this study only."""
    shared = _SharedModes(modes=tuple(map(unanswered, modes)))
    write_bytes(path, shared.model_dump_json(indent=2, exclude_none=True).encode())


def read_own_modes(path: Path) -> tuple[OwnMode, ...]:
    """The failure modes in a file that `write_own_modes` wrote."""
    try:
        with path.open("rb") as file:
            found = json.loads(file.read(_MOST_BYTES))
    except OSError as error:
        raise InputError(unreadable_file(path.name, error.strerror)) from error
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict) or found.get("format") != _SharedModes(modes=()).format:
        raise InputError(messages.not_failure_modes(path.name))
    if isinstance(version := found.get("version"), int) and version > 1:
        raise InputError(messages.newer_failure_modes(path.name, version))
    try:
        return tuple(map(unanswered, _SharedModes.model_validate(found).modes))
    except ValidationError as error:
        first = error.errors()[0]
        place = " › ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        raise InputError(messages.faulty_failure_modes(path.name, place, first["msg"])) from None


def with_own_modes(setup: Setup, modes: Sequence[OwnMode]) -> Setup:
    """A mode that the study has already keeps its answers."""
    known = set(map(unanswered, setup.audit.own_modes))
    new = (mode for mode in dict.fromkeys(modes) if unanswered(mode) not in known)
    return with_audit(setup, own_modes=(*setup.audit.own_modes, *new))


def with_own_mode(setup: Setup, place: int, mode: OwnMode | None) -> Setup:
    """Replaces the mode in that place, or removes it."""
    modes = setup.audit.own_modes
    return with_audit(setup, own_modes=(*modes[:place], *([mode] if mode else []), *modes[place + 1 :]))


def with_own_answer(setup: Setup, place: int, safeguard: int, adopted: bool | None) -> Setup:
    """Says whether a safeguard of the mode in that place is adopted. None takes the answer back."""
    mode = setup.audit.own_modes[place]
    changed = (
        each.but(adopted=adopted) if n == safeguard else each for n, each in enumerate(mode.safeguards)
    )
    return with_own_mode(setup, place, mode.but(safeguards=tuple(changed)))
