"""The report's first page, which stands alone, and the reviewer's own words."""

from collections.abc import Iterator

from workbench.charts import comparison
from workbench.domain.finding import Finding
from workbench.domain.review_settings import NO_DEPLOYMENT, deployments
from workbench.domain.selection import Selection
from workbench.domain.setup import Setup
from workbench.domain.wording import counted, listed
from workbench.findings import Summary, verdict
from workbench.findings.criterion_text import demand
from workbench.findings.verdict import VerdictRow, criterion_history
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.selected_rows import Selected

_FEWEST_RISKS = 5
_LETTERS_ON_FIRST_PAGE, _LETTERS_PER_CRITERION = 2_300, 180
_MODELS_ACROSS = 3
NOT_STATED = "Not stated by the reviewer."


def _rulings(lines: list[VerdictRow], models: list[ModelEntry], *, full: bool) -> Block:
    """Without `full`, only the word and, where there is room, the figure and what it is of."""
    roomy = len(models) <= _MODELS_ACROSS + 1

    def cell(line: VerdictRow, who: ModelEntry) -> Block:
        found = line.rulings[who]
        return {
            "level": found.severity,
            "word": found.word,
            "figure": found.figure * roomy,
            "remark": found.remark if full else found.brief * roomy,
        }

    rows = [
        {
            "text": line.sentence,
            "history": line.history if full else line.mark,
            "cells": [cell(line, who) for who in models],
        }
        for line in lines
    ]
    return {"kind": "rulings", "header": [who.title for who in models], "items": rows}


def _main_risks(ranked: list[Finding], criteria: int) -> list[Finding]:
    """As many as fit. Failed criteria come first, then one of each kind, and the models take turns."""
    kept: list[int] = []

    def wait(place: int) -> tuple[bool, bool, bool, int]:
        each, told = ranked[place], [ranked[other] for other in kept]
        same_kind = [other.model for other in told if other.topic == each.topic]
        first_failure = each.fails_criterion and each.model not in same_kind
        return not first_failure, bool(same_kind), each.severity != "problem", same_kind.count(each.model)

    room = _LETTERS_ON_FIRST_PAGE - criteria * _LETTERS_PER_CRITERION
    while left := [place for place in range(len(ranked)) if place not in kept]:
        chosen = min(left, key=wait)
        room -= len(ranked[chosen].message)
        if room < 0 and len(kept) >= _FEWEST_RISKS:
            break
        kept.append(chosen)
    return [ranked[place] for place in sorted(kept)]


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


def _against_decision(evaluation: Evaluation, lines: list[VerdictRow]) -> Iterator[str]:
    """A decision stays in the study, and so in the report of every later run."""
    review = evaluation.setup.review
    chosen = [who for who in evaluation.models if review.decision in deployments(who.name)]
    if review.decision not in ("", *NO_DEPLOYMENT) and not chosen:
        yield "The decision names a model that was not part of this run."
    for who in chosen:
        if evaluation.supplied.scored(who.name) is None:
            yield f"The decision is to deploy {who.title}, which could not be evaluated in this run."
        elif any(line.rulings[who].severity in ("problem", "caution") for line in lines):
            yield f"The decision is to deploy {who.title}, which does not meet every criterion in this run."


def comparison_chart(evaluation: Evaluation) -> Iterator[Block]:
    if any(
        evaluation.supplied.estimate(who.name, evaluation.main).defined for who in evaluation.model_entries
    ):
        yield blocks.dots(comparison.comparison_chart(Selected(evaluation.supplied, Selection())))


