"""Running a study, in full or as a quick check."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.review_settings import LONGEST_TIME_LIMIT
from workbench.domain.row_matches import RowMatches
from workbench.domain.run import Run
from workbench.domain.setup import ModelSpec, Setup
from workbench.engine.host.protocol import StopSignal
from workbench.engine.models.opener import Unreachable
from workbench.engine.parallel.worker_pool import WorkerPool
from workbench.engine.run import permutation_importance, plan
from workbench.engine.run.code_tests import RISK, code_consent
from workbench.engine.run.progress import Progress
from workbench.engine.run.runner import Runner
from workbench.intake.messages.screening import no_fresh_cases
from workbench.intake.row_matches import find_matches
from workbench.scenarios.case_sets import stratified_rows
from workbench.sdk import Scorer
from workbench.sdk.errors import as_message
from workbench.tasks import task_for
from workbench.tasks.task import Task
from workbench.workspace import messages
from workbench.workspace.answers.marking_judge import judged
from workbench.workspace.cases.edit_cases import as_table
from workbench.workspace.effective_setup import renamed
from workbench.workspace.models.servers import Forecast, forecasts
from workbench.workspace.rating.edit_panel import take_late_answers
from workbench.workspace.references import with_references
from workbench.workspace.scenarios import stress_questions
from workbench.workspace.study import Study

QUICK_CASES = 1_000
_TRIES_PER_ATTACK = 100
_START_SECONDS, _FIT_SECONDS_PER_CASE = 3.0, 1e-4


def awaiting_trust(study: Study, setup: Setup) -> list[tuple[ModelSpec, Message]]:
    """The models, as they are now on disk, that the user has yet to allow; each with the reason."""
    found = []
    for spec in (*setup.models, *([setup.judge.spec] if setup.judge else ())):
        try:
            spec = study.opener.located(spec)
            if risk := study.opener.risk(spec):
                found.append((spec, as_message(risk)))
        except (Unreachable, InputError):
            continue
    if setup.asking.run_code and not study.trust(code_consent(setup)):
        found.append((code_consent(setup), as_message(RISK)))
    return found


@dataclass(frozen=True)
class Consent:
    """What the user must know before a run of these settings."""

    setup: Setup
    risks: list[tuple[ModelSpec, Message]]
    forecasts: list[Forecast]

    @property
    def message(self) -> Message:
        told = {each.spec.source for each in self.forecasts}
        risks = [
            messages.model_risk(s.name, s.source, risk) for s, risk in self.risks if s.source not in told
        ]
        trust = joined(*risks, messages.only_if_trusted()) if self.risks else NO_MESSAGE
        return messages.before_run([each.message for each in self.forecasts], trust)


def consent_for(study: Study, setup: Setup, *, quick: bool, afresh: bool = True) -> Consent:
    """What a run would risk, send and cost. Nothing is opened or sent."""
    calls = forecasts(study, setup, QUICK_CASES if quick else None, afresh=afresh)
    return Consent(setup, awaiting_trust(study, setup), calls)


def _sampled(study: Study, setup: Setup) -> Setup:
    cases = study.cases(setup)
    strata = task_for(cases).strata()
    return setup.but(cases=study.keep(as_table(cases).rows(stratified_rows(cases, strata, QUICK_CASES))))


def with_time_limit(setup: Setup, seconds: float) -> Setup:
    """How long a model may take to open, or to answer a batch, before it is stopped."""
    if not 0 < seconds <= LONGEST_TIME_LIMIT:
        raise InputError(messages.bad_time_limit())
    return setup.with_review(time_limit=seconds)


def runnable_task(study: Study, setup: Setup) -> Task:
    """Raises InputError where there is nothing to run."""
    if setup.review.reduced_from:
        raise InputError(messages.reduced_copy_cannot_run())
    task = task_for(study.cases(setup), study.registry.ready(Scorer))
    if not setup.models and not task.baselines:
        raise InputError(messages.no_models())
    if not setup.models and not setup.baselines:
        raise InputError(messages.no_models_or_baselines())
    return task


def _matches(study: Study, cases: Cases) -> dict[str, RowMatches]:
    """The copies and trained-on cases in each table, by its fingerprint."""
    setup = cases.setup
    assert setup.cases
    training = setup.training and cases.in_table(setup.training, study.frame(setup.training)).frame
    own = find_matches(cases, training)
    if not cases.with_matches(own).count:
        raise InputError(no_fresh_cases())
    others = (each.cases for each in setup.scenarios if each.cases)
    found = {t.fingerprint: find_matches(cases.in_table(t, study.frame(t)), training) for t in others}
    return found | {setup.cases.fingerprint: own}


def execute(
    study: Study,
    setup: Setup,
    stop: StopSignal,
    report: Callable[[Progress], None],
    *,
    quick: bool = False,
    cost: bool = False,
    afresh: bool = True,
    pool: WorkerPool | None = None,
) -> Run:
    """Answer all that is not yet answered under these settings. The caller records the run."""
    task, scorers = runnable_task(study, setup), study.registry.ready(Scorer)
    if quick := quick and len(task.cases) > QUICK_CASES:
        task = task_for(study.cases(_sampled(study, setup)), scorers)
    matches = _matches(study, task.cases)
    history, pool = [renamed(each, setup) for each in study.runs], pool or WorkerPool([study.opener.worker])
    own = matches[task.setup.cases.fingerprint if task.setup.cases else ""]
    tools = stress_questions.tools(study, stop)
    runner = Runner(task, study.frame, study.opener, study.file, stop, history, pool, own, afresh, tools)
    with closing(runner.run(cost=cost)) as steps:
        while True:
            try:
                report(next(steps))
            except StopIteration as finished:
                run: Run = finished.value.but(matches=matches)
                break
    run = with_references(study, run.but(sampled_from=setup.cases) if quick else run, stop)
    return judged(study, run, stop, report)


def keep(study: Study, run: Run) -> None:
    """Records a finished run, and gives the panel any answers that it was waiting for."""
    study.record(run)
    take_late_answers(study)


def run_now(
    study: Study,
    report: Callable[[Progress], None] = lambda _: None,
    *,
    quick: bool = False,
    cost: bool = False,
    pool: WorkerPool | None = None,
) -> None:
    """Runs the study on this thread, and keeps the run."""
    keep(study, execute(study, study.setup, StopSignal(), report, quick=quick, cost=cost, pool=pool))
    study.tidy()


def expected_seconds(study: Study, setup: Setup, paces: Mapping[str, float]) -> float | None:
    """From each model's seconds per case; None while one is unknown. Stored answers cost nothing."""
    assert setup.cases
    run, sets, seconds = study.run, plan.case_sets(setup, study.registry), _START_SECONDS
    earlier = [plan.identity(spec) for spec in run.setup.models] if run else []
    for spec in (each for each in setup.models if not each.saved):
        if spec.name not in paces:
            return None
        reused = run is not None and spec.fingerprint is not None and plan.identity(spec) in earlier
        new = [
            each
            for each in sets
            if not (run and reused and (old := run.entry(spec.name, each)) and old.answers)
        ]
        asked = {each.key if each.attacked else each.inputs_key: each.size for each in new}
        if len(new) < len(sets):
            asked.pop(sets[0].key, None)
        searched = {each.inputs_key: each.size for each in new if each.attacked}
        seconds += paces[spec.name] * (sum(asked.values()) + _TRIES_PER_ATTACK * sum(searched.values()))
        if not (reused or study.opener.is_remote(spec) or study.opener.generates(spec)):
            columns = spec.facts.inputs if spec.facts and spec.facts.inputs else setup.named("input")
            shuffled = permutation_importance.answers_needed(setup.cases.rows, len(set(columns)))
            seconds += paces[spec.name] * shuffled
    return seconds + setup.baselines * bool(setup.named("input")) * _FIT_SECONDS_PER_CASE * min(
        setup.cases.rows, 100_000
    )
