"""Welfare, improvability and variance for each item, from whichever source the user has chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.analysis.audit import item_statistics
from workbench.analysis.audit.item_statistics import Figures
from workbench.domain.audit import AxisName, Source
from workbench.domain.cached import cached_property
from workbench.domain.cases import as_floats
from workbench.domain.language.prompts import UNIT
from workbench.domain.rating.panel import METRIC
from workbench.domain.run import CaseSet
from workbench.domain.wording import counted, listed, quoted
from workbench.results.audit import row_matching
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.evaluation import Evaluation
from workbench.scenarios.language.request_rows import TOPIC
from workbench.tasks.metrics import PerCase
from workbench.tasks.scored import Scored

NAMES: tuple[AxisName, ...] = ("welfare", "improvability", "variance")
_UNSET = {
    "welfare": "Nobody has said yet how much each item matters.",
    "improvability": "It needs models on two or more steps of a series, or imported figures.",
    "variance": "It needs two seeds of a model, repeats in a scenario of wordings, or imported figures.",
}


class Missing(Exception):
    """Why an axis has no figures, in words for the user."""


@dataclass(frozen=True, eq=False)
class ItemAxis:
    name: AxisName
    figures: Figures | None
    about: str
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
    source, evaluation = subject.setup.audit.sources.get(name), subject.evaluation
    try:
        if source:
            figures, about = _from_source(subject, name, source)
        elif name == "welfare" or not (evaluation or subject.setup.audit.series):
            raise Missing(_UNSET[name])
        elif evaluation is None:
            raise Missing("It needs the models' answers. Run the study first.")
        else:
            figures, about = (_improvability if name == "improvability" else _variance)(evaluation)
        if not figures.known.any():
            raise Missing(f"{about} No item has a figure.")
    except Missing as reason:
        return ItemAxis(name, None, str(reason))
    lacking = int((~figures.known).sum())
    return ItemAxis(name, figures, about + f" No figure for {counted(lacking, 'item')}." * bool(lacking))


def _from_source(subject: AuditedItems, name: AxisName, source: Source) -> tuple[Figures, str]:
    if source.kind == "ratings":
        figures, about = _rated(subject.evaluation, source.name)
        if (figures.value < 0).any():
            raise Missing("That question has ratings below 0, which welfare cannot be.")
        return figures, about
    if source.table:
        values, about = _imported(subject, source), f"From {quoted(source.name)} in {source.table.name}"
    elif source.name not in subject.cases.frame.columns:
        raise Missing(f"The cases have no column {quoted(source.name)}.")
    elif source.kind == "groups":
        groups = subject.cases.groups(source.name)
        values = np.array([source.levels.get(group, 1.0) for group in groups.names])[groups.codes]
        moved = [f"{quoted(g)} × {source.levels[g]:g}" for g in groups.names if source.levels.get(g, 1) != 1]
        rest = ["the rest × 1" if moved else "all × 1"] * (len(moved) < len(groups.names))
        about = f"Set by {quoted(source.name)}: {listed([*moved, *rest], most=30)}"
    else:
        values, about = as_floats(subject.cases.frame[source.name]), f"From the column {quoted(source.name)}"
    if source.inverse:
        if (values <= 0).any():
            raise Missing(f"{quoted(source.name)} has a cost of 0 or less, which has no inverse.")
        return Figures.exact(1 / values), f"{about}, as 1 ÷ cost."
    if name != "improvability" and (values < 0).any():
        raise Missing(f"{quoted(source.name)} has numbers below 0, which {name} cannot be.")
    return Figures.exact(values), f"{about}."


def _imported(subject: AuditedItems, source: Source) -> np.ndarray:
    assert source.table and subject.setup.cases
    theirs, ours = subject.frame_of(source.table), subject.cases.frame
    values = as_floats(theirs[source.name])
    if not source.ids:
        if source.ordered_as != subject.setup.cases.fingerprint:
            raise Missing(
                f"{source.table.name} was matched by the order of its rows, to other cases than these. "
                "Run all the cases, or import it again."
            )
        return values
    if absent := [name for name in source.ids if name not in ours.columns]:
        raise Missing(f"The cases have no column {quoted(absent[0])} by which to match {source.table.name}.")
    return np.r_[values, np.nan][
        row_matching.places(*(row_matching.keys(each, source.ids) for each in (ours, theirs)))
    ]


def rating_measures(evaluation: Evaluation) -> dict[str, PerCase]:
    """Those on which a single answer gets a number of its own."""
    questions = evaluation.panel.rubric.measured if evaluation.panel else ()
    names = (METRIC + each.key for each in questions if each.kind in ("scale", "yes-no"))
    return {name: each for name in names if isinstance(each := evaluation.task.metrics.get(name), PerCase)}


def _rated(evaluation: Evaluation | None, name: str) -> tuple[Figures, str]:
    metric = rating_measures(evaluation).get(name) if evaluation else None
    if evaluation is None or metric is None:
        raise Missing("The panel's ratings on that question are not among these results.")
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
    return figures, f"From the panel: {metric.words.inline}."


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
    raise Missing(
        "These answers are not marked one by one: open answers have no key, and a bare score needs a cut-off."
    )


def _series(evaluation: Evaluation) -> tuple[dict[str, int], dict[str, Scored], str]:
    """The steps and answers of the models that have both, and a remark on any that do not."""
    named = dict(sorted(evaluation.setup.audit.series.items(), key=lambda pair: pair[1]))
    present = {who.name for who in evaluation.model_entries}
    scored = {name: each for name in named if name in present and (each := evaluation.supplied.scored(name))}
    absent = [name for name in named if name not in scored]
    remark = f" Left out for having no results: {listed(absent)}." if absent else ""
    return {name: named[name] for name in scored}, scored, remark


def _improvability(evaluation: Evaluation) -> tuple[Figures, str]:
    steps, scored, remark = _series(evaluation)
    if len(set(steps.values())) < 2:
        raise Missing(_UNSET["improvability"] + remark)
    scores, what = _item_scores(evaluation, list(scored.values()))
    order = " → ".join(
        " and ".join(evaluation.title(name) for name in steps if steps[name] == step)
        for step in dict.fromkeys(steps.values())
    )
    few = " Two models cannot show how sure a rank is." * (len(steps) < 3)
    return item_statistics.slopes(scores, np.array(list(steps.values()), dtype=float)), (
        f"Gain per step in {what}, along {order}.{few}{remark}"
    )


def _variance(evaluation: Evaluation) -> tuple[Figures, str]:
    steps, scored, remark = _series(evaluation)
    seeds = [[scored[name] for name in steps if steps[name] == step] for step in set(steps.values())]
    if groups := [each for each in seeds if len(each) > 1]:
        scores, what = _item_scores(evaluation, [each for group in groups for each in group])
        parts = np.split(scores, np.cumsum([len(group) for group in groups])[:-1], axis=1)
        between = f"{scores.shape[1]} seeds on {counted(len(groups), 'step')}"
        return item_statistics.variances(parts), f"Variance in {what}, between {between}."
    for case_set in evaluation.run.sets:
        probe = evaluation.setup.probe(case_set.scenario) if case_set.probe and not case_set.failure else None
        if probe and probe.kind == "wordings" and (parts := list(_repeats(evaluation, case_set))):
            between = f"{parts[0].shape[1]} repeats of each request in {quoted(probe.title)}"
            return item_statistics.variances(parts), f"Variance in being right, between {between}."
    raise Missing(_UNSET["variance"] + remark)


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
