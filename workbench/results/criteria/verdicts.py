"""Each criterion held against each model's figures."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from math import ceil
from typing import Literal

import numpy as np

from workbench.analysis.check_messages import check_more_marks, corrected_by_checks, widened_by_checks
from workbench.analysis.intervals.sample_size import growth_needed, widened
from workbench.analysis.messages import raters_confounded, raters_differ
from workbench.domain.assumptions import YES
from workbench.domain.criterion import EVERY_SCENARIO, MAIN, Criterion, Verdict, worst_of
from workbench.domain.estimate import Estimate
from workbench.domain.labels import BLANK
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.open_question import question_in
from workbench.domain.run import CaseSet
from workbench.domain.small_groups import POOL, host_of
from workbench.results.absent_classes import absent_classes
from workbench.results.criteria import messages
from workbench.results.criteria.few_large_errors import few_large_errors
from workbench.results.criteria.kind_judge import met_by_kindness
from workbench.results.criteria.obstacles import cannot_fail, left_out, not_sampled, untested
from workbench.results.criteria.scope import (
    Untestable,
    by_class,
    columns_of,
    groups_of,
    rivals_of,
    sets_of,
)
from workbench.results.criteria.skipped_cases import met_by_skipping
from workbench.results.criteria.unrated_cases import met_by_leaving_out
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.groups.membership import BLANKS
from workbench.results.groups.messages import rests_on_small_group
from workbench.results.marks import judges_word, mark_messages
from workbench.results.measures import Measure, measures
from workbench.results.messages import only_those_selected
from workbench.results.performance.model_ranking import clear, never_ahead, one_answer_only
from workbench.results.stress.messages import changes_not_read, nothing_changed
from workbench.results.tuned_cut_offs import allowing_for_tuning
from workbench.tasks.scored import ALL, Rows

Standing = Literal["met", "not met", "too few cases", "cannot be tested", "needs your answer"]
"""A verdict, where the last three say why there is not enough evidence."""
_FEW = 30


@dataclass(frozen=True)
class CriterionFigure:
    """One figure that a criterion covers."""

    case_set: CaseSet
    estimate: Estimate
    verdict: Verdict
    column: str = ""
    group: str = ""
    versus: str = ""
    why: Message = NO_MESSAGE
    """What keeps it from being met, where more cases would not help."""
    more_cases: int | None = None
    among: int = 0
    """How many figures were looked at, where only that keeps this one from being not met."""
    untestable: bool = False
    """More cases of any kind would not decide it."""
    in_time: bool = False
    """The model's errors go together in time, so only a longer period would add much."""
    stressed: bool = True
    """Off where the criterion is under a scenario, but the model's answers are those without it."""

    @property
    def place(self) -> tuple[CaseSet, str, str, str]:
        """Which of a criterion's figures it is."""
        return self.case_set, self.column, self.group, self.versus


@dataclass(frozen=True)
class CriterionResult:
    """One model's verdict on one criterion, with the figures behind it."""

    criterion: Criterion
    measure: Measure | None
    verdict: Verdict
    looks: tuple[CriterionFigure, ...] = ()
    why: Message = NO_MESSAGE
    """Why there is nothing to look at."""
    applies: bool = True
    """Off for the current model, in a comparison with itself."""

    @property
    def waits_for(self) -> Message:
        """The open question that keeps it undecided, if one does."""
        looks = self.looks if self.verdict == "not enough evidence" else ()
        notes = (note for look in looks for note in (look.estimate.note, look.why))
        return next(filter(None, map(question_in, notes)), NO_MESSAGE)

    @property
    def standing(self) -> Standing:
        if self.verdict != "not enough evidence":
            return self.verdict
        if self.waits_for:
            return "needs your answer"
        blocked = not self.looks or any(look.untestable for look in self.looks)
        return "cannot be tested" if blocked else "too few cases"

    @property
    def decisive(self) -> CriterionFigure | None:
        """The worst of the figures that gave the verdict."""
        return self._worst([look for look in self.looks if look.verdict == self.verdict], by_obstacle=True)

    @property
    def weakest(self) -> CriterionFigure | None:
        """The worst figure of all. On few cases, it need not be one that gave the verdict."""
        figures = [look for look in self.looks if look.stressed and look.estimate.defined]
        return self._worst(figures, by_obstacle=False)

    def _worst(self, looks: list[CriterionFigure], *, by_obstacle: bool) -> CriterionFigure | None:
        side = 1 if self.criterion.at_least else -1

        def rank(look: CriterionFigure) -> tuple[float, ...]:
            found = look.estimate
            end = found.low if side > 0 else found.high
            figure = side * (found.value or 0), side * (end or 0)
            obstacle = (not look.untestable, not look.why) if by_obstacle else ()
            return *obstacle, not look.stressed, found.defined, *figure, -look.case_set.strength

        return min(looks, key=rank, default=None)

    @property
    def failing(self) -> list[CriterionFigure]:
        """Those whose value, if not their whole range, is on the wrong side."""
        found = ((look, look.estimate.value) for look in self.looks)
        return [look for look, value in found if value is not None and not self.criterion.allows(value)]

    @property
    def more_cases(self) -> int | None:
        """None where no number of cases can be expected to settle it."""
        unsettled = [look.more_cases for look in self.looks if look.verdict == "not enough evidence"]
        # One figure that is shown to fail settles it, but all must be shown to pass.
        if failing := [look.more_cases for look in self.failing if look.more_cases]:
            return min(failing)
        return None if not unsettled or None in unsettled else max(filter(None, unsettled), default=1)


