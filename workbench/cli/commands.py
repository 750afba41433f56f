"""The commands that run without a window."""

import sys
import tempfile
from argparse import Namespace
from contextlib import AbstractContextManager
from datetime import date
from pathlib import Path

from workbench.cli import messages
from workbench.cli.evaluate_options import (
    assumptions_in,
    fill_from,
    ratings_from,
    read_other,
    renamed_in,
)
from workbench.cli.read_ahead import reading_from
from workbench.cli.terminal import ProgressLine, summary_text, tell, write_out
from workbench.domain import assumptions
from workbench.domain.errors import InputError
from workbench.domain.message import Message
from workbench.engine.host.protocol import StopSignal
from workbench.engine.parallel import worker_pool
from workbench.engine.parallel.worker_pool import WorkerPool
from workbench.findings import limitations
from workbench.findings.history import overdue
from workbench.findings.verdict import unmet
from workbench.paths import resolved
from workbench.report.outline import TABLES
from workbench.report.spreadsheet import as_csv
from workbench.results.criteria.verdicts import all_met
from workbench.results.set_scoring import NoResult
from workbench.storage.scratch_file import ScratchFile
from workbench.storage.writing import check_not_study, check_writable
from workbench.tasks import task_for
from workbench.workspace import overwriting, running
from workbench.workspace.cases import next_file
from workbench.workspace.cases.assumed_keys import check_after_run, check_assumed
from workbench.workspace.cases.edit_assumptions import check_percent_names, open_about_cases, with_counts
from workbench.workspace.criteria.edit_criteria import needs_costs
from workbench.workspace.messages import is_overwrite_refusal
from workbench.workspace.models import edit_models, hosted_watch
from workbench.workspace.rating.import_file import import_file
from workbench.workspace.report import exporting
from workbench.workspace.results import history
from workbench.workspace.start import review_templates, samples, template_messages
from workbench.workspace.study import Study


def start(options: Namespace) -> int:
    _check_outputs(options)
    if options.command == "export":
        with Study.open(options.source, writable=False) as study:
            if options.study and not _is_at(study, options.study):
                _check_replaceable(study, options)
            return _finish(study, options, ran=False)
    with (
        tempfile.TemporaryDirectory(prefix="workbench-") as folder,
        _study(options, Path(folder) / "new.study") as study,
        _pool(study, options) as pool,
    ):
        rated = ratings_from(options)
        assumed = {} if options.command == "demo" else assumptions_in(options, None)
        if options.command == "demo":
            study.opener.worker.start()  # It gets ready while the sample's models are trained.
            samples.fill_sample(study, options.name or samples.DEFAULT)
        elif options.command == "evaluate":
            fill_from(study, options)
            check_assumed(study.setup, assumed)
        else:
            _assume(study, options)
            if options.cases:
                _replace_cases(study, options)
            elif options.join:
                raise InputError(template_messages.join_needs_cases())
        if reference := getattr(options, "stability_against", None):
            study.change(study.setup.with_review(stability_against=reference))
        if getattr(options, "watch", False):
            study.change(study.setup.with_review(watch=True))
        if options.time_limit is not None:
            study.change(running.with_time_limit(study.setup, options.time_limit))
        elsewhere = options.study and not _is_at(study, options.study)
        if elsewhere:
            _check_replaceable(study, options)
        _allow(study, options)
        for forecast in running.consent_for(study, study.setup, quick=options.quick).forecasts:
            tell(forecast.message, "note")
        if options.command == "evaluate":
            _check_models(study)
        if elsewhere:
            running.runnable_task(study, study.setup)  # Bad input must leave the old file as it is.
            study.move_to(options.study)
        _run(study, options, pool)
        check_after_run(study, assumed)
        for line in import_file(study, *rated) if rated else ():
            tell(line, "note")
        for line in (
            hosted_watch.check_hosted_models(study, study.setup, study.opener, StopSignal())
            if study.setup.review.watch
            else ()
        ):
            tell(line, "warning")
        if options.command == "demo":
            samples.after_run(study, options.name or samples.DEFAULT)
        return _finish(study, options, ran=True)


def _is_at(study: Study, path: Path) -> bool:
    return path.exists() and path.samefile(study.file.path)


