"""The report's first page, which stands alone: the verdict at a glance, the decision and the signatures."""

from collections.abc import Iterator

from workbench.charts import comparison
from workbench.domain.review_settings import NO_DEPLOYMENT, ReviewSettings, deployments
from workbench.domain.selection import Selection
from workbench.domain.wording import counted, shortened
from workbench.findings import Summary
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.report.overview import Overview
from workbench.report.overview.concerns import Concern
from workbench.report.overview.messages import too_few_sign
from workbench.report.overview.scoreboard import MOST_SIDE_BY_SIDE, Entry, Scoreboard, Strip
from workbench.results.evaluation import Evaluation
from workbench.results.selected_rows import Selected

_LONGEST_FINDING, _LONGEST_CONDITIONS = 420, 500


def _entry(strip: Strip, entry: Entry) -> Block:
    return (
        blocks.look(entry.who)
        | blocks.placed(entry.cell.estimate, strip.axis)
        | {
            "level": entry.cell.severity,
            "sign": entry.sign,
            "text": entry.text,
        }
    )


def _scoreboard(board: Scoreboard) -> Block:
    strips = [
        {
            "title": shortened(strip.title, 120),
            "measure": shortened(strip.measure, 160),
            "mark": strip.mark,
            "passing": [*map(strip.axis.place, strip.passing)] if strip.axis.ticks else [0, 0],
            "ticks": sorted(blocks.ticks(strip.axis)),
            "entries": [_entry(strip, each) for each in strip.entries],
        }
        for strip in board.strips
    ]
    said = (
        f"{strip.sentence}: {', '.join(f'{e.who.title} {e.cell.word.lower()}' for e in strip.entries)}."
        for strip in board.strips
    )
    return {
        "kind": "scoreboard",
        "side_by_side": len(board.models) <= MOST_SIDE_BY_SIDE,
        "models": [blocks.look(who) | {"title": shortened(who.title, 48)} for who in board.models],
        "items": strips,
        "alt": shortened(" ".join(said), 1_500),
    }


def _concern(concern: Concern) -> Block:
    return {
        "look": concern.who and blocks.look(concern.who),
        "title": shortened(concern.title, 160),
        "chart": concern.chart and blocks.drawn(concern.chart),
        "text": "" if concern.chart else shortened(concern.finding.message, _LONGEST_FINDING),
        "step": concern.step,
    }


def _banners(evaluation: Evaluation, summary: Summary, out_of_date: bool) -> list[str]:
    setup = evaluation.setup
    return [
        *["Synthetic data. The cases were made by a program and describe no real people."] * setup.synthetic,
        *[
            "Out of date. The study’s settings changed after this run. The report shows the settings "
            "that it ran with."
        ]
        * out_of_date,
        *["This comes from a reduced copy of the study. Findings that need the columns left out are missing."]
        * bool(setup.review.reduced_from),
        *(finding.message for finding in summary.about("depth")),
    ]


def _against_decision(evaluation: Evaluation, board: Scoreboard) -> Iterator[str]:
    """A decision stays in the study, and so in the report of every later run."""
    review = evaluation.setup.review
    chosen = [who for who in evaluation.models if review.decision in deployments(who.name)]
    if review.decision not in ("", *NO_DEPLOYMENT) and not chosen:
        yield "The decision names a model that was not part of this run."
    for who in chosen:
        own = (entry.cell for strip in board.strips for entry in strip.entries if entry.who == who)
        if evaluation.supplied.scored(who.name) is None:
            yield f"The decision is to deploy {who.title}, which could not be evaluated in this run."
        elif any(each.severity in ("problem", "caution") for each in own):
            yield f"The decision is to deploy {who.title}, which does not meet every criterion in this run."


def comparison_chart(evaluation: Evaluation) -> Iterator[Block]:
    if any(
        evaluation.supplied.estimate(who.name, evaluation.main).defined for who in evaluation.model_entries
    ):
        yield blocks.dots(comparison.comparison_chart(Selected(evaluation.supplied, Selection())))


def _rest(evaluation: Evaluation, found: Overview) -> str:
    still_open = sum(not each.closed for each in evaluation.setup.review.responses)
    counts = (
        (len(found.further), "further concern", ""),
        (still_open, "open action", ""),
        (len(evaluation.answered), "answer", " taken on the reviewer’s word"),
        (len(found.untested), "thing", " not tested"),
    )
    parts = [counted(count, noun) + after for count, noun, after in counts if count]
    quiet = "The tests raised no further concern. " * (not found.further and not evaluation.withholding)
    return quiet + f"Inside: {', '.join(parts)}." * bool(parts)


def long_conditions(review: ReviewSettings) -> list[Block]:
    """Those that would push the signatures off page one."""
    return [blocks.facts([("Conditions", review.conditions)])] * (
        len(review.conditions) > _LONGEST_CONDITIONS
    )


def first_page(
    evaluation: Evaluation, summary: Summary, found: Overview, out_of_date: bool
) -> Iterator[Block]:
    review = evaluation.setup.review
    for text in _banners(evaluation, summary, out_of_date):
        yield blocks.paragraph(text, "banner")
    yield blocks.paragraph(evaluation.setup.question, "quiet")
    yield blocks.paragraph(found.headline, "lead")
    yield blocks.paragraph(found.lead)
    for question in evaluation.questions:
        yield blocks.paragraph(question.in_full, "banner")
    if found.board.strips:
        yield _scoreboard(found.board)
        how = "A criterion is met only when the whole 95% range lies in the green."
        yield blocks.paragraph(how + f" {too_few_sign()}" * found.board.unsettled, "quiet")
        yield from (blocks.paragraph(each, "quiet") for each in found.board.notes)
    else:
        yield from comparison_chart(evaluation)
        yield blocks.paragraph("No criteria were set, so this report gives no pass or fail.", "quiet")
    yield blocks.findings(summary.about("criteria"))
    yield {"kind": "concerns", "items": list(map(_concern, found.concerns))}
    yield blocks.paragraph(_rest(evaluation, found), "quiet")
    yield blocks.facts([("Reviewer’s summary", review.summary)])
    for text in _against_decision(evaluation, found.board):
        yield blocks.paragraph(text, "banner")
    conditions = "As set out on the next page." if long_conditions(review) else review.conditions
    yield {
        "kind": "signatures",
        "lines": [("Decision", review.dated_decision), ("Conditions", conditions)],
        "signed": ["Name and role", "Signature", "Date"],
    }
    yield blocks.paragraph(
        "This report supports a review. It certifies nothing under any law or standard.", "quiet"
    )
