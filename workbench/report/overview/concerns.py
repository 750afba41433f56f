"""The few concerns that bear most on the decision, each with a small chart and a next step."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workbench.charts.chart_types import Chart
from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE, Message, first_of
from workbench.domain.selection import InGroups
from workbench.findings.failed_criteria import tells_of
from workbench.findings.messages.advice import prefer_baseline_for_now
from workbench.findings.messages.calibration import chances_off, miscalibrated
from workbench.findings.messages.credit import grades_understated, inputs_moved
from workbench.findings.messages.language_scenarios import may_have_memorised, stress_unmarked
from workbench.findings.messages.robustness import cannot_answer
from workbench.findings.verdict import VerdictCell, VerdictRow
from workbench.report.overview import concern_charts, messages
from workbench.results.credit.stability import INPUT_PSI, PSI
from workbench.results.criteria.remedies import remedies
from workbench.results.criteria.verdicts import CriterionFigure, CriterionResult, check_criteria
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.measures import main_measure, measures
from workbench.results.performance.impact_ratio import IMPACT
from workbench.scenarios.language.build_requests import from_templates

_UNSAFE = ("failure", "answers", "cases")
"""Topics whose problems put the figures themselves in doubt."""


@dataclass(frozen=True)
class Concern:
    """Without a chart, the finding's own words stand in its place."""

    who: ModelEntry | None
    title: Message
    chart: Chart | None
    step: Message
    finding: Finding


@dataclass(frozen=True)
class _Candidate:
    """A finding, or a criterion that is not met together with any finding that tells why."""

    who: ModelEntry | None
    finding: Finding
    unmet: tuple[CriterionResult, CriterionFigure, VerdictCell] | None = None


def _group(finding: Finding) -> tuple[str, str] | None:
    match finding.selection.clauses if finding.selection else ():
        case (InGroups(column=column, groups=(group,)),):
            return column, group
    return None


def _limits_chances(evaluation: Evaluation, result: CriterionResult) -> bool:
    metric = evaluation.task.metrics.get(result.measure.rests_on) if result.measure else None
    of_chances = metric is not None and metric.needs in ("chance", "true_chance")
    return of_chances and result.criterion.form == "level" and not result.criterion.under


def _misstates_throughout(evaluation: Evaluation, result: CriterionResult) -> bool:
    """Whether it fails on its chances as supplied, and in every group that the criterion covers."""
    plain = _limits_chances(evaluation, result) and not result.criterion.group
    return plain and all(each.verdict == "not met" for each in result.looks)


def _chances_title(who: ModelEntry, finding: Finding) -> Message:
    if found := finding.message.part(chances_off):
        return messages.misstates_chances(who.title, found.fields["faults"][-1])
    found = finding.message.part(miscalibrated)
    return messages.misstates_chances(who.title, found.fields["direction"] if found else "mixed")


def _habit(finding: Finding) -> str:
    return next((words for kind, words in messages.HABITS.items() if finding.message.has(kind)), "")


def _pictured(
    evaluation: Evaluation, who: ModelEntry | None, finding: Finding
) -> tuple[Message, Chart | None]:
    """A title and a chart for the kinds of finding that have them."""
    supplied, at, group = evaluation.supplied, finding.case_set, _group(finding)
    measure = measures(evaluation.task).get(finding.measure or "") or main_measure(supplied)
    if finding.topic == "stability":
        return messages.has_moved(who.title if who else None), concern_charts.moved(supplied, who)
    if who is None:
        return NO_MESSAGE, None
    if finding.topic == "grades" and (low := finding.message.part(grades_understated)):
        return messages.grades_too_low(who.title), concern_charts.grades(supplied, who, low.fields["worst"])
    if finding.topic == "calibration":
        return _chances_title(who, finding), concern_charts.chances(supplied, who, finding)
    if finding.topic == "baselines" and supplied.estimate(who.name, evaluation.main).defined:
        title = messages.behind(who.title, "baselines", sure=finding.severity == "problem")
        return title, concern_charts.rivals(supplied, who, measure, evaluation.baselines)
    if finding.topic == "fairness" and group:
        title = messages.worse_for_group(who.title, *group, selected=measure.name == IMPACT)
        return title, concern_charts.groups(supplied, who, measure, *group)
    if finding.topic == "robustness" and at:
        stressed, scenario = evaluation.scored_set(at), evaluation.set_title(at.but(other=True))
        if group:
            title = messages.hit_hardest(who.title, scenario, group[1])
            return title, concern_charts.groups(stressed, who, main_measure(stressed), *group)
        if finding.message.has(cannot_answer):
            unanswered = measures(evaluation.task)["failed_share"]
            return messages.gives_no_answer(who.title, scenario), concern_charts.stressed(
                evaluation, who, at, unanswered
            )
        title = messages.worse_under(who.title, scenario, fails=False)
        return title, concern_charts.stressed(evaluation, who, at, main_measure(stressed))
    if at and (habit := _habit(finding)) and (probe := evaluation.setup.probe(at.scenario)):
        return messages.has_habit(who.title, habit), concern_charts.passes(evaluation, who, probe)
    if finding.topic == "weak-spot" and finding.selection:
        return messages.weak_spot(who.title), concern_charts.inside(supplied, who, finding.selection)
    return NO_MESSAGE, None


