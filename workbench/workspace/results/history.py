"""A study's runs side by side, and its summary with what they add."""

from dataclasses import replace
from functools import partial

from workbench.charts.chart_types import Axis, Line, LineChart, Mark, axis_over, ends
from workbench.charts.comparison import DIRECTION
from workbench.charts.mark_labels import mark
from workbench.domain.errors import InputError
from workbench.domain.hosted_watch import Watch
from workbench.domain.rating.panel import PanelRecord
from workbench.domain.run import Run
from workbench.domain.setup import Column, ModelSpec, Setup
from workbench.domain.wording import day
from workbench.findings import Summary, history, summarise
from workbench.findings.ratings import with_set_aside
from workbench.report.history import TREND_TITLE, History
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.history import changes
from workbench.results.questions import find_questions
from workbench.results.ratings.earlier_panels import SetAside, set_aside
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.panel_results import PanelResults
from workbench.workspace.effective_setup import renamed
from workbench.workspace.models import hosted_watch
from workbench.workspace.results import messages
from workbench.workspace.study import Study

_MOST_IN_TREND = 12


def _keeps_own_cut(then: ModelSpec, now: ModelSpec, same_table: bool) -> bool:
    """Today's cut-off says nothing about another version's scores, which may be on another scale."""
    if then.fingerprint == now.fingerprint and (same_table or not then.saved):
        return False
    if then.reversed != now.reversed:
        return True
    if then.threshold is None or now.threshold is None:
        return then.threshold is not None
    return not then.saved or (0 <= then.threshold <= 1) != (0 <= now.threshold <= 1)


def as_now(run: Run, now: Setup) -> Setup:
    """With today's cut-offs, groups and main measure, so that only models and cases differ."""
    old, columns, models = (
        run.setup,
        {c.name: c for c in now.columns},
        {spec.name: spec for spec in now.models},
    )

    def grouped(column: Column) -> Column:
        new = columns.get(column.name)
        return column.grouped_as(new) if new and new.kind == column.kind else column

    def deciding(spec: ModelSpec) -> ModelSpec:
        new = models.get(spec.name)
        if new is None or _keeps_own_cut(spec, new, (run.sampled_from or old.cases) == now.cases):
            return spec.but(score_of=spec.score_of or old.positive)
        return spec.but(
            threshold=new.threshold,
            reversed=new.reversed,
            score_of=new.score_of,
            label_map=spec.label_map | new.label_map,
        )

    return old.but(
        columns=tuple(map(grouped, old.columns)),
        models=tuple(map(deciding, old.models)),
        positive=now.positive,
        favourable=now.favourable,
        main_measure=now.main_measure,
        asking=old.asking.but(scorer=now.asking.scorer, pattern=now.asking.pattern),
        review=old.review.but(answers=now.review.answers, pooled=now.review.pooled, naming=now.review.naming),
    )


def evaluation_of(study: Study, run: Run, setup: Setup) -> Evaluation:
    latest = study.unrated()
    assert setup.cases
    return Evaluation(
        study.cases(setup),
        run,
        latest.read,
        latest.scorers,
        latest.tables,
        finder=find_questions,
    )


def _earlier(study: Study, latest: Evaluation, number: int) -> Evaluation | None:
    """None for a run that asked another question."""
    if number == len(study.runs) - 1:
        return latest
    run, now = renamed(study.runs[number], latest.setup), latest.setup
    if (run.setup.outcome, run.setup.task, run.setup.task_settings) != (
        now.outcome,
        now.task,
        now.task_settings,
    ):
        return None
    try:
        return evaluation_of(study, run, as_now(run, now.but(main_measure=latest.main.name)))
    except InputError:
        return None


def _repeats(run: Run, later: Run) -> bool:
    """Nothing was asked afresh between them, as when only a scenario was added."""

    def answers(each: Run) -> set[str]:
        models = {spec.name for spec in each.setup.models}
        return {e.answers for e in each.entries if e.case_set == each.sets[0].key and e.model in models}

    return answers(run) == answers(later) and run.setup.cases == later.setup.cases


