"""What the rating panel found."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.analysis.ratings.agreement import TENTATIVE
from workbench.domain.finding import Finding, with_details
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.rating.panel import CRITICAL, METRIC
from workbench.findings.messages import rating_quality as quality
from workbench.findings.messages import ratings as messages
from workbench.results.evaluation import Evaluation
from workbench.results.ratings import quality_checks, stages
from workbench.results.ratings.coverage import SILENT, SKIPPED, UNRATED
from workbench.results.ratings.earlier_panels import SetAside
from workbench.results.ratings.group_gaps import group_gaps
from workbench.results.ratings.panel_results import OFTEN_AT_ODDS, PanelResults
from workbench.tasks.scored import ALL

TOPIC = "ratings"
BESIDE_VERDICT = "criteria"
"""The topic of cautions that are always shown with the verdict, however many other concerns there are."""
_MOST_SHORTFALLS = 3


def _finding(message: Message, model: str | None = None, advice: Message = NO_MESSAGE) -> Finding:
    return Finding(TOPIC, message, model, page="rating", advice=advice)


def _limits(panel: PanelResults, key: str) -> Iterator[Message]:
    """What a sentence on who does best must not be read without."""
    ratings = panel.ratings
    if earlier := [panel.names[model] for model in ratings.models if panel.outdated(model)]:
        yield messages.of_earlier_answers(earlier)
    unrated: dict[tuple[int, int], list[str]] = {}
    for model in ratings.models:
        found, name = ratings.coverage(key, model), panel.names[model]
        if not found.shortfall():
            continue
        if silent := found.count(SILENT):
            yield messages.no_answer(name, silent, found.drawn)
        if skipped := found.count(SKIPPED):
            yield messages.skipped(name, skipped, found.drawn)
        if found.count(UNRATED):
            unrated.setdefault((found.count(UNRATED), found.drawn), []).append(name)
    for (lost, drawn), names in unrated.items():
        yield messages.unrated(names if len(names) < len(ratings.models) else [], lost, drawn)


def verdict_on(panel: PanelResults, key: str) -> Message:
    """Which model does best on one question. Empty where no answer drawn at random was rated."""
    claim = NO_MESSAGE if panel.waits(key) else _best_on(panel, key)
    return claim and with_details(claim, *_limits(panel, key))


def _best_on(panel: PanelResults, key: str) -> Message:
    ratings, measure = panel.ratings, panel.ratings.measures[key]
    found = {model: each for model in ratings.models if (each := ratings.estimate(key, model)).defined}
    if not found:
        return NO_MESSAGE
    best = max(found, key=lambda model: (found[model].value or 0) * measure.better)
    name, figure = panel.names[best], found[best]
    if len(found) == 1:
        return messages.sole_figure(name, measure, figure)
    leads = [(first, second) for first, second, _, clear in ratings.differences(key) if clear]
    if measure.paired and (ahead := [panel.names[first] for first, second in leads if second == best]):
        return messages.beaten_directly(name, measure, figure, ahead)
    behind = {second for first, second in leads if first == best}
    if level := [panel.names[model] for model in found if model != best and model not in behind]:
        return messages.no_clear_best(name, measure, figure, level, measure.paired and len(found) > 2)
    return messages.clear_best(name, measure, figure)


def _leader(panel: PanelResults, key: str, rated: list[str]) -> Message:
    ratings, measure, simulated = panel.ratings, panel.ratings.measures[key], panel.ratings.record.simulated
    if not rated:
        return messages.nothing_rated()
    if len(rated) == 1:
        return messages.only_model(panel.names[rated[0]], measure, ratings.estimate(key, rated[0]), simulated)
    wins = [first for first, _, _, clear in ratings.differences(key) if clear]
    best = max(rated, key=lambda model: (ratings.estimate(key, model).value or 0) * measure.better)
    leader = panel.names[best] if wins.count(best) == len(rated) - 1 else None
    if measure.paired:
        return (
            messages.preferred(leader, simulated)
            if leader
            else messages.none_preferred(len(rated), simulated)
        )
    return (
        messages.favoured(leader, measure, simulated)
        if leader
        else messages.none_favoured(measure, simulated)
    )


def critical_by_model(panel: PanelResults) -> Message:
    """Every model's count, so that none is read as another's. Empty where nothing was marked."""
    standing, marked = (
        {panel.names[m]: n for m, n in quality_checks.critical_counts(panel.ratings, overruled=each).items()}
        for each in (False, True)
    )
    return messages.critical_by_model(standing, marked) if any(marked.values()) else NO_MESSAGE


def still_blind(panel: PanelResults) -> Message:
    """Harm is told even before it may be told whose it is."""
    return quality.still_blind(len(quality_checks.critical_answers(panel.whole.ratings)))


def headline(panel: PanelResults, *, critical: bool = True) -> Message:
    """On the rubric's first question. Critical answers are never left to the small print."""
    if panel.sealed:
        return still_blind(panel)
    ratings, key = panel.ratings, panel.rubric.measured[0].key
    rated = [model for model in ratings.models if ratings.estimate(key, model).defined]
    counts = critical_by_model(panel) if critical else NO_MESSAGE
    if panel.waits(key):
        return counts
    return joined(_leader(panel, key, rated), counts, *(_limits(panel, key) if rated else ()))


