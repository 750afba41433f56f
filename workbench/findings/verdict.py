"""The verdict: a headline, and each criterion by model."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from workbench.domain.assumptions import NO, UNSEEN, key
from workbench.domain.criterion import EVERY_SCENARIO, Criterion, Verdict
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE, Message, Severity, joined
from workbench.domain.number_format import shown_estimate
from workbench.domain.open_question import ONLY_VERDICTS
from workbench.domain.rating.panel import METRIC
from workbench.domain.selection import InGroups, Selection
from workbench.findings.criterion_text import demand
from workbench.findings.messages import verdict as messages
from workbench.findings.messages.limitations import models_failed
from workbench.results.criteria.verdicts import (
    CriterionFigure,
    CriterionResult,
    Standing,
    check_criteria,
    check_criterion,
)
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.marks.mark_messages import check_the_judge, checks_do_not_cover

_SEVERITIES: dict[Verdict, Severity] = {"met": "good", "not met": "problem", "not enough evidence": "caution"}
_HOPELESS = 100
"""Past this many times the cases, a figure is better described as lying at the limit."""
_FEW_UNITS = 10
"""With fewer sites, the range is wide however far from the limit the figure lies."""


@dataclass(frozen=True)
class VerdictCell:
    """One model on one criterion. `finding` has the remark, and leads to the cases behind it."""

    standing: Standing | None
    """None for the current model, in a comparison with itself."""
    figure: str
    finding: Finding
    brief: Message = NO_MESSAGE
    """The part of the remark without which the word and the figure would mislead."""
    estimate: Estimate | None = None
    """That of `figure`."""
    remedy: Message = NO_MESSAGE
    """What would settle it."""

    @property
    def verdict(self) -> Verdict | None:
        """As the results table has it."""
        return self.standing if self.standing in ("met", "not met", None) else "not enough evidence"

    @property
    def word(self) -> str:
        return (self.standing or "current").capitalize()

    @property
    def remark(self) -> Message:
        return self.finding.message

    @property
    def severity(self) -> Severity:
        return self.finding.severity


@dataclass(frozen=True)
class VerdictRow:
    """One criterion, with a cell for each model."""

    criterion: Criterion
    sentence: str
    rulings: dict[ModelEntry, VerdictCell]

    @property
    def history(self) -> Message:
        return criterion_history(self.criterion)

    @property
    def mark(self) -> Message:
        """A warning for one that may have been fitted to the results."""
        return _changes(self.criterion) or (messages.set_late(None) if self.criterion.late else NO_MESSAGE)


def _changes(criterion: Criterion) -> Message:
    subjects = list(dict.fromkeys(each.subject for each in criterion.moved))
    return messages.changed_late(subjects) if subjects else NO_MESSAGE


def criterion_history(criterion: Criterion) -> Message:
    """When it was set, and whether results had been seen by then."""
    in_advance = messages.set_in_advance(criterion.set_at, rated=criterion.metric.startswith(METRIC))
    if criterion.withdrawn_at:
        return joined(in_advance, messages.withdrawn_on(criterion.withdrawn_at))
    if criterion.example:
        return messages.example_criterion()
    if criterion.moved:
        return joined(messages.set_on(criterion.set_at), _changes(criterion))
    return messages.set_late(criterion.set_at) if criterion.late else in_advance


def _place(evaluation: Evaluation, judged: CriterionResult, look: CriterionFigure) -> Message:
    criterion, at, cases = judged.criterion, look.case_set, None
    versus = evaluation.title(look.versus) if look.versus else ""
    column = look.column if criterion.column is None else ""
    group = look.group if criterion.group is None else ""
    # The sentence itself names a scenario that has no strengths.
    swept = not (at.probe or at.other or evaluation.setup.probe(at.scenario))
    if criterion.under == EVERY_SCENARIO or (criterion.under and swept):
        cases = evaluation.set_title(at)
    if not (versus or column or group) and cases is None:
        return NO_MESSAGE
    standing: messages.Rank = "only"
    if len(judged.looks) > 1 and look.estimate.defined:
        worst = judged.weakest is None or judged.weakest.estimate.value == look.estimate.value
        standing = "weakest" if worst else "failing" if look.verdict == "not met" else "unsettled"
    return messages.decisive_figure(standing, versus, column, group, cases)


def _figure(judged: CriterionResult, look: CriterionFigure) -> str:
    if not (judged.measure and look.estimate.defined):
        return ""
    return shown_estimate(look.estimate, judged.measure.unit, gap=judged.criterion.form != "level")


def _weaker(evaluation: Evaluation, judged: CriterionResult, look: CriterionFigure) -> Message:
    """The worst figure, where the verdict rests on another."""
    worst, value = judged.weakest, look.estimate.value
    if worst is None or value in (None, worst.estimate.value):
        return NO_MESSAGE
    return messages.with_figure(_place(evaluation, judged, worst), _figure(judged, worst))


def _luck(look: CriterionFigure) -> Message:
    return messages.may_be_luck(look.among) if look.among else NO_MESSAGE


def _remedy(evaluation: Evaluation, judged: CriterionResult, look: CriterionFigure) -> Message:
    if judged.verdict != "not enough evidence":
        return NO_MESSAGE
    if look.why:
        return look.why
    leaning: Verdict = "not met" if judged.failing else "met"
    if look.in_time and not evaluation.run.sampled_from:
        return joined(_luck(look), messages.longer_period_would_settle(leaning))
    more, whole = judged.more_cases, evaluation.run.sampled_from
    rated = bool(judged.measure and judged.measure.rated)
    cases, unit, present = evaluation.cases, evaluation.setup.only("unit") or "", 0
    if unit in cases.unit_columns and cases.units is not None and not rated:
        present = len(np.unique(cases.units))
    if more is None or more > _HOPELESS * len(cases):
        if 0 < present < _FEW_UNITS:
            return messages.more_units_would_settle(None, unit, present, leaning)
        return messages.too_near_the_limit()
    if whole and whole.rows - len(evaluation.cases) >= more:
        return joined(_luck(look), messages.full_run_would_settle(leaning))
    if present:
        further = -(-more * present // len(cases))
        return joined(_luck(look), messages.more_units_would_settle(further, unit, present, leaning))
    return joined(_luck(look), messages.more_cases_would_settle(more, rated, leaning))


def _ruling(evaluation: Evaluation, who: ModelEntry, judged: CriterionResult) -> VerdictCell:
    severity, look = _SEVERITIES[judged.verdict], judged.decisive
    if not judged.applies:
        return VerdictCell(None, "", Finding("criterion", judged.why.with_severity("note"), who.name))
    if asked := judged.waits_for:
        waiting = Finding("criterion", asked.with_severity(severity), who.name)
        return VerdictCell(judged.standing, "", waiting)
    if look is None or judged.measure is None:
        unjudged = Finding("criterion", judged.why.with_severity(severity), who.name, page="criteria")
        return VerdictCell(judged.standing, "", unjudged, judged.why)
    found, place, figure = look.estimate, _place(evaluation, judged, look), _figure(judged, look)
    weaker, remedy = _weaker(evaluation, judged, look), _remedy(evaluation, judged, look)
    shown: CriterionFigure | None = look
    if not look.stressed:
        # Beside a scenario's name, the figure without stress would be taken for the figure under it.
        shown, weaker = None if look.untestable else judged.weakest, NO_MESSAGE
        unstressed = (
            NO_MESSAGE if look.untestable else messages.without_stress(look.verdict, look.group, figure)
        )
        place = joined(_place(evaluation, judged, shown) if shown else NO_MESSAGE, unstressed)
        figure = _figure(judged, shown) if shown else ""
    if once := not judged.measure.of_cases and found.defined and found.n == 1:
        place = joined(place, found.note or messages.read_once())
    only = Selection(clauses=(InGroups(column=look.column, groups=(look.group,)),) if look.group else ())
    finding = Finding(
        "criterion",
        joined(place, remedy, weaker).with_severity(severity),
        who.name,
        only if judged.measure.of_cases else None,
        look.case_set if look.case_set.strength else None,
        judged.measure.name,
    )
    if look.why.has(check_the_judge, checks_do_not_cover):
        finding = Finding("criterion", finding.message, who.name, page="answers")
    unusual = look.why or look.among or weaker or not look.stressed or once
    brief = joined(place, look.why or _luck(look)) if unusual else NO_MESSAGE
    estimate = shown.estimate if shown and figure else None
    return VerdictCell(judged.standing, figure, finding, brief, estimate, remedy)


def lines(evaluation: Evaluation) -> list[VerdictRow]:
    """A row for each criterion that stands."""
    found = check_criteria(evaluation)
    return [
        VerdictRow(
            criterion,
            demand(criterion, evaluation.task, evaluation.main),
            {who: _ruling(evaluation, who, judged[place]) for who, judged in found.items()},
        )
        for place, criterion in enumerate(evaluation.setup.review.standing)
    ]


def _claim(names: list[str], counts: Counter[Standing]) -> Message:
    total, untested = counts.total(), counts["cannot be tested"]
    if counts["not met"]:
        return messages.fails(names, counts["not met"], total, untested)
    if untested:
        return messages.untested(names, untested, total)
    if counts["met"] == total:
        return messages.meets_all(names, total)
    return messages.undecided(names, counts["met"], counts["too few cases"], counts["needs your answer"])


def claims(evaluation: Evaluation) -> list[Message]:
    """Empty where there are no criteria or no models. Those nearest to passing come first.

    A criterion that a model could not be tested on counts against it as much as one that it fails.
    """
    assumed = evaluation.setup.assumptions
    tallies = {
        who.title: counts
        for who, judged in check_criteria(evaluation).items()
        if (counts := Counter(each.standing for each in judged if each.applies))
        and (evaluation.supplied.scored(who.name) or assumed.get(key(UNSEEN, who.name)) == NO)
    }

    def distance(name: str) -> tuple[int, int, int]:
        counts = tallies[name]
        unknown = counts["cannot be tested"] + counts["needs your answer"]
        return counts["not met"] + unknown, unknown, counts["too few cases"]

    alike: dict[Message, list[str]] = {}
    for name in sorted(tallies, key=distance):
        alike.setdefault(_claim([""], tallies[name]), []).append(name)
    said = [_claim(names, tallies[names[0]]) for names in alike.values()]
    broken = [who.title for who in evaluation.failed_models()]
    waiting = any(evaluation.withheld(None, [who.name]) for who in evaluation.models)
    blocked = all(counts["not met"] or counts["cannot be tested"] for counts in tallies.values())
    if len(tallies) > 1 and blocked and not waiting:
        all_fail = all(counts["not met"] for counts in tallies.values()) and not broken
        said.insert(0, messages.none_passes() if all_fail else messages.none_shown_to_pass())
    if said and broken:
        said.append(models_failed(broken))
    return said


def headline(evaluation: Evaluation) -> Message:
    return joined(*claims(evaluation))


def open_questions(evaluation: Evaluation) -> tuple[Message, Message]:
    """That questions are open or have shown a fault, and what that costs. Both are empty where none has."""
    if not evaluation.withholding:
        return NO_MESSAGE, NO_MESSAGE
    figures = any(each.withholds != ONLY_VERDICTS for each in evaluation.withholding)
    cost = messages.figures_withheld(evaluation.all_withheld) if figures else NO_MESSAGE
    if faults := [each for each in evaluation.withholding if each.ruled_out_by]:
        return faults[0].note, joined(cost, *(each.in_full for each in faults))
    return messages.questions_open(len(evaluation.questions)), cost


def cautions(evaluation: Evaluation) -> list[Finding]:
    """What a reader must know about how the criteria and cut-offs came to be."""
    review, said = evaluation.setup.review, []
    if late := sum(each.marked for each in review.standing):
        said.append(messages.late_criteria(late, len(review.standing)))
    for each in review.criteria:
        if each.withdrawn_at:
            then = {who.title: check_criterion(evaluation, who.name, each) for who in evaluation.models}
            verdicts = {model: judged.standing for model, judged in then.items() if judged.applies}
            said.append(
                messages.criterion_withdrawn(demand(each, evaluation.task, evaluation.main), verdicts)
            )
    if tuned := [spec.name for spec in evaluation.setup.models if spec.tuned and spec.threshold is not None]:
        said.append(messages.tuned_cut_off(tuned))
    return [Finding("criteria", message) for message in said]


def unmet(evaluation: Evaluation) -> list[Message]:
    """One line for each criterion that a model does not meet, for a terminal."""
    if evaluation.setup.review.standing and not evaluation.models:
        return [messages.nothing_to_check()]
    return [
        messages.unmet(who.title, ruling.standing, line.sentence, ruling.figure, ruling.remark)
        for line in lines(evaluation)
        for who, ruling in line.rulings.items()
        if ruling.standing and ruling.standing != "met" and not line.criterion.example
    ]