def first_page(evaluation: Evaluation, summary: Summary, out_of_date: bool) -> Iterator[Block]:
    setup, lines = evaluation.setup, verdict.lines(evaluation) if evaluation.models else []
    for text in _banners(evaluation, summary, out_of_date):
        yield blocks.paragraph(text, "banner")
    yield blocks.facts([("Question", setup.question), ("Reviewer’s decision", setup.review.dated_decision)])
    for text in _against_decision(evaluation, lines):
        yield blocks.paragraph(text, "banner")
    yield blocks.paragraph(summary.headline, "lead")
    yield blocks.paragraph(summary.detail)
    for question in evaluation.questions:
        yield blocks.paragraph(question.in_full, "banner")
    if lines:
        yield _rulings(lines, evaluation.models, full=False)
        yield blocks.paragraph(
            "A criterion is met only when the whole 95% range, in brackets, is on the right side of "
            "its limit. Where it covers several groups, strengths or rivals, the weakest is shown.",
            "quiet",
        )
        yield blocks.findings(summary.about("criteria"))
    else:
        yield from comparison_chart(evaluation)
        yield blocks.paragraph("No criteria were set, so this report gives no pass or fail.", "quiet")
        yield blocks.findings(summary.about("criteria"))
    yield blocks.paragraph("Main risks", "subtitle")
    every = summary.risks(has_criteria=bool(lines))
    risks = _main_risks(every, len(lines))
    yield blocks.findings(risks, advised=False)
    rest, untested = len(every) - len(risks), len(summary.about("untested"))
    more = (
        f"This page leaves out {counted(rest, 'further concern')}. "
        if rest
        else ""
        if risks or evaluation.questions
        else "The tests raised no further concern. "
    )
    yield blocks.paragraph(
        f"{more}{counted(untested, 'thing')} {'was' if untested == 1 else 'were'} not tested: see “What "
        "was not tested”.",
        "quiet",
    )


def uses(setup: Setup) -> Block:
    review, current = setup.review, [spec.name for spec in setup.models if spec.current]
    return blocks.facts(
        [
            ("Intended use", review.intended_use or NOT_STATED),
            ("Excluded use", review.excluded_use or NOT_STATED),
            ("Model in use today", listed(current) or "None of these is marked as in use."),
        ]
    )


def purpose(evaluation: Evaluation) -> Iterator[Block]:
    yield blocks.heading("What is it for?")
    yield blocks.facts([("Question", evaluation.setup.question)])
    yield uses(evaluation.setup)


def criteria(evaluation: Evaluation) -> Iterator[Block]:
    models, lines = evaluation.models, verdict.lines(evaluation)
    withdrawn = [each for each in evaluation.setup.review.criteria if each.withdrawn_at]
    if not models or not (lines or withdrawn):
        return
    yield blocks.heading("Does it meet the criteria?")
    yield blocks.paragraph(
        "Where a criterion covers several groups, strengths or rivals, it is met only if each one "
        "meets it, and the "
        "weakest is shown. A count of further cases assumes that they are like these.",
        "before",
    )
    for start in range(0, len(models), _MODELS_ACROSS):
        yield _rulings(lines, models[start : start + _MODELS_ACROSS], full=True)
    yield blocks.bullets(
        f"{demand(each, evaluation.task, evaluation.main)}. {criterion_history(each)}" for each in withdrawn
    )


def not_tested(summary: Summary) -> Iterator[Block]:
    yield blocks.heading("What was not tested")
    yield blocks.bullets(finding.message for finding in summary.about("untested"))


def plan(setup: Setup) -> Block:
    due = setup.review.next_review
    return blocks.facts(
        [
            ("Monitoring plan", setup.review.monitoring or NOT_STATED),
            ("Next review", f"{due.day} {due:%B %Y}" if due else "No date is set."),
        ]
    )


def monitoring(evaluation: Evaluation) -> Iterator[Block]:
    yield blocks.heading("How will it be watched in use?")
    yield plan(evaluation.setup)


def decision(evaluation: Evaluation) -> Iterator[Block]:
    review = evaluation.setup.review
    yield blocks.heading("Decision")
    yield blocks.paragraph(
        "This report supports a review. It does not certify a model, or show that it complies with any "
        "law or standard.",
        "before",
    )
    yield {
        "kind": "signatures",
        "lines": [("Decision", review.dated_decision), ("Conditions", review.conditions)],
    }
