"""Finding the results that a report was made from, and saying whether it matches them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.domain.errors import InputError
from workbench.domain.message import Message
from workbench.domain.run import Run
from workbench.domain.setup import Setup
from workbench.results.evaluation import Evaluation
from workbench.workspace import effective_setup
from workbench.workspace.report.pooling import pooled
from workbench.workspace.report.verifying import messages
from workbench.workspace.report.verifying.differences import Difference, differences
from workbench.workspace.report.verifying.embedded import Embedded, read_embedded, subjects
from workbench.workspace.report.verifying.method_changes import METHOD_CHANGES, MethodChange
from workbench.workspace.results import history
from workbench.workspace.study import Study

_MOST_NAMED = 20


@dataclass(frozen=True)
class Verification:
    """Whether a report matches a study, and the lines that say how."""

    verified: bool
    lines: tuple[Message, ...]

    @property
    def headline(self) -> Message:
        return messages.verified() if self.verified else messages.not_verified()


@dataclass(frozen=True, eq=False)
class _Comparison:
    """A report held against one way of reading the study."""

    evaluation: Evaluation
    changes: list[MethodChange]
    prints: list[Message]
    unexplained: list[Difference]
    corrected: list[Difference]

    @property
    def distance(self) -> tuple[int, int]:
        return len(self.prints) + len(self.unexplained), len(self.corrected)


def _compared(report: Embedded, evaluation: Evaluation) -> _Comparison:
    printed, own = report.prints.of, subjects(evaluation)
    prints = [
        messages.fingerprint_differs(name)
        if name in own and name in printed
        else messages.one_sided_subject(name, name in own)
        for name in {**printed, **own}
        if printed.get(name) != own.get(name)
    ]
    # Against any other run, a correction would excuse figures that differ for reasons of their own.
    same_run = evaluation.run.finished.isoformat() == report.prints.run
    since = METHOD_CHANGES[report.prints.method_changes :]
    changes = [each for each in since if same_run and each.studies(evaluation)]
    found = differences(report.results, evaluation, changes)
    unexplained = sorted((each for each in found if not each.why), key=lambda each: "row" in each.cells)
    return _Comparison(evaluation, changes, prints, unexplained, [each for each in found if each.why])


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


def _closest(report: Embedded, study: Study) -> _Comparison:
    tried = []
    for evaluation in _candidates(study, report.prints.run):
        tried.append(
            _compared(report, pooled(study, evaluation).evaluation if report.prints.pooled else evaluation)
        )
        if not any(tried[-1].distance):
            break
    return min(tried, key=lambda each: each.distance)


def _alterations(report: Embedded) -> Iterator[Message]:
    now, exported = report.pages, report.prints.pages
    if pages := [n for n, pair in enumerate(zip(now, exported, strict=False), start=1) if pair[0] != pair[1]]:
        yield messages.pages_altered(pages)
    if len(now) != len(exported):
        yield messages.page_count(len(now), len(exported))
    if report.results_altered:
        yield messages.results_altered()


def _mismatches(report: Embedded, study: Study, found: _Comparison) -> Iterator[Message]:
    yield from found.prints
    yield from (messages.figure_differs(each.figure, each.cells) for each in found.unexplained[:_MOST_NAMED])
    if len(found.unexplained) > _MOST_NAMED:
        yield messages.more_figures(len(found.unexplained) - _MOST_NAMED)
    has_run = any(run.finished.isoformat() == report.prints.run for run in study.runs)
    if found.unexplained and not (found.prints or has_run) and METHOD_CHANGES[report.prints.method_changes :]:
        yield messages.other_run()


def _corrections(corrected: Sequence[Difference]) -> Iterator[Message]:
    """Every figure under its reason, and first those whose verdict changes."""
    by_reason: dict[tuple[tuple[str, ...], bool], list[Difference]] = {}
    for each in sorted(corrected, key=lambda each: "verdict" not in each.cells):
        by_reason.setdefault((each.why, "verdict" in each.cells), []).append(each)
    for (why, verdicts), figures in by_reason.items():
        yield messages.corrected(why, len(figures), verdicts)
        yield from (messages.figure_would_differ(each.figure, each.cells) for each in figures)


def _match(report: Embedded, study: Study, found: _Comparison) -> Iterator[Message]:
    finished, printed = found.evaluation.run.finished, set(report.results.metric)
    if found.corrected:
        verdicts = sum("verdict" in each.cells for each in found.corrected)
        yield messages.match_but_for_corrections(len(found.corrected), verdicts, finished)
    else:
        yield messages.all_match(len(report.results), finished)
    if finished != study.runs[-1].finished:
        yield messages.run_again()
    if titles := [e.metric().words.title for e in found.evaluation.extras if e.name not in printed]:
        yield messages.further_scores(titles)
    yield from (messages.conclusion_corrected(each.why) for each in found.changes if not each.touches)
    yield from _corrections(found.corrected)


def verify(path: Path, study: Study) -> Verification:
    """A figure that differs only by a later correction of method is listed, and does not fail the report."""
    if (report := read_embedded(path)) is None:
        return Verification(False, (messages.nothing_attached(path.name),))
    if not study.runs:
        return Verification(False, (messages.not_run(),))
    found = _closest(report, study)
    if faults := (*_alterations(report), *_mismatches(report, study, found)):
        return Verification(False, faults)
    return Verification(True, tuple(_match(report, study, found)))