def _check_replaceable(study: Study, options: Namespace) -> None:
    try:
        overwriting.check_replaceable(options.study, study.file, overwrite=options.overwrite)
    except InputError as error:
        if is_overwrite_refusal(error.message):
            raise InputError(messages.not_replaced(error.message)) from None
        raise


def _assume(study: Study, options: Namespace) -> None:
    given = assumptions_in(options, study.setup.outcome)
    # What is said now is said of the model files as they are now.
    setup = edit_models.with_current_files(study, study.setup) if given else study.setup
    setup = setup.but(assumptions=setup.assumptions | given)
    check_percent_names(setup, options.percent)
    check_assumed(setup, assumptions_in(options, None))
    study.change(with_counts(study, setup))


def _pool(study: Study, options: Namespace) -> AbstractContextManager[WorkerPool]:
    def warn(message: Message) -> None:
        tell(message, "warning")

    if options.cluster is None:
        return worker_pool.local(study.opener.worker, 1 if options.workers is None else options.workers, warn)
    return worker_pool.on_cluster(options.cluster, warn)


def _run(study: Study, options: Namespace, pool: WorkerPool) -> None:
    if pool.remote:
        tell(messages.cases_go_to_cluster(options.cluster), "note")
    try:
        running.run_now(
            study,
            ProgressLine(),
            quick=options.quick,
            cost=options.cost or needs_costs(study.setup),
            pool=pool,
        )
    except KeyboardInterrupt:
        if options.study:
            tell(messages.answers_kept(options.study))
        raise
    edit_models.cut_at_same_rate(study, getattr(options, "same_rate", ()))


def _replace_cases(study: Study, options: Namespace) -> None:
    reading = reading_from(options)
    table = next_file.read_next(study.setup, options.cases, reading)
    joined = [read_other(path, reading) for path in options.join]
    setup = next_file.with_next_files(study, study.setup, table, joined, renamed_in(options))
    for key, answer in assumptions_in(options, None).items():
        if key.startswith(assumptions.UNSEEN):  # New cases end an earlier “no”, but not one said of them.
            setup = setup.assuming(key, answer)
    task_for(study.cases(setup))
    if _is_at(study, options.source) and (kept := overwriting.keep_last_review(study.file, setup)):
        tell(kept, "note")
    study.change(setup)


def _study(options: Namespace, scratch: Path) -> Study:
    if options.command != "run":
        return Study.create(scratch) if options.study else Study(ScratchFile.create(scratch))
    if options.study is None or resolved(options.study) == resolved(options.source):
        return Study.open(options.source)
    with Study.open(options.source, writable=False) as original:
        exporting.save_copy(original, scratch)
    copy = Study.open(scratch)
    copy.opener.beside = options.source.absolute().parent
    return copy


def _check_outputs(options: Namespace) -> None:
    given = vars(options)
    inputs = [
        given.get("cases"),
        given.get("train"),
        given.get("ratings"),
        *given.get("join", ()),
        *given.get("other_cases", ()),
        *given.get("model", ()),
    ]
    if options.save_template:
        review_templates.check_name(options.save_template)
    taken = {resolved(Path(name)) for name in inputs if name}
    results = None if options.results in (None, "-") else Path(options.results)
    for path in filter(
        None, (options.study, options.report, results, options.answers, options.save_template)
    ):
        is_source = (
            given.get("source") and path is not options.study and resolved(path) == resolved(options.source)
        )
        if resolved(path) in taken or is_source:
            raise InputError(messages.output_taken(path))
        (check_writable if path is options.study else check_not_study)(path)
        taken.add(resolved(path))


def _allow(study: Study, options: Namespace) -> None:
    for spec in study.setup.models if getattr(options, "trust", False) else ():
        study.trust.allow_host(spec.source, remember=False)
    for spec, risk in running.awaiting_trust(study, study.setup):
        # Typing an address or a hub name is consent enough. Only one that a study carries needs more.
        typed = options.command == "evaluate" and not Path(spec.source).exists()
        if getattr(options, "trust", False):
            tell(messages.trusting(spec.source, spec.fingerprint))
        elif not typed and not _agrees(messages.ask_trust(spec.source, risk)):
            raise InputError(messages.not_trusted(spec.source, risk))
        study.trust.allow(spec, remember=False)