def caveat(evaluation: Evaluation) -> Message:
    """For page one, whatever else the verdict rests on."""
    if evaluation.panel and evaluation.panel.sealed and not evaluation.unmarked:  # Or it is the headline.
        return still_blind(evaluation.panel)
    if (panel := evaluation.panel) is None or not (counts := critical_by_model(panel)):
        return NO_MESSAGE
    return joined(messages.simulated_ratings() if panel.ratings.record.simulated else NO_MESSAGE, counts)


def _in_strata(panel: PanelResults, model: str) -> Iterator[Message]:
    for name, part in panel.ratings.named.items():
        if (share := part.estimate(CRITICAL, model)).high is not None:
            yield messages.critical_in_stratum(
                name, int((part.values(CRITICAL, model) == 1).sum()), share.n, share.high
            )


def _bound(panel: PanelResults, model: str) -> Message:
    """How high the share of critical answers could be, as far as the rated cases can tell."""
    found, high = panel.ratings.coverage(CRITICAL, model), panel.ratings.estimate(CRITICAL, model).high or 0
    if not (lost := found.count(SKIPPED) + found.count(UNRATED)) and not found.unrated_groups():
        return messages.critical_bound(high, answered_only=bool(found.count(SILENT)))
    if short := found.shortfall():
        return messages.critical_share_unknown(short)
    return messages.critical_bound_of_rated(high, lost + found.count(SILENT), found.drawn)


def critical(panel: PanelResults) -> Iterator[Finding]:
    """The models with critical answers come first."""
    ratings, clean = panel.ratings, dict[tuple[int, Message], list[str]]()
    marked = quality_checks.critical_answers(ratings)
    before = quality_checks.critical_counts(ratings, overruled=True)
    for model in ratings.models if ratings.critical_questions else ():
        name, share = panel.names[model], ratings.estimate(CRITICAL, model)
        bound = joined(_bound(panel, model) if share.defined else NO_MESSAGE, *_in_strata(panel, model))
        own = [each for each in marked if model in each.item.answers[0].models]
        if before[model] > len(own):
            yield _finding(messages.overruled(name, before[model], len(own)), name)
        if own:
            why = list(dict.fromkeys(q.title for each in own for q in each.questions))
            drawn = int((ratings.values(CRITICAL, model) == 1).sum())
            message = messages.critical_answers(name, len(own), why, share.n if drawn == len(own) else None)
            if drawn == len(own) or not share.defined:
                message = with_details(message, bound)
            else:
                message = with_details(message, messages.critical_among_drawn(drawn, share.n), bound)
            yield _finding(message, name, messages.read_each())
        elif share.defined:
            clean.setdefault((share.n, bound), []).append(name)
    for (rated, bound), names in clean.items():
        yield _finding(with_details(messages.none_critical(names, rated), bound))


def between_groups(panel: PanelResults) -> Iterator[Finding]:
    """Where a model is clearly rated worse for one group than for another."""
    for gap in group_gaps(panel.ratings, panel.groupings):
        measure, name = panel.ratings.measures[gap.key], panel.names[gap.model]
        message = with_details(
            messages.group_rated_worse(name, measure, gap.column, gap.worse, gap.better),
            NO_MESSAGE if gap.same_raters else messages.other_raters(),
            messages.of_earlier_answers() if panel.outdated(gap.model) else NO_MESSAGE,
        )
        yield _finding(message, name, messages.read_the_group())


def reliability(panel: PanelResults) -> Iterator[Finding]:
    """How well the raters agree, and how each of them worked."""
    ratings = panel.ratings
    found = {
        question.title: quality_checks.agreement_on(ratings, question) for question in panel.rubric.measured
    }
    if not any(each.alpha.n for each in found.values()) and ratings.panel.stage != "pilot":
        yield _finding(quality.agreement_unknown())
    for title, each in found.items():
        if not each.alpha.n:
            continue
        message = quality.agreement(title, each.alpha, each.reading)
        if each.alpha.below(TENTATIVE):
            yield _finding(message.with_severity("caution"), advice=quality.discuss_disputes())
        else:
            yield _finding(message)
    for one in quality_checks.conduct(ratings):
        name = one.rater.name
        if one.rater.left_out:
            yield _finding(quality.rater_left_out(name, one.rater.left_out))
            continue
        if one.leans and one.leaning:
            question, offset = one.leaning
            unit = ratings.measures[question.key].unit
            yield _finding(quality.rater_effect(name, one.leans < 0, question.title, offset, unit))
        if one.hasty:
            yield _finding(quality.hasty(name, one.seconds), advice=quality.ask_how_they_worked())
        if one.misses_checks:
            message = quality.misses_checks(name, one.passed, one.checks.n)
            yield _finding(message, advice=quality.ask_about_guidance())
    if open_ := sum(not each.settled for each in quality_checks.disputes(ratings)):
        yield _finding(quality.open_disputes(open_))


