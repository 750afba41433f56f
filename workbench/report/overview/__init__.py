"""The verdict at a glance, as the Verdict tab and the report's first page both show it."""

from dataclasses import dataclass, replace

from workbench.domain.finding import Finding
from workbench.domain.message import Message, first_of, joined
from workbench.domain.naming import Rewording
from workbench.findings import Summary, comparison, verdict
from workbench.findings.messages.limitations import models_failed
from workbench.findings.messages.verdict import meets_all, none_passes, none_shown_to_pass, undecided
from workbench.report.overview import messages
from workbench.report.overview.concerns import Concern, ranked_concerns
from workbench.report.overview.scoreboard import Scoreboard, scoreboard
from workbench.results.case_words import rewording
from workbench.results.criteria.remedies import remedies
from workbench.results.criteria.verdicts import check_criteria
from workbench.results.evaluation import Evaluation, ModelEntry

MOST_CONCERNS = 3


@dataclass(frozen=True)
class Overview:
    """One headline, the criteria as a picture, and the concerns that bear most on the decision."""

    headline: Message
    lead: Message
    board: Scoreboard
    concerns: tuple[Concern, ...]
    further: tuple[Finding, ...]
    """The other concerns, the gravest first."""
    notes: tuple[Finding, ...]
    untested: tuple[Finding, ...]


def _passing(evaluation: Evaluation) -> list[ModelEntry]:
    return [
        who
        for who, results in check_criteria(evaluation).items()
        if any(each.applies for each in results) and all(each.verdict == "met" for each in results)
    ]


def _failing_in_use(evaluation: Evaluation) -> list[ModelEntry]:
    return [
        who
        for who, results in check_criteria(evaluation).items()
        if evaluation.setup.model(who.name).current
        and any(each.verdict == "not met" and each.applies for each in results)
    ]


def _would_pass(evaluation: Evaluation) -> list[Message]:
    found = ((who, remedy) for who in evaluation.models for remedy in remedies(evaluation, who))
    return [messages.would_pass(who.title, each.cut_off) for who, each in found if each.meets_all][:2]


def _sentences(evaluation: Evaluation, summary: Summary, board: Scoreboard) -> tuple[Message, Message]:
    """Beside the picture of the criteria, which model fails how many of them goes without saying."""
    claims = verdict.claims(evaluation)
    if not (board.strips and claims and first_of(summary.headline).kind == claims[0].kind):
        return summary.headline, summary.detail
    first, *rest = claims
    if first.has(meets_all):
        passing = _passing(evaluation)
        after = [comparison.best_among(evaluation, passing)] if len(passing) > 1 else []
        after += [messages.current_fails(who.title) for who in _failing_in_use(evaluation)]
        after.reverse()
    elif first.has(undecided) and len(first.fields["models"]) > 1 and not first.fields["waiting"]:
        # Several undecided models leave nothing to choose, which is what the reader must take away.
        unproven = {each.model for each in summary.about("baselines") if each.is_concern}
        simple = all(who.name in unproven for who in evaluation.models)
        first, after = none_shown_to_pass(), [messages.none_beats_baselines() if simple else first]
    else:
        after = _would_pass(evaluation)
        if first.has(none_passes, none_shown_to_pass) and not after and len(rest) > 1:
            after = [each for each in rest[:1] if not each.has(models_failed)]
    return first, joined(*after, *(each for each in rest if each.has(models_failed)), summary.caveats)


def _reworded(concern: Concern, words: Rewording) -> Concern:
    chart = concern.chart and replace(concern.chart, subtitle=words(concern.chart.subtitle))
    return replace(concern, title=words.message(concern.title), step=words.message(concern.step), chart=chart)


def overview(evaluation: Evaluation, summary: Summary) -> Overview:
    lines = verdict.lines(evaluation) if evaluation.models else []
    board = scoreboard(evaluation, lines)
    risks = summary.risks(has_criteria=True)
    concerns = ranked_concerns(evaluation, lines, risks, _passing(evaluation), MOST_CONCERNS)
    told = [each.finding for each in concerns]
    further = tuple(each for each in risks if each not in told)
    elsewhere = [*told, *further, *summary.about("untested", "breaking", "depth", "criteria")]
    words = rewording(evaluation.task)
    headline, lead = map(words.message, _sentences(evaluation, summary, board))
    return Overview(
        headline,
        lead,
        board,
        tuple(_reworded(each, words) for each in concerns),
        further,
        tuple(each for each in summary.findings if each not in elsewhere),
        tuple(summary.about("untested")),
    )