def _of_finding(
    evaluation: Evaluation, who: ModelEntry | None, finding: Finding, *, passes: bool = False
) -> Concern:
    title, chart = _pictured(evaluation, who, finding)
    chart = chart if chart and not chart.empty else None
    # Replies that nobody marked are no weakness of the model.
    blamed = who.title if who and not finding.message.has(stress_unmarked) else None
    title = title if chart else messages.look_into(blamed, finding.topic)
    step = first_of(finding.advice)
    if not step and title.has(messages.hit_hardest):
        step = messages.watch_that_group()
    if passes and step.has(prefer_baseline_for_now):  # The headline has just said that it may be used.
        step = messages.weigh_simple_method()
    return Concern(who, title, chart, step, finding)


def _of_criterion(
    evaluation: Evaluation,
    who: ModelEntry,
    finding: Finding,
    unmet: tuple[CriterionResult, CriterionFigure, VerdictCell],
) -> Concern:
    result, look, cell = unmet
    criterion, measure, failed = result.criterion, result.measure, result.verdict == "not met"
    assert measure
    of_habit = _habit(finding) and (finding.message.has(may_have_memorised) or not look.column)
    if failed and of_habit and measure.name == "accuracy":
        return _of_finding(evaluation, who, finding)
    scored_set, swept = (
        evaluation.scored_set(look.case_set),
        evaluation.setup.scenario(look.case_set.scenario),
    )
    under = evaluation.set_title(look.case_set.but(other=True)) if criterion.under and look.stressed else None
    limit = criterion.limit if criterion.form == "level" else None
    title = messages.falls_short(who.title, measure.words.title, under)
    chart: Chart
    if look.versus:
        rivals = evaluation.baselines if criterion.form == "baselines" else evaluation.models
        title = messages.behind(who.title, criterion.form, sure=failed)
        chart = concern_charts.rivals(scored_set, who, measure, rivals)
    elif _misstates_throughout(evaluation, result):
        title, chart = _chances_title(who, finding), concern_charts.chances(scored_set, who, finding)
    elif measure.name in (PSI, INPUT_PSI) and not under:
        own = who if measure.name == PSI else None
        title, chart = messages.has_moved(own.title if own else None), concern_charts.moved(scored_set, own)
        if look.column:
            chart = concern_charts.groups(scored_set, who, measure, look.column, look.group, limit)
    elif look.column:
        group = look.group or concern_charts.worst_group(scored_set, who, measure, look.column)
        # Where every group fails, the fault is not one group's.
        if not look.group or any(each.verdict != "not met" for each in result.looks):
            title = messages.worse_for_group(who.title, look.column, group, selected=measure.name == IMPACT)
            if _limits_chances(evaluation, result):
                title = messages.misstates_for_group(who.title, look.column, group)
        chart = concern_charts.groups(scored_set, who, measure, look.column, group, limit)
    elif under and swept:
        title = messages.worse_under(who.title, under, fails=True)
        first = min(each.case_set.strength for each in result.looks if each.verdict == look.verdict)
        chart = concern_charts.stressed(
            evaluation, who, look.case_set, measure, limit, first if failed else None
        )
    else:
        # A simple method's calibration slope can be anything, and would squeeze the axis.
        among = scored_set.evaluation
        rivals = among.models if _limits_chances(evaluation, result) else among.model_entries
        chart = concern_charts.rivals(scored_set, who, measure, rivals, limit)
    if not failed:
        title = title if look.versus else messages.undecided(who.title, measure.words.title, under)
        unlikely = criterion.form == "baselines" and result.failing
        step = (unlikely and first_of(finding.advice)) or cell.remedy
    elif remedy := next((each for each in remedies(evaluation, who) if criterion in each.mends), None):
        step = (
            messages.recalibrating_passes()
            if remedy.cut_off is None
            else messages.cut_off_passes(remedy.cut_off, *remedy.flagged)
        )
    else:
        step = first_of(finding.advice) or messages.have_it_improved()
    return Concern(who, title, None if chart.empty else chart, step, finding)


