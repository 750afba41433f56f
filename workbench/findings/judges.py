"""What the audit of each automatic judge found, in sentences."""

from collections.abc import Iterator

from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding, worded
from workbench.domain.message import Severity
from workbench.domain.number_format import shown_estimate
from workbench.domain.wording import counted, listed, quoted
from workbench.results.evaluation import Evaluation
from workbench.results.ratings.judge_audit import JudgeAudit
from workbench.results.ratings.judge_tables import audits, simulated, unit_of

TOPIC = "judges"
# Below this correlation, a judge's scores explain under a quarter of the variation in people's ratings.
WEAK = 0.5
_USE_BOTH = "Rely on the figures from people, helped by the judge, rather than on the judge’s own."


def _agreement(audit: JudgeAudit) -> Iterator[tuple[Severity, str, str]]:
    if audit.panel is None or not audit.agreement.defined:
        why = audit.agreement.note if audit.panel else "No panel in use has answered its question."
        yield "caution", f"has not been checked against people. {why}", "Have experts rate a random sample."
        return
    found, person = audit.agreement, audit.yardstick
    figure = f"its rank correlation is {shown_estimate(found, 'index')} on {counted(found.n, 'case')}"
    figure += f", and one rater’s with the others is {shown_estimate(person, 'index')}" * person.defined
    if not found.above(0):
        yield "caution", f"has not been shown to follow the panel at all: {figure}.", _USE_BOTH
    elif found.below(WEAK):
        yield "caution", f"follows the panel only weakly: {figure}.", _USE_BOTH
    elif person.low is not None and found.below(person.low):
        yield "note", f"follows the panel, but less closely than a person does: {figure}.", ""
    else:
        yield "note", f"follows the panel{'' if found.above(WEAK) else ' to some degree'}: {figure}.", ""


def _biases(audit: JudgeAudit) -> Iterator[tuple[Severity, str, str]]:
    def leaning(
        bias: Estimate | None, more: str, less: str, end: str = ""
    ) -> Iterator[tuple[Severity, str, str]]:
        if bias and audit.clear(bias):
            size = shown_estimate(bias if bias.above(0) else bias.negated(), unit_of(audit), gap=True)
            size += " on the raters’ scale" * (unit_of(audit) == "amount")
            yield "caution", f"{more if bias.above(0) else less}, by {size}{end}.", _USE_BOTH

    if audit.position and audit.clear(first := audit.position[0]):
        text = (
            f"is swayed by the order: it picks the answer shown first {shown_estimate(first, 'share')} of "
            "the time"
        )
        yield "caution", f"{text}. Both orders are averaged, which turns such choices into ties.", ""
    if audit.panel is None:
        return
    if audit.question and (misses := audit.misses):
        marked, sure = f"the {counted(len(misses.sure), 'answer')} marked as critical", int(misses.sure.sum())
        advice = "Do not let this judge replace people in looking for critical answers."
        if sure:
            yield "problem", f"missed {'at least ' * bool(misses.unknown.any())}{sure:,} of {marked}.", advice
        elif misses.unknown.any():
            known = quoted(audit.question.options[0].title)
            text = f"has not been shown to catch {marked}: its scores record only whether it chose {known}."
            yield "caution", text, advice
    yield from leaning(
        audit.generosity, "scores more kindly than the panel", "scores more harshly than the panel"
    )
    longer = (
        "favours long answers more than the panel does",
        "favours short answers more than the panel does",
    )
    yield from leaning(audit.length, *longer, " for each doubling of length")
    own = f"its own family’s answers ({listed(audit.judge.own)})"
    yield from leaning(
        audit.own, f"favours {own} more than the panel does", f"is harder on {own} than the panel"
    )
    for each in audit.biased_groups:
        where = f"where {each.column} is {quoted(each.group)} than elsewhere, compared with the panel"
        yield from leaning(each.lean, f"is kinder {where}", f"is harsher {where}")


def _others(audit: JudgeAudit) -> Iterator[tuple[Severity, str, str]]:
    judge, frame = audit.judge, audit.judged.evaluation.cases.frame
    names = [who.name for who in audit.judged.evaluation.models]
    gone = [model for model in (*judge.columns, *judge.own) if model not in names]
    if gone := gone + [name for name in (*judge.columns.values(), *judge.shown) if name not in frame.columns]:
        text = f"refers to {listed(map(quoted, dict.fromkeys(gone)))}, which the study no longer has."
        yield "caution", text, "Edit the judge, under Rating."
    _, scored, unscored = audit.judged.progress
    if unscored > 0.05 * (scored + unscored):
        text = f"gave no readable score in {unscored:,} of {counted(scored + unscored, 'reply', 'replies')}."
        yield "caution", text, "Try a more capable model, or allow it longer replies."
    if audit.panel is None:
        return
    if seen := [name for name in audit.judge.columns.values() if name in audit.panel.ratings.panel.seen]:
        text = (
            f"had its scores shown to the raters ({listed(map(quoted, seen))}), which may have swayed them."
        )
        yield "caution", text, "Have new cases rated without that column."
    if saved := audit.ratings_saved:
        text = f"narrows the panel’s ranges as much as about {counted(saved, 'more rating')} would have."
        yield "note", text, ""


def about_judge(audit: JudgeAudit) -> list[Finding]:
    start, end = f"The judge {quoted(audit.judge.name)}", " The ratings are simulated." * simulated(audit)
    if audit.judge.kind != "columns" and not any(audit.judged.progress[1:]):
        return [worded(TOPIC, "note", f"{start} has not scored these answers yet.", page="rating")]
    said = (*_agreement(audit), *_biases(audit), *_others(audit))
    return [
        worded(TOPIC, level, f"{start} {text}{end}", page="rating", advice=advice)
        for level, text, advice in said
    ]


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    for audit in audits(evaluation):
        yield from about_judge(audit)


def headline(evaluation: Evaluation) -> str:
    """For a study whose answers nothing else marks."""
    for audit in audits(evaluation):
        if found := [each for each in audit.combined if each.judge.defined]:
            figures = listed(
                f"{each.model} {shown_estimate(each.judge, audit.judged.unit)}" for each in found
            )
            return (
                f"Only a model’s scores count so far, those of the judge {quoted(audit.judge.name)}: "
                f"{figures}. "
                "Have experts rate a sample before relying on that."
            )
    return ""
