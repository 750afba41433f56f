"""Criteria to start from: sets by field, and the guide to a measure of fairness."""

import tomllib
from dataclasses import dataclass
from typing import Any

from workbench import paths
from workbench.domain.criterion import MAIN, Criterion
from workbench.domain.labels import label_key
from workbench.domain.setup import Setup
from workbench.findings.criterion_text import scenario_titles
from workbench.results.measures import measures
from workbench.results.performance.decision_tables import calls, outcomes
from workbench.tasks.task import Task

_NO_SCENARIO = "To include its test under stress, choose a scenario first."
_NO_GROUP = "To compare groups, choose a protected group on the Cases page first."
_UNSUITED = "The parts that do not suit this study are left out."


@dataclass(frozen=True)
class Offer:
    """A set of criteria, fitted to the study, that the user can take with one click."""

    title: str
    summary: str
    criteria: tuple[Criterion, ...]


def _fitted(entry: dict[str, Any], task: Task) -> list[Criterion]:
    entry = dict(entry)
    setup, each, of_spread = task.setup, entry.pop("each", False), entry.pop("of_spread", False)
    of_favourable, criterion = entry.pop("of_favourable", False), Criterion(**entry)
    if of_favourable and setup.favourable and label_key(setup.favourable) != label_key(setup.positive):
        criterion = criterion.but(metric="false_positive_rate")
    measure = measures(task).get(criterion.metric)
    if (
        (measure is None and criterion.metric != MAIN)
        or (criterion.form == "baselines" and not setup.baselines)
        or (criterion.form == "gap" and not (measure and measure.has_gaps))
        or ((criterion.form == "gap" or (measure and measure.relative)) and not setup.protected)
    ):
        return []
    if of_spread:
        criterion = criterion.but(limit=float(f"{criterion.limit * task.truth[task.known].std():.2g}"))
    found = (
        [criterion.but(column=name) for name in setup.protected] if each and setup.protected else [criterion]
    )
    # An average over the classes can be high while one of them is never found.
    if criterion.metric == "recall" and len(task.classes) > 2 and not criterion.under:
        found.append(criterion.but(metric="accuracy", column=setup.outcome))
    return found


def _unstressed(criteria: tuple[Criterion, ...], task: Task) -> tuple[Criterion, ...]:
    """With no scenario, a limit under stress applies to the cases as supplied, unless they have their own."""
    plain = {each.metric for each in criteria if not each.under}
    waiting = {name for name, each in measures(task).items() if each.needs_scenario}
    kept = (each for each in criteria if not (each.under and each.metric in plain))
    return tuple(each if each.metric in waiting else each.but(under=None) for each in kept)


def _compares_groups(item: dict[str, Any], task: Task) -> bool:
    measure = measures(task).get(item["metric"])
    return bool(item.get("each") or item.get("form") == "gap" or (measure and measure.relative))


def _chosen(items: list[dict[str, Any]], task: Task) -> list[dict[str, Any]]:
    """Without the stand-ins that this study does not need."""
    wanted = (item for item in items if item.get("unless") not in measures(task))
    wanted = (item for item in wanted if not item.get("optional") or item["metric"] in measures(task))
    return [
        {key: value for key, value in item.items() if key not in ("unless", "optional")} for item in wanted
    ]


def offers(task: Task, kind: str) -> list[Offer]:
    """`kind` is sets or guide. Only what suits this study is offered."""
    entries = tomllib.loads(paths.resource("criteria.toml").read_text(encoding="utf-8"))[kind]
    words = (*outcomes(task), *calls(task)) if task.traits.positive_class else ("",) * 4
    labels = dict(zip(("positive", "other", "called", "called_other"), words, strict=True))
    found = []
    for entry in (each for each in entries if each.get("needs", "failed_share") in task.metrics):
        fitted = [(item, _fitted(item, task)) for item in _chosen(entry["criteria"], task)]
        criteria = tuple(each for _, made in fitted for each in made)
        if not task.setup.protected:  # With no groups, a limit in each would only repeat the one on all.
            whole = {c.metric for item, made in fitted for c in made if not (item.get("each") or c.under)}
            repeats = [c for item, made in fitted for c in made if item.get("each") and c.metric in whole]
            criteria = tuple(each for each in criteria if each not in repeats)
        summary = entry["summary"].format(**labels)
        # The summary describes the whole set, so it must not promise what is not there.
        ungrouped = [item for item, _ in fitted if _compares_groups(item, task) and not task.setup.protected]
        if any(not made and item not in ungrouped for item, made in fitted):
            summary = f"{summary} {_UNSUITED}"
        if ungrouped:
            summary = f"{summary} {_NO_GROUP}"
        if any(each.under for each in criteria) and not scenario_titles(task.setup):
            criteria, summary = _unstressed(criteria, task), f"{summary} {_NO_SCENARIO}"
        if any(each.metric != MAIN for each in criteria):
            found.append(Offer(entry["title"].format(**labels), summary, criteria))
    return found


def with_examples(setup: Setup, sample: str) -> Setup:
    """A sample's criteria, and what its reviewer might have written."""
    given = tomllib.loads(paths.resource("sample_reviews.toml").read_text(encoding="utf-8")).get(sample, {})
    criteria = tuple(Criterion(**each, example=True) for each in given.get("criteria", ()))
    return setup.with_review(**given | {"criteria": criteria})