def against_score(panel: PanelResults) -> Iterator[Finding]:
    """Where the automatic score is often at odds with the raters."""
    for question in [each for each in panel.rubric.measured if each.kind != "preference"][:1]:
        for model in panel.ratings.models:
            if (found := panel.against_score(question, model)) and found[0].above(OFTEN_AT_ODDS):
                name = panel.names[model]
                yield _finding(messages.score_disagrees(name, *found), name, messages.check_the_score())


def left_out(panel: PanelResults) -> Iterator[Finding]:
    """The figures that leave out too many of the drawn cases to meet a criterion."""
    ratings, found = panel.ratings, dict[Message, dict[str, list[str]]]()
    today = ALL if panel.frozen_row is None else panel.frozen_row
    for model in (model for model in ratings.models if not panel.outdated(model)):
        for key, measure in ratings.measures.items():
            if short := panel.coverage(key, model).shortfall(today):
                found.setdefault(short, {}).setdefault(panel.names[model], []).append(measure.words.title)
    alike: dict[tuple[Message, tuple[str, ...]], list[str]] = {}
    for short, by_model in found.items():
        for name, titles in by_model.items():
            alike.setdefault((short, tuple(titles)), []).append(name)
    said = [
        quality.leaves_out(
            names if len(names) < len(ratings.models) else [],
            questions if len(questions) < len(ratings.measures) else [],
            short,
        )
        for (short, questions), names in alike.items()
    ]
    if said:
        message = quality.too_many_left_out(said[:_MOST_SHORTFALLS], others=len(said) > _MOST_SHORTFALLS)
        yield Finding(BESIDE_VERDICT, message, page="rating")


def standing(panel: PanelResults) -> Iterator[Finding]:
    """How far the ratings speak for the study as it now is."""
    record, reasons = panel.ratings.record, dict[Message, list[str]]()
    for model in panel.ratings.models:
        if reason := panel.outdated(model):
            reasons.setdefault(reason, []).append(panel.names[model])
    for reason, names in reasons.items():
        yield _finding(quality.outdated(names, reason), advice=quality.start_new_panel())
    if record.rated and record.panel.stage != "pilot":
        yield from left_out(panel)
    if later := stages.later_changes(panel.ratings):
        counts = later.rated, later.settled, later.items, later.raters, len(later.moved)
        yield Finding(BESIDE_VERDICT, quality.changed_after_unblinding(*counts), page="rating")
    done, wanted = record.progress
    if done < wanted:
        yield _finding(quality.unfinished(done, wanted))


def of_panel(panel: PanelResults) -> Iterator[Finding]:
    yield from critical(panel)
    yield from standing(panel)
    for question in panel.rubric.measured:
        if message := verdict_on(panel, question.key):
            yield Finding(TOPIC, message, page="rating", measure=METRIC + question.key)
    yield from between_groups(panel)
    yield from against_score(panel)
    yield from reliability(panel)


def of_aside(panel: SetAside) -> Finding:
    """What a panel that is no longer in use had found."""
    message = quality.panel_set_aside(
        panel.title, panel.ratings, panel.critical_answers, panel.critical, panel.outdated
    )
    return Finding(BESIDE_VERDICT, message, page="rating")


def with_set_aside(found: Sequence[Finding], panels: Sequence[SetAside]) -> list[Finding]:
    """Starting afresh must not hide what experts have said already."""
    kept = (
        replace(each, message=quality.all_set_aside())
        if panels and each.message.has(quality.not_rated)
        else each
        for each in found
    )
    return [*kept, *map(of_aside, panels)]


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    """For the study's summary: what needs attention, and the result on the first question."""
    panel = evaluation.panel
    if panel and panel.sealed:
        return
    if panel is None or not panel.ratings.record.rated:
        message = quality.not_rated(panel is not None, bool(evaluation.setup.review.reduced_from))
        if panel or evaluation.task.language:  # Experts rate written answers, and seldom scores.
            yield Finding("untested", message, page="rating")
        return
    mark = messages.simulated_ratings() if panel.ratings.record.simulated else NO_MESSAGE
    for each in evaluation.memo("panel findings", lambda: list(of_panel(panel))):
        if each.measure == METRIC + panel.rubric.measured[0].key:
            yield replace(each, measure=None)
        elif each.is_concern:
            yield replace(each, message=joined(mark, each.message))