def measure_of(evaluation: Evaluation, criterion: Criterion) -> Measure | None:
    return measures(evaluation.task).get(
        evaluation.main.name if criterion.metric == MAIN else criterion.metric
    )


def _figures(
    scored_set: ScoredSet, at: CaseSet, name: str, criterion: Criterion, measure: Measure
) -> Iterator[CriterionFigure]:
    def look(estimate: Estimate, column: str = "", group: str = "", versus: str = "") -> CriterionFigure:
        return CriterionFigure(at, estimate, "not enough evidence", column, group, versus)

    def leads(rows: Rows, column: str = "", group: str = "") -> Iterator[CriterionFigure]:
        for rival in rivals_of(scored_set.clean.evaluation, criterion, measure):
            yield look(measure.lead(scored_set, name, rival.name, rows), column, group, rival.name)

    if not (columns := columns_of(scored_set, criterion, measure)):
        yield from [look(measure.estimate(scored_set, name))] if criterion.form == "level" else leads(ALL)
    for column in columns:
        if criterion.group is None and by_class(criterion, scored_set.evaluation.setup):
            for absent in absent_classes(scored_set):
                yield look(Estimate.undefined(messages.class_not_tested(absent)), column, absent)
        groups = groups_of(scored_set, criterion, column)
        if criterion.group is None and (waiting := scored_set.evaluation.withheld(BLANKS, [name], [column])):
            # Whatever the answer, a group that fails still fails.
            yield look(Estimate.undefined(waiting), column)
        if criterion.form not in ("level", "gap"):
            for code, group in groups:
                yield from leads(np.flatnonzero(scored_set.groups(column).codes == code), column, group)
            continue
        found = measure.by_group(scored_set, name, column)
        if criterion.form == "level":
            yield from (look(found[code], column, group) for code, group in groups)
        else:
            unseen = (
                messages.undefined_for_group(group) for code, group in groups if not found[code].defined
            )
            yield replace(
                look(measure.across_groups(scored_set, name, column), column), why=next(unseen, NO_MESSAGE)
            )


def _decided(
    look: CriterionFigure, criterion: Criterion, measure: Measure, looks: int, size: int, units: int | None
) -> CriterionFigure:
    found = look.estimate
    if scope := found.note.part(only_those_selected):
        # Among those selected, a model finds every "yes" and passes no "no", however good or bad it is.
        return replace(look, why=scope)
    if not measure.of_cases and found.n == 1:
        # A file's size or a peak of memory is read once, and has no range to go by.
        found = replace(found, low=found.value, high=found.value)
    share = criterion.form == "level" and measure.proportion
    # One exception refutes "all" or "none", however many groups there are.
    wide = found if share and criterion.limit in (0, 1) else widened(found, looks)
    verdict = criterion.verdict(found)
    if verdict == "not met" and (verdict := criterion.verdict(wide)) != "not met":
        look = replace(look, among=looks)
    if look.versus and verdict == "met" and not criterion.limit and clear(found) <= 0:
        verdict = "not met" if never_ahead(found) else "not enough evidence"
    if not found.defined or found.low is None:
        return replace(look, why=look.why or found.note)
    if verdict != "not enough evidence" and not (verdict == "met" and look.why):
        return replace(look, verdict=verdict, why=NO_MESSAGE)
    if look.why or not measure.of_cases:
        return replace(look, why=look.why or messages.timings_vary())
    if raters := found.note.part(raters_confounded) or found.note.part(raters_differ):
        return replace(look, why=raters)
    assert found.value is not None
    if any(found.slack) and found.value - found.slack[0] <= criterion.limit <= found.value + found.slack[1]:
        checked = found.note.has(corrected_by_checks, widened_by_checks)
        return replace(look, why=check_more_marks() if checked else messages.rests_on_unsure_marks())
    growth = growth_needed(
        found if criterion.allows(found.value) else wide, criterion.limit, share=share, units=units
    )
    return replace(look, more_cases=None if growth is None else max(ceil(size * (growth - 1)), 1))


