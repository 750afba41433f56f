"""What `verify` says."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from workbench.domain.message import Message, Private, caution, good, note, problem
from workbench.domain.run import AS_SUPPLIED
from workbench.domain.wording import counted, day, listed, quoted
from workbench.workspace.report.verifying.differences import Cell
from workbench.workspace.report.verifying.method_changes import Figure


@good
def verified() -> str:
    return "Verified."


@problem
def not_verified() -> str:
    return "Not verified: the report differs from the study."


@problem
def report_unreadable(path: Private[Path], cause: Message) -> str:
    return f"The report {f'{quoted(path)} ' if path else ''}cannot be read: {cause}."


@problem
def not_a_pdf(name: str) -> str:
    return f"{quoted(name)} is not a PDF, or is damaged or locked."


@problem
def newer_report(name: str) -> str:
    return f"{quoted(name)} was written by a newer Evaluation Workbench. Update the program."


@problem
def nothing_attached(name: str) -> str:
    return f"{quoted(name)} does not hold the results and fingerprints that a report is exported with."


@problem
def not_run() -> str:
    return "The study has not been run, so it has no results."


@problem
def pages_altered(pages: Sequence[int]) -> str:
    return f"Page {listed(map(str, pages))} of the report is not as it was exported."


@problem
def page_count(now: int, exported: int) -> str:
    return f"The report has {counted(now, 'page')}, but was exported with {exported}."


@problem
def results_altered() -> str:
    return "The results table attached to the report is not as it was exported."


@problem
def fingerprint_differs(subject: str) -> str:
    return f"The fingerprint of {subject} differs."


@problem
def one_sided_subject(subject: str, in_study: bool) -> str:
    return f"Only the {'study' if in_study else 'report'} has {subject}."


def _named(figure: Figure) -> str:
    return (
        f"{figure.metric} of {figure.model}"
        + f" minus {figure.versus}" * bool(figure.versus)
        + f" where {figure.group_by} is {figure.group}" * bool(figure.group_by)
        + f" under {figure.scenario} at {figure.strength:g}" * (figure.scenario != AS_SUPPLIED)
    )


def _shown(cell: Cell, digits: int) -> str:
    if isinstance(cell, str):
        return cell or "none"
    return "undefined" if math.isnan(cell) else f"{cell:.{digits}g}"


@problem
def figure_differs(figure: Figure, cells: Mapping[str, tuple[Cell, Cell]]) -> str:
    column, (printed, now) = next(iter(cells.items()))
    if column == "row":
        return f"{_named(figure)} is only in the {'report' if printed else 'study'}."
    printed, now = _shown(printed, 9), _shown(now, 9)
    return f"{_named(figure)}: {column} is {printed} in the report, but {now} in the study."


@problem
def more_figures(count: int) -> str:
    return f"{count:,} more figures differ."


@note
def other_run() -> str:
    return (
        "Methods were corrected after this report was exported. That can be allowed for only against the "
        "study that holds the report's own run, which this one does not."
    )


@good
def all_match(figures: int, finished: datetime) -> str:
    return (
        f"All {counted(figures, 'figure')} and the fingerprints match the run of {day(finished)}, and no "
        "page was altered."
    )


@caution
def match_but_for_corrections(figures: int, verdicts: int, finished: datetime) -> str:
    among = f", {verdicts:,} of them in their verdict" * bool(verdicts)
    return (
        f"The fingerprints match the run of {day(finished)}, and no page was altered. But methods have been "
        f"corrected since, and {counted(figures, 'figure')} would now differ{among}. The earlier methods are "
        "not kept, so those could not be checked; the rest match. Export the report again before you rely "
        "on it."
    )


@caution
def corrected(why: Sequence[str], figures: int, verdicts: bool) -> str:
    return f"{' '.join(why)} This changes {counted(figures, 'verdict' if verdicts else 'figure')}:"


@caution
def figure_would_differ(figure: Figure, cells: Mapping[str, tuple[Cell, Cell]]) -> str:
    if "row" in cells:
        return f"- {_named(figure)} is {'no longer' if cells['row'][0] else 'now'} given."
    parts = (f"{name} was {_shown(old, 6)}, now {_shown(new, 6)}" for name, (old, new) in cells.items())
    return f"- {_named(figure)}: {'; '.join(parts)}."


@caution
def conclusion_corrected(why: str) -> str:
    return f"A report exported now may conclude otherwise. {why}"


@note
def run_again() -> str:
    return "The study has been run again since."


@note
def further_scores(titles: Sequence[str]) -> str:
    return f"The study now also has scores that the report lacks: {listed(titles)}."
