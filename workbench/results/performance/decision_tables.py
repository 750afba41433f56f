"""The consequences of a cut-off, as sentences and tables of text."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from workbench.analysis.intervals import means, proportions
from workbench.domain.estimate import Estimate
from workbench.domain.labels import label_key, label_text
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.review_settings import ErrorCosts
from workbench.domain.wording import counted, quoted, shortened
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.performance.decisions import (
    ThresholdedScores,
    consequences,
    costs,
    mean_cost,
    top_share,
)
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.scored import Rows, within
from workbench.tasks.task import Task

_MOST_GROUPS = 40


def _both(task: Task, call: Callable[[str], str]) -> tuple[str, str]:
    yes, no = sorted(task.classes, key=lambda name: label_key(name) != label_key(task.setup.positive))
    return quoted(shortened(call(yes), 24)), quoted(shortened(call(no), 24))


def outcomes(task: Task) -> tuple[str, str]:
    """What happened: the user's words for the positive outcome and the other, in quotes."""
    return _both(task, task.setup.naming.outcome)


def calls(task: Task) -> tuple[str, str]:
    """What a model decides: the words for predicting each of those, in quotes."""
    return _both(task, task.setup.naming.decision)


def number_to_evaluate(ppv: Estimate) -> Cell:
    """The alerts for each event found."""
    if not (ppv.value and ppv.low and ppv.high):
        return Cell("")
    return Cell(f"{1 / ppv.value:,.1f}", f"{1 / ppv.high:,.1f} to {1 / ppv.low:,.1f}")


def per_thousand(share: Estimate) -> Estimate:
    """Whole cases, but never 0 for something that happened."""

    def scaled(number: float | None) -> float | None:
        return None if number is None else round(1_000 * number) or float(f"{1_000 * number:.1g}")

    return replace(share, value=scaled(share.value), low=scaled(share.low), high=scaled(share.high))


def cut_words(evaluation: Evaluation, found: ThresholdedScores, cut: float) -> str:
    """What a cut-off means, in the study's own words."""
    yes, no = calls(evaluation.task)
    side = "more" if (found.scored.sign > 0) != found.strict else "less"
    return f"a score of {label_text(cut)} or {side} means {no if found.strict else yes}"


def _decided(found: ThresholdedScores, rows: Rows) -> np.ndarray:
    return np.arange(len(found.scored.known))[within(rows, found.scored.decided)]


def sentence(evaluation: Evaluation, found: ThresholdedScores, cut: float | None, rows: Rows) -> str:
    """What a cut-off does to 1,000 cases, in words."""
    yes, no = calls(evaluation.task)
    decided = _decided(found, rows)
    called, alarms, misses = (
        shown_estimate(per_thousand(each), "amount") for each in consequences(found, decided, cut)
    )
    known = "Of 1,000 with a known outcome, " * (len(found.rows) < len(decided))
    favourable, alarm_means, miss_means = evaluation.setup.favourable, "", ""
    if favourable is not None:
        denied = ", and so denied the favourable decision"
        alarm_means, miss_means = (
            ("", denied) if label_key(favourable) == label_key(evaluation.setup.positive) else (denied, "")
        )
    silent = int(found.scored.present[rows].sum()) - len(decided)
    left_out = f" This leaves out {counted(silent, 'case')} that the model did not answer." * bool(silent)
    return (
        f"Of 1,000 cases, {called} are called {yes}. {known}{alarms} are wrongly called {yes}{alarm_means}. "
        f"{misses} are wrongly called {no}{miss_means}.{left_out}"
    )


def consequences_grid(scored_set: ScoredSet, found: ThresholdedScores, cut: float | None, rows: Rows) -> Grid:
    """Decisions and both kinds of mistake per 1,000 cases, at a cut-off."""
    yes, no = calls(scored_set.evaluation.task)
    decided, scope = _decided(found, rows), scored_set.outcome_scope("accuracy", [found.who.name])
    parts = [(Cell("All these cases"), np.ones(len(decided), dtype=bool))]
    for column in scored_set.evaluation.setup.groups:
        labels = scored_set.groups(column)
        codes = labels.codes[decided]
        present, sizes = np.unique(codes, return_counts=True)
        largest = np.sort(present[np.argsort(-sizes, kind="stable")[:_MOST_GROUPS]])
        detail = column + f", one of the {_MOST_GROUPS} largest" * (len(present) > _MOST_GROUPS)
        shown = largest[~scored_set.hidden(column)[largest]]
        parts += [(Cell(labels.names[code], detail), codes == code) for code in shown]
    lines = []
    for name, inside in parts:
        called, *mistakes = consequences(found, decided[inside], cut)
        counts = called, *(each.noted(scope) for each in mistakes)
        lines.append(
            (name, *(cell(per_thousand(each), "amount") for each in counts), Cell(f"{inside.sum():,}"))
        )
    return Grid(
        ("Per 1,000 cases", f"Called {yes}", f"Wrongly called {yes}", f"Wrongly called {no}", "Cases"),
        tuple(lines),
    )


