"""The fixed references of a run, for stability: the development sample, and the study's earlier reviews."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from workbench.analysis import population_stability
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.run import Run
from workbench.domain.score_mix import Gini, GroupMix, Reference, ScoreMix
from workbench.domain.setup import ModelSpec
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.models.trial import ask
from workbench.results.credit.stability import design_of
from workbench.results.evaluation import Evaluation
from workbench.results.history import same_cases
from workbench.results.questions.absent_groups import sizeable_groups
from workbench.results.questions.training_values import outcome_size
from workbench.scenarios.case_sets import sample_rows
from workbench.sdk import Scorer
from workbench.tasks import task_for
from workbench.tasks.assumed_answers import assumed
from workbench.tasks.scored import ALL, Rows, Scored, Unscorable, split, within
from workbench.workspace.effective_setup import renamed
from workbench.workspace.study import Study

_MOST_ASKED = 5_000
_FEW_RANKING_ERRORS = 0.1
"""With more on its training rows, a fall since then is taken to be real."""


def _gini(scored: Scored, evaluation: Evaluation) -> Gini | None:
    metric = evaluation.task.metrics.get("gini")
    if metric is None or not (found := metric.estimate(scored, ALL)).defined:
        return None
    found = found if scored.sign > 0 else found.negated()
    if found.value is None or found.low is None or found.high is None:
        return None
    outcome = str(evaluation.setup.positive)
    return Gini(value=found.value, low=found.low, high=found.high, rows=found.n, outcome=outcome)


def _spread(scored: Scored, design: Design, rows: Rows) -> ScoreMix | None:
    kept = within(rows, scored.decided)
    scores, design = np.empty(0) if scored.score is None else scored.score[kept], design.take(kept)
    if len(scores) < population_stability.FEWEST or design.total(len(scores)) <= 0:
        return None
    bins = population_stability.bins_of(scores, design)
    codes, count = population_stability.bin_codes(bins, scores), population_stability.bin_count(bins)
    return ScoreMix(bins=bins, mix=population_stability.mix_of(codes, count, design))


def _of_groups(scored: Scored, design: Design, cases: Cases, rows: Rows) -> Iterator[GroupMix]:
    for column in cases.setup.groups:
        labels = cases.groups(column)
        for name, part in zip(labels.names, split(ALL, labels.codes[rows], len(labels.names)), strict=True):
            if found := _spread(scored, design, part):
                yield GroupMix(column=column, group=name, bins=found.bins, mix=found.mix)


def _mix(
    spec: ModelSpec, evaluation: Evaluation, scored: Scored, design: Design, cases: Cases, rows: Rows = ALL
) -> ScoreMix | None:
    """`scored` has those rows of `cases`, which is the reference with today's groups."""
    found = _spread(scored, design, ALL)
    return found and found.but(
        positive=None if spec.loader == "saved-scores" else evaluation.setup.positive,
        gini=_gini(scored, evaluation),
        groups=tuple(_of_groups(scored, design, cases, rows)),
    )


def _remembers(then: Scored, now: Scored, evaluation: Evaluation) -> bool:
    """A forest is far surer of its own training rows, so its scores would seem to move on any others."""
    before, after = (evaluation.task.metrics["auc"].estimate(each, ALL).value for each in (then, now))
    if before is None or after is None:
        return False
    return min(before, 1 - before) < min(min(after, 1 - after) / 2, _FEW_RANKING_ERRORS)


def _in_development(study: Study, now: Evaluation, spec: ModelSpec, stop: StopSignal) -> ScoreMix | None:
    """Saved scores must be in the training file. Other models are asked, if they are on this computer."""
    run, setup, opener = now.run, now.setup, study.opener
    entry = run.entry(spec.name, run.sets[0])
    if not (setup.training and entry and entry.answers) or opener.is_remote(spec) or opener.generates(spec):
        return None
    if (last := study.run) and not spec.saved and last.entry(spec.name, last.sets[0]) == entry:
        kept = last.score_mixes.get(spec.name, {}).get("development")
        alike = (last.setup.training, last.setup.columns) == (setup.training, setup.columns)
        if kept and alike and kept.positive == setup.positive:
            return kept
    if spec.name in run.unreachable or spec.name not in run.facts or not run.facts[spec.name].has_scores:
        return None
    cases = now.cases
    training = cases.in_table(setup.training, study.frame(setup.training))
    if spec.loader == "saved-scores":  # Its other outputs need not be there.
        spec = spec.but(settings={"scores": spec.settings["scores"]})
    with suppress(ModelFailed, Unscorable, InputError):  # The figure is then undefined, and says why.
        ready = opener.open(spec, cases, False, stop)
        if ready.opened.takes == "table" and set(ready.feed.columns) <= set(training.frame.columns):
            rows = sample_rows(training, len(training) if spec.saved else _MOST_ASKED)
            answers = assumed(ask(ready.for_cases(training), training.frame.iloc[rows], stop), spec, setup)
            scored, own = task_for(training).score(spec, answers, rows), now.supplied.ungated(spec.name)
            if isinstance(own, Scored) and not _remembers(scored, own, now):
                return _mix(spec, now, scored, design_of(training).take(rows), training, rows)
    return None


