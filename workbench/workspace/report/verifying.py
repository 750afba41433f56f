"""Checking a report against the study that it claims to come from."""

import hashlib
import io
import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.domain.errors import InputError
from workbench.domain.run import Run
from workbench.domain.setup import Setup
from workbench.domain.wording import counted, listed, quoted
from workbench.findings.criterion_text import day
from workbench.report import pdf
from workbench.report.spreadsheet import as_csv
from workbench.results.evaluation import Evaluation
from workbench.results.results_table import COLUMNS, results_table
from workbench.workspace import effective_setup
from workbench.workspace.results import history
from workbench.workspace.study import Study

_FORMAT = 1
_KEYS, _NUMBERS = list(COLUMNS[:7]), ["value", "low", "high", "p", "n"]
_MOST_NAMED = 20


@dataclass(frozen=True)
class Verification:
    verified: bool
    lines: tuple[str, ...]


def fingerprints(evaluation: Evaluation) -> dict[str, Any]:
    """`of` is what a study must match. The rest helps a reader, and to find the run."""
    setup, found = evaluation.setup, {}
    assert setup.cases
    found["the cases"] = setup.review.reduced_from or setup.cases.fingerprint
    for spec in setup.models:
        found[f"the model {quoted(spec.name)}"] = spec.fingerprint or (
            "saved answers" if spec.saved else "none"
        )
    demands = sorted(each.demand.model_dump_json(exclude_defaults=True) for each in setup.review.standing)
    found["the criteria"] = hashlib.sha256(json.dumps(demands).encode()).hexdigest()
    return {
        "format": _FORMAT,
        "run": evaluation.run.finished.isoformat(),
        "versions": evaluation.run.versions,
        "files": {table.name: table.file_hash for table in (setup.cases, setup.training) if table},
        "of": found,
    }


def _table(text: str) -> pd.DataFrame:
    numbers = {name: [""] for name in ("strength", *_NUMBERS)}
    kinds = dict.fromkeys(COLUMNS, str) | dict.fromkeys(numbers, float)
    table = pd.read_csv(io.StringIO(text), dtype=kinds, keep_default_na=False, na_values=numbers)[
        list(COLUMNS)
    ]
    return table.assign(repeat=table.groupby(_KEYS).cumcount())


def _named(row: Any) -> str:
    parts = [f"{row.metric} of {row.model}", f"minus {row.versus}" * bool(row.versus)]
    parts += [f"where {row.group_by} is {row.group}" * bool(row.group_by)]
    return " ".join(
        filter(None, (*parts, f"under {row.scenario} at {row.strength:g}" * (row.scenario != "as-supplied")))
    )


def _figures(printed: pd.DataFrame, evaluation: Evaluation) -> list[str]:
    own = _table(as_csv(results_table(evaluation)))
    # A later release may add measures, which an older report cannot be blamed for lacking.
    both = printed.merge(
        own[own.metric.isin(printed.metric)],
        "outer",
        [*_KEYS, "repeat"],
        suffixes=("", "_study"),
        indicator="side",
    )
    wrong = {
        name: ~np.isclose(both[name], both[f"{name}_study"], rtol=1e-7, atol=1e-10, equal_nan=True)
        for name in _NUMBERS
    }
    wrong["verdict"] = (both.verdict != both.verdict_study).to_numpy()
    lines = []
    for place in np.flatnonzero(np.logical_or.reduce([*wrong.values(), both.side != "both"])):
        row = both.iloc[place]
        if row.side != "both":
            lines.append(f"{_named(row)} is only in the {'report' if row.side == 'left_only' else 'study'}.")
            continue
        name = next(name for name, differs in wrong.items() if differs[place])
        sides = [
            (row[each] or "none")
            if name == "verdict"
            else "undefined"
            if np.isnan(row[each])
            else f"{row[each]:.9g}"
            for each in (name, f"{name}_study")
        ]
        lines.append(f"{_named(row)}: {name} is {sides[0]} in the report, but {sides[1]} in the study.")
    return sorted(lines, key=lambda line: "only in the" in line)