def usual_reference(study: Study) -> int | None:
    """The last full run before the models or the cases changed."""
    *earlier, last = study.runs
    return next(
        (
            n
            for n in reversed(range(len(earlier)))
            if not (earlier[n].sampled_from or _repeats(earlier[n], last))
        ),
        None,
    )


def _trend(study: Study, latest: Evaluation) -> LineChart:
    runs = study.runs
    numbers = [
        n
        for n, run in enumerate(runs)
        if n == len(runs) - 1 or not (run.sampled_from or _repeats(run, runs[n + 1]))
    ]
    main = latest.main
    marks: dict[ModelEntry, list[Mark]] = {who: [] for who in latest.models}
    numbers = numbers[-_MOST_IN_TREND:]
    for place, number in enumerate(numbers):
        then = _earlier(study, latest, number)
        for who in (who for who in latest.models if then and who.name in (each.name for each in then.models)):
            assert then
            if (found := then.supplied.estimate(who.name, main)).defined:
                where = f"run {number + 1}, {day(runs[number].finished)}"
                marks[who].append(mark(who, found, main.unit, where, place))
    lines = tuple(Line(who, tuple(each)) for who, each in marks.items() if each)
    ticks = tuple(
        (float(p), f"{n + 1}: {runs[n].finished.day} {runs[n].finished:%b %y}") for p, n in enumerate(numbers)
    )
    return LineChart(
        title=TREND_TITLE,
        subtitle=f"{main.words.full}.{DIRECTION[main.better]} Bands: 95% ranges.",
        lines=lines,
        x=Axis(-0.4, len(numbers) - 0.6, ticks[:: -(-len(ticks) // 6)], "Run"),
        y=axis_over(ends(each.estimate for line in lines for each in line.marks), main.unit),
        bands=True,
        legend=tuple(line.who for line in lines),
        empty=""
        if any(len(line.marks) > 1 for line in lines)
        else "No model has been run twice under one name.",
    )


def _watch(study: Study, setup: Setup) -> Watch:
    """Under today's names, so that renaming a model does not hide that it was swapped."""
    names = {
        then.name: now.name
        for run in study.runs
        for then, now in zip(run.setup.models, renamed(run, setup).setup.models, strict=True)
    }
    watch = hosted_watch.watch_of(study)
    checks = (each.but(model=names.get(each.model, each.model)) for each in watch.soundings)
    return watch.but(soundings=tuple(checks))


def history_of(study: Study, reference: int | None = None, latest: Evaluation | None = None) -> History:
    """The latest run against an earlier one."""
    latest = latest or study.unrated()
    reference = usual_reference(study) if reference is None or reference >= len(study.runs) - 1 else reference
    hosted = [spec.name for spec in hosted_watch.hosted(study, latest.setup)]
    probes = tuple(history.of_probes(_watch(study, latest.setup), hosted))

    def compare() -> History:
        found = History(tuple(renamed(run, latest.setup) for run in study.runs), reference)
        if reference is None:
            return found
        if (before := _earlier(study, latest, reference)) is None:
            return replace(found, circumstances=messages.runs_not_comparable())
        changed = changes(before, latest)
        said = tuple(history.of_changes(before, latest, changed))
        return replace(
            found,
            circumstances=history.circumstances(before, latest),
            changes=tuple(changed),
            findings=said,
            trend=_trend(study, latest),
        )

    return replace(latest.memo(f"history from {reference}", compare), probes=probes)


def panels_set_aside(study: Study) -> list[SetAside]:
    latest = study.unrated()

    def read(record: PanelRecord) -> SetAside:
        return set_aside(PanelResults(Ratings(record, study.cases(record.panel.setup)), latest))

    # A panel's ratings are only ever added to, so their number tells whether it has changed.
    return [
        latest.memo(f"panel {each.panel.id} at {len(each.history)}", partial(read, each))
        for each in study.set_aside()
    ]


def summary_of(study: Study, evaluation: Evaluation | None = None, past: History | None = None) -> Summary:
    """The latest run's findings, with those from earlier runs, probes and panels."""
    evaluation, past = evaluation or study.evaluation(), past or history_of(study)
    summary = summarise(evaluation)
    found = with_set_aside(summary.findings, panels_set_aside(study))
    return replace(summary, findings=(*past.probes, *found, *past.findings))