def _lacks_cases(look: CriterionFigure, scored_set: ScoredSet, name: str, measure: Measure) -> bool:
    """Whether it has no figure or range only because a group, or the whole study, is too small."""
    found = look.estimate
    if not measure.usable(scored_set, name) or found.note.has(only_those_selected):
        return False
    if look.column and (found.low is None or look.why.has(messages.undefined_for_group)):
        return measure.relative or measure.estimate(scored_set, name).defined
    return found.defined and found.low is None and found.n < _FEW


def _by_luck(
    look: CriterionFigure, scored_set: ScoredSet, name: str, criterion: Criterion, measure: Measure
) -> Message:
    """Why a range on the right side of the limit may be too narrow to go by."""
    found, level = look.estimate, criterion.form == "level" and not measure.relative
    wide = allowing_for_tuning(scored_set, name, measure.rests_on, found, level=level)
    if wide is not found and criterion.verdict(wide) != "met":
        return messages.rests_on_tuned_cut_off()
    return few_large_errors(scored_set, name, criterion, measure.name, found, look.column, look.group)


def _looks(
    evaluation: Evaluation, name: str, criterion: Criterion, measure: Measure
) -> Iterator[CriterionFigure]:
    for at in sets_of(evaluation, criterion):
        scored_set = evaluation.scored_set(at)
        if not measure.given(scored_set):
            if criterion.under != EVERY_SCENARIO:
                raise Untestable(messages.scenario_lacks_measure())
            continue
        found = list(_figures(scored_set, at, name, criterion, measure.at(at)))
        obstacle = untested(scored_set, at, name, measure)
        # Gaps and relative measures allow for the groups of their own column already.
        joint = criterion.form == "gap" or measure.relative
        # Rivals need no allowance: a model that is level with one of them does not beat them all either.
        looks = len({(look.column, "" if joint else look.group) for look in found})
        swept = evaluation.setup.scenario(at.scenario) is not None
        stressed = not swept or bool(at.strength and not obstacle.has(nothing_changed, changes_not_read))
        size = max(measure.estimate(scored_set, name).n, 1) if measure.rated else scored_set.count
        codes = scored_set.evaluation.cases.units
        units = None if codes is None or measure.rated else int(np.count_nonzero(np.bincount(codes)))
        scored = scored_set.scored(name)
        in_time = bool(scored and scored.design.times is not None and units is None and not measure.rated)
        for look in found:
            where = measure, look.column, look.group
            blocked = (
                obstacle
                or left_out(scored_set, name, *where)
                or cannot_fail(scored_set, name, criterion, *where)
                or (NO_MESSAGE if criterion.group or at.other else not_sampled(scored_set, look.column))
            )
            if look.versus and not blocked:
                blocked = left_out(scored_set, look.versus, *where, rival=True)
            decided = _decided(replace(look, why=blocked or look.why), criterion, measure, looks, size, units)
            if scored and scored.marks and decided.why.has(messages.rests_on_unsure_marks):
                lost = 0 if scored.lost is None else int(scored.lost.sum())
                if 2 * lost > scored.marks.unsure.sum():  # Nobody can mark what never came.
                    decided = replace(decided, why=messages.rests_on_missing_replies(lost))
            tied = look.versus and look.estimate.value == 0 and criterion.limit >= 0 and not decided.why
            if tied and one_answer_only(scored_set, name, evaluation.task.metrics.get(measure.rests_on)):
                decided = replace(decided, verdict="not met", more_cases=None)
            if decided.verdict == "met" and (
                blocked := met_by_skipping(scored_set, name, criterion, look.column, look.group, look.versus)
                or met_by_leaving_out(scored_set, name, criterion, measure.name, look.estimate, *where[1:])
                or met_by_kindness(scored_set, name, criterion, measure.name, look.estimate, *where[1:])
            ):
                decided = replace(decided, verdict="not enough evidence", why=blocked)
            untestable = decided.why and (blocked or not _lacks_cases(decided, scored_set, name, measure))
            if decided.verdict == "met" and (why := _by_luck(look, scored_set, name, criterion, measure)):
                decided = replace(decided, verdict="not enough evidence", why=why)
            yield replace(decided, untestable=bool(untestable), stressed=stressed, in_time=in_time)