def _told_by_other_limit(result: CriterionResult, results: Sequence[CriterionResult]) -> bool:
    """Of two undecided limits on either side of one figure, the nearer takes more cases to settle."""

    def room(each: CriterionResult) -> tuple[float, bool]:
        value = (each.decisive and each.decisive.estimate.value) or 0
        return (value - each.criterion.limit) * (
            1 if each.criterion.at_least else -1
        ), each.criterion.at_least

    one = result.criterion
    return any(
        each.standing == result.standing == "too few cases"
        and one.but(limit=each.criterion.limit, at_least=not one.at_least).demand == each.criterion.demand
        and room(each) < room(result)
        for each in results
    )


def _unmet(evaluation: Evaluation, lines: list[VerdictRow], risks: list[Finding]) -> Iterator[_Candidate]:
    for who, results in check_criteria(evaluation).items():
        for line, result in zip(lines, results, strict=True):
            look, cell = result.decisive, line.rulings[who]
            if _told_by_other_limit(result, results):
                continue
            if result.standing in ("not met", "too few cases") and look and look.estimate.defined:
                failed, whole = result.verdict == "not met", _misstates_throughout(evaluation, result)
                own = [
                    each for each in risks if each.model == who.name and (failed or not each.fails_criterion)
                ]
                telling = [each for each in own if whole and each.topic == "calibration"]
                why = next(iter(telling or [f for f in own if tells_of(evaluation, f, result, look)]), None)
                probe = evaluation.setup.probe(look.case_set.scenario)
                if failed and not why and probe and from_templates(probe):  # It fails on fresh items.
                    why = next((each for each in own if each.message.has(may_have_memorised)), None)
                if result.criterion.metric == INPUT_PSI:  # Told once, since it is no one model's.
                    why = next((each for each in risks if each.message.has(inputs_moved)), None)
                said = messages.against_criterion(
                    who.title, cell.word, line.sentence, cell.figure, cell.remark
                )
                plain = replace(
                    cell.finding,
                    message=said.with_severity(cell.severity),
                    fails_criterion=failed,
                )
                yield _Candidate(who, why or plain, (result, look, cell))


def ranked_concerns(
    evaluation: Evaluation,
    lines: list[VerdictRow],
    risks: list[Finding],
    passing: list[ModelEntry],
    most: int,
) -> list[Concern]:
    """What puts the figures in doubt, then what is wrong with a model that might be chosen, then the rest.

    Within each of those, models and topics take turns.
    """
    models = {who.name: who for who in evaluation.models}
    unmet = list(_unmet(evaluation, lines, risks)) if lines else []
    told = [each.finding for each in unmet]
    left = [*unmet, *(_Candidate(models.get(f.model or ""), f) for f in risks if f not in told)]
    failures = Counter(each.who for each in unmet if each.unmet and each.unmet[0].verdict == "not met")
    chosen: list[_Candidate] = []

    def bearing(each: _Candidate) -> tuple[int, ...]:
        grave, in_running = each.finding.severity == "problem", not failures[each.who]
        if grave and each.finding.topic in _UNSAFE:
            rank = 0
        elif each.unmet:
            rank = 2 if each.unmet[0].verdict == "not met" else 1 if in_running and not passing else 4
        else:
            rank = (1 if grave else 3) if in_running else 5
        turns = sum(other.who == each.who for other in chosen)
        alike = sum(other.finding.topic == each.finding.topic for other in chosen)
        return max(rank, 3) if turns and rank else rank, turns, failures[each.who], not grave, alike

    while left and len(chosen) < most:
        chosen.append(first := min(left, key=bearing))
        left = [each for each in left if each.finding != first.finding]
    return [
        _of_criterion(evaluation, each.who, each.finding, each.unmet)
        if each.who and each.unmet
        else _of_finding(evaluation, each.who, each.finding, passes=each.who in passing)
        for each in chosen
    ]
