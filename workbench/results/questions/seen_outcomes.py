"""Whether a model had seen the outcomes, or they were filled in from its answers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import methodcaller

import numpy as np
import pandas as pd

from workbench.analysis.intervals import roc_auc
from workbench.analysis.intervals.intraclass import beyond_columns
from workbench.domain.assumptions import NO, UNSEEN, YES, key
from workbench.domain.cases import encode
from workbench.domain.estimate import Estimate
from workbench.domain.labels import label_key
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.intake.messages.screening import leaks_outcome
from workbench.intake.row_matches import PossibleLeak, possible_leak
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.messages import saw_the_outcomes
from workbench.results.questions import model_messages as messages
from workbench.results.questions.what_if import favoured_on, rests_on
from workbench.tasks.metrics import Metric
from workbench.tasks.scored import ALL, Rows, Scored

_FLAWLESS = {"auc": (0.995, 0.98), "accuracy": (0.995, 0.97), "r2": (0.999, 0.99)}
"""For the first of these measures that a model has: the least figure, and lower limit, of a suspect."""
_EASY = 0.9
"""From here, a simple method shows the task to be easy."""
_FEWEST = 100
_MOST_CASES, _MOST_TRAINING = 20_000, 500_000
"""Beyond these, copies too few to show flatter a model by next to nothing."""
_SIZEABLE, _MOST_KINDS, _SLIP, _OFTEN = 0.05, 20, 0.002, 0.05
_MOST_SOURCES, _GLANCED_AT, _CLOSER = 4, 2_000, 20
_FEWEST_IN_PILE, _FINE, _FEWEST_MISSES = 30, 10, 10
_FOLLOWS, _MATERIAL = 0.3, 0.005


def _nearly_flawless(evaluation: Evaluation, who: ModelEntry) -> tuple[Metric, Estimate] | None:
    """Its figure, if that is so good that only the baselines can tell an easy task from a leak."""
    supplied, metrics = evaluation.supplied, evaluation.task.metrics
    figures = ((metrics[n], supplied.estimate(who.name, metrics[n])) for n in _FLAWLESS if n in metrics)
    if (first := next((each for each in figures if each[1].defined), None)) is None:
        return None
    metric, found = first
    least, low = _FLAWLESS[metric.name]
    return first if (found.value or 0) >= least and found.above(low) and found.n >= _FEWEST else None


def _too_good(evaluation: Evaluation, who: ModelEntry) -> Message:
    if (first := _nearly_flawless(evaluation, who)) is None:
        return NO_MESSAGE
    supplied, metrics, (metric, found) = evaluation.supplied, evaluation.task.metrics, first
    least, low = _FLAWLESS[metric.name]
    # A scenario's own file may well be the one that the model was trained on.
    exposed = evaluation.setup.model(who.name).saved or evaluation.setup.cases != evaluation.run.setup.cases
    if not evaluation.baselines and not (exposed and metric.name == "auc"):
        return NO_MESSAGE
    # Always giving the commonest answer is accurate where the others are rare, yet the task is not easy.
    fair = metrics.get("balanced_accuracy", metric) if metric.name == "accuracy" else metric
    simple = [supplied.estimate(each.name, fair).value or 0 for each in evaluation.baselines]
    # So does a column that nearly gives the outcome, which has a question of its own.
    cautions = (each.caution.part(leaks_outcome) for each in evaluation.setup.columns)
    simple += [each.fields["reached"] for each in cautions if each and each.fields["reached"] < least]
    if max(simple, default=0) >= _EASY or (supplied.estimate(who.name, fair).value or 0) < low:
        return NO_MESSAGE
    return messages.nearly_flawless(metric.words.inline, found.value or 0, metric.unit)


def _flawless_replies(evaluation: Evaluation, who: ModelEntry) -> Message:
    """A language model may well be flawless, but seldom where each of its rivals errs on a third."""
    wanted = evaluation.task.answer_key
    if not (wanted and (first := _nearly_flawless(evaluation, who)) and favoured_on(evaluation, who.name)):
        return NO_MESSAGE
    shown = (
        answer and not asked.options and asked.prompt.rstrip(" .\n").endswith(f": {answer}")
        for asked, answer in zip(wanted.asked[:_GLANCED_AT], wanted.expected, strict=False)
    )
    if np.mean(list(map(bool, shown))) > 0.5:
        return messages.flawless_replies(in_prompt=True)
    others = (each.name for each in evaluation.models if each.name != who.name)
    rivals = [evaluation.supplied.estimate(name, first[0]).value or 0 for name in others]
    saved = evaluation.setup.model(who.name).saved and not evaluation.task.logged
    return messages.flawless_replies(False) if saved and rivals and max(rivals) < 2 / 3 else NO_MESSAGE


def _less_own_outcome(evaluation: Evaluation, scored: Scored, leak: PossibleLeak) -> Scored | None:
    """Its chances, had that many copies not been in the training file. None where they hardly change.

    A case that was trained on pulls its own chance as far as the model follows the luck of equal rows.
    """
    setup, size = evaluation.setup, len(scored.known)
    outcomes = encode(leak.training[setup.outcome], label_key)
    known = outcomes.codes >= 0
    own, theirs = leak.cells[:size], leak.cells[size:][known]
    counts = np.bincount(theirs, minlength=leak.cells.max() + 1)
    events = np.bincount(theirs, outcomes.codes[known] == outcomes.find(setup.positive or ""), len(counts))
    rows = np.flatnonzero(scored.usable & (counts[own] > 0))
    if scored.chance is None or scored.happened is None or len(rows) < _FEWEST:
        return None
    columns, counts = [each[rows] for each in leak.columns], counts[own[rows]]
    rates = events[own[rows]] / counts
    luck, stated = (beyond_columns(each, columns) for each in (rates, scored.chance[rows]))
    follows = float(luck @ stated / max(luck @ luck, 1e-12))
    pull = min(follows, 1) * min(leak.share * scored.usable.sum() / len(rows), 1) / counts
    if follows < _FOLLOWS or pull.mean() < _MATERIAL:
        return None
    chance = scored.chance.astype(float)
    chance[rows] = (chance[rows] - pull * (scored.happened[rows] - (rates - luck))).clip(0, 1)
    answer, yes = scored.answer, evaluation.task.classes.index(setup.positive or "")
    if scored.chance_cut_off is not None:
        answer = np.where(scored.answered, np.where(chance >= scored.chance_cut_off, yes, 1 - yes), -1)
    return replace(scored, chance=chance, score=chance, sign=1, answer=answer, _memo={})


def _may_be_copies(evaluation: Evaluation, who: ModelEntry, scored: Scored) -> Message:
    """In a coarse table a copy looks like any other case, and flatters a model that learnt rows by heart."""
    setup, cases = evaluation.setup, evaluation.cases
    table = setup.training
    if not (table and setup.traits.positive_class) or setup.traits.censored or scored.chance is None:
        return NO_MESSAGE
    if len(cases) > _MOST_CASES or table.rows > _MOST_TRAINING:
        return NO_MESSAGE
    if any(each.trained_on.count for each in evaluation.all_matches.values()):  # Settled, or asked already.
        return NO_MESSAGE
    leak = evaluation.memo(
        "possible leak", lambda: possible_leak(cases, cases.in_table(table, evaluation.tables(table)).frame)
    )
    if leak is None or (fair := _less_own_outcome(evaluation, scored, leak)) is None:
        return NO_MESSAGE
    return messages.copies_would_not_show() if rests_on(evaluation, who.name, fair) else NO_MESSAGE


def _pile(ranks: np.ndarray, foretold: np.ndarray) -> bool:
    """Whether many cases share the top score and all come true, as those just below often do not.

    So it is where a score is overwritten afterwards, as a lender's is set to 1 on default.
    """
    top = ranks == ranks.max()
    if top.sum() < _FEWEST_IN_PILE or not foretold[top].all():
        return False
    below = np.flatnonzero(~top)[np.argsort(-ranks[~top], kind="stable")[: min(top.sum(), _FEWEST)]]
    misses = np.count_nonzero(~foretold[below])
    if len(np.unique(ranks[below])) >= _FINE:
        return bool(misses >= _FEWEST_MISSES)
    # One grade may well be far safer than the next.
    return bool(misses >= _FEWEST_IN_PILE and len(np.unique(ranks)) > _FINE / 2)


def _sources(
    evaluation: Evaluation, scored: Scored, rows: np.ndarray
) -> Iterator[tuple[str, Callable[[Rows], np.ndarray]]]:
    """Parts whose outcomes or answers may have another source: each one's column, and what marks its rows."""
    frame = evaluation.cases.frame

    def marking(
        name: str, test: Callable[[pd.Series], pd.Series]
    ) -> tuple[str, Callable[[Rows], np.ndarray]]:
        return name, lambda some: test(frame[name].iloc[some]).to_numpy(dtype=bool)

    for column in evaluation.setup.columns:
        if column.role in ("outcome", "answers") or (name := column.name) not in frame:
            continue
        values = frame[name].iloc[rows[:: len(rows) // _GLANCED_AT + 1]]
        if column.kind == "category" and values.nunique(dropna=False) <= _MOST_SOURCES:
            # Among many kinds of case, some are just easy.
            yield from (marking(name, methodcaller("isin", [each])) for each in values.unique())
        elif values.hasnans:  # Such as the date of a check, or who made it.
            yield from (marking(name, methodcaller(each)) for each in ("isna", "notna"))
        elif column.kind == "number" and values.nunique() <= 2 * _MOST_SOURCES:  # A count of tries.
            yield marking(name, methodcaller("gt", values.min()))
    if scored.score is None and scored.answer is not None and (sure := scored.chance) is not None:
        # Where it is least sure, a person often decides in its place.
        first_miss = sure[rows][~scored.said(scored.truth)[rows]].min(initial=np.inf)
        yield "", lambda some: sure[some] < first_miss


def _flawless_parts(evaluation: Evaluation, scored: Scored) -> Iterator[tuple[str, np.ndarray]]:
    """Sizeable parts in which it never errs, though it often does elsewhere. Each has its column, if any."""
    rows = np.flatnonzero(scored.usable)
    rows = rows[:: len(rows) // _MOST_CASES + 1]
    truth, least = scored.truth[rows], max(_FEWEST, _SIZEABLE * len(rows))
    if len(rows) < 2 * _FEWEST:
        return
    if scored.answer is not None and evaluation.task.numeric:
        misses = np.abs(scored.answer[rows] - truth)
        exact = misses == 0
        step = np.diff(np.unique(truth)).min(initial=np.inf)
        # An honest model is just off about as often as it is exactly right.
        beside = np.count_nonzero(~exact & (misses < 1.5 * step))
        if least <= exact.sum() > 5 * beside and len(np.unique(truth[exact])) > _MOST_KINDS:
            yield "", scored.answer == scored.truth
        elif least <= (near := misses <= step / 2).sum() < len(rows):  # The copies may have been rounded.
            apart = near.sum() > 5 * np.count_nonzero(~near & (misses < 1.5 * step))
            if apart and np.median(misses[~near]) > 3 * step and len(np.unique(truth[near])) > _MOST_KINDS:
                yield "", np.abs(scored.answer - scored.truth) <= step / 2

    if scored.score is not None and scored.happened is not None:
        for sign in (1, -1):
            ranks = sign * scored.ranks[rows]
            if _pile(ranks, scored.happened[rows] == (sign > 0)):
                yield "", scored.ranks == sign * ranks.max()

    def flaws(inside: np.ndarray) -> float:
        own = rows[inside]
        if scored.score is not None and scored.happened is not None:
            return 1 - (roc_auc.auc(scored.ranks[own], scored.happened[own]).value or 0)
        return float(np.mean(scored.answer[own] != truth[inside])) if scored.answer is not None else 1.0

    def flawless(inside: np.ndarray) -> bool:
        varied = inside.sum() - np.bincount(truth[inside]).max() >= _FEWEST / 5
        # Where it is wrong on all the others, the column only says whether it was right.
        return bool(varied and flaws(inside) <= _SLIP and _OFTEN < flaws(~inside) < 1 - _SLIP)

    def all_but_exact(inside: np.ndarray) -> bool:
        """As where an open claim's cost is the model's own estimate, with a loading."""
        assert scored.answer is not None
        said, within = scored.answer[rows], truth[inside]
        if len(np.unique(within)) <= _MOST_KINDS or not np.ptp(said[inside]) or not np.ptp(truth[~inside]):
            return False
        slope, level = np.polyfit(said[inside], within, 1)
        left = np.abs(level + slope * said[inside] - within).mean()
        return bool(_CLOSER * left < min(within.std(), np.median(np.abs(said - truth)[~inside])))

    suspect = all_but_exact if evaluation.task.numeric else flawless
    for name, marks in _sources(evaluation, scored, rows):
        inside = marks(rows)
        if least <= inside.sum() <= len(rows) - _FEWEST and suspect(inside):
            yield name, marks(ALL)


def is_suspect(evaluation: Evaluation, who: ModelEntry) -> bool:
    """Whether it is nearly flawless, or flawless in part. The baselines may decide if that is asked about."""
    scored = evaluation.supplied.scored(who.name)
    return bool(_nearly_flawless(evaluation, who) or (scored and any(_flawless_parts(evaluation, scored))))


def _filled_in(evaluation: Evaluation, who: ModelEntry, scored: Scored) -> Message:
    """As where a suggested label stands unless someone checks it, or rejects get inferred outcomes."""
    for column, part in _flawless_parts(evaluation, scored):
        if rests_on(evaluation, who.name, scored.only(~part)):
            return messages.flawless_in_part(int((part & scored.usable).sum()), column)
    return NO_MESSAGE


def _on_record(evaluation: Evaluation, who: ModelEntry) -> Message:
    """What the run found in the model's own file."""
    doubts = evaluation.run.doubts.get(who.name)
    found = next((each.evidence for each in (doubts.found if doubts else ()) if each.topic == UNSEEN), None)
    return found if found and favoured_on(evaluation, who.name) else NO_MESSAGE


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Only where something is concluded: with no criterion or rival, a figure is just a figure."""
    setup = evaluation.setup
    if not (setup.review.standing or len(evaluation.model_entries) > 1):
        return
    for who in evaluation.models:
        own, scored = key(UNSEEN, who.name), evaluation.supplied.scored(who.name)
        evidence = NO_MESSAGE
        if scored and own not in setup.assumptions and setup.traits.language:
            evidence = _flawless_replies(evaluation, who)
        elif scored and own not in setup.assumptions:
            evidence = _too_good(evaluation, who) or _filled_in(evaluation, who, scored)
            evidence = evidence or _may_be_copies(evaluation, who, scored) or _on_record(evaluation, who)
        if evidence or own in setup.assumptions:
            choices = (
                Choice(YES, "Yes, independently", messages.figures_stand()),
                Choice(NO, "No, or not sure", saw_the_outcomes()),
            )
            asked = messages.were_outcomes_unseen(who.title)
            yield OpenQuestion(own, asked, choices, Withheld(models=[who.name]), evidence)
