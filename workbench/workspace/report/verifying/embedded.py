"""What a report carries so that it can be verified: its results table, and its fingerprints."""

import hashlib
import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import Field

from workbench.domain.errors import InputError
from workbench.domain.frozen import Frozen
from workbench.report import pdf
from workbench.results.evaluation import Evaluation
from workbench.storage.messages import system_refused
from workbench.workspace.report.verifying import messages
from workbench.workspace.report.verifying.differences import read_results
from workbench.workspace.report.verifying.method_changes import METHOD_CHANGES

FORMAT = 2


class Fingerprints(Frozen):
    format: int
    run: str
    """When it finished."""
    versions: dict[str, str]
    files: dict[str, str]
    of: dict[str, str]
    """What a study must match. The versions and files only help a reader."""
    pages: tuple[str, ...] = ()
    results: str = ""
    """Of the attached table, so that an edit shows even in a figure whose method is corrected later."""
    method_changes: int = Field(default=0, ge=0)
    """How many of `METHOD_CHANGES` had been made."""
    pooled: bool = False
    """Its table pools groups of under five people."""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def subjects(evaluation: Evaluation) -> dict[str, str]:
    """The fingerprints of the cases, the models and the criteria. The keys are part of the format."""
    setup = evaluation.setup
    assert setup.cases
    found = {"the cases": setup.review.reduced_from or setup.cases.fingerprint}
    for spec in setup.models:
        found[f"the model “{spec.name}”"] = spec.fingerprint or ("saved answers" if spec.saved else "none")
    demands = sorted(each.demand.model_dump_json(exclude_defaults=True) for each in setup.review.standing)
    return found | {"the criteria": _digest(json.dumps(demands))}


def fingerprints(evaluation: Evaluation, results: str) -> dict[str, Any]:
    """To attach to a report beside `results`, its table as CSV. Typesetting fills in the pages."""
    setup = evaluation.setup
    return Fingerprints(
        format=FORMAT,
        run=evaluation.run.finished.isoformat(),
        versions=evaluation.run.versions,
        files={
            use: ref.file_hash for use, ref in (("cases", setup.cases), ("training", setup.training)) if ref
        },
        of=subjects(evaluation),
        results=_digest(results),
        method_changes=len(METHOD_CHANGES),
        pooled=setup.review.pooled,
    ).model_dump()


@dataclass(frozen=True, eq=False)
class Embedded:
    results: pd.DataFrame
    prints: Fingerprints
    pages: list[str]
    """The digests of the pages as they are now."""
    results_altered: bool


def read_embedded(path: Path) -> Embedded | None:
    """None for a PDF that lacks either attachment."""
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(messages.report_unreadable(path, system_refused(error.strerror))) from error
    try:
        attached, pages = pdf.attachments(data), pdf.page_digests(data)
    except Exception as error:
        raise InputError(messages.not_a_pdf(path.name)) from error
    try:
        found = json.loads(attached[pdf.FINGERPRINTS])
        if found["format"] > FORMAT or found.get("method_changes", 0) > len(METHOD_CHANGES):
            raise InputError(messages.newer_report(path.name))
        prints, text = Fingerprints.model_validate(found), attached[pdf.RESULTS].decode()
        results = read_results(text)
    except (KeyError, TypeError, ValueError):
        return None
    return (
        Embedded(results, prints, pages, prints.results not in ("", _digest(text))) if len(results) else None
    )