def equal_rate_grid(
    evaluation: Evaluation, everyone: list[ThresholdedScores], focus: ThresholdedScores, says_yes: np.ndarray
) -> tuple[str, Grid]:
    """Each model calls the same share of the same cases "yes", so only its ranking counts."""
    shared = np.bincount(np.concatenate([each.rows for each in everyone])) == len(everyone)
    if len(everyone) < 2 or not shared.any():
        return "", Grid((), ())
    (yes, no), event = calls(evaluation.task), outcomes(evaluation.task)[0]
    inside = shared[focus.rows]
    positive, design = focus.positive[inside], focus.design.take(inside)
    rate, lines = design.average(says_yes[inside]), []
    for each in sorted(everyone, key=lambda each: each is not focus):
        said = says_yes[inside] if each is focus else top_share(each.scores[shared[each.rows]], design, rate)
        more = proportions.paired_shares(said != positive, says_yes[inside] != positive, design)
        lines.append(
            (
                Cell(each.who.title),
                cell(proportions.share(said[positive], design.take(positive)), "share"),
                cell(proportions.share(positive[~said], design.take(~said)), "share"),
                Cell("") if each is focus else cell(per_thousand(more), "amount"),
            )
        )
    about = (
        f"Each model calls {shown(rate, 'share')} of the same {inside.sum():,} cases {yes} and "
        f"{shown(1 - rate, 'share')} {no}. Tied scores are split by lot."
    )
    header = ("Model", f"Share of {event} found", f"Called {no}, but are {event}", "Extra mistakes per 1,000")
    return about, Grid(header, tuple(lines))


def cost_grid(
    scored_set: ScoredSet, rows: Rows, stakes: ErrorCosts, tried: Mapping[ModelEntry, np.ndarray]
) -> Grid:
    """Each model that decides, with or without scores, beside giving every case the same decision.

    `tried` holds a trial's decisions, for the cases that the model answered.
    """
    places, lines = np.arange(scored_set.size), []
    blanket_lines: list[tuple[Cell, ...]] = []
    for who in scored_set.evaluation.models:
        scored = scored_set.scored(who.name)
        if scored is None or scored.happened is None or (scored.answer is None and who not in tried):
            continue
        if not len(kept := places[within(rows, scored.usable)]):
            continue
        positive, design = scored.happened[kept], scored.design.take(kept)
        said = tried[who] if who in tried else scored.said(scored.truth)[kept] == positive
        own, known = costs(said, positive, stakes), places[within(rows, scored.known)]
        cheaper = min(_blanket_costs(positive, stakes), key=design.average)
        details = ["at the trial cut-off"] * (who in tried)
        details += [f"leaves out {len(known) - len(kept):,} unanswered"] * (len(kept) < len(known))
        lines.append(
            (
                Cell(who.title, ", ".join(details)),
                cell(mean_cost(own, design, stakes), "amount"),
                cell(means.paired_means(cheaper, own, design), "amount"),
            )
        )
        if not blanket_lines:
            pairs = zip(
                calls(scored_set.evaluation.task),
                _blanket_costs(scored.happened[known], stakes),
                strict=True,
            )
            for name, each in pairs:
                cost = mean_cost(each, scored.design.take(known), stakes)
                blanket_lines.append((Cell(f"Call every case {name}"), cell(cost, "amount"), Cell("")))
    header = ("Who decides", "Cost per 1,000 cases", "Saved against the cheaper blanket decision")
    return Grid(header, (*lines, *blanket_lines))


def _blanket_costs(positive: np.ndarray, stakes: ErrorCosts) -> list[np.ndarray]:
    return [costs(np.full(len(positive), side), positive, stakes) for side in (True, False)]


def stakes_words(task: Task, stakes: ErrorCosts) -> str:
    """What each kind of mistake costs, in words."""
    yes, no = calls(task)
    return (
        f"A case wrongly called {yes} costs {label_text(stakes.false_alarm)}, and one wrongly called {no} "
        f"costs {label_text(stakes.miss)}."
    )
