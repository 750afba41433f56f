"""Writing a study's results to files."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.domain.errors import InputError
from workbench.domain.message import Message
from workbench.domain.review_settings import Layout
from workbench.engine.host.memory_watch import give_back
from workbench.report import outline, pdf, responses, spreadsheet
from workbench.report.overview import overview
from workbench.results.ahead import figures_ahead
from workbench.results.answers.answer_sheet import answers_table
from workbench.results.evaluation import Evaluation
from workbench.results.results_table import results_table
from workbench.storage.writing import check_not_study, write_bytes
from workbench.workspace.answers.messages import no_marked_answers, too_many_for_excel
from workbench.workspace.overwriting import check_replaceable
from workbench.workspace.report import messages
from workbench.workspace.report.pooling import has_small_groups, pooled
from workbench.workspace.report.verifying import fingerprints
from workbench.workspace.results.history import history_of, summary_of
from workbench.workspace.study import Study

_EXCEL_ROWS = 1_048_576


def _check(study: Study, path: Path) -> None:
    if path.exists() and path.samefile(study.file.path):
        raise InputError(messages.overwrites_study(path.name))
    check_not_study(path)


def _shown(study: Study) -> tuple[Evaluation, Evaluation | None]:
    """The results as a report shows them and, where it pools small groups, the same without ratings."""
    if not has_small_groups(study, evaluation := study.evaluation()):
        return evaluation, None
    shown = pooled(study, evaluation)
    return shown.evaluation, shown.unrated


def _layout(evaluation: Evaluation, changes: Mapping[str, Any] | None) -> Layout:
    return evaluation.setup.review.layout.but(**changes or {})


def _context(
    study: Study,
    layout: Mapping[str, Any] | None = None,
    shown: tuple[Evaluation, Evaluation | None] | None = None,
) -> outline.ReportContext:
    (evaluation, unrated), stale = shown or _shown(study), study.out_of_date
    chosen, past = _layout(evaluation, layout), history_of(study, latest=unrated)
    return outline.ReportContext(
        evaluation, summary_of(study, evaluation, past), past, study.selection, stale, chosen
    )


def report_pages(study: Study, pixels_per_inch: float) -> list[bytes]:
    """Each page of the report as a picture, for the preview."""
    return pdf.as_pictures(outline.report(_context(study)), pixels_per_inch)


def findings_log(study: Study) -> list[responses.Logged]:
    """The findings that the reviewer can answer, as the window words them."""
    evaluation, summary = study.evaluation(), summary_of(study)
    return responses.log(evaluation.setup.review, summary, overview(evaluation, summary))


def save_report(study: Study, path: Path, layout: Mapping[str, Any] | None = None) -> tuple[Message, ...]:
    """As PDF or, by its suffix, Word. `layout` overrules the study's own. Returns any warnings."""
    _check(study, path)
    if path.suffix.lower() == ".docx":
        from workbench.report.word import as_word  # Slow to import, and seldom needed.

        write_bytes(path, as_word(outline.report(_context(study, layout))))
        return ()
    while True:
        shown = _shown(study)
        also = give_back, *outline.slow_parts(shown[0], _layout(shown[0], layout))
        with figures_ahead(shown[0], also=also):
            document = outline.report(context := _context(study, layout, shown))
            give_back()
        table = _figures(study, context.evaluation)
        # Otherwise a setting changed meanwhile, and they might disagree.
        if (context.evaluation.unpooled or context.evaluation) is study.evaluation():
            break
    results = spreadsheet.for_people(spreadsheet.as_csv(table))
    give_back()
    made = pdf.as_pdf(document, results, fingerprints(context.evaluation, results))
    write_bytes(path, made.data)
    return made.warnings


def figures_of(study: Study, check: Callable[[], None] = lambda: None) -> pd.DataFrame:
    """The reviewer's own table, which pools no group."""
    with figures_ahead(evaluation := study.evaluation(), check):
        pass
    return _figures(study, evaluation, check)


def _figures(study: Study, evaluation: Evaluation, check: Callable[[], None] = lambda: None) -> pd.DataFrame:
    """Every row says so if it is out of date or from a quick check, since rows get copied out alone."""
    table = results_table(evaluation, check)
    warnings = [messages.out_of_date()] * study.out_of_date
    warnings += [messages.quick_check()] * bool(evaluation.run.sampled_from)
    return table.assign(note=(table.note + " " + " ".join(warnings)).str.strip())


def save_results(
    study: Study, path: Path, check: Callable[[], None] = lambda: None, *, for_programs: bool = False
) -> None:
    """Writes the results table, as Excel or CSV by the file's suffix.

    To a program that reads plain UTF-8, a byte-order mark would be part of the first column's name.
    """
    _check(study, path)
    table = figures_of(study, check)
    if for_programs and path.suffix.lower() != ".xlsx":
        write_bytes(path, spreadsheet.as_csv(table).encode())
    else:
        _save_table(table, path)


def save_answers(study: Study, path: Path, check: Callable[[], None] = lambda: None) -> None:
    """Writes every answer with its mark, likewise."""
    _check(study, path)
    evaluation = study.evaluation()
    if evaluation.task.numeric and not evaluation.setup.probes:
        raise InputError(no_marked_answers())
    _save_table(answers_table(evaluation, check), path)


def _save_table(table: pd.DataFrame, path: Path) -> None:
    if path.suffix.lower() == ".xlsx" and len(table) >= _EXCEL_ROWS:
        raise InputError(too_many_for_excel(len(table)))
    write_bytes(path, spreadsheet.as_file(table, path.suffix))


def save_copy(study: Study, path: Path, *, overwrite: bool = False) -> None:
    """Copies the study to that path, unless it is there already. Work that is only there is not replaced."""
    if not (path.exists() and path.samefile(study.file.path)):
        check_replaceable(path, study.file, overwrite=overwrite)
        study.file.copy_to(path)
