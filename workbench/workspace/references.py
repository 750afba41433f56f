"""The fixed references of a run, for stability: the development sample, and the study's earlier reviews."""

from contextlib import suppress

import numpy as np

from workbench.analysis import population_stability
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.errors import InputError
from workbench.domain.run import Run
from workbench.domain.score_mix import Reference, ScoreMix
from workbench.domain.setup import ModelSpec, Setup
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.models.trial import ask
from workbench.results.credit.stability import design_of
from workbench.results.evaluation import Evaluation
from workbench.results.history import same_cases
from workbench.scenarios.case_sets import sample_rows
from workbench.sdk import Scorer
from workbench.tasks import task_for
from workbench.tasks.assumed_answers import assumed
from workbench.tasks.scored import Scored, Unscorable
from workbench.workspace.effective_setup import renamed
from workbench.workspace.study import Study

_MOST_ASKED = 5_000


def _mix(spec: ModelSpec, setup: Setup, scored: Scored, design: Design) -> ScoreMix | None:
    if scored.score is None or scored.decided.sum() < population_stability.FEWEST:
        return None
    scores, design = scored.score[scored.decided], design.take(scored.decided)
    if design.total(len(scores)) <= 0:
        return None
    bins = population_stability.bins_of(scores, design)
    codes, count = population_stability.bin_codes(bins, scores), population_stability.bin_count(bins)
    positive = None if spec.loader == "saved-scores" else setup.positive
    return ScoreMix(bins=bins, mix=population_stability.mix_of(codes, count, design), positive=positive)


def _in_development(study: Study, run: Run, spec: ModelSpec, stop: StopSignal) -> ScoreMix | None:
    """Saved scores must be in the training file. Other models are asked, if they are on this computer."""
    setup, opener, entry = run.setup, study.opener, run.entry(spec.name, run.sets[0])
    if not (setup.training and entry and entry.answers) or opener.is_remote(spec) or opener.generates(spec):
        return None
    if (last := study.run) and not spec.saved and last.entry(spec.name, last.sets[0]) == entry:
        kept = last.score_mixes.get(spec.name, {}).get("development")
        alike = (last.setup.training, last.setup.columns) == (setup.training, setup.columns)
        if kept and alike and kept.positive == setup.positive:
            return kept
    if spec.name in run.unreachable or spec.name not in run.facts or not run.facts[spec.name].has_scores:
        return None
    cases = study.cases(setup)
    training = cases.in_table(setup.training, study.frame(setup.training))
    if spec.loader == "saved-scores":  # Its other outputs need not be there.
        spec = spec.but(settings={"scores": spec.settings["scores"]})
    with suppress(ModelFailed, Unscorable, InputError):  # The figure is then undefined, and says why.
        ready = opener.open(spec, cases, False, stop)
        if ready.opened.takes == "table" and set(ready.feed.columns) <= set(training.frame.columns):
            rows = sample_rows(training, len(training) if spec.saved else _MOST_ASKED)
            answers = assumed(ask(ready.for_cases(training), training.frame.iloc[rows], stop), spec, setup)
            # Only the scores are wanted, so any outcomes will do.
            scored = task_for(cases).score(spec, answers, np.zeros(len(rows), np.intp))
            return _mix(spec, setup, scored, design_of(training).take(rows))
    return None


def _earlier_reviews(study: Study, run: Run) -> dict[Reference, Evaluation]:
    """Each as it was last run. A run on the same cases, such as before a file was joined, is no review."""

    def read(each: Run) -> Evaluation:
        return Evaluation(
            study.cases(each.setup), each, study.file.read, study.registry.ready(Scorer), study.frame
        )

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
    now, found = read(run) if others else None, {}
    ends: tuple[tuple[Reference, list[Run]], ...] = (("first", others), ("previous", others[::-1]))
    for reference, runs in ends:
        differing = (each for each in map(read, runs) if now and not same_cases(each.supplied, now.supplied))
        if (then := next(differing, None)) and all(then.run is not each.run for each in found.values()):
            found[reference] = then
    return found


def with_references(study: Study, run: Run, stop: StopSignal) -> Run:
    """For a run that has yet to be recorded."""
    setup = run.setup
    if not (setup.traits.positive_class and setup.has_classes):
        return run
    earlier: dict[Reference, Evaluation] = {}
    with suppress(InputError):
        earlier = _earlier_reviews(study, run)
    mixes = {}
    for spec in setup.models:
        found: dict[Reference, ScoreMix | None] = {"development": _in_development(study, run, spec, stop)}
        for reference, then in earlier.items():
            # Another version's scores would move without any change in the population.
            same = any((m.name, m.fingerprint) == (spec.name, spec.fingerprint) for m in then.setup.models)
            if same and isinstance(scored := then.supplied.ungated(spec.name), Scored):
                found[reference] = _mix(spec, then.setup, scored, scored.design)
        mixes[spec.name] = {reference: mix for reference, mix in found.items() if mix}
    tables = {"development": setup.training} | {each: then.setup.cases for each, then in earlier.items()}
    return run.but(
        references={reference: table for reference, table in tables.items() if table},
        score_mixes={name: found for name, found in mixes.items() if found},
    )