def _prints(printed: dict[str, str], evaluation: Evaluation) -> list[str]:
    own = fingerprints(evaluation)["of"]
    return [
        f"The fingerprint of {name} differs."
        if name in own and name in printed
        else f"Only the {'study' if name in own else 'report'} has {name}."
        for name in {**printed, **own}
        if printed.get(name) != own.get(name)
    ]


def _readings(study: Study, place: int) -> Iterator[tuple[Run, Setup]]:
    """A cut-off or group that was chosen after a run is recorded only with the next."""
    for setup in (study.runs[place].setup, study.runs[place + 1].setup, study.setup):
        run = effective_setup.renamed(study.runs[place], setup)
        yield run, effective_setup.effective_setup(run, setup)
        yield run, history.as_now(run, setup).but(review=setup.review, impact_limit=setup.impact_limit)


def _candidates(study: Study, finished: str) -> Iterator[Evaluation]:
    """The report's own run if the study has been run since, and then the results as they stand."""
    seen: list[Setup] = []
    for place in (n for n, run in enumerate(study.runs[:-1]) if run.finished.isoformat() == finished):
        panels = (each for each in study.file.panels()[::-1] if each.rubric.measured)
        records = list(map(study.file.record_of, panels))
        for run, setup in _readings(study, place):
            if setup in seen:
                continue
            seen.append(setup)
            for record in records or (None,):
                with suppress(InputError):  # Later settings need not fit that run's cases.
                    yield study.with_scores(history.evaluation_of(study, run, setup), record, study.judges)
    yield study.evaluation()


def _added(printed: pd.DataFrame, evaluation: Evaluation) -> list[str]:
    titles = [each.metric().words.title for each in evaluation.extras if each.name not in set(printed.metric)]
    return [f"The study now also has scores that the report lacks: {listed(titles)}."] * bool(titles)


def _read(path: Path) -> tuple[pd.DataFrame, dict[str, Any], list[str]] | None:
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"The report {quoted(path)} cannot be read: {error.strerror}.") from error
    try:
        attached, pages = pdf.attachments(data), pdf.page_digests(data)
    except Exception as error:
        raise InputError(f"{quoted(path.name)} is not a PDF, or is damaged or locked.") from error
    try:
        prints = json.loads(attached[pdf.FINGERPRINTS])
        if prints["format"] > _FORMAT:
            raise InputError(
                f"{quoted(path.name)} was written by a newer Evaluation Workbench. Update the program."
            )
        return (
            _table(attached[pdf.RESULTS].decode()),
            {"run": prints["run"], "of": dict(prints["of"]), "pages": list(prints["pages"])},
            pages,
        )
    except (KeyError, TypeError, ValueError):
        return None


def verify(path: Path, study: Study) -> Verification:
    if (read := _read(path)) is None or read[0].empty:
        return Verification(
            False,
            (
                f"{quoted(path.name)} does not hold the results and fingerprints that a report is "
                "exported with.",
            ),
        )
    if not study.runs:
        return Verification(False, ("The study has not been run, so it has no results.",))
    table, prints, pages = read
    altered = [
        str(number)
        for number, pair in enumerate(zip(pages, prints["pages"], strict=False), start=1)
        if pair[0] != pair[1]
    ]
    damage = [f"Page {listed(altered)} of the report is not as it was exported."] * bool(altered)
    damage += [
        f"The report has {counted(len(pages), 'page')}, but was exported with {len(prints['pages'])}."
    ] * (len(pages) != len(prints["pages"]))
    tried = []
    for evaluation in _candidates(study, prints["run"]):
        tried.append((_prints(prints["of"], evaluation), _figures(table, evaluation)))
        if not (damage or any(tried[-1])):
            text = (
                f"All {counted(len(table), 'figure')} and the fingerprints match the run of "
                f"{day(evaluation.run.finished)}, and no page was altered."
            )
            again = ["The study has been run again since."] * (
                evaluation.run.finished != study.runs[-1].finished
            )
            return Verification(True, (text, *again, *_added(table, evaluation)))
    marks, figures = min(tried, key=lambda found: sum(map(len, found)))
    rest = [f"{len(figures) - _MOST_NAMED:,} more figures differ."] * (len(figures) > _MOST_NAMED)
    return Verification(False, (*damage, *marks, *figures[:_MOST_NAMED], *rest))