def _read(study: Study, run: Run) -> Evaluation:
    scorers = study.registry.ready(Scorer)
    return Evaluation(study.cases(run.setup), run, study.file.read, scorers, study.frame)


def _earlier_reviews(study: Study, now: Evaluation) -> dict[Reference, Evaluation]:
    """Each as it was last run. A run on the same cases, such as before a file was joined, is no review."""
    run = now.run

    def file_of(each: Run) -> str:
        table = each.sampled_from or each.setup.cases
        return (table.file_hash or table.fingerprint) if table else ""

    asked_alike = (
        each
        for each in study.runs
        if (each.setup.outcome, each.setup.task) == (run.setup.outcome, run.setup.task)
        and not each.sampled_from
    )
    latest = {file_of(each): renamed(each, run.setup) for each in asked_alike}
    others = [each for key, each in latest.items() if key != file_of(run)]
    found: dict[Reference, Evaluation] = {}
    ends: tuple[tuple[Reference, list[Run]], ...] = (("first", others), ("previous", others[::-1]))
    for reference, runs in ends:
        read = (_read(study, each) for each in runs)
        differing = (each for each in read if not same_cases(each.supplied, now.supplied))
        if (then := next(differing, None)) and all(then.run is not each.run for each in found.values()):
            found[reference] = then
    return found


def _with_last_review(study: Study, run: Run) -> Run:
    """What these cases may differ in: the groups and classes that it had, and the size of its outcomes."""
    setup = run.setup
    tables = (each.setup.cases for each in reversed(study.runs) if not each.sampled_from)
    table = next((each for each in tables if each and each not in (setup.cases, run.sampled_from)), None)
    names = (*setup.groups, *(setup.named("outcome") if setup.has_classes else ()))
    if table is None or not ((names or setup.traits.numeric) and setup.review.standing):
        return run
    then = study.cases(setup).in_table(table, study.frame(table))
    groups = {name: sizeable_groups(then, name) for name in names if name in then.frame.columns}
    return run.but(earlier_groups=groups, earlier_size=outcome_size(then) if setup.traits.numeric else 0.0)


def with_references(study: Study, run: Run, stop: StopSignal) -> Run:
    """For a run that has yet to be recorded."""
    setup = run.setup
    with suppress(InputError):
        run = _with_last_review(study, run)
    if not (setup.traits.positive_class and setup.has_classes and (setup.training or study.runs)):
        return run
    now = _read(study, run)
    earlier: dict[Reference, Evaluation] = {}
    with suppress(InputError):
        earlier = _earlier_reviews(study, now)
    mixes = {}
    for spec in setup.models:
        found: dict[Reference, ScoreMix | None] = {"development": _in_development(study, now, spec, stop)}
        for reference, then in earlier.items():
            # Another version's scores would move without any change in the population.
            same = any((m.name, m.fingerprint) == (spec.name, spec.fingerprint) for m in then.setup.models)
            if same and isinstance(scored := then.supplied.ungated(spec.name), Scored):
                table = then.setup.cases
                assert table
                cases = now.cases.in_table(table, study.frame(table))
                found[reference] = _mix(spec, then, scored, scored.design, cases)
        mixes[spec.name] = {reference: mix for reference, mix in found.items() if mix}
    tables = {"development": setup.training} | {each: then.setup.cases for each, then in earlier.items()}
    return run.but(
        references={reference: table for reference, table in tables.items() if table},
        score_mixes={name: found for name, found in mixes.items() if found},
    )