def _heeding_judge(
    evaluation: Evaluation, name: str, criterion: Criterion, measure: Measure
) -> tuple[CriterionFigure, ...]:
    """Its figures. Where all are met, those wait that are met only on the word of an unchecked judge."""
    looks, judge = tuple(_looks(evaluation, name, criterion, measure)), judges_word.judge_of(evaluation.setup)
    answer = judges_word.answer(evaluation.setup)
    if not judge or any(look.verdict != "met" for look in looks):
        return looks
    disputed = answer == YES and evaluation.panel is not None and evaluation.panel.finds_score_too_kind(name)
    if answer == YES and not disputed:
        return looks

    @cache
    def met_anyway() -> set[object]:
        doubting = _looks(evaluation.without_judges_word, name, criterion, measure)
        return {each.place for each in doubting if each.verdict == "met"}

    def heeded(look: CriterionFigure) -> CriterionFigure:
        scored_set = evaluation.scored_set(look.case_set)
        metric = scored_set.evaluation.task.metrics.get(measure.rests_on)
        models = (scored_set.scored(each) for each in (name, look.versus) if each)
        scored = next((each for each in models if judges_word.unchecked(each, metric)), None)
        if scored is None or look.place in met_anyway():
            return look
        covered = judges_word.corrected_by_checks(scored, metric)
        refused = mark_messages.check_the_judge() if covered else mark_messages.checks_do_not_cover()
        if disputed and not covered:
            return look
        refused = mark_messages.raters_dispute_judge() if disputed else refused
        why = refused if answer else judges_word.question(judge).note
        return replace(look, verdict="not enough evidence", why=why, untestable=True)

    return tuple(map(heeded, looks))


def _pooled(
    evaluation: Evaluation,
    unpooled: Evaluation,
    look: CriterionFigure,
    twins: Callable[[], Mapping[object, CriterionFigure]],
) -> CriterionFigure:
    """With its verdict, but without the name or the figure of a group that a report pools."""
    if not look.column:
        return look
    own, shown = (each.scored_set(look.case_set) for each in (unpooled, evaluation))
    visible = set(compress(shown.groups(look.column).names, ~shown.hidden(look.column)))
    gone = set(own.groups(look.column).names) - visible
    reason = rests_on_small_group()
    if look.group in gone:
        group = BLANK if look.group == BLANK else POOL
        return replace(look, group=group, estimate=Estimate.undefined(reason), why=reason, among=0)

    if host_of(shown.groups(look.column)) is not None:
        # Beside the report's figure for the largest group, the exact one would give its guests away.
        twin = twins().get(look.place)
        agrees = twin is not None and twin.verdict == look.verdict
        return (
            twin
            if twin and agrees
            else replace(look, estimate=Estimate.undefined(reason), why=reason, among=0)
        )

    def unless_naming(message: Message) -> Message:
        fields = (value for each in message.walk() for value in each.fields.values())
        return reason if any(isinstance(value, str) and value in gone for value in fields) else message

    estimate = replace(look.estimate, note=unless_naming(look.estimate.note))
    return replace(look, why=unless_naming(look.why), estimate=estimate)


def check_criterion(evaluation: Evaluation, name: str, criterion: Criterion) -> CriterionResult:
    """Holds the model called `name` to a criterion. The worst of its figures decides."""

    def unknown(why: Message) -> CriterionResult:
        return CriterionResult(criterion, measure, "not enough evidence", why=why)

    if unpooled := evaluation.unpooled:
        found = check_criterion(unpooled, name, criterion)

        @cache
        def twins() -> dict[object, CriterionFigure]:
            with suppress(Untestable):
                looks = _heeding_judge(evaluation, name, criterion, found.measure) if found.measure else ()
                return {each.place: each for each in looks}
            return {}

        looks = tuple(_pooled(evaluation, unpooled, look, twins) for look in found.looks)
        if evaluation.panel and evaluation.panel.withholds(criterion.metric):
            why = rests_on_small_group()
            looks = tuple(replace(look, estimate=Estimate.undefined(why), why=why) for look in looks)
        return replace(found, looks=looks)
    if (measure := measure_of(evaluation, criterion)) is None:
        return unknown(messages.no_such_measure())
    if criterion.form == "current" and evaluation.setup.model(name).current:
        return CriterionResult(criterion, measure, "met", why=messages.is_current_model(), applies=False)
    try:
        looks = _heeding_judge(evaluation, name, criterion, measure)
    except Untestable as error:
        return unknown(error.message)
    if not looks:
        return unknown(messages.no_scenario_has_measure())
    return CriterionResult(criterion, measure, worst_of([look.verdict for look in looks]), looks)


def check_criteria(evaluation: Evaluation) -> dict[ModelEntry, list[CriterionResult]]:
    """For each model, in the order of the criteria."""
    criteria = evaluation.setup.review.standing
    return evaluation.memo(
        "judgements",
        lambda: {
            who: [check_criterion(evaluation, who.name, each) for each in criteria]
            for who in evaluation.models
        },
    )


def all_met(evaluation: Evaluation) -> bool:
    """Whether every model meets every criterion, apart from those that are only examples."""
    return all(
        each.verdict == "met" or each.criterion.example
        for found in check_criteria(evaluation).values()
        for each in found
    )
