"""What the audit of each automatic judge found."""

from collections.abc import Iterator

from workbench.domain.finding import Finding, with_details
from workbench.domain.message import NO_MESSAGE, Message
from workbench.findings.messages import judges as messages
from workbench.results.evaluation import Evaluation
from workbench.results.judges.audit import JudgeAudit
from workbench.results.judges.tables import audits, simulated, unit_of
from workbench.results.ratings.messages import sealed

TOPIC = "judges"
# Below this correlation, a judge's scores explain under a quarter of the variation in people's ratings.
WEAK = 0.5
Advised = Iterator[tuple[Message, Message]]
"""Claims, each with its next step."""


def _agreement(audit: JudgeAudit) -> Advised:
    name = audit.judge.name
    if audit.panel and audit.panel.sealed:
        yield messages.unchecked(name, sealed()), NO_MESSAGE
        return
    if audit.panel is None or not audit.agreement.defined:
        why = audit.agreement.note if audit.panel else messages.no_panel()
        yield messages.unchecked(name, why), messages.have_sample_rated()
        return
    found, person = audit.agreement, audit.yardstick
    if not found.above(0):
        yield messages.does_not_follow(name, found, person), messages.rely_on_people()
    elif found.below(WEAK):
        yield messages.follows_weakly(name, found, person), messages.rely_on_people()
    elif person.low is not None and found.below(person.low):
        yield messages.follows_less_than_a_rater(name, found, person), NO_MESSAGE
    else:
        yield messages.follows(name, found, person, closely=found.above(WEAK)), NO_MESSAGE


def _against_panel(audit: JudgeAudit) -> Iterator[Message]:
    name, unit = audit.judge.name, unit_of(audit)
    if audit.generosity and audit.clear(audit.generosity):
        yield messages.generosity_bias(name, audit.generosity, unit)
    if audit.length and audit.clear(audit.length):
        yield messages.length_bias(name, audit.length, unit)
    if audit.own and audit.clear(audit.own):
        yield messages.own_family_bias(name, audit.own, unit, audit.judge.own)
    for each in audit.biased_groups:
        if audit.clear(each.lean):
            yield messages.group_bias(name, each.lean, unit, each.column, each.group)


def _biases(audit: JudgeAudit) -> Advised:
    name = audit.judge.name
    if audit.position and audit.clear(first := audit.position[0]):
        yield messages.position_bias(name, first), NO_MESSAGE
    if audit.panel is None:
        return
    if audit.question and (misses := audit.misses):
        marked, unknown = len(misses.sure), bool(misses.unknown.any())
        if sure := int(misses.sure.sum()):
            yield messages.missed_critical(name, sure, marked, at_least=unknown), messages.keep_people()
        elif unknown:
            recorded = audit.question.options[0].title
            yield messages.may_miss_critical(name, marked, recorded), messages.keep_people()
    yield from ((bias, messages.rely_on_people()) for bias in _against_panel(audit))


def _others(audit: JudgeAudit) -> Advised:
    judge, frame = audit.judge, audit.judged.evaluation.cases.frame
    names = [who.name for who in audit.judged.evaluation.models]
    gone = [model for model in (*judge.columns, *judge.own) if model not in names]
    if gone := gone + [name for name in (*judge.columns.values(), *judge.shown) if name not in frame.columns]:
        yield messages.refers_to_missing(judge.name, list(dict.fromkeys(gone))), messages.edit_judge()
    _, scored, unscored = audit.judged.progress
    if unscored > 0.05 * (scored + unscored):
        yield messages.unreadable_scores(judge.name, unscored, scored + unscored), messages.try_abler_model()
    if audit.panel is None:
        return
    if seen := [name for name in judge.columns.values() if name in audit.panel.ratings.panel.seen]:
        yield messages.seen_by_raters(judge.name, seen), messages.rate_without_column()
    if saved := audit.ratings_saved:
        yield messages.saves_ratings(judge.name, saved), NO_MESSAGE


def about_judge(audit: JudgeAudit) -> list[Finding]:
    """How closely one judge follows the panel, and its biases."""
    if audit.judge.kind != "columns" and not any(audit.judged.progress[1:]):
        return [Finding(TOPIC, messages.not_run(audit.judge.name), page="rating")]
    end = messages.simulated() if simulated(audit) else NO_MESSAGE
    return [
        Finding(TOPIC, with_details(claim, end), page="rating", advice=advice)
        for claim, advice in (*_agreement(audit), *_biases(audit), *_others(audit))
    ]


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    for audit in audits(evaluation):
        yield from about_judge(audit)


def headline(evaluation: Evaluation) -> Message:
    """For a study whose answers nothing else marks."""
    for audit in audits(evaluation):
        if scores := {each.model: each.judge for each in audit.combined if each.judge.defined}:
            return messages.only_a_judge(audit.judge.name, scores, audit.judged.unit)
    return messages.nothing_marks_answers()
