"""Welfare, improvability and variance for each item, from whichever source the user has chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.analysis.audit import item_statistics
from workbench.analysis.audit.item_statistics import Figures
from workbench.domain.audit import AxisName, Source
from workbench.domain.cached import cached_property
from workbench.domain.cases import as_floats
from workbench.domain.errors import MessageError
from workbench.domain.language.prompts import UNIT
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.rating.panel import METRIC
from workbench.domain.run import CaseSet
from workbench.results.audit import row_matching
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.messages import items as messages
from workbench.results.evaluation import Evaluation
from workbench.scenarios.language.request_rows import TOPIC
from workbench.tasks.metrics import PerCase
from workbench.tasks.scored import Scored

NAMES: tuple[AxisName, ...] = ("welfare", "improvability", "variance")


class Missing(MessageError):
    """Why an axis has no figures."""


@dataclass(frozen=True, eq=False)
class ItemAxis:
    """A figure for each item on one axis of the item audit, or the reason that there is none."""

    name: AxisName
    figures: Figures | None
    about: Message
    """Where the figures come from, or why there are none."""

    @property
    def merit(self) -> Figures:
        """Turned so that higher is better."""
        assert self.figures
        return self.figures.negated() if self.name == "variance" else self.figures

    @cached_property
    def ranks(self) -> Figures:
        return item_statistics.ranks(self.merit)


def axis(subject: AuditedItems, name: AxisName) -> ItemAxis:
    """One axis of the item audit, from the source that the user chose or else from the run."""
    source, evaluation = subject.setup.audit.sources.get(name), subject.evaluation
    try:
        if source:
            figures, about = _from_source(subject, name, source)
        elif name == "welfare" or not (evaluation or subject.setup.audit.series):
            raise Missing(messages.axis_unset(name))
        elif evaluation is None:
            raise Missing(messages.axis_needs_run())
        else:
            figures, about = (_improvability if name == "improvability" else _variance)(evaluation)
        if not figures.known.any():
            raise Missing(joined(about, messages.no_item_has_figure()))
    except Missing as reason:
        return ItemAxis(name, None, reason.message)
    lacking = int((~figures.known).sum())
    return ItemAxis(
        name, figures, joined(about, messages.items_without_figure(lacking)) if lacking else about
    )


def _from_source(subject: AuditedItems, name: AxisName, source: Source) -> tuple[Figures, Message]:
    if source.kind == "ratings":
        figures, about = _rated(subject.evaluation, source.name)
        if (figures.value < 0).any():
            raise Missing(messages.negative_ratings())
        return figures, about
    if source.table:
        values = _imported(subject, source)
        about = messages.from_column(source.name, source.table.name, source.inverse)
    elif source.name not in subject.cases.frame.columns:
        raise Missing(messages.no_such_column(source.name))
    elif source.kind == "groups":
        groups = subject.cases.groups(source.name)
        values = np.array([source.levels.get(group, 1.0) for group in groups.names])[groups.codes]
        factors = {g: source.levels[g] for g in groups.names if source.levels.get(g, 1) != 1}
        about = messages.from_groups(source.name, factors, len(factors) < len(groups.names), source.inverse)
    else:
        values = as_floats(subject.cases.frame[source.name])
        about = messages.from_column(source.name, None, source.inverse)
    if source.inverse:
        if (values <= 0).any():
            raise Missing(messages.cost_has_no_inverse(source.name))
        return Figures.exact(1 / values), about
    if name != "improvability" and (values < 0).any():
        raise Missing(messages.negative_numbers(source.name, name))
    return Figures.exact(values), about


def _imported(subject: AuditedItems, source: Source) -> np.ndarray:
    assert source.table and subject.setup.cases
    theirs, ours = subject.frame_of(source.table), subject.cases.frame
    values = as_floats(theirs[source.name])
    if not source.ids:
        if source.ordered_as != subject.setup.cases.fingerprint:
            raise Missing(messages.matched_to_other_cases(source.table.name))
        return values
    if absent := [name for name in source.ids if name not in ours.columns]:
        raise Missing(messages.no_column_to_match(absent[0], source.table.name))
    return np.r_[values, np.nan][
        row_matching.places(*(row_matching.keys(each, source.ids) for each in (ours, theirs)))
    ]


def rating_measures(evaluation: Evaluation) -> dict[str, PerCase]:
    """Those on which a single answer gets a number of its own."""
    questions = evaluation.panel.rubric.measured if evaluation.panel else ()
    names = (METRIC + each.key for each in questions if each.kind in ("scale", "yes-no"))
    return {name: each for name in names if isinstance(each := evaluation.task.metrics.get(name), PerCase)}


def _rated(evaluation: Evaluation | None, name: str) -> tuple[Figures, Message]:
    metric = rating_measures(evaluation).get(name) if evaluation else None
    if evaluation is None or evaluation.panel is None or metric is None:
        raise Missing(messages.question_not_rated())
    scored = (evaluation.supplied.scored(who.name) for who in evaluation.models)
    rated = [_values(metric, each) for each in scored if each and not metric.lacking(each)]
    given = np.array(rated).reshape(len(rated), evaluation.supplied.size)
    counts = (~np.isnan(given)).sum(axis=0)
    mean = np.nansum(given, axis=0) / np.where(counts > 0, counts, np.nan)
    table = evaluation.panel.table(name.removeprefix(METRIC))
    # An answer that several models gave is listed for each, but was rated once.
    once = np.unique(np.c_[table.item, table.rater], axis=0, return_index=True)[1]
    once = once[table.random[once]]
    figures = item_statistics.rated(mean, table.row[once], table.number[once])
    return figures, messages.from_panel(metric.words.inline)


def _values(metric: PerCase, scored: Scored) -> np.ndarray:
    values = np.where(metric.eligible(scored), metric.values(scored), np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def _item_scores(evaluation: Evaluation, models: Sequence[Scored]) -> tuple[np.ndarray, str]:
    """A row per item and a column per model, with higher better; and what the score is."""
    if all(each.true_chance is not None for each in models):
        # Far finer than right or wrong, so a short series still tells items apart.
        chances = [np.where(each.answered, np.asarray(each.true_chance), 0.0) for each in models]
        known = np.logical_and.reduce([each.known for each in models])
        return np.where(known[:, None], np.column_stack(chances), np.nan), "chance given to the right answer"
    metrics = evaluation.task.metrics
    for metric in (evaluation.main, metrics.get("accuracy"), metrics.get("mae")):
        whole = isinstance(metric, PerCase) and metric.better and metric.among is None
        if whole and isinstance(metric, PerCase) and not any(map(metric.lacking, models)):
            scores = np.column_stack([_values(metric, each) for each in models]) * metric.better
            return scores, metric.words.term or metric.words.title.lower()
    raise Missing(messages.not_marked_singly())


def _series(evaluation: Evaluation) -> tuple[dict[str, int], dict[str, Scored], Message]:
    """The steps and answers of the models that have both, and a remark on any that do not."""
    named = dict(sorted(evaluation.setup.audit.series.items(), key=lambda pair: pair[1]))
    present = {who.name for who in evaluation.model_entries}
    scored = {name: each for name in named if name in present and (each := evaluation.supplied.scored(name))}
    absent = [name for name in named if name not in scored]
    remark = messages.models_left_out(absent) if absent else NO_MESSAGE
    return {name: named[name] for name in scored}, scored, remark


def _improvability(evaluation: Evaluation) -> tuple[Figures, Message]:
    steps, scored, remark = _series(evaluation)
    if len(set(steps.values())) < 2:
        raise Missing(joined(messages.axis_unset("improvability"), remark))
    scores, what = _item_scores(evaluation, list(scored.values()))
    order = [
        [evaluation.title(name) for name in steps if steps[name] == step]
        for step in dict.fromkeys(steps.values())
    ]
    figures = item_statistics.slopes(scores, np.array(list(steps.values()), dtype=float))
    return figures, joined(messages.from_series(what, order), remark)


def _variance(evaluation: Evaluation) -> tuple[Figures, Message]:
    steps, scored, remark = _series(evaluation)
    seeds = [[scored[name] for name in steps if steps[name] == step] for step in set(steps.values())]
    if groups := [each for each in seeds if len(each) > 1]:
        scores, what = _item_scores(evaluation, [each for group in groups for each in group])
        parts = np.split(scores, np.cumsum([len(group) for group in groups])[:-1], axis=1)
        return item_statistics.variances(parts), messages.from_seeds(what, scores.shape[1], len(groups))
    for case_set in evaluation.run.sets:
        probe = evaluation.setup.probe(case_set.scenario) if case_set.probe and not case_set.failure else None
        if probe and probe.kind == "wordings" and (parts := list(_repeats(evaluation, case_set))):
            return item_statistics.variances(parts), messages.from_repeats(parts[0].shape[1], probe.title)
    raise Missing(joined(messages.axis_unset("variance"), remark))


def _repeats(evaluation: Evaluation, case_set: CaseSet) -> Iterator[np.ndarray]:
    """For each model and wording: a row per item and a column per repeat, with NaN for items not asked."""
    scored_set = evaluation.scored_set(case_set)
    frame = scored_set.evaluation.cases.frame
    rows, repeat = frame[UNIT].to_numpy(), frame.groupby([UNIT, TOPIC]).cumcount().to_numpy()
    for who in evaluation.models if repeat.any() else ():
        if (scored := scored_set.scored(who.name)) and scored.happened is not None:
            # A request that timed out says nothing about the item.
            right = np.where(scored.status == "failed", np.nan, scored.happened)
            for places in frame.groupby(TOPIC).indices.values():
                part = np.full((len(evaluation.cases), repeat.max() + 1), np.nan)
                part[rows[places], repeat[places]] = right[places]
                yield part