def _agrees(question: Message) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    tell(question)
    return sys.stdin.readline().strip().casefold() in ("y", "yes")


def _check_models(study: Study) -> None:
    """Input that is wrong is refused before the long run. A model that breaks is left to the run."""
    for spec in study.setup.models:
        if study.opener.generates(spec) and study.opener.is_remote(spec):
            continue  # Each call may cost money.
        check = edit_models.check_model(
            study, study.setup, spec, study.opener, StopSignal(), with_notes=False
        )
        if check.unmatched:
            if open_about_cases(study.cases()) or assumptions.holds(
                study.setup, assumptions.TAGS, str(study.setup.outcome)
            ):
                continue  # An answer may make the labels fit. If not, the run says so.
            raise InputError(messages.unmatched_labels(spec.name, check.problem, check.unmatched))
        if check.problem and (spec.saved or (check.unusable and Path(spec.source).exists())):
            raise InputError(messages.unusable_model(spec.name, check.problem))


def _save_tables(study: Study, options: Namespace) -> None:
    if options.results == "-":
        write_out(as_csv(exporting.figures_of(study)))
    elif options.results:
        exporting.save_results(study, Path(options.results), for_programs=True)
    if options.answers:
        exporting.save_answers(study, options.answers)


def _save_outputs(study: Study, options: Namespace) -> tuple[Message, ...]:
    """Returns the report's warnings. The report comes first, since it keeps all the cores at work."""
    layout: dict[str, object] = {"full": False} if options.summary else {}
    if options.full_tables:
        layout["appendices"] = (*study.setup.review.layout.appendices, TABLES)
    if options.paper:
        layout["paper"] = "us-letter" if options.paper == "letter" else "a4"
    try:
        warnings = exporting.save_report(study, options.report, layout) if options.report else ()
    except Exception:  # With no study saved, the tables are all that is left of the run.
        _save_tables(study, options)
        raise
    _save_tables(study, options)
    return warnings


def _finish(study: Study, options: Namespace, *, ran: bool) -> int:
    only_copy = options.study and not (options.report or options.results or options.answers or study.run)
    if options.study:
        exporting.save_copy(study, options.study, overwrite=options.overwrite)
    if options.save_template:
        review_templates.save_template(study, options.save_template)
    if only_copy or (options.save_template and not (study.run or options.report or options.results)):
        return 0
    evaluation = study.evaluation()
    for model in evaluation.failed_models() if options.command == "evaluate" else ():
        if isinstance(result := evaluation.supplied.result(model.name), NoResult) and result.unmatched:
            raise InputError(messages.unmatched_labels(model.name, result.reason, result.unmatched))
    report_warnings = _save_outputs(study, options)
    if study.out_of_date:
        tell(messages.out_of_date(), "warning")
    for finding in (*limitations.about_cases(evaluation.task), *limitations.about_answers(evaluation)):
        tell(finding.message, "note" if finding.severity == "note" else "warning")
    for model in evaluation.models if options.command == "evaluate" else ():
        if (
            (scored := evaluation.supplied.scored(model.name))
            and scored.answer is None
            and scored.reply is None
        ):
            tell(messages.no_threshold(model.title, scored.lacks["answer"]), "note")
    for name, reason in {each.scenario: each.failure for each in evaluation.run.sets if each.unfit}.items():
        tell(messages.scenario_not_tested(name, reason), "warning")
    if whole := evaluation.run.sampled_from:
        tell(messages.quick_check(len(evaluation.cases), whole.rows), "warning")
    for finding in history.history_of(study).probes if study.setup.review.watch else ():
        if finding.is_concern:
            tell(finding.message, "warning")
    if late := overdue(study.setup, date.today()):
        tell(late, "warning")
    failures = limitations.breakdowns(evaluation)
    for line in failures:
        tell(line, "failed")
    for warning in report_warnings:
        tell(warning, "warning")
    if not (options.study or options.report or options.results or options.answers):
        write_out(summary_text(evaluation, history.summary_of(study)))
    for line in unmet(evaluation):
        tell(line)
    for question in evaluation.withholding:
        tell(question.in_full, "warning" if question.ruled_out_by else "question")
    if evaluation.all_withheld:
        return 2
    return 3 if failures and ran else 0 if all_met(evaluation) else 1
